"""Every bundled recipe at a tiny size, through training, export and prediction."""

import numpy as np
import pytest

from gistgraph import ModelError, Suggester, Summarizer
from gistgraph.training.job import Job, train
from gistgraph.training.recipe import apply_changes, bundled_recipes, read_recipe

# One recipe for each kind of head trains until it has learned. The rest take a few steps.
LEARNERS = {
    "abstract": 12,
    "hahsum": 8,
    "name-selfatt": 12,
    "doc-bilstm-gnn": 25,
    "see-coverage": 12,
    "t5-gnn": 60,
}
TEXT = "data.text_field=body data.summary_field=gist data.card_examples=2"
WRITER = """network.width=32 network.heads=2 network.graph_width=8 network.head_size=8
    network.encoder_layers=1 network.decoder_layers=1 network.layers_after_graph=0"""
TINY = {
    "code": f"{WRITER} vocabulary.words=30 vocabulary.targets=12",
    "abstract": f"{TEXT} {WRITER} writing.least_tokens=2 writing.most_tokens=10",
    "extract": f"{TEXT} network.width=16 network.sentence_width=16 vocabulary.model=default",
}


def recipes(task):
    return [name for name in bundled_recipes() if read_recipe(name)["task"] == task]


def trained(name, data, backbones, out):
    table = read_recipe(name)
    changes = [
        *TINY[table["task"]].split(),
        f"training.epochs={LEARNERS.get(name, 0.3)}",
        *("training.batch_megabytes=0.03", "training.learning_rate=0.01"),
        *("training.accumulation=1", "training.validations=1", "training.backbone_rate=0.5"),
        "training.precision=no",  # Accelerate keeps one precision for a whole process.
    ]
    if table["task"] != "extract" and table.get("network", {}).get("graph_steps", 1):
        changes.append("network.graph_steps=1")
    if name.startswith("hahsum") and name != "hahsum-light":
        changes += [f"network.backbone={backbones / 'albert'}", "graph.window=24"]
    if name == "abstract":  # Its parser is a download.
        changes += ["pairs.parser=", "network.endings=false"]
    if name == "t5-gnn":
        changes.append(f"lexicon.backbone={backbones / 't5'}")
    apply_changes(table, changes)
    train(table, Job(data, out))
    return out


@pytest.mark.parametrize("name", recipes("code"))
def test_code_recipes(name, methods, backbones, tmp_path):
    suggester = Suggester.load(trained(name, methods, backbones, tmp_path))
    source = (
        "class Box { int getValue() { return q; } void clearAll() { for (Item i : q) i.drop(); } }"
    )
    if name.startswith("doc"):
        found = [method.doc for method in suggester.suggest_docs(source, "java")]
        wanted = ["Returns the stored value.", "Clears all the items."]
    else:
        named = suggester.suggest_names(source, "java")
        found = ["".join(one.name for one in method.suggestions[:1]) for method in named]
        wanted = ["getValue", "clearAll"]
    assert found == wanted if name in LEARNERS else len(found) == 2
    if len(suggester.tasks) == 1:
        other = suggester.suggest_names if name.startswith("doc") else suggester.suggest_docs
        with pytest.raises(ModelError, match=r"data\.tasks"):
            other(source, "java")
    assert len(suggester.tasks) == (1 if name.startswith(("name-", "doc-")) else 2)


@pytest.mark.parametrize("name", recipes("abstract"))
def test_abstractive_recipes(name, texts, unseen, backbones, tmp_path):
    summarizer = Summarizer.load(trained(name, texts, backbones, tmp_path))
    right = []
    for story in unseen:
        summary = summarizer.summarize(story["body"], threshold=0)
        assert summary.sentences
        for sentence in summary.sentences:
            assert story["body"][sentence.start : sentence.end].endswith(".")
        written = [(s.text.lower(), story["body"][s.start : s.end]) for s in summary.sentences]
        right.append((story["gist"].lower(), story["cue"]) in written)
    assert name not in LEARNERS or np.mean(right) >= 0.8
    assert "abstractive" in (tmp_path / "README.md").read_text()


@pytest.mark.parametrize("name", recipes("extract"))
def test_extractive_recipes(name, texts, unseen, backbones, tmp_path):
    summarizer = Summarizer.load(trained(name, texts, backbones, tmp_path))
    chosen = [summarizer.summarize(story["body"], sentences=1).text for story in unseen]
    assert all(text in story["body"] for text, story in zip(chosen, unseen, strict=True))
    assert name not in LEARNERS or chosen == [story["cue"] for story in unseen]
    # One word, and far more than a window holds.
    for text, count in (("Found.", 1), (" ".join(story["body"] for story in unseen), 60)):
        assert len(summarizer.summarize(text).candidates) == count
