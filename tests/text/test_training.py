"""Real runs at a tiny size, on a made-up genre whose summary is the sentence with a cue word."""

import json
import random
import subprocess
import sys
import time

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from gistgraph import GistgraphError, Summarizer
from gistgraph.text.words import find_words
from gistgraph.training.job import CHECKPOINT, Job, train
from gistgraph.training.recipe import apply_changes, read_recipe

WORDS = ["river", "stone", "cloud", "horse", "paper", "glass", "music", "table", "bread", "lamp"]
SMALL = ["training.batch_megabytes=0.05", "training.validations=2", "labels.made_queries=0.1"]


def records(count, seed):
    rng = random.Random(seed)
    for _ in range(count):
        lines = [" ".join(rng.sample(WORDS, 6)).capitalize() + " near Osei." for _ in range(6)]
        lines[key := rng.randrange(6)] = f"Finally the {' '.join(rng.sample(WORDS, 4))} arrived."
        yield {"text": " ".join(lines), "summary": lines[key]}


def accuracy(model):
    summarizer = Summarizer.load(model)
    unseen = records(40, seed=9)
    return np.mean(
        [summarizer.summarize(r["text"], sentences=1).text == r["summary"] for r in unseen]
    )


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cues")
    for split, count in (("train", 120), ("val", 20)):
        (folder / f"{split}.jsonl").write_text("\n".join(map(json.dumps, records(count, count))))
    return folder


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backbone")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "finally", "rivers", "##s", *WORDS]
    BertTokenizer(vocab={token: n for n, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(tokens), intermediate_size=16, **sizes)).save_pretrained(
        folder
    )
    return folder


def run(recipe, data, out, *changes):
    table = read_recipe(recipe)
    apply_changes(table, [*SMALL, *changes])
    train(table, Job(data, out))


@pytest.mark.parametrize("recipe", ["default", "hahsum-light"])
def test_the_light_recipes_learn(recipe, data, backbone, tmp_path):
    run(recipe, data, tmp_path, "vocabulary.model=", f"vocabulary.backbone={backbone}")
    assert accuracy(tmp_path) >= 0.9
    assert "this model" in (tmp_path / "README.md").read_text()

    vocabulary = Summarizer.load(tmp_path).builder.vocabulary
    rows, stems = vocabulary.look_up(find_words("river rivers osei unheard"))
    assert stems[0] == stems[1] != stems[2]
    assert (rows > 0).tolist() == [True, True, True, False]
    assert (vocabulary.name_odds[rows] > 0.6).tolist()[::2] == [False, True]


def test_fine_tuning_starts_from_the_bundled_weights(cli, data, tmp_path, summarizer, article):
    options = ["train", "--init", "default", "--data", data, *(f"--set={one}" for one in SMALL)]
    cli(*options, "--out", tmp_path / "still", "--set=training.learning_rate=0", "--minutes=0.005")
    assert Summarizer.load(tmp_path / "still").summarize(article) == summarizer.summarize(article)
    assert (
        "shape"
        in cli(*options, "--out", tmp_path / "wide", "--set=network.width=9", status=2).stderr
    )
    cli(*options, "--out", tmp_path / "tuned")
    assert accuracy(tmp_path / "tuned") >= 0.9 > accuracy("default")


def test_a_killed_run_resumes_to_the_same_weights(cli, data, tmp_path):
    changes = [*SMALL, "vocabulary.model=default", "training.checkpoint_seconds=0.2"]
    options = ["train", "default", "--data", data, *(f"--set={one}" for one in changes), "--out"]
    killed, whole = tmp_path / "killed", tmp_path / "whole"
    with subprocess.Popen([sys.executable, "-m", "gistgraph", *options, killed]) as process:
        while process.poll() is None and not (killed / CHECKPOINT).exists():
            time.sleep(0.01)
        process.kill()
    assert not (killed / "config.json").exists()
    assert "other data or settings" in cli(*options, killed, "--seed", 5, status=2).stderr
    assert "resuming at step" in cli(*options, killed).stderr
    cli(*options, whole)
    assert (killed / "network.onnx").read_bytes() == (whole / "network.onnx").read_bytes()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("network.wdth=3", "no setting network.wdth"),
        ("network.width=wide", "type int"),
        ("network.width=0", "network.width"),
        ("training.epochs=0", "training.epochs"),
        ("network.encoder=lstm", "choose from convolution"),
        ("network.coverage=false", "must be 'threshold'"),
        ("data.summary_field=abstract", "--summary-field"),
        ("task=dance", "task is 'dance'"),
        ("width", "cannot set"),
    ],
)
def test_bad_settings_are_named(data, tmp_path, change, message):
    with pytest.raises(GistgraphError, match=message):
        run("default", data, tmp_path, "vocabulary.model=default", change)


def test_bad_folders_are_refused(data, tmp_path):
    with pytest.raises(GistgraphError, match="already holds files"):
        run("default", data, data)
    with pytest.raises(GistgraphError, match=r"train\.jsonl"):
        run("default", tmp_path, tmp_path / "out")
