"""The greedy ROUGE oracle, and the other labels that a reference summary gives."""

import numpy as np

from gistgraph.graph import Ints
from gistgraph.text.groups import phrase_keys


def counts_in(keys: Ints, reference: Ints) -> Ints:
    """How often each of `keys` occurs in `reference`."""
    reference = np.sort(reference)
    return reference.searchsorted(keys, "right") - reference.searchsorted(keys)


def reference_pairs(reference: Ints) -> Ints:
    return phrase_keys(reference, np.zeros_like(reference), 2)[:-1]


def greedy_oracle(stems: Ints, sentence: Ints, reference: Ints, limit: int) -> list[int]:
    """Add the sentence that most raises ROUGE-1 plus ROUGE-2 F1, while one does, up to `limit`.

    `stems` and `reference` hold a key for each word, and `sentence` numbers the former's sentences.
    """
    lengths = np.bincount(sentence)
    tables = []
    for keys, wanted in (
        (stems, reference),
        (phrase_keys(stems, sentence, 2), reference_pairs(reference)),
    ):
        distinct, unmet = np.unique(wanted, return_counts=True)
        shared = np.isin(keys, distinct)
        table = np.zeros((len(lengths), len(distinct)), np.int32)
        np.add.at(table, (sentence[shared], distinct.searchsorted(keys[shared])), 1)
        tables.append((table, unmet, len(wanted)))

    chosen: list[int] = []
    best = 0.0
    while len(chosen) < limit:
        words = lengths + lengths[chosen].sum()
        f1 = sum(
            (total - unmet.sum() + np.minimum(table, unmet).sum(1))
            / (words + total - order).clip(1)
            for order, (table, unmet, total) in enumerate(tables)
        )
        assert isinstance(f1, np.ndarray)
        f1[chosen] = 0
        if not len(f1) or f1.max() <= best:
            break
        best = f1.max()
        chosen.append(int(f1.argmax()))
        for table, unmet, _ in tables:
            unmet -= np.minimum(table[chosen[-1]], unmet)
    return sorted(chosen)
