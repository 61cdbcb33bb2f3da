"""The words that a model knows: each one's vector, stem, rarity and likelihood of being a name."""

import io
from dataclasses import dataclass, field, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gistgraph.graph import Floats, Ints
from gistgraph.text.words import Words, find_words

CONTENT = 0.15  # The rarity from which a word is more than grammar.
VECTOR_SCALE = 256  # Vectors have unit length, and are stored times this as 8-bit integers.


@dataclass
class Vocabulary:
    """One row a word, commonest first. Row 0 stands for every unknown word."""

    spellings: NDArray[np.uint8]  # Rows 1 and up as UTF-8, one a line.
    vectors: NDArray[np.int8]
    stems: Ints  # The row of the commonest word with the same stem.
    rarity: Floats  # Inverse document frequency, from 0 to 1.
    name_odds: Floats  # How often the word has a capital inside a sentence, from 0 to 1.
    _keys: Ints = field(init=False, repr=False)
    _sorted_keys: Ints = field(init=False, repr=False)
    _rows: Ints = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self._keys = np.append(0, find_words(self.spellings.tobytes().decode()).keys)
        self._rows = self._keys.argsort()
        self._sorted_keys = self._keys[self._rows]

    def look_up(self, words: Words) -> tuple[Ints, Ints]:
        """Each word's row, and a key that words with one stem share."""
        places = self._sorted_keys.searchsorted(words.keys)
        known = self._sorted_keys.take(places, mode="clip") == words.keys
        rows = self._rows.take(places, mode="clip") * known
        return rows, np.where(known, self._keys[self.stems[rows]], words.singular_keys())

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, **{f.name: getattr(self, f.name) for f in fields(self) if f.init})
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**np.load(io.BytesIO(data), allow_pickle=False))
