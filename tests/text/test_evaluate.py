import json

import numpy as np
import pytest

from gistgraph import Document
from gistgraph.evaluation.baselines import baseline_summary
from gistgraph.evaluation.bootstrap import estimate
from gistgraph.evaluation.rouge import rouge
from gistgraph.text.examples import Example
from gistgraph.text.length import Length

LINES = [
    "Tea was served at noon.",
    "Rain filled the lake.",
    "Rain filled the lake and broke the dam gates.",
    "Crews mended the dam gates.",
    "Owls sang.",
]
EXAMPLE = Example(1, Document("\n".join(LINES)), "Crews mended the gates.\nOwls sang.", "an owl")


def test_rouge_is_stemmed_f1():
    assert rouge("the gates closed", "the gate opened again") == pytest.approx(
        [400 / 7, 40, 400 / 7]
    )


def test_an_interval_has_the_width_that_theory_gives():
    result = estimate(np.random.default_rng(1).normal(40, 10, 2500))
    assert result.low < result.mean < result.high
    assert result.high - result.low == pytest.approx(2 * 1.96 * 10 / 50, rel=0.15)


@pytest.mark.parametrize(
    ("name", "length", "places"),
    [
        ("lead", Length(), [0, 1, 2]),
        ("lead", Length(words=11), [0, 1, 4]),
        ("lexrank", Length(sentences=1), [2]),
        ("bm25", Length(sentences=1), [4]),
        ("oracle", Length(), [3, 4]),
    ],
)
def test_baselines(name, length, places):
    assert baseline_summary(name, EXAMPLE, length).split("\n") == [LINES[p] for p in places]


@pytest.fixture
def data(tmp_path):
    asked = [{"query": "owls", "summary": "Owls sang."}, {"query": "tea", "summary": LINES[0]}]
    record = {"id": 7, "text": EXAMPLE.document.text, "summary": LINES[3], "queries": asked}
    path = tmp_path / "val.jsonl"
    path.write_text(json.dumps(record))
    return path


def test_the_command_scores_the_model_beside_lead_and_the_oracle(cli, data):
    rows = [line.split() for line in cli("evaluate", data).stdout.splitlines()]
    assert [row[0] for row in rows[1:]] == ["default", "lead", "oracle"]
    assert rows[3][1] == "100.00"


def test_queries_are_scored_one_by_one(cli, data):
    options = ["--queries", "--baseline", "bm25", "--sentences", 1, "--format", "json"]
    result = json.loads(cli("evaluate", data, *options).stdout)
    assert (result["examples"], result["rouge2"]["mean"]) == (2, 100)


def test_stored_summaries_score_as_the_model_that_wrote_them(cli, data):
    stored = data.with_name("out.jsonl")
    cli("summarize", data, "-o", stored)
    output = cli("evaluate", data, "--model", "default", "--predictions", stored).stdout
    _, model, copy = (line.split()[1:] for line in output.splitlines())
    assert model == copy
    stored.write_text('{"id": 8, "summary": "Other."}')
    assert (
        "no summary with the id 7"
        in cli("evaluate", data, "--predictions", stored, status=2).stderr
    )


def test_a_record_without_a_reference_is_an_error(cli, data):
    data.write_text('{"text": "Only text."}')
    assert "val.jsonl:1" in cli("evaluate", data, status=2).stderr
