"""Finding words, with array operations over the characters of a whole text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gistgraph.graph import Floats, Ints

_SPACE, _SYMBOL, _LETTER, _UNSPACED = range(4)
_LAST = 0x20000  # Later code points, mostly rare ideographs, are classed like this one.

# Scripts written without spaces, where each character is a node: (first, last, words a character).
_UNSPACED_SCRIPTS = (
    (0x0E00, 0x0EFF, 0.25),  # Thai, Lao
    (0x1000, 0x109F, 0.25),  # Myanmar
    (0x1780, 0x17FF, 0.25),  # Khmer
    (0x3040, 0x30FF, 0.5),  # kana
    (0x3400, 0x9FFF, 0.5),  # Han
    (_LAST, _LAST, 0.5),
)


def _character_tables() -> tuple[NDArray[np.uint8], Floats]:
    characters = np.arange(_LAST + 1, dtype="<u4").view("<U1")
    classes = np.full(_LAST + 1, _SYMBOL, np.uint8)
    classes[np.strings.isalnum(characters)] = _LETTER
    classes[0x0300:0x0370] = classes[0x0900:0x0E00] = _LETTER  # accents and Indic vowel signs
    classes[0x0964:0x0966] = _SYMBOL  # the Indic full stops
    classes[np.strings.isspace(characters)] = _SPACE
    shares = np.zeros(_LAST + 1, np.float32)
    for first, last, share in _UNSPACED_SCRIPTS:
        classes[first : last + 1] = _UNSPACED
        shares[first : last + 1] = share
    return classes, shares


def _multipliers() -> Ints:
    """One well-mixed odd number for each place in a word."""
    numbers = np.arange(1, 65, dtype=np.uint64)
    for _ in range(3):
        numbers *= np.uint64(0x9E3779B97F4A7C15)
        numbers ^= numbers >> np.uint64(29)
    return numbers.view(np.int64) | 1


_CLASSES, _WORD_SHARES = _character_tables()
_MULTIPLIERS = _multipliers()


@dataclass(frozen=True, slots=True)
class Words:
    """The runs of letters and digits in a text. Case plays no part."""

    codes: NDArray[np.uint32]  # The lower-cased text as code points, and two spaces after it.
    classes: NDArray[np.uint8]
    starts: Ints
    ends: Ints
    keys: Ints  # A 64-bit hash of each word.

    def __len__(self) -> int:
        return len(self.starts)

    def singular_keys(self) -> Ints:
        """The keys that the words would have without a final "s"."""
        lengths = self.ends - self.starts
        plural = (self.codes[self.ends - 1] == ord("s")) & (lengths > 3)
        return self.keys - plural * ord("s") * _MULTIPLIERS[(lengths - 1) & 63]

    def budget_lengths(self, starts: Ints, ends: Ints) -> Ints:
        """The length of each span as a word budget counts it.

        That is `len(span.split())`, or in a script without spaces a fixed share of its characters.
        """
        space = self.classes == _SPACE
        gaps = np.flatnonzero(space[1:] > space[:-1])
        lengths = 1 + gaps.searchsorted(ends - 1) - gaps.searchsorted(starts)
        if self.classes.max() == _UNSPACED:
            shares = np.append(0, _WORD_SHARES.take(self.codes, mode="clip").cumsum(dtype=float))
            lengths += np.ceil(shares[ends] - shares[starts]).astype(int).clip(1) - 1
        return lengths


def find_words(text: str) -> Words:
    # "İ" is the one character whose lower case is longer, which would shift the offsets.
    lowered = text.replace("İ", "i").lower() + "  "
    codes = np.frombuffer(lowered.encode("utf-32-le", "surrogatepass"), "<u4")
    classes = _CLASSES.take(codes, mode="clip")
    inside = classes >= _LETTER
    letter = classes == _LETTER
    joined = letter[1:] & letter[:-1]
    first, last = inside.copy(), inside.copy()
    first[1:] &= ~joined
    last[:-1] &= ~joined
    starts, ends = np.flatnonzero(first), np.flatnonzero(last) + 1
    lengths = ends - starts
    offsets = lengths.cumsum() - lengths
    letters = codes[inside]
    places = np.arange(len(letters)) - offsets.repeat(lengths)
    keys = np.add.reduceat(letters * _MULTIPLIERS.take(places & 63), offsets)
    return Words(codes, classes, starts, ends, keys)
