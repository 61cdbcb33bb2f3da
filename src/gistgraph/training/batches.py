"""The order in which a run sees its graphs: a function of the seed alone, so a run can resume."""

import math
from collections.abc import Sequence

import numpy as np
from torch.utils.data import Dataset

from gistgraph.graph import Graph, batch
from gistgraph.parallel import chunks
from gistgraph.training.store import GraphStore

_POOL = 2048  # Graphs are sorted by size within pools of this many, so that padding is small.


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
        random = np.random.default_rng(seed)
        self._batches: list[np.ndarray] = []  # Each has a row (store, index) for each graph.
        for passed in range(math.ceil(epochs)):
            drawn = [
                (sizes[number][index], number, index)
                for number, (store, weight) in enumerate(stores)
                for index in np.resize(random.permutation(len(store)), round(weight * len(store)))
            ]
            drawn = [drawn[index] for index in random.permutation(len(drawn))]
            epoch = [
                np.array(chunk)[:, 1:]
                for start in range(0, len(drawn), _POOL)
                for chunk in chunks(
                    sorted(drawn[start : start + _POOL]), lambda row: row[0], int(megabytes * 1e6)
                )
            ]
            kept = math.ceil(len(epoch) * min(epochs - passed, 1))
            self._batches += [epoch[index] for index in random.permutation(len(epoch))[:kept]]

    def __len__(self) -> int:
        return len(self._batches)

    def __getitem__(self, index: int) -> Graph:
        return batch([self._stores[store][row] for store, row in self._batches[index]])
