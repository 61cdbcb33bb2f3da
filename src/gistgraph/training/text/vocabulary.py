"""Building a vocabulary from training text and a pretrained encoder."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from gistgraph.evaluation.rouge import stemmed
from gistgraph.graph import Floats
from gistgraph.settings import Count
from gistgraph.text.examples import Dataset
from gistgraph.text.vocabulary import VECTOR_SCALE, Vocabulary
from gistgraph.training.backbone import load_backbone

_WORD = re.compile(r"[^\W_]+")
_INSIDE_SENTENCE = re.compile(r"(?<=[a-z,] )[^\W_]+")
_SPELLING = re.compile(r"[a-zß-öø-ɏά-ώа-я]{1,24}|[0-9]{1,4}")


@dataclass(frozen=True)
class VocabularySettings:
    """`model` names a model whose vocabulary is taken as it is. If it is empty, one is built."""

    model: str = "default"
    backbone: str = "sentence-transformers/all-MiniLM-L6-v2"
    size: Count = 40_000
    vector_size: Count = 128


def build_vocabulary(datasets: Sequence[Dataset], settings: VocabularySettings) -> Vocabulary:
    """The backbone's whole words and the commonest of the rest, each as the backbone encodes it."""
    tokenizer, backbone = load_backbone(settings.backbone, "vocabulary.backbone")
    frequency, cased = _count(datasets)
    whole = set(tokenizer.get_vocab())
    spellings = sorted(
        filter(_SPELLING.fullmatch, whole | frequency.keys()), key=lambda w: (-frequency[w], w)
    )
    kept = set(sorted(spellings, key=lambda word: word not in whole)[: settings.size - 1])
    spellings = [word for word in spellings if word in kept]

    encoded = np.zeros((len(spellings), backbone.config.hidden_size), np.float32)
    by_length = np.argsort([len(ids) for ids in tokenizer(spellings)["input_ids"]], kind="stable")
    with torch.inference_mode():
        for rows in np.array_split(by_length, 1 + len(spellings) // 512):
            batch = tokenizer([spellings[row] for row in rows], padding=True, return_tensors="pt")
            states = backbone(**batch).last_hidden_state * batch["attention_mask"][..., None]
            encoded[rows] = states.sum(1).numpy()
    vectors = np.rint(_principal(encoded, settings.vector_size) * VECTOR_SCALE).clip(-127, 127)

    first_with_stem: dict[str, int] = {}
    stems = [
        first_with_stem.setdefault(stemmed(word)[0] if word.isascii() else word, row)
        for row, word in enumerate(spellings, 1)
    ]
    # Rarity is zero for one word in 250 ("said") and one from one in 160,000.
    surprise = -np.log([frequency[word] + 1e-12 for word in spellings])
    rarity = ((surprise - 5.5) / 6.5).clip(0.02, 1)
    capital = np.array([cased[word.title()] * (len(word) > 1) for word in spellings])
    lower = np.array([cased[word] for word in spellings])
    name_odds = (capital + 0.7 * (rarity == 1)) / (capital + lower + 1)
    return Vocabulary(
        np.frombuffer("\n".join(spellings).encode(), np.uint8),
        np.pad(vectors, ((1, 0), (0, 0))).astype(np.int8),
        np.array([0, *stems], np.int32),
        np.append(1, rarity).astype(np.float32),
        np.append(1, name_odds).astype(np.float16),
    )


def _count(datasets: Sequence[Dataset]) -> tuple[defaultdict[str, float], Counter[str]]:
    """Each word's frequency, and counts of its spellings inside the sentences of cased text.

    A set counts for the root of its size, so that the largest does not speak for the language.
    """
    frequency: defaultdict[str, float] = defaultdict(float)
    cased: Counter[str] = Counter()
    for dataset in datasets:
        counts: Counter[str] = Counter()
        for source in dataset.sources():
            text = source.load().document.text
            counts.update(_WORD.findall(text.lower()))
            if not text.islower():
                cased.update(_INSIDE_SENTENCE.findall(text))
        weight = max(counts.total(), 1) ** -0.5
        for word, count in counts.items():
            frequency[word] += count * weight
    total = sum(frequency.values())
    return defaultdict(float, {word: value / total for word, value in frequency.items()}), cased


def _principal(vectors: Floats, size: int) -> Floats:
    """The directions of `vectors`, centred, in their first `size` principal components."""
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors = vectors - vectors.mean(0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :size]
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
