"""The typed graph that every network reads, and its batching."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Table = list[dict[str, Any]]  # Nodes or edges as plain values, to be shown.


class Graph(dict[str, NDArray[Any]]):
    """Tables of nodes and edges, held as one array a column.

    The array `table.column` has one row for each member of the table: `word.features`. A column
    whose name ends in `>other` holds row numbers of the table `other`. So `word.in>sentence` is
    one edge from each word, and `similar.source>sentence` with `similar.target>sentence` is a
    list of edges. The names are also the inputs of an exported network.
    """

    def sizes(self) -> dict[str, int]:
        """The number of rows in each table."""
        return {table_of(name): len(column) for name, column in self.items()}


def table_of(name: str) -> str:
    """The table that a column belongs to."""
    return name.partition(".")[0]


def neighbours(count: int) -> Ints:
    """For each word of a sequence: the one before, itself, and the next. An end sees itself."""
    window = np.arange(count)[:, None] + np.array([-1, 0, 1])
    window[0, 0], window[-1, 2] = 0, count - 1
    return window


def batch(graphs: Sequence[Graph]) -> Graph:
    """Flatten graphs with the same columns into one graph, with no edges between them."""
    sizes = [graph.sizes() for graph in graphs]
    rows = {table: np.array([size[table] for size in sizes]) for table in sizes[0]}
    merged = Graph()
    for name in graphs[0]:
        column = np.concatenate([graph[name] for graph in graphs])
        if target := name.partition(">")[2]:
            shifts = np.repeat(np.cumsum(rows[target]) - rows[target], rows[table_of(name)])
            column = column + shifts.reshape(-1, *[1] * (column.ndim - 1))
        merged[name] = column
    return merged
