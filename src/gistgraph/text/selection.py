"""Choosing sentences: greedily, best first, until the length is reached."""

import heapq
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gistgraph.text.coverage import Coverage, Prediction
from gistgraph.text.length import Length
from gistgraph.text.sentences import Span

# An opening that points at an earlier sentence, unlike "It is clear that" or "This paper".
_POINTS_BACK = re.compile(
    r"""\W*(?:(?:but|and|yet|so|now|then)\s+|(?:[\w']+\s+){0,3}[\w']+,\s+)?
    (?:(?:he|she|his|her|him|they|their|them|its|such|the\s+(?:latter|pair|same))\b
    |it\b(?!(?:['’]s|\s+is|\s+was|\s+has\s+been)(?:\s+\w+){1,3}\s+(?:that|to|whether)\b)
    |(?:this|that|these|those)\b(?!\s+(?:paper|study|article|report|document|work|book|guide
        |manual|meeting|year|month|week|morning|is\s+the|who)\b))
    |\W*(?:but|and|however|also|instead|moreover|furthermore|therefore|thus|nevertheless)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_SCRAP = 4  # Fewer words than this, left in a budget, could only be filled with a fragment.


@dataclass(frozen=True)
class SelectionSettings:
    """`coverage` weighs what each sentence adds; `threshold` is the paper's, by scores alone."""

    method: Literal["coverage", "threshold"] = "coverage"
    threshold: float = 0.65
    block_trigrams: bool = False  # Pass over a sentence that shares a trigram with a chosen one.
    pair_weight: float = 1.0  # A pair of words, against a single word.
    score_weight: float = 1.0  # A sentence's own score, against a single word.
    overhead: float = 5.0  # Words added to each sentence's cost, which holds back fragments.
    counted_overhead: float = 30.0  # The same, when a number of sentences is asked for.
    patience: float = 1.0  # Above 1, the model's own summaries get longer.
    growth: float = 1.2  # Its own summaries have at least this times the root of all the words.


def select(
    text: str,
    spans: Sequence[Span],
    predictions: Sequence[Prediction],
    length: Length,
    settings: SelectionSettings,
    *,
    focused: bool = False,
) -> list[int]:
    """The chosen places in `spans`, in order: at least one, and never the same sentence twice.

    A summary opens on a sentence that points back only if it has to, and grows with the document.
    Neither holds if it is `focused` by a query: an answer is wanted as it is.
    """
    scores = np.concatenate([part.scores for part in predictions]).tolist()
    sizes = np.concatenate([part.budget_lengths for part in predictions]).tolist()
    offered = [place for place, span in enumerate(spans) if not span.heading]
    count = length.count(len(offered))
    threshold = length.threshold
    if settings.method == "threshold" and length == Length():
        threshold = settings.threshold
    if threshold is not None:
        best = max(offered, key=scores.__getitem__)
        offered = [place for place in offered if scores[place] >= threshold] or [best]
        count = len(offered)
    overhead = settings.counted_overhead if count else settings.overhead
    ranking = _Ranking(predictions, scores, offered, overhead, settings)
    least = 0 if focused else settings.growth * math.sqrt(sum(sizes))
    stand_alone = not focused

    chosen: list[int] = []
    said: set[object] = set()
    opener = len(spans)
    held: list[int] = []  # Sentences that point back, until an earlier one is chosen.
    room = length.words or math.inf
    favourite = None
    while len(chosen) < (count or len(offered)) and (room >= _SCRAP or not chosen):
        place = ranking.pop()
        if place is None:
            if not held or (chosen and not count and length.words is None):
                break
            ranking.restore(held)
            held, stand_alone = [], False
            continue
        sentence = text[spans[place].start : spans[place].end]
        if stand_alone and offered[0] < place < opener and _POINTS_BACK.match(sentence):
            held.append(place)
            continue
        favourite = place if favourite is None else favourite
        phrases = _phrases(sentence, settings.block_trigrams)
        if sizes[place] > room or not said.isdisjoint(phrases):
            continue
        if chosen and not count and length.words is None and not ranking.improves(place, least):
            break
        ranking.take(place)
        chosen.append(place)
        said |= phrases
        room -= sizes[place]
        if place < opener:
            opener = place
            ranking.restore([later for later in held if later > opener])
            held = [earlier for earlier in held if earlier < opener]
    assert favourite is not None
    return sorted(chosen) or [favourite]


def _phrases(sentence: str, trigrams: bool) -> set[object]:
    """What no two chosen sentences may share."""
    words = re.findall(r"\w+|[^\w\s.,!?;:\"“”]", sentence.casefold())
    return {tuple(words), *(zip(words, words[1:], words[2:], strict=False) if trigrams else ())}


class _Ranking:
    """Sentences by their value for their cost.

    Values only fall as sentences are taken, so only the leader's needs working out again (lazy
    greedy selection), and a long summary of a long text takes n log n time.
    """

    def __init__(
        self,
        predictions: Sequence[Prediction],
        scores: list[float],
        offered: list[int],
        overhead: float,
        settings: SelectionSettings,
    ) -> None:
        self._scores, self._settings = scores, settings
        self._coverage = None
        counts = np.concatenate([part.word_counts for part in predictions])
        self._counts, self._costs = counts.tolist(), (counts + overhead).tolist()
        self._priorities = scores
        if settings.method == "coverage":
            self._coverage = Coverage(predictions, settings.pair_weight)
            values = self._coverage.initial_gains() + settings.score_weight * np.array(scores)
            self._priorities = (values / (counts + overhead)).tolist()
        self._heap: list[tuple[float, int, int]] = []  # (-priority, place, sentences taken then)
        self.restore(offered)
        self._taken, self._value, self._words = 0, 0.0, 0
        self._reference = max(part.summary_words for part in predictions)
        self._most = len(offered) // 2

    def restore(self, places: list[int]) -> None:
        self._heap += [(-self._priorities[place], place, 0) for place in places]
        heapq.heapify(self._heap)

    def pop(self) -> int | None:
        while self._heap:
            _, place, taken = heapq.heappop(self._heap)
            if taken == self._taken or self._coverage is None:
                return place
            priority = self._priorities[place] = self._priority(self._coverage, place)
            heapq.heappush(self._heap, (-priority, place, self._taken))
        return None

    def improves(self, place: int, least: float) -> bool:
        """Whether the summary has under `least` words, or its expected F1 would rise with `place`."""
        if self._taken >= self._most:
            return False
        density = self._priorities[place] * self._costs[place] / self._counts[place]
        so_far = self._value / (self._words + self._reference)
        return self._words < least or density * self._settings.patience > so_far

    def take(self, place: int) -> None:
        self._taken += 1
        self._value += self._priorities[place] * self._costs[place]
        self._words += self._counts[place]
        if self._coverage is not None:
            self._coverage.add(place)

    def _priority(self, coverage: Coverage, place: int) -> float:
        gain, novelty = coverage.gain(place)
        value = gain + self._settings.score_weight * self._scores[place] * novelty
        return value / self._costs[place]
