"""The bundled abstractive model, on text of our own."""

import json
import pickle
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gistgraph
from gistgraph import Summarizer

NEWS = """The council of Lund voted on Tuesday to close the old Mill Bridge to cars, officials said.
Anna Osei, the city's chief engineer, found 14 cracks in the bridge after a lorry hit it in March.
Repairs will cost £3.5 million and take about 18 months, according to a report by the council.
More than 9,000 drivers cross the bridge each day, which makes it the busiest in the county.
Shop owners on the east bank fear that they will lose trade when the work begins in June.
The bridge (built in 1871) will stay open to cyclists during the repairs, Osei said."""
MANUAL = """You must switch off the pump at the wall before you open the lid of the filter.
Turn the lid to the left, and lift it off when the arrow points at you.
If you see a crack in the seal, you should replace it before the pump is used again.
Do you hear a rattle when the pump starts? Then your impeller is loose on its shaft."""


def words(text):
    return re.findall(r"\w+(?:[.,]\d+)*", text.lower())


def check(text, summary):
    written = [sentence.text for sentence in summary.sentences]
    assert len(set(written)) == len(written)
    for sentence in summary.sentences:
        source = text[sentence.start : sentence.end]
        if sentence.text != source:
            assert set(words(sentence.text)) <= {*words(source), "say", "says", "said"}
            assert re.fullmatch(r"[^a-z\s]\S*( [^\s,.]\S*)+[.][\"”]?", sentence.text)


@pytest.mark.parametrize("text", [NEWS, NEWS.replace("\n", " ")], ids=["lines", "paragraph"])
def test_news_is_shortened_and_points_to_its_source(text):
    summary = gistgraph.summarize(text, abstractive=True, sentences=5)
    check(text, summary)
    assert len(summary.sentences) == 5
    assert sum(s.text != text[s.start : s.end] for s in summary.sentences) >= 2
    assert [s.text for s in summary.candidates] == NEWS.splitlines()


def test_what_it_does_not_know_stays_as_it_is():
    assert gistgraph.summarize(MANUAL, abstractive=True, ratio=1).text == (
        gistgraph.summarize(MANUAL, ratio=1).text
    )
    for text in ("", NEWS.splitlines()[0], "水库昨天开始放水。"):
        assert gistgraph.summarize(text, abstractive=True).text == text


@pytest.mark.parametrize("budget", [20, 40, 70])
def test_a_word_budget_holds(article, budget):
    summary = gistgraph.summarize(article, abstractive=True, words=budget)
    assert budget / 3 <= len(summary.text.split()) <= budget


def test_the_words_of_a_query_are_kept():
    summary = gistgraph.summarize(NEWS, abstractive=True, query="lorry in March", sentences=1)
    assert "a lorry hit it in March" in summary.text


@given(
    st.lists(st.sampled_from([*NEWS.split(), '"', "(", "--", "é", "\ud800", "\n\n"]), max_size=90)
)
def test_any_text_gets_only_its_own_words(parts):
    text = " ".join(parts).replace("\ud800", "x\ud800")
    summary = gistgraph.summarize(text, abstractive=True, ratio=1)
    for sentence in summary.sentences:
        own = words(text[sentence.start : sentence.end])
        assert set(words(sentence.text)) <= {*own, "say", "says", "said"}


def test_every_interface_agrees(cli, article, summarizer):
    wanted = gistgraph.summarize(article, abstractive=True)
    check(article, wanted)
    assert wanted.text != summarizer.summarize(article).text
    writer = pickle.loads(pickle.dumps(Summarizer.load("abstract")))
    assert writer.summarize(article) == wanted
    assert writer.summarize(article, abstractive=False) == summarizer.summarize(article)
    assert list(summarizer.summarize_many([article], abstractive=True)) == [wanted]
    printed = cli("summarize", "--abstractive", "--format=json", stdin=article).stdout
    assert json.loads(printed)["sentences"] == wanted.to_dict()["sentences"]


def test_fine_tuning_starts_from_the_bundled_weights_and_stands_alone(cli, tmp_path, article):
    record = {"text": NEWS, "summary": "The council of Lund voted to close the old Mill Bridge."}
    for split in ("train", "val"):
        (tmp_path / f"{split}.jsonl").write_text(json.dumps(record))
    still = "--set=training.learning_rate=0", "--set=training.epochs=1"
    cli("train", "--init=abstract", "--data", tmp_path, "--out", tmp_path / "model", *still)
    assert (tmp_path / "model/extractor/network.onnx").exists()
    tuned = Summarizer.load(tmp_path / "model")
    assert tuned.summarize(article) == gistgraph.summarize(article, abstractive=True)


def test_the_bundled_models_are_small():
    folder = Path(gistgraph.__file__).parent / "models"
    sizes = {m.name: sum(path.stat().st_size for path in m.iterdir()) for m in folder.iterdir()}
    assert sizes["abstract"] < 12e6
    assert sum(sizes.values()) < 40e6


def test_a_word_budget_counts_unspaced_scripts_as_the_extractor_does():
    text = "".join(f"{name}水库昨天开始放水了。" for name in "东南西北中上下前后左")  # 5 words each
    assert len(gistgraph.summarize(text, words=24).sentences) == 4
    assert len(gistgraph.summarize(text, words=24, abstractive=True).sentences) == 4
