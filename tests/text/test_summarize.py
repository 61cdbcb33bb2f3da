import itertools
import json
import pickle
import random
import shutil
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gistgraph
from gistgraph import Document, InputError, ModelError, OptionError, Summarizer
from gistgraph.runtime.folder import BUNDLED
from gistgraph.text.wording import points_back

LENGTHS = [{}, {"sentences": 2}, {"words": 30}, {"ratio": 0.5}, {"threshold": 0.1}]


def chronicle(sentences, seed=0):
    """Distinct, dull sentences."""
    choose = random.Random(seed).choice
    who = ["The miller", "A clerk", "Old Tobias", "The harbour master", "A visiting nurse"]
    did = ["counted", "sold", "mended", "lost", "painted", "weighed", "borrowed"]
    what = ["barrels", "lanterns", "ropes", "ledgers", "saddles", "kettles", "oars", "quilts"]
    return [f"{choose(who)} {choose(did)} {n} {choose(what)} that week." for n in range(sentences)]


def test_the_default_summary_is_short_and_has_the_main_point(article):
    summary = gistgraph.summarize(article)
    assert 2 <= len(summary.sentences) <= 4
    assert "drain the Harwick reservoir" in summary.text
    assert str(summary).splitlines() == [sentence.text for sentence in summary.sentences]
    assert set(summary.sentences) < set(summary.candidates)
    assert len(summary.candidates) == 22


def test_each_length_control(summarizer, article):
    for count in (1, 5, 22, 99):
        assert len(summarizer.summarize(article, sentences=count).sentences) == min(count, 22)
    assert len(summarizer.summarize(article, ratio=0.5).sentences) == 11
    summary = summarizer.summarize(article, threshold=0.1)
    assert summary.sentences == [one for one in summary.candidates if one.score >= 0.1]
    summary = summarizer.summarize(article, threshold=1)
    assert summary.sentences == [max(summary.candidates, key=lambda one: one.score)]


@pytest.mark.parametrize("budget", [1, 5, 20, 45, 80, 200, 300])
def test_a_word_budget_is_filled_and_not_exceeded(summarizer, article, budget):
    summary = summarizer.summarize(article, words=budget)
    words = len(summary.text.split())
    assert words <= budget or len(summary.sentences) == 1
    assert words >= budget - 12


def test_a_word_budget_means_something_without_spaces(summarizer):
    text = "".join(f"第{number}号水库昨天开始放水，下游村庄已经得到通知。" for number in range(30))
    assert len(summarizer.summarize(text, words=40).sentences) == 4  # Twenty characters each.


@pytest.mark.parametrize("length", LENGTHS)
def test_short_and_repeated_documents(summarizer, length):
    for empty in ("", " \n\t", ".\n" * 500):
        assert summarizer.summarize(empty, **length).text == ""
    assert summarizer.summarize("He shut it.", **length).text == "He shut it."
    for gap in (" ", "\n", "\n.\n"):
        text = gap.join(["The gate is shut."] * 500)
        assert summarizer.summarize(text, **length).text == "The gate is shut."


def test_one_endless_word_is_cut_like_any_run_on_text(summarizer):
    summary = summarizer.summarize("0123456789abcdef" * 500)
    assert 0 < len(summary.text) < 8000
    assert summary.candidates[-1].end == 8000


def test_a_small_ratio_still_gives_a_sentence(summarizer):
    assert len(summarizer.summarize(" ".join(chronicle(4)), ratio=0.1).sentences) == 1


def test_an_unpunctuated_transcript_gets_a_short_summary(summarizer):
    text = " ".join(chronicle(250)).lower().replace(".", "")
    assert 10 < len(summarizer.summarize(text).text.split()) < len(text.split()) / 5


def test_wrapping_and_case_do_not_change_the_choice(summarizer, article):
    wrapped = "\n\n".join(textwrap.fill(part, 72) for part in article.split("\n\n"))
    expected = summarizer.summarize(article).text
    assert summarizer.summarize(wrapped.replace("\n", "\r\n")).text == expected
    assert summarizer.summarize(article.lower()).text == expected.lower()


def test_a_paraphrase_of_a_chosen_sentence_is_passed_over(summarizer, article):
    echo = "Next spring, engineers will drain the Harwick reservoir to repair a crack in its dam. "
    text = article.replace("The work is", echo + "The work is")
    assert summarizer.summarize(text, sentences=3).text.count("drain the Harwick") == 1


def test_a_summary_does_not_open_on_a_loose_pronoun(summarizer):
    text = (
        "Amara Osei spoke. She will drain the Harwick reservoir to repair a crack in the Harwick "
        "dam. The crack in the dam is nine metres long. Tea was served."
    )
    for length in LENGTHS[:3]:
        assert not summarizer.summarize(text, **length).text.startswith("She")


@pytest.mark.parametrize(
    ("opening", "loose"),
    [
        ("He shut it.", True),
        ("On Monday, they left.", True),
        ("This is why it failed.", True),
        ("However, the dam held.", True),
        ("It is clear that the dam held.", False),
        ("This paper describes a dam.", False),
        ("Heavy rain fell.", False),
    ],
)
def test_openings_that_point_back(opening, loose):
    assert points_back(opening) == loose


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("When is the public meeting?", "town hall"),
        ("sailing", "sailing club"),
        ("price", "£"),
        ("birds", "ospreys"),
        ("Is it dangerous?", "danger"),
    ],
)
def test_a_query_is_answered_by_words_or_meaning(summarizer, article, query, answer):
    assert answer in summarizer.summarize(article, query=query, sentences=2).text


