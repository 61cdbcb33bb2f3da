"""Graphs cached on disk, and read one at a time."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from filelock import FileLock
from safetensors.numpy import load, save

from gistgraph.errors import InputError
from gistgraph.files import replacing
from gistgraph.graph import Graph, Ints
from gistgraph.progress import progress


def pack(graph: Graph) -> bytes:
    """A graph as bytes, at half the size: 16-bit floats and 32-bit integers."""
    narrow: dict[str, type] = {"float32": np.float16, "int64": np.int32}
    return save(
        {
            name: np.ascontiguousarray(column, narrow.get(column.dtype.name, column.dtype))
            for name, column in graph.items()
        }
    )


def _building(path: Path) -> FileLock:
    """Of several processes that want a file, one builds it and the others wait."""
    return FileLock(path.with_suffix(".lock"))


def _fill(path: Path, graphs: Iterable[list[bytes]], empty: str) -> None:
    with replacing(path) as file, progress("Graphs") as advance:
        sizes: list[int] = []
        for packed in graphs:
            sizes += map(file.write, packed)
            advance(len(packed))
        if not sizes:
            raise InputError(empty)
        file.write(np.append(np.cumsum([0, *sizes]), len(sizes)).astype("<i8").tobytes())


def cached_bytes(path: Path, build: Callable[[], bytes]) -> bytes:
    """The contents of `path`, first built if it is not there."""
    with _building(path):
        if not path.exists():
            with replacing(path) as file:
                file.write(build())
    return path.read_bytes()


class GraphStore:
    """A file of packed graphs, then their offsets, then their number.

    Graphs come back as packed; `loop.tensors` widens a whole batch at once.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._data = np.memmap(path, mode="r")
        count = int(self._data[-8:].view("<i8")[0])
        self._offsets = self._data[-8 * (count + 2) : -8].view("<i8")

    @classmethod
    def cached(
        cls, path: Path, build: Callable[[], Iterable[list[bytes]]], empty: str
    ) -> "GraphStore":
        """Open the store at `path`, first filled from lists of packed graphs if it is not there.

        `empty` is the error's message if there are none.
        """
        with _building(path):
            if not path.exists():
                _fill(path, build(), empty)
        return cls(path)

    @property
    def sizes(self) -> Ints:
        """The bytes in each graph, which stand for the work that it takes."""
        return np.diff(self._offsets)

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: int) -> Graph:
        return Graph(load(self._data[self._offsets[index] : self._offsets[index + 1]].tobytes()))

    def __reduce__(self) -> tuple[type["GraphStore"], tuple[Path]]:
        return GraphStore, (self.path,)
