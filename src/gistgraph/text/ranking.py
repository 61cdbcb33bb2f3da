"""The queue from which sentences are chosen, best first."""

import heapq
from collections.abc import Iterable

from gistgraph.graph import Floats
from gistgraph.text.coverage import Coverage

_BLOCK = 48  # Sentences whose values are worked out together.


class Ranking:
    """Sentences by their scores or, given a `coverage`, by what they add for their `costs`.

    Values only fall as sentences are taken, so only the leader's needs working out again (lazy
    greedy selection), and a long summary of a long text takes n log n time.
    """

    def __init__(
        self, scores: Floats, costs: Floats, coverage: Coverage | None, score_weight: float
    ) -> None:
        self._bonuses, self._costs, self._coverage = scores * score_weight, costs, coverage
        self._priorities: list[float] = scores.tolist()
        self._current: set[int] = set()  # The blocks worked out since a sentence was last taken.
        self._heap: list[tuple[float, int]] = []

    def offer(self, places: Iterable[int]) -> None:
        for place in places:
            heapq.heappush(self._heap, (-self._priority(place), place))

    def pop(self) -> int | None:
        """Remove the best sentence from the queue; of equals, the first."""
        while self._heap:
            claimed, place = self._heap[0]
            if (priority := self._priority(place)) >= -claimed:
                return heapq.heappop(self._heap)[1]
            heapq.heapreplace(self._heap, (-priority, place))
        return None

    def value(self, place: int) -> float:
        """What a sentence would add now."""
        return self._priority(place) * float(self._costs[place])

    def take(self, place: int) -> None:
        if self._coverage is not None:
            self._coverage.add(place)
            self._current.clear()

    def _priority(self, place: int) -> float:
        if self._coverage is not None and (block := place // _BLOCK) not in self._current:
            self._current.add(block)
            sentences = slice(block * _BLOCK, (block + 1) * _BLOCK)
            gains, novelty = self._coverage.gains(sentences)
            values = gains + self._bonuses[sentences] * novelty
            self._priorities[sentences] = (values / self._costs[sentences]).tolist()
        return self._priorities[place]
