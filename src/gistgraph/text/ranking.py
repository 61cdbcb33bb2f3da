"""The queue from which sentences are chosen, best first."""

import heapq

import numpy as np

from gistgraph.graph import Floats
from gistgraph.text.coverage import Coverage

_LEADERS = 48  # Sentences whose values are worked out together.


class Ranking:
    """Sentences by their scores or, given a `coverage`, by what they add for their `costs`.

    A sentence adds its gain in coverage, and as much of its score as is not yet said.
    Values only fall as sentences are taken, so only the leaders' need working out again (lazy
    greedy selection), and a long summary of a long text takes about n log n time.
    """

    def __init__(self, scores: Floats, costs: Floats, coverage: Coverage | None) -> None:
        self._scores, self._costs, self._coverage = scores, costs, coverage
        self._taken = 0
        self._heap: list[tuple[float, int, int]] = []  # (-priority, place, `_taken` at the time)

    def offer(self, places: list[int]) -> None:
        if not places:
            return
        index = np.array(places)
        priorities = self._scores[index]
        if self._coverage is not None:
            gains, novelty = self._coverage.gains(index)
            priorities = (gains + priorities * novelty) / self._costs[index]
        for priority, place in zip(priorities.tolist(), places, strict=True):
            heapq.heappush(self._heap, (-priority, place, self._taken))

    def pop(self) -> tuple[int, float] | None:
        """Remove the best sentence (of equals, the first), and give it with what it would add."""
        heap = self._heap
        while heap and heap[0][2] < self._taken:
            self.offer([heapq.heappop(heap)[1] for _ in range(min(_LEADERS, len(heap)))])
        if not heap:
            return None
        priority, place, _ = heapq.heappop(heap)
        return place, -priority * float(self._costs[place])

    def take(self, place: int) -> None:
        if self._coverage is not None:
            self._coverage.add(place)
            self._taken += 1
