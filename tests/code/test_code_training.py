"""From source files to a trained model and its suggestions, through the commands."""

import gzip
import json
import random

import pytest
from click.testing import CliRunner

from gistgraph import InputError, OptionError, Suggester
from gistgraph.cli import app
from gistgraph.code.judge import WEIGHTS
from gistgraph.code.structure import EDGES, GraphSettings
from gistgraph.training.code import task
from gistgraph.training.code.data import DataSettings, ExampleReader, Split
from gistgraph.training.code.judging import fit_judge

TINY = [
    *("network.width=32", "network.graph_width=8", "network.graph_steps=1", "network.head_size=8"),
    *("network.layers_after_graph=0", "network.decoder_layers=1"),
    *("vocabulary.words=30", "vocabulary.targets=8"),
    *("training.epochs=6", "training.batch_megabytes=0.04", "training.learning_rate=0.01"),
    "training.validations=1",
]
CLASS = """class Box {{
  /** Returns the {0}. */ int get{1}() {{ return {0}; }}
  /** Sets the {0}. */ void set{1}(int value) {{ this.{0} = value; }}
}}"""
GRAPH = {
    "node_labels": ["Method", "get", "Size", "getSize"],
    "backbone_sequence": [1, 2],
    "edges": [["child", 0, 3], ["Subtoken", 1, 3], ["computed_from", 3, 0]],
}


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """Getters and setters of made-up fields, so that a model can only name them by copying."""
    root = tmp_path_factory.mktemp("code")
    (root / "src").mkdir()
    letters = random.Random(0)
    for number in range(200):
        field = "".join(letters.choices("abcdefghijklmnop", k=6))
        (root / f"src/Box{number}.java").write_text(CLASS.format(field, field.capitalize()))
    run("corpus", root / "src", "--out", root / "data", "--jobs", 1)
    folders = "--data", root / "data", "--out", root / "model", "--cache", root / "cache"
    run("train", "code", *folders, *(f"--set={change}" for change in TINY))
    return root


def test_the_model_learns_to_copy_words_that_it_has_never_seen(root):
    suggester = Suggester.load(root / "model")
    source = "class Box { int a() { return zyzzyva; } void b(int value) { this.quux = value; } }"
    names = [method.suggestions[0].name for method in suggester.suggest_names(source, "java")]
    assert names == ["getZyzzyva", "setQuux"]
    docs = [
        method.doc
        for method in suggester.suggest_docs(source.replace("a()", "getZyzzyva()"), "java")
    ]
    assert docs[0] == "Returns the zyzzyva."


def test_check_works_with_a_trained_model_and_is_fitted_to_its_val_split(root):
    source = "class Box { int getQuux() { return quux; } int setQuux() { return quux; } }"
    suggester = Suggester.load(root / "model")
    assert [finding.name for finding in suggester.check_names(source, "java")] == ["setQuux"]
    assert suggester.judge_weights == WEIGHTS  # Its val split is too small to fit to.
    fitted = fit_judge(suggester.model, Split.find(root / "data", "train"))
    assert fitted["java"] != WEIGHTS["java"]


def test_evaluate_scores_a_corpus_or_source_code(root, tmp_path):
    corpus, saved = root / "data/test.jsonl.gz", tmp_path / "TEST.JSONL"
    saved.write_text(gzip.decompress(corpus.read_bytes()).decode(), "utf-16", newline="\r\n")
    for data, examples in ((corpus, 40), (saved, 40), (root / "src/Box0.java", 2)):
        output = run("evaluate", data, "--model", root / "model", "--format", "json", "--jobs", 1)
        name, doc, words, template = map(json.loads, output.splitlines())
        assert (name["task"], name["examples"], doc["task"]) == ("name", examples, "doc")
        assert name["f1"] > 90
        assert doc["rougeL"] > template["rougeL"] > words["rougeL"]


def test_the_papers_graph_files_train_from_a_models_weights(root, tmp_path):
    for split in ("train", "val"):
        (tmp_path / f"{split}.jsonl").write_text(f"{json.dumps(GRAPH)}\n" * 4)
        (tmp_path / f"{split}-targets.jsonl").write_text('["get", "size"]\n' * 4)
    folders = "--data", tmp_path, "--out", tmp_path / "model", "--cache", root / "cache"
    run("train", "--init", root / "model", *folders)
    (method,) = Suggester.load(tmp_path / "model").suggest_names(
        "class Box { int a() { return zyzzyva; } }", "java"
    )
    assert method.suggestions[0].name == "getZyzzyva"


def test_the_papers_graph_format_is_read(tmp_path):
    reader, edges = ExampleReader(DataSettings(), GraphSettings()), list(EDGES)
    (example,) = reader([(json.dumps(GRAPH).encode(), b'["get", "size"]')], edges)
    assert [word[0] for word in example.structure.words] == ["get", "Size"]
    assert example.structure.nodes == ["Method", "", "", "getSize"]
    kinds = [edges[kind] for kind in example.structure.edges[::3]]
    assert kinds == ["Child", "InToken", "computed_from"]
    with pytest.raises(InputError, match="is not a graph"):
        list(reader([(b'{"edges": []}', b"[]")], edges))
    (tmp_path / "train.jsonl").write_text("{}\n{}\n")
    (tmp_path / "train-targets.jsonl").write_text("[]\n")
    with pytest.raises(InputError, match="differ in length"):
        list(Split.find(tmp_path, "train").chunks())


def test_a_setting_past_its_limit_is_refused():
    with pytest.raises(OptionError, match="the limit is 32,000"):
        task.train({"vocabulary": {"words": 50_000}}, job=None)
