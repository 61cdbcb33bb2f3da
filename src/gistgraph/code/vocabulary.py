"""A code model's words, and the step from a labelled structure to a graph of numbers."""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Self

import numpy as np
import orjson

from gistgraph.code.languages import LANGUAGES
from gistgraph.code.structure import PLACES, Structure
from gistgraph.graph import Graph, neighbours
from gistgraph.runtime.pointer import Copies

_BUCKETS = 512  # An unknown word is hashed, so that its occurrences still look alike.
_COUNTS, _POSITIONS, _MODES = 6, 128, 32
# Each word's features are rows of one table, in these ranges after its two roles.
_RANGES = (2 * len(PLACES), _COUNTS, _POSITIONS, _MODES)
_LANGUAGE_NUMBERS = {name: number for number, name in enumerate(LANGUAGES, 1)}


class Vocabulary:
    """`words` are read and `targets` written, in their usual case. The rest label the graph."""

    def __init__(
        self, words: list[str], targets: list[str], roles: list[str], edges: list[str]
    ) -> None:
        self.words, self.targets, self.roles, self.edges = words, targets, roles, edges
        self._words = {word: number for number, word in enumerate(words)}
        self._roles = {role: number for number, role in enumerate(roles, 1)}
        self.target_numbers = {word.lower(): number for number, word in enumerate(targets)}
        self.word_count = len(words) + _BUCKETS
        self.role_count = len(roles) + 1
        starts = np.cumsum([0, self.role_count, self.role_count, *_RANGES])
        self._starts, self.feature_count = starts[:-1].astype(np.int32), int(starts[-1])

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**orjson.loads(data))

    def to_bytes(self) -> bytes:
        return orjson.dumps(
            {key: getattr(self, key) for key in ("words", "targets", "roles", "edges")}
        )

    def graph(self, structure: Structure, target: Sequence[str] | None = None) -> Graph:
        texts, roles, outers, places, nodes = zip(*structure.words, strict=True)
        words = [text.lower() for text in texts]
        size, known, role = len(words), self._words, self._roles.get
        counts = Counter(words)
        copies = Copies(words, self.target_numbers, len(self.targets))
        mode = 2 * _LANGUAGE_NUMBERS.get(structure.language, 0) + (structure.task == "doc")
        order = np.arange(size, dtype=np.int32)
        features = np.empty((size, len(self._starts)), np.int32)
        features[:, 0] = [role(name, 0) for name in roles]
        features[:, 1] = [role(name, 0) for name in outers]
        features[:, 2] = [
            2 * at + text[0].isupper() for at, text in zip(places, texts, strict=True)
        ]
        features[:, 3] = [min(counts[word], _COUNTS) - 1 for word in words]
        features[:, 4] = np.minimum(np.maximum(order - structure.context + 1, 0), _POSITIONS - 1)
        features[:, 5] = mode
        edges = np.array(structure.edges, np.int32).reshape(-1, 3)
        edges = edges[edges[:, 0] < len(self.edges)]  # Ready graphs may bring kinds of their own.
        columns = {
            "example.words": [size],
            "word.id": [
                known[word] if word in known else len(known) + zlib.crc32(word.encode()) % _BUCKETS
                for word in words
            ],
            "word.features": features + self._starts,
            "word.copy": copies.column,
            "word.next>word": neighbours(size),
            "word.at>node": nodes,
            "node.kind": [role(kind, 0) for kind in structure.nodes],
            "edge.kind": edges[:, 0],
            "edge.source>node": edges[:, 1],
            "edge.target>node": edges[:, 2],
            "example.nodes": [len(structure.nodes)],
        }
        if target is not None:
            numbers = copies.target(map(str.lower, target))
            columns |= {"target.word": numbers, "example.targets": [len(numbers)]}
        return Graph({name: np.asarray(column, np.int64) for name, column in columns.items()})
