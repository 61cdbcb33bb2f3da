"""Recipes as files, the optimizer, pretrained backbones, and several processes."""

import os
import socket
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from torch.distributed import TCPStore

from gistgraph import Document, OptionError
from gistgraph.graph import batch
from gistgraph.nn.backbone_generator import BackboneGenerator
from gistgraph.nn.sequence_gnn import SequenceGnnSettings, Sizes
from gistgraph.text.examples import Example
from gistgraph.text.pieces import OPENING, WORD, Windows, load_tokenizer
from gistgraph.text.sentences import find_sentences
from gistgraph.text.writing.builder import ReadingBuilder
from gistgraph.text.writing.graph import EDGES, KINDS, GraphSettings
from gistgraph.text.writing.lexicon import Pieces
from gistgraph.training.abstract.pairs import Pairer, PairSettings
from gistgraph.training.backbone import load_backbone, tokenizer_file
from gistgraph.training.job import CHECKPOINT
from gistgraph.training.loop import tensors
from gistgraph.training.optimizer import orthogonal
from gistgraph.training.recipe import bundled_recipes, read_recipe


def test_a_recipe_lies_over_the_one_that_it_extends(tmp_path):
    (tmp_path / "base.toml").write_text('extends = "see-coverage"\nnetwork.width = 8')
    (tmp_path / "mine.toml").write_text('extends = "base.toml"\nnetwork.pointer = false')
    wanted = read_recipe("see-coverage")
    wanted["network"] |= {"width": 8, "pointer": False}
    assert read_recipe(str(tmp_path / "mine.toml")) == wanted
    (tmp_path / "base.toml").write_text('extends = "mine.toml"')
    with pytest.raises(OptionError, match="extends itself"):
        read_recipe(str(tmp_path / "mine.toml"))


def test_no_two_recipes_are_alike(cli):
    listed = [line.split()[0] for line in cli("train", "--list").stdout.splitlines()]
    tables = list(map(read_recipe, bundled_recipes()))
    assert [tables.count(read_recipe(name)) for name in listed] == [1] * len(tables)


def test_muon_evens_out_singular_values():
    torch.manual_seed(0)
    matrix = torch.randn(40, 16) * torch.linspace(0.1, 3, 16)
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    values = left.T @ orthogonal(matrix) @ right.T
    torch.testing.assert_close(values, torch.eye(16), atol=0.35, rtol=0)


def test_the_graph_over_a_backbone_starts_out_equal_to_it(backbones, summarizer, unseen):
    tokenizer, plain = load_backbone(str(backbones / "t5"), "", writes=True)
    pieces = Pieces("found", tokenizer_file(tokenizer))
    builder = ReadingBuilder(GraphSettings("opening"), pieces, summarizer.builder.vocabulary)
    pairer = Pairer(summarizer, builder, PairSettings())
    texts, gists = [unseen[0]["body"], unseen[1]["cue"]], [unseen[0]["gist"], "The horse was."]
    examples = [Example(0, Document(text), gist) for text, gist in zip(texts, gists, strict=True)]
    graphs = [pairer.graph(*pair) for example in examples for pair in pairer.pairs(example)]
    sizes = Sizes(0, 0, len(KINDS), len(EDGES), 0)
    network = BackboneGenerator(plain, SequenceGnnSettings(width=32), sizes).eval()

    inputs = tokenizer([f"found {text}" for text in texts], padding=True, return_tensors="pt")
    labels = tokenizer(gists, padding=True, return_tensors="pt").input_ids[:, 1:]
    wanted = plain(inputs.input_ids, inputs.attention_mask, labels=labels.where(labels > 0, -100))
    loss = network(tensors(batch(graphs)))
    torch.testing.assert_close(loss, wanted.loss)
    loss.backward()
    assert network.reader.graph.merge.weight.grad.any()


def test_windows_hold_every_word_and_hide_names(backbones, summarizer):
    tokenizer = load_tokenizer(tokenizer_file(load_backbone(str(backbones / "albert"), "")[0]))
    text = "Osei found the horse. Kovacs was near Osei. " + "The stone was near the river " * 4
    (passage,) = summarizer.builder.passages(text, find_sentences(Document(text)))
    columns = Windows(tokenizer, 20, True)(passage, summarizer.builder.annotator(passage))
    pieces, kinds, words = columns.values()
    assert pieces.shape == (3, 20)
    assert np.unique(words[kinds == WORD]).tolist() == list(range(len(passage.rows)))
    assert words[kinds == OPENING].tolist() == passage.first_words.tolist()
    assert tokenizer.decode(pieces[0]).startswith("name a found the horse. name b was near name a")


def test_two_processes_learn_what_one_does(cli, texts, tmp_path):
    changes = ["vocabulary.model=default", "data.card_examples=1", "training.validations=1"]
    changes += ["training.epochs=1", "training.batch_megabytes=0.06"]
    changes += ["training.precision=bf16", "data.text_field=body", "data.summary_field=gist"]
    options = ["train", "default", "--data", texts, *(f"--set={one}" for one in changes), "--out"]
    cli(*options, tmp_path / "one", "--set=training.accumulation=2")
    # What `accelerate launch` does, but with a store that listens on loopback alone.
    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    store = TCPStore("127.0.0.1", port, is_master=True, master_listen_fd=listener.detach())
    shared = os.environ | {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(store.port)}
    shared |= {"WORLD_SIZE": "2", "TORCHELASTIC_USE_AGENT_STORE": "True"}
    shared |= {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1)}
    command = [sys.executable, "-m", "gistgraph", *options, tmp_path / "two"]
    ranks = [subprocess.Popen(command, env=shared | {"RANK": n, "LOCAL_RANK": n}) for n in "01"]
    assert [rank.wait() for rank in ranks] == [0, 0]
    one, two = (load_file(tmp_path / name / CHECKPOINT) for name in ("one", "two"))
    torch.testing.assert_close(two, one, atol=2e-3, rtol=1e-2)
    assert (tmp_path / "two/config.json").exists()
