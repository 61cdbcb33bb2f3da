"""Beam search over a batch of examples, for any decoder that can take one step."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gistgraph.graph import Bools, Ints

Arrays = Mapping[str, NDArray[Any]]
# The word that ends a sequence and from which one starts, and any word outside the vocabulary.
END, UNKNOWN = 0, 1


class Hypothesis(NamedTuple):
    words: list[int]  # Without END.
    log_probability: float


@dataclass(frozen=True)
class Search:
    beams: int
    steps: int  # The most words in a sequence, END included.
    # An example is done when no live beam is within this many nats of its best result.
    margin: float
    reward: float = 0.0  # Nats that each word earns, against the pull toward short sequences.
    cuts: bool = False  # Whether a sequence that has not ended in time counts as it stands.


# From the words so far [examples, beams, steps] and each beam's candidates for the next
# [examples, beams, candidates], to which of those are ruled out.
Forbidden = Callable[[Ints, Ints], Bools]


def pad(rows: Sequence[NDArray[Any]], fill: int = 0) -> NDArray[Any]:
    """Arrays of different lengths, stacked."""
    padded = np.empty((len(rows), max(map(len, rows)), *rows[0].shape[1:]), rows[0].dtype)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)], target[len(row) :] = row, fill
    return padded


def repeats(words: Ints, candidates: Ints, length: int) -> Bools:
    """Whether a candidate would double the last word, or repeat a run of `length` words."""
    starts = words.shape[2] - length + 1
    found = (candidates[:, :, :, None] == words[:, :, None, -1:]).any(3)
    if starts > 0:
        same = np.ones((*words.shape[:2], starts), bool)
        for offset in range(length - 1):
            same &= words[:, :, offset : offset + starts] == words[:, :, starts + offset, None]
        follows = words[:, :, None, length - 1 :] == candidates[:, :, :, None]
        found |= (follows & same[:, :, None]).any(3)
    return found


def beam_search(
    step: Callable[[Arrays], Arrays],
    memory: Arrays,
    state: Arrays,
    search: Search,
    forbidden: Forbidden,
) -> list[list[Hypothesis]]:
    """Each example's finished sequences, the best first. An example never affects another.

    `memory` has a row for each example. `state` is [examples, 1, ...], under names `beam.x`.
    `step` is given both, with `beam.word` and `step.position`. It returns each beam's likeliest
    `next.words`, their `next.chances`, and `next.x` for each part of the state.
    """
    count = len(next(iter(memory.values())))
    found: list[list[Hypothesis]] = [[] for _ in range(count)]
    examples = np.arange(count)
    words = np.zeros((count, 1, 0), np.int64)
    last = np.full((count, 1), END)
    scores = np.zeros((count, 1))
    best = np.full(count, -np.inf)
    for position in range(search.steps):
        result = step({**memory, **state, "beam.word": last, "step.position": np.array([position])})
        candidates = result["next.words"]
        with np.errstate(divide="ignore"):
            totals = scores[:, :, None] + np.log(result["next.chances"].clip(0, 1))
        totals[forbidden(words, candidates)] = -np.inf
        ending = candidates == END
        ended = np.where(ending, totals, -np.inf).max(2)
        for row, beam in zip(*np.nonzero(ended > -np.inf), strict=True):
            hypothesis = Hypothesis(words[row, beam].tolist(), float(ended[row, beam]))
            found[examples[row]].append(hypothesis)
        best = np.maximum(best, ended.max(1) + search.reward * position)

        flat = np.where(ending, -np.inf, totals).reshape(len(examples), -1)
        chosen = np.argsort(-flat, axis=1, kind="stable")[:, : search.beams]
        scores = np.take_along_axis(flat, chosen, 1)
        live = scores[:, 0] + search.reward * (position + 1) > best - search.margin
        if not live.any():
            break
        rows = np.flatnonzero(live)[:, None]
        parents, choices = np.divmod(chosen[live], candidates.shape[2])
        last = candidates[rows, parents, choices]
        words = np.concatenate([words[rows, parents], last[:, :, None]], 2)
        state = {name: result[name.replace("beam.", "next.")][rows, parents] for name in state}
        if not live.all():
            memory = {name: column[live] for name, column in memory.items()}
            examples, scores, best = examples[live], scores[live], best[live]
    else:
        for row, example in enumerate(examples if search.cuts else ()):
            if not found[example]:
                found[example].append(Hypothesis(words[row, 0].tolist(), float(scores[row, 0])))
    for hypotheses in found:
        hypotheses.sort(key=lambda h: -h.log_probability - search.reward * len(h.words))
    return found
