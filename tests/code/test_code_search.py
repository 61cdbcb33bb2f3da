"""Beam search, and what is made of its words."""

import keyword
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistgraph.code.calibration import Calibration
from gistgraph.code.languages import CSHARP, JAVA, PYTHON
from gistgraph.code.methods import Method
from gistgraph.code.spelling import spell_name, spell_sentence
from gistgraph.code.subtokens import GLUE, doc_words, name_words, subtokens
from gistgraph.evaluation.code import Prediction, returns_template, score
from gistgraph.runtime.beam import Search, beam_search


def chain_step(inputs):
    """A second-order Markov chain for each example, whose state is the word before the last."""
    last = inputs["beam.word"]
    chances = inputs["memory.chain"][np.arange(len(last))[:, None], inputs["beam.before"], last]
    words = np.broadcast_to(np.arange(3), chances.shape)
    return {"next.words": words, "next.chances": chances, "next.before": last}


def search(chains, settings, forbidden=lambda words, candidates: candidates < 0):
    state = {"beam.before": np.zeros((len(chains), 1), int)}
    return beam_search(chain_step, {"memory.chain": chains}, state, settings, forbidden)


@given(st.integers(0, 10_000))
def test_a_wide_beam_finds_the_likeliest_sequence_of_each_example(seed):
    chains = np.random.default_rng(seed).dirichlet([0.4, 1, 1], (4, 3, 3))
    for chain, found in zip(chains, search(chains, Search(8, 4, margin=0)), strict=True):
        chances = {}
        for words in (words for n in range(4) for words in product((1, 2), repeat=n)):
            path = [0, 0, *words, 0]
            chances[words] = chain[path[:-2], path[1:-1], path[2:]].prod()
        assert tuple(found[0].words) == max(chances, key=chances.get)
        assert found[0].log_probability == pytest.approx(np.log(max(chances.values())))


@given(st.integers(0, 10_000))
def test_an_examples_results_do_not_depend_on_its_batch(seed):
    chains = np.random.default_rng(seed).dirichlet([0.4, 1, 1], (5, 3, 3))
    narrow = Search(2, 8, margin=2, reward=0.3)
    assert search(chains, narrow) == [search(chain[None], narrow)[0] for chain in chains]


def test_a_forbidden_word_is_never_written():
    chains = np.full((1, 3, 3, 3), 1 / 3)
    (found,) = search(chains, Search(4, 3, margin=9), lambda words, candidates: candidates == 1)
    assert [hypothesis.words for hypothesis in found] == [[], [2], [2, 2]]


def test_subtokens():
    assert subtokens("parseHTTPDate2_größe") == ["parse", "http", "date", "2", "größe"]


@pytest.mark.parametrize(
    ("words", "names"),
    [
        (["to", "UTF", "8"], ["toUtf8", "ToUtf8", "to_utf8"]),
        (["class"], [None, "Class", None]),
        (["3", "d"], [None, None, None]),
        (["get", "="], [None, None, None]),
        (name_words("__init__", affixes=True), ["init", "Init", "__init__"]),
        (name_words("_load_all", affixes=True), ["loadAll", "LoadAll", "_load_all"]),
    ],
)
def test_names_follow_each_convention(words, names):
    assert [spell_name(words, language) for language in (JAVA, CSHARP, PYTHON)] == names


@given(st.lists(st.text(min_size=1, max_size=3) | st.sampled_from(["if", "a", "2"]), min_size=1))
def test_a_spelled_name_is_legal(words):
    name = spell_name(words, PYTHON)
    assert name is None or (name.isidentifier() and not keyword.iskeyword(name))


def test_a_sentence_spells_identifiers_as_the_code_does_and_invents_none():
    words = doc_words("sets the tank's read-only MaxLevel (in litres), or minLevel")
    assert spell_sentence([word.lower() for word in words], ["max_level"]) == (
        "Sets the tank's read-only max_level, or min level."
    )


@pytest.mark.parametrize("words", [["Returns", "the"], ["Go"], ["Is", "==", "x"], ["A", GLUE, ","]])
def test_a_fragment_is_not_a_sentence(words):
    assert spell_sentence(words, []) is None


def test_an_article_agrees_with_a_copied_word():
    assert spell_sentence(doc_words("adds a IValve to a and b"), ["IValve"]) == (
        "Adds an IValve to a and b."
    )


def test_calibration_recovers_the_true_curve():
    random = np.random.default_rng(0)
    evidence = random.normal(-1, 2, 20_000)
    right = random.random(20_000) < 1 / (1 + np.exp(-(0.7 * evidence - 0.5)))
    fitted = Calibration.fit(evidence, right)
    assert (fitted.slope, fitted.bias) == pytest.approx((0.7, -0.5), abs=0.05)
    assert Calibration.fit([], []) == Calibration()


def test_metrics_on_a_worked_example():
    pairs = [("getWaterLevel", "get_water_level"), ("open", "openTheGate")]
    scores = score([Prediction("", Method("java", a, 1, ""), b, 0) for a, b in pairs], "name")
    assert (scores.f1, scores.micro_f1, scores.exact) == pytest.approx((75, 80, 50))
    assert (scores.rouge2, scores.rougeL) == pytest.approx((50, 75))
    assert returns_template(Method("java", "getWaterLevel", 1, "")) == "Returns the water level"
