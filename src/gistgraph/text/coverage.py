"""What a sentence would add to a summary, given the sentences already in it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gistgraph.graph import Floats, Ints
from gistgraph.text.groups import Groups, pair_keys


class Prediction(NamedTuple):
    """The network's view of one passage. Terms and pairs are grouped within the passage."""

    scores: Floats  # One for each sentence.
    relevance: Floats  # To the query, if there is one.
    word_counts: Ints
    budget_lengths: Ints
    stems: Ints  # One for each word, like the rest.
    pair_keys: Ints
    terms: Groups
    pairs: Groups
    word_chances: Floats  # That a summary has this term at least `terms.rank + 1` times.
    pair_chances: Floats  # That a summary has this word and the next, side by side.
    summary_words: float  # The length of the summary that a person would write.


class Coverage:
    """The expected overlap, in words and pairs, between chosen sentences and a person's summary.

    Each further use of a term is worth less, and a pair counts once, so a sentence loses value as
    others say what it says. A document of several passages takes the mean of their chances.
    """

    def __init__(self, predictions: Sequence[Prediction], pair_weight: float) -> None:
        def joined(column: str) -> np.ndarray:
            return np.concatenate([getattr(prediction, column) for prediction in predictions])

        counts, stems = joined("word_counts"), joined("stems")
        terms, pairs = predictions[0].terms, predictions[0].pairs
        rank = terms.rank
        if len(predictions) > 1:
            terms, pairs = Groups(stems), Groups(joined("pair_keys"))
            rank = np.concatenate([prediction.terms.rank for prediction in predictions])
        self._counts, self._bounds = counts, np.concatenate([[0], counts.cumsum()])
        self._term, self._pair = terms.of, pairs.of
        # The k-th use of a term is worth `_worth[terms.starts[term] + k]`.
        start = terms.starts[terms.of]
        self._worth = np.bincount(start + rank, joined("word_chances"), len(stems)) / len(
            predictions
        )
        self._pair_worth = np.bincount(pairs.of, joined("pair_chances")) / pairs.counts
        self._pair_worth *= pair_weight / len(predictions)
        within_sentence = Groups(pair_keys(stems, np.arange(len(counts)).repeat(counts)))
        self._slot = start + within_sentence.rank
        self._uses = np.zeros(len(terms), int)
        self._fresh = np.ones(len(pairs))

    def gains(self, sentences: Ints) -> tuple[Floats, Floats]:
        """The overlap that each unchosen sentence would add, and its share of new pairs."""
        counts = self._counts[sentences]
        starts = counts.cumsum() - counts
        words = (self._bounds[sentences] - starts).repeat(counts)
        words += np.arange(len(words))
        pairs = self._pair[words]
        fresh = self._fresh[pairs]
        worth = self._worth[self._slot[words] + self._uses[self._term[words]]]
        worth += self._pair_worth[pairs] * fresh
        return np.add.reduceat(worth, starts), np.add.reduceat(fresh, starts) / counts

    def add(self, sentence: int) -> None:
        words = slice(self._bounds[sentence], self._bounds[sentence + 1])
        np.add.at(self._uses, self._term[words], 1)
        self._fresh[self._pair[words]] = 0