def test_a_query_gets_its_other_answers_before_the_lead(summarizer, article):
    text = summarizer.summarize(article, query="wildlife", sentences=3).text
    assert all(word in text for word in ("wildlife", "trout", "ospreys"))


def test_a_long_document_is_read_to_its_end(summarizer):
    lines = chronicle(8000)
    lines[7900] = "A comet lit the sky above the observatory."
    text = " ".join(lines)
    summary = summarizer.summarize(text)
    assert [sentence.text for sentence in summary.candidates] == lines
    assert summary.sentences[-1].start > len(text) / 2
    assert len(summary.sentences) > len(summarizer.summarize(" ".join(lines[:100])).sentences)
    assert summarizer.summarize(text, query="comet", sentences=1).text == lines[7900]


def test_redundancy_is_removed_across_passages(summarizer, article):
    text = "\n\n".join(article.replace("Tuesday", f"day {n}") for n in range(150))
    assert summarizer.summarize(text, sentences=6).text.count("Engineers will drain") <= 1


def test_pages_and_times_travel_with_sentences(summarizer):
    document = Document("One fell. Two stood.", pages=((0, 4), (10, 5)), times=((0, 1.5),))
    found = summarizer.summarize(document).candidates
    assert [(one.page, one.time) for one in found] == [(4, 1.5), (5, 1.5)]


@pytest.mark.parametrize("jobs", [None, 1, 3])
def test_a_result_does_not_depend_on_its_batch_or_workers(summarizer, article, jobs):
    texts = [article, "", *(" ".join(chronicle(60, seed)) for seed in range(80))]
    many = summarizer.summarize_many(texts, words=40, jobs=jobs)
    assert list(many) == [summarizer.summarize(text, words=40) for text in texts]


def test_threads_may_share_a_summarizer(summarizer):
    texts = [" ".join(chronicle(60, seed)) for seed in range(80)]
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: list(summarizer.summarize_many(texts)), range(3)))
    assert results == [[summarizer.summarize(text) for text in texts]] * 3


def test_many_is_lazy(summarizer, article):
    assert next(summarizer.summarize_many(itertools.repeat(article))).sentences


def test_a_summarizer_can_be_pickled(summarizer, article):
    assert pickle.loads(pickle.dumps(summarizer)).summarize(article) == summarizer.summarize(
        article
    )


@given(
    st.lists(st.text(max_size=12) | st.sampled_from([". ", "\n", "He ", "水。", "\ud800", "# "])),
    st.sampled_from(LENGTHS),
    st.sampled_from([None, "water gate"]),
)
def test_any_text_gives_verbatim_sentences_in_order(summarizer, pieces, length, query):
    text = "".join(pieces)
    summary = summarizer.summarize(text, query=query, **length)
    assert all(text[one.start : one.end] == one.text for one in summary.candidates)
    assert all(0 <= one.score <= 1 for one in summary.candidates)
    assert summary.sentences == sorted(set(summary.sentences), key=lambda one: one.start)
    assert bool(summary.sentences) == bool(summary.candidates)
    if "words" in length and len(summary.sentences) > 1:
        assert len(summary.text.split()) <= length["words"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sentences": 2, "words": 9}, "sentences and words conflict"),
        ({"sentences": 0}, "sentences is 0"),
        ({"words": 2.5}, "whole number"),
        ({"ratio": 20}, "ratio is 20"),
        ({"threshold": float("nan")}, "threshold is nan"),
        ({"query": "???"}, "no words"),
        ({"query": "why " * 2000}, "limit is 5,000"),
    ],
)
def test_bad_options(summarizer, options, message):
    with pytest.raises(OptionError, match=message):
        summarizer.summarize("Text.", **options)
    with pytest.raises(OptionError, match=message):
        summarizer.summarize_many([], **options)


def test_bad_documents(summarizer):
    with pytest.raises(InputError, match="not bytes"):
        summarizer.summarize(b"Text.")
    with pytest.raises(InputError, match="limit is 20,000,000"):
        summarizer.summarize("a" * 20_000_001)
    with pytest.raises(InputError, match="several texts"):
        summarizer.summarize_many("Text.")


@pytest.mark.parametrize("name", ["config.json", "network.onnx", "vocabulary.npz"])
@pytest.mark.parametrize("keep", [None, 0, 100])
def test_a_damaged_model_names_its_file(tmp_path, name, keep):
    path = shutil.copytree(BUNDLED / "default", tmp_path / "model") / name
    path.unlink() if keep is None else path.write_bytes(path.read_bytes()[:keep])
    with pytest.raises(ModelError, match=name):
        Summarizer.load(path.parent)


def test_a_missing_or_newer_model(tmp_path):
    with pytest.raises(ModelError, match="there is no model"):
        Summarizer.load(str(tmp_path / "absent"))
    (tmp_path / "config.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ModelError, match="upgrade gistgraph"):
        Summarizer.load(tmp_path)
