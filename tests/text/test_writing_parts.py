"""The writer's tokens, graph, spelling and guards, with no network."""

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from gistgraph import Document
from gistgraph.runtime.pointer import RESERVED
from gistgraph.text.entities import Mentions
from gistgraph.text.sentences import find_sentences
from gistgraph.text.writing.builder import Extracted, ReadingBuilder
from gistgraph.text.writing.draft import Draft
from gistgraph.text.writing.graph import EQ, IN, KINDS, MARKERS, NEXT, REF, GraphSettings
from gistgraph.text.writing.guards import is_sound, may_rewrite
from gistgraph.text.writing.lexicon import Words
from gistgraph.text.writing.reading import key_of, split_tokens
from gistgraph.text.writing.spelling import spell
from gistgraph.training.abstract.endings import endings

TEXT = "Anna Osei opened the doors. Osei said that she opens one door often."


@pytest.fixture(scope="module")
def read(summarizer):
    def read(text, given=None, **settings):
        lexicon, vocabulary = Words(["the"], [*RESERVED, "the"]), summarizer.builder.vocabulary
        builder = ReadingBuilder(GraphSettings(**settings), lexicon, vocabulary)
        spans = find_sentences(Document(text))
        predictions = summarizer.predict(text, spans, None)
        reading = builder.opening(Extracted(text, spans, predictions, None, given))
        return reading, builder.graph(reading)

    return read


def keys_of(text):
    return [key_of(text[start:end]) for start, end in split_tokens(text)]


def edges(reading, graph, kind):
    """Edges by the text of their ends. An entity's node goes by its tokens."""
    pairs = np.stack([graph["edge.source>node"], graph["edge.target>node"]], 1)
    inside = pairs[graph["edge.kind"] == IN]
    names = [
        reading.texts[node]
        if node < len(reading.texts)
        else " ".join(reading.texts[token] for token, owner in inside if owner == node)
        for node in range(len(graph["node.kind"]))
    ]
    return [(names[source], names[target]) for source, target in pairs[graph["edge.kind"] == kind]]


def test_numbers_compounds_and_abbreviations_are_single_tokens():
    text = "Dr. O’Neil's 35-year-old U.S. firm lost $1,200.50 (-3.5%) at 9:30, didn't it..."
    assert " | ".join(keys_of(text)) == (
        "dr. | o'neil | 's | 35-year-old | u.s. | firm | lost | $1,200.50 | ( | - | 3.5% | ) | at "
        "| 9:30 | , | didn't | it | ..."
    )


@given(st.text())
def test_tokens_cover_all_but_the_spaces(text):
    assert "".join(text[start:end] for start, end in split_tokens(text)) == "".join(text.split())


def test_the_graph_has_the_papers_edges(read):
    reading, graph = read(TEXT, stem_edges=True)
    assert edges(reading, graph, REF) == [("Osei", "Anna Osei"), ("she", "Osei")]
    assert ("doors", ".") in edges(reading, graph, NEXT)
    assert edges(reading, graph, NEXT)[-1][1].startswith("Osei said")
    assert {("door", "doors"), ("opens", "opened")} <= set(edges(reading, graph, EQ))
    kinds = [KINDS[kind] for kind in graph["node.kind"][len(reading.keys) :]]
    assert kinds == ["sentence", "sentence", "NAME", "NAME", "PRONOUN"]


def test_annotations_can_be_left_out_or_given_as_tokens(read):
    reading, graph = read(TEXT, annotations="none")
    assert set(graph["edge.kind"]) == {NEXT, IN}
    assert len(graph["node.kind"]) == len(reading.keys) + 2
    reading, graph = read(TEXT, annotations="tokens")
    marked = graph["word.at>node"][graph["word.id"] < MARKERS]
    assert [reading.texts[token] for token in marked] == ["Anna", "Osei", "she"]


def test_users_give_their_own_annotations(read):
    def annotator(passage):
        starts = np.array([passage.text.index(word) for word in ("the doors", "one door")])
        return Mentions(starts, starts + np.array([9, 8]), np.zeros(2, bool), ["FAC"] * 2, [7, 7])

    reading, graph = read(TEXT, annotator)
    assert edges(reading, graph, REF) == [("one door", "the doors")]


def test_spelling_takes_case_and_spacing_from_the_source(read):
    reading, _ = read("Last week, the NASA team (led by Anna Osei) called it “a 50% gain”.")
    keys = keys_of('the nasa team called it "a 50% gain". anna osei called last week.')
    assert spell(keys, reading) == (
        "The NASA team called it “a 50% gain”.\nAnna Osei called last week."
    )


