"""What the writer reads: a run of sentences, as tokens that know their words and entities."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np

from gistgraph.graph import Floats, Ints
from gistgraph.text.coreference import Mention
from gistgraph.text.passage import Passage
from gistgraph.text.sentences import Span

# A number, compound or abbreviation is one token, so that it is copied whole or not at all.
_TOKEN = re.compile(
    r"""(?<=\w)['’][sS]\b
    |(?:(?<!\S)[-−+.](?=\d))?[$£€¥#@]?\w[\w\u0300-\u036f]*
        (?:(?:[-‑/&.]|['’](?![sS]\b)|(?<=\d)[,:–](?=\d))[$£€]?[\w\u0300-\u036f]+)*
        (?:%|\.(?!\.)(?=\W{0,3}\w))?
    |--+|\.\.\.|\S""",
    re.VERBOSE,
)
_PLAIN = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "—": "--", "–": "-"})

Split = Callable[[str], Sequence[tuple[int, int]]]  # A sentence's tokens, as offsets.


def split_tokens(sentence: str) -> list[tuple[int, int]]:
    return [match.span() for match in _TOKEN.finditer(sentence)]


def key_of(token: str) -> str:
    """A token as a model knows it."""
    return token.lower().translate(_PLAIN)


class Reading:
    """The first `most` tokens of `passage`, whose sentences are `spans`.

    `chances` holds the extractor's two predictions for each of the passage's words.
    """

    def __init__(
        self,
        passage: Passage,
        spans: Sequence[Span],
        mentions: list[Mention],
        chances: Floats,
        place: int,
        split: Split,
        most: int,
    ) -> None:
        self.passage, self.mentions, self.place = passage, mentions, place
        bounds = [(span.start - passage.offset, span.end - passage.offset) for span in spans]
        self.sentences = [passage.text[low:high] for low, high in bounds]
        tokens = [
            (low + start, low + end, number)
            for number, (low, _) in enumerate(bounds)
            for start, end in split(self.sentences[number])
        ]
        self.whole, tokens = len(tokens) < most, tokens[:most]
        # One for each token:
        self.texts = [passage.text[start:end] for start, end, _ in tokens]
        self.keys = list(map(key_of, self.texts))
        self.starts: Ints
        self.starts, self.ends, self.sentence = np.array(tokens, int).reshape(-1, 3).T
        # A compound goes by its last word. Punctuation has none.
        word = (passage.starts.searchsorted(self.ends) - 1).clip(0)
        self.is_word = (passage.ends[word] > self.starts) & (passage.starts[word] < self.ends)
        self.rows: Ints = passage.rows[word] * self.is_word
        self.stems: Ints = passage.stems[word]
        self.chances: Floats = chances[word] * self.is_word[:, None]

    def tokens_of(self, mention: Mention) -> range:
        first = int(self.ends.searchsorted(mention.start, "right"))
        return range(first, int(self.starts.searchsorted(mention.end)))

    def quoted(self) -> list[bool]:
        """Whether each token is inside quotation marks or brackets."""
        opened = accumulate((key in "([") - (key in ")]") for key in self.keys)
        quotes = accumulate(key == '"' for key in self.keys)
        return [depth > 0 or count % 2 == 1 for depth, count in zip(opened, quotes, strict=True)]
