"""The order in which a run sees its graphs: a function of the seed alone, so a run can resume."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from torch.utils.data import Dataset

from gistgraph.graph import Graph, batch
from gistgraph.training.store import GraphStore

# Graphs are sorted by size within pools, so that padding is small. A pool has at least this many
# graphs, and this many batches.
_POOL, _POOL_BATCHES = 2048, 16


class Batches(Dataset[Graph]):
    """Every batch of a run. A store with weight 2 is seen twice an epoch; with 0.5, half of it."""

    def __init__(
        self,
        stores: Sequence[tuple[GraphStore, float]],
        megabytes: float,
        epochs: float = 1,
        seed: int = 0,
    ) -> None:
        self._stores = [store for store, _ in stores]
        sizes = [store.sizes for store in self._stores]
        limit = max(1, int(megabytes * 1e6))
        random = np.random.default_rng(seed)
        self._batches: list[np.ndarray] = []  # Each has a row (store, index) for each graph.
        for passed in range(math.ceil(epochs)):
            parts = []
            for number, (store, weight) in enumerate(stores):
                index = np.resize(random.permutation(len(store)), round(weight * len(store)))
                parts.append(
                    np.stack([sizes[number][index], np.full_like(index, number), index], 1)
                )
            drawn = np.concatenate(parts)
            drawn = drawn[random.permutation(len(drawn))]
            pool = max(_POOL, int(_POOL_BATCHES * limit * len(drawn) / max(1, drawn[:, 0].sum())))
            epoch = [
                rows
                for start in range(0, len(drawn), pool)
                for rows in _by_size(drawn[start : start + pool], limit)
            ]
            kept = math.ceil(len(epoch) * min(epochs - passed, 1))
            self._batches += [epoch[index] for index in random.permutation(len(epoch))[:kept]]

    def __len__(self) -> int:
        return len(self._batches)

    def __getitem__(self, index: int) -> Graph:
        return batch([self._stores[store][row] for store, row in self._batches[index]])


def _by_size(pool: np.ndarray, limit: int) -> Iterator[np.ndarray]:
    """Batches of like graphs from rows (size, store, index), each closed on reaching `limit`."""
    pool = pool[np.lexsort(pool.T[::-1])]
    totals = np.append(0, pool[:, 0].cumsum())
    start = 0
    while start < len(pool):
        end = int(np.searchsorted(totals, totals[start] + limit))
        yield pool[start:end, 1:].astype(np.int32)
        start = end
