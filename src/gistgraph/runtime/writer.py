"""An exported sequence GNN: it writes words for a graph, or says how likely given words are."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from gistgraph.errors import ModelError
from gistgraph.graph import Floats, Graph, Ints
from gistgraph.runtime.beam import END, Arrays, Forbidden, Hypothesis, Search, beam_search, pad
from gistgraph.runtime.folder import ModelFolder
from gistgraph.runtime.network import Network

ENCODER, DECODER = "encoder.onnx", "decoder.onnx"
_BATCH = 32
_LEAST_CHANCE = 1e-12


class Encoded(NamedTuple):
    """Graphs as the decoder reads them, with a row for each."""

    memory: Arrays
    state: Arrays


@dataclass(frozen=True)
class Writer:
    encoder: Callable[[Arrays], Arrays]
    decoder: Callable[[Arrays], Arrays]

    @classmethod
    def open(cls, folder: ModelFolder) -> Self:
        return cls(Network(folder.read(ENCODER)), Network(folder.read(DECODER)))

    def read(self, graphs: Sequence[Graph]) -> Sequence[Arrays]:
        """One graph a call: nothing is padded, and no result depends on its neighbours."""
        return [self.encoder(graph) for graph in graphs]

    def encode(self, graphs: Sequence[Graph], read: Sequence[Arrays] = ()) -> Encoded:
        """`read` is the result of `read`, if the caller has it already."""
        encoded = read or self.read(graphs)
        copies = pad([graph["word.copy"] for graph in graphs], -1)
        memory = {
            "memory.states": pad([result["word.states"] for result in encoded]),
            "memory.keys": pad([result["word.keys"] for result in encoded]),
            "memory.copies": copies,
        }
        state = {
            "beam.past": np.stack([result["example.past"] for result in encoded])[:, None],
            "beam.coverage": np.zeros_like(copies[:, None], np.float32),
        }
        return Encoded(memory, state)

    def search(self, encoded: Encoded, search: Search, rule: Forbidden) -> list[list[Hypothesis]]:
        """Each graph's sequences, the best first."""

        def step(inputs: Arrays) -> Arrays:
            return self.decoder({**inputs, "beam.given": inputs["beam.word"]})

        return beam_search(step, *encoded, search, rule)

    def score(self, encoded: Encoded, targets: Sequence[Ints]) -> list[Floats]:
        """The log probability of each word of a graph's target, given the words before it."""
        words, state = pad(targets, END), encoded.state
        last = np.full_like(words[:, :1], END)
        chances = np.empty(words.shape)
        for position in range(words.shape[1]):
            given = words[:, position, None]
            inputs = {"beam.word": last, "beam.given": given, "step.position": np.array([position])}
            result = self.decoder({**encoded.memory, **state, **inputs})
            if "next.given" not in result:
                raise ModelError(
                    "this model cannot judge given words; export it again with "
                    "gistgraph train --init MODEL --minutes 0.1"
                )
            chances[:, position], last = result["next.given"][:, 0], given
            state = {name: result[name.replace("beam.", "next.")] for name in state}
        logs = np.log(chances.clip(_LEAST_CHANCE, 1))
        return [row[: len(target)] for row, target in zip(logs, targets, strict=True)]


def alike(sizes: Sequence[int], most: int = _BATCH) -> Iterator[list[int]]:
    """Indices, in batches of like size."""
    order = sorted(range(len(sizes)), key=sizes.__getitem__)
    return (order[start : start + most] for start in range(0, len(order), most))
