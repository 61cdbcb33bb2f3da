import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistgraph import Document, Summarizer
from gistgraph.text.entities import SpacyAnnotator
from gistgraph.text.groups import Groups
from gistgraph.text.sentences import find_sentences
from gistgraph.text.view import describe
from gistgraph.text.words import find_words

TEXT = (
    "Amara Osei shut the old pump on 12,000 litres. Rain fell. "
    "Later Osei opened the old pumps for 40,000 more."
)


def edges(described, kind, between):
    nodes = described["nodes"]
    found = [
        (nodes[e["source"]], nodes[e["target"]]) for e in described["edges"] if e["type"] == kind
    ]
    return [(a["text"], b["text"]) for a, b in found if (a["kind"], b["kind"]) == between]


def graph_of(summarizer, text):
    (passage,) = summarizer.builder.passages(text, find_sentences(Document(text)))
    return summarizer.builder.graph(passage)[0]


@given(st.text("abcXYZé09 .,-'\n_"))
def test_words_match_a_regular_expression(text):
    words = find_words(text)
    expected = list(re.finditer(r"[^\W_]+", text))
    assert list(zip(words.starts, words.ends, strict=True)) == [m.span() for m in expected]
    spellings = [match[0].lower() for match in expected]
    assert len(set(zip(spellings, words.keys, strict=True))) == len(set(spellings))
    assert len(set(words.keys)) == len(set(spellings))


@given(
    st.lists(st.integers(-3, 3) | st.integers(-(2**63), 2**63 - 1).map(lambda n: n // 2**40 * 977))
)
def test_groups_match_counting(keys):
    groups, seen = Groups(np.array(keys, np.int64)), Counter()
    for item, key in enumerate(keys):
        assert groups.rank[item] == seen[key]
        assert groups.counts[groups.of[item]] == keys.count(key)
        assert groups.first[groups.of[item]] == keys.index(key)
        seen[key] += 1


def test_the_graph_has_hahsums_nodes_and_edges(summarizer):
    graph = describe(summarizer, Document(TEXT), None)
    first, _, third = (node["text"] for node in graph["nodes"] if node["kind"] == "sentence")
    assert edges(graph, "In", ("entity", "sentence")) == [
        ("Amara Osei", first),
        ("12,000", first),
        ("Osei", third),
        ("40,000", third),
    ]
    assert edges(graph, "Same", ("entity", "entity")) == [("Amara Osei", "Osei")]
    assert edges(graph, "Similar", ("sentence", "sentence")) == [(first, third)]
    assert ("pumps", "pump") in edges(graph, "Same", ("word", "term"))
    following = edges(graph, "Next", ("word", "word"))
    assert ("Rain", "fell") in following
    assert ("fell", "Later") not in following


def test_case_and_line_layout_do_not_change_the_graph(summarizer):
    published, split = (
        graph_of(summarizer, TEXT),
        graph_of(summarizer, TEXT.lower().replace(". ", ".\n")),
    )
    for name, column in published.items():
        np.testing.assert_array_equal(column, split[name], err_msg=name)


def test_edges_grow_linearly_when_every_sentence_is_similar(summarizer):
    text = " ".join(f"Osei shut the old pump {number} times." for number in range(1000))
    sizes = graph_of(summarizer, text).sizes()
    assert 1000 < sizes["similar"] < 10 * 1000
    assert 1000 < sizes["same"] < 10 * 1000


def test_spacy_can_supply_the_entities():
    spacy = pytest.importorskip("spacy")
    pipeline = spacy.blank("en")
    pipeline.add_pipe("entity_ruler").add_patterns([{"label": "FAC", "pattern": "old pump"}])
    summarizer = Summarizer.load(annotator=SpacyAnnotator(pipeline))
    nodes = describe(summarizer, Document(TEXT), None)["nodes"]
    assert [node["text"] for node in nodes if node["kind"] == "entity"] == ["old pump"]