@pytest.mark.parametrize(
    ("source", "sound", "unsound"),
    [
        (
            "Anna Osei, the head of the board, opened the new gates on Monday.",
            "Anna Osei opened the new gates on Monday.",
            "The head of the board, opened the new gates on Monday.",
        ),
        (
            "On Monday, the board did not open the gates of the dam.",
            "The board did not open the gates of the dam.",
            "The board did open the gates of the dam.",
        ),
        (
            "But the board will open the gates of the dam, if the rain stops.",
            "The board will open the gates of the dam, if the rain stops.",
            "The board will open the gates of the dam.",
        ),
        (
            "The guard (a new hire) stole the keys to the dam, prosecutors claimed.",
            "The guard stole the keys to the dam, prosecutors claimed.",
            "The guard stole the keys to the dam.",
        ),
        (
            "Police said that more than 40 homes were lost in the flood.",
            "More than 40 homes were lost in the flood.",
            "40 homes were lost in the flood.",
        ),
        (
            "The board paid the builders £38 million for the dam, officials said.",
            "The board paid the builders £38 million for the dam, officials say.",
            "The board paid the builders £39 million for the dam, officials said.",
        ),
        (
            "The old pump (pictured) should be replaced at once, according to Ada Osei.",
            "The old pump should be replaced at once, according to Ada Osei.",
            "The old pump should be replaced at once.",
        ),
        (
            "The old pump (pictured) is out of service next spring.",
            "The old pump is out of service next spring.",
            "The old pump is out of service.",
        ),
        (
            "Harwick, as well as Lund residents, will get their water by pipe after the repair.",
            "Harwick, as well as Lund residents, will get their water by pipe.",
            "Harwick will get their water by pipe after the repair.",
        ),
        (
            "The old pump (pictured) has failed just four times since it was moved.",
            "The old pump has failed just four times since it was moved.",
            "The old pump has failed just four times.",
        ),
        (
            "The old pump (pictured) is not only very loud, it leaks as well.",
            "The old pump is not only very loud, it leaks as well.",
            "The old pump is not only very loud.",
        ),
    ],
)
def test_guards_refuse_cuts_that_change_the_sense(read, source, sound, unsound):
    reading, _ = read(source)
    anywhere = np.ones(len(reading.keys), bool)
    assert is_sound(Draft(keys_of(sound), reading, anywhere))
    assert not is_sound(Draft(keys_of(unsound), reading, anywhere))


def test_a_draft_ends_only_where_the_network_allows(read):
    reading, _ = read("The board opened the gates of the dam after the rain had stopped.")
    keys = keys_of("The board opened the gates of the dam.")
    assert is_sound(Draft(keys, reading, np.arange(14) == 7))
    assert not is_sound(Draft(keys, reading, np.arange(14) != 7))


@pytest.mark.parametrize(
    "text",
    [
        "You must turn off the pump at the wall before the filter is changed.",
        "Yeah, I think the pump at the dam was off for a week or so.",
        "Was the pump at the dam switched off before the filter was changed?",
        "The flow is q = a × v for the pump at the dam, with a in square metres.",
        "Die Pumpe am Damm wurde vor dem Wechsel des Filters abgeschaltet, sagte er.",
    ],
)
def test_only_statements_in_prose_are_rewritten(read, text):
    assert may_rewrite(read("The pump at the dam was off for a week, the board said.")[0])
    assert not may_rewrite(read(text)[0])


def test_endings_follow_the_parse(read):
    parse = """Divers/NOUN/nsubj/1 found/VERB/ccomp/12 signs/NOUN/dobj/1 of/ADP/prep/2
        wear/NOUN/pobj/3 in/ADP/prep/1 May/PROPN/pobj/5 after/ADP/prep/1 the/DET/det/9
        quake/NOUN/pobj/7 ,/PUNCT/punct/12 police/NOUN/nsubj/12 said/VERB/ROOT/12
        ./PUNCT/punct/12"""
    words, tags, relations, heads = zip(*(one.split("/") for one in parse.split()), strict=True)
    doc = Doc(spacy.blank("en").vocab, words, pos=tags, deps=relations, heads=list(map(int, heads)))
    reading, _ = read(doc.text)
    assert np.array(words)[endings(reading, doc)].tolist() == ["wear", "May", "quake", "said"]
