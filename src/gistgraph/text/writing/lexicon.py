"""The tokens that a writer knows, and the step from text to their numbers and back."""

from collections.abc import Sequence
from typing import Any, Protocol, Self

import numpy as np
import orjson

from gistgraph.encoding import encodable
from gistgraph.graph import Ints
from gistgraph.runtime.beam import END
from gistgraph.runtime.pointer import RESERVED, Copies
from gistgraph.text.pieces import load_tokenizer
from gistgraph.text.writing.graph import MARKERS
from gistgraph.text.writing.reading import Reading, key_of, split_tokens
from gistgraph.text.writing.spelling import spell

LEXICON = "lexicon.json"
FIRST_PIECE = len(RESERVED)


class Lexicon(Protocol):
    def split(self, sentence: str) -> Sequence[tuple[int, int]]: ...
    def columns(self, reading: Reading) -> dict[str, Ints]: ...
    def target(self, reading: Reading, text: str) -> list[int]: ...
    def text(self, reading: Reading, words: list[int]) -> str: ...


class Words:
    """`words` have an embedding of their own. `targets` can be written without being copied."""

    split = staticmethod(split_tokens)

    def __init__(self, words: list[str], targets: list[str]) -> None:
        self.words, self.targets = words, targets
        self._words = {word: number for number, word in enumerate(words, MARKERS + 1)}
        self.word_count = len(words) + MARKERS + 1
        self.target_numbers = {word: number for number, word in enumerate(targets)}

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**orjson.loads(data))

    def to_bytes(self) -> bytes:
        return orjson.dumps({"words": self.words, "targets": self.targets})

    def columns(self, reading: Reading) -> dict[str, Ints]:
        return {
            "word.id": np.array([self._words.get(key, MARKERS) for key in reading.keys]),
            "word.at>node": np.arange(len(reading.keys)),
            "word.copy": np.array(self._copies(reading).column),
        }

    def target(self, reading: Reading, text: str) -> list[int]:
        keys = [key_of(line[a:b]) for line in text.splitlines() for a, b in split_tokens(line)]
        return self._copies(reading).target(keys)

    def keys(self, reading: Reading, words: list[int]) -> list[str]:
        known = len(self.targets)
        return [self.targets[w] if w < known else reading.keys[w - known] for w in words]

    def text(self, reading: Reading, words: list[int]) -> str:
        return spell(self.keys(reading, words), reading)

    def _copies(self, reading: Reading) -> Copies:
        return Copies(reading.keys, self.target_numbers, len(self.targets))


class Pieces:
    """A pretrained backbone's own pieces. Its `prefix` tells it the task."""

    def __init__(self, prefix: str, tokenizer: bytes) -> None:
        self.prefix, self._tokenizer = prefix, load_tokenizer(tokenizer)

    @classmethod
    def from_bytes(cls, data: bytes, tokenizer: bytes) -> Self:
        return cls(orjson.loads(data)["prefix"], tokenizer)

    def to_bytes(self) -> bytes:
        return orjson.dumps({"prefix": self.prefix})

    def split(self, sentence: str) -> Sequence[tuple[int, int]]:
        return self._encode(sentence).offsets

    def columns(self, reading: Reading) -> dict[str, Ints]:
        """The prefix and the backbone's marks share the nodes of the first and last pieces."""
        count = len(reading.keys)
        own = [piece for text in reading.sentences for piece in self._encode(text).ids][:count]
        *before, end = self._tokenizer.encode(self.prefix).ids
        pieces = np.array([*before, *own, end]) + FIRST_PIECE
        at = (np.arange(len(pieces)) - len(before)).clip(0, count - 1)
        return {"word.id": pieces, "word.copy": pieces, "word.at>node": at}

    def target(self, reading: Reading, text: str) -> list[int]:
        return [*(piece + FIRST_PIECE for piece in self._encode(text).ids), END]

    def text(self, reading: Reading, words: list[int]) -> str:
        return self._tokenizer.decode([word - FIRST_PIECE for word in words])

    def _encode(self, text: str) -> Any:
        return self._tokenizer.encode(encodable(text), add_special_tokens=False)
