"""Tiny made-up corpora and backbones."""

import json
import random

import pytest
import torch
from transformers import (
    AlbertConfig,
    AlbertModel,
    BertTokenizer,
    T5Config,
    T5ForConditionalGeneration,
)

from gistgraph.code.corpus import build_corpus

THINGS = ["river", "stone", "cloud", "horse", "paper", "glass"]
TOKENS = ["[PAD]", "[SEP]", "[UNK]", "[CLS]", "[MASK]", "name", "a", "b"]
TOKENS += [".", "the", "was", "found", "near", *THINGS]
CLASS = """class Box{2} {{
  /** Returns the stored value. */ int getValue() {{ return {0}; }}
  /** Clears all the items. */ void clearAll() {{ for (Item {1} : {0}) {1}.drop(); }}
}}"""


def stories(count, seed):
    """One sentence of each text has a cue, and the summary is a part of that sentence."""
    rng = random.Random(seed)
    for _ in range(count):
        lines = [f"Osei saw a {' '.join(rng.sample(THINGS, 3))} near Lund." for _ in range(3)]
        thing = rng.choice(THINGS)
        lines[cue := rng.randrange(3)] = f"At last, the {thing} was found near the stone, he wrote."
        yield {
            "body": " ".join(lines),
            "gist": f"The {thing} was found near the stone.",
            "cue": lines[cue],
        }


@pytest.fixture(scope="session")
def unseen():
    return list(stories(20, seed=9))


@pytest.fixture(scope="session")
def texts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stories")
    for split, count in (("train", 96), ("val", 6)):
        (folder / f"{split}.jsonl").write_text("\n".join(map(json.dumps, stories(count, count))))
    return folder


@pytest.fixture(scope="session")
def methods(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("boxes"), random.Random(0)
    for number in range(40):
        names = ("".join(rng.choices("abcdefghijklmnop", k=6)) for _ in range(2))
        (folder / f"Box{number}.java").write_text(CLASS.format(*names, number))
    build_corpus([folder], folder / "corpus", jobs=1)
    return folder / "corpus"


@pytest.fixture(scope="session")
def backbones(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backbones")
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "embedding_size": 8}
    albert = AlbertConfig(
        vocab_size=len(TOKENS), num_hidden_layers=2, num_attention_heads=1, **sizes
    )
    sizes = {"d_model": 32, "d_kv": 16, "d_ff": 32, "num_layers": 1, "num_heads": 2}
    t5 = T5Config(vocab_size=len(TOKENS), decoder_start_token_id=0, dropout_rate=0.0, **sizes)
    for name, model in (("albert", AlbertModel(albert)), ("t5", T5ForConditionalGeneration(t5))):
        model.save_pretrained(folder / name)
        BertTokenizer(vocab={t: n for n, t in enumerate(TOKENS)}).save_pretrained(folder / name)
    return folder
