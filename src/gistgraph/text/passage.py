"""A run of sentences and their words: the part of a document that one graph holds."""

from collections.abc import Sequence

import numpy as np

from gistgraph.graph import Bools, Ints
from gistgraph.text.groups import Groups, phrase_keys
from gistgraph.text.sentences import Span
from gistgraph.text.vocabulary import Vocabulary
from gistgraph.text.words import find_words


class Passage:
    """Sentences of `text`, which is the stretch of the document that they cover.

    Words outside them, such as list numbers and table rows, are dropped.
    """

    def __init__(self, document: str, spans: Sequence[Span], vocabulary: Vocabulary) -> None:
        offset = spans[0].start
        self.text = document[offset : spans[-1].end]
        starts, ends, lines, headings = map(np.array, zip(*spans, strict=True))
        starts, ends = starts - offset, ends - offset
        words = find_words(self.text)
        rows, stems = vocabulary.look_up(words)
        # A sentence owns the words that overlap it, so that each has at least one.
        first = words.ends.searchsorted(starts, "right")
        counts = words.starts.searchsorted(ends) - first
        firsts = counts.cumsum() - counts
        kept = np.arange(counts.sum()) + (first - firsts).repeat(counts)

        self.offset = offset
        self.codes = words.codes
        # One for each sentence:
        self.lines: Ints = lines
        self.headings: Bools = headings
        self.first_words: Ints = firsts
        self.word_counts: Ints = counts
        self.budget_lengths: Ints = words.budget_lengths(starts, ends)
        # One for each word:
        self.sentence: Ints = np.arange(len(spans)).repeat(counts)
        self.starts: Ints = np.maximum(words.starts[kept], starts[self.sentence])
        self.ends: Ints = np.minimum(words.ends[kept], ends[self.sentence])
        self.rows: Ints = rows[kept]
        self.stems: Ints = stems[kept]
        self.pair_keys: Ints = phrase_keys(self.stems, self.sentence, 2)
        # A term is all the words with one stem; a pair is two stems side by side.
        self.terms = Groups(self.stems)
        self.pairs = Groups(self.pair_keys)
        self.term_rows: Ints = self.rows[self.terms.first]
