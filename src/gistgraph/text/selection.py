"""Choosing sentences: greedily, best first, until the length is reached."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gistgraph.text.coverage import Coverage, Prediction
from gistgraph.text.length import Length
from gistgraph.text.ranking import Ranking
from gistgraph.text.sentences import Span
from gistgraph.text.wording import phrases, points_back

_FILLER_WORDS = 6  # The last room in a word budget is left empty, not filled with less than this.


@dataclass(frozen=True)
class SelectionSettings:
    """`coverage` weighs what each sentence adds; `threshold` is the paper's, by scores alone."""

    method: Literal["coverage", "threshold"] = "coverage"
    threshold: float = 0.65
    block_trigrams: bool = False  # Pass over a sentence that shares a trigram with a chosen one.
    pair_weight: float = 1.0  # A pair of words, against a single word.
    score_weight: float = 1.0  # A sentence's own score, against a single word.
    # The same for its match with a query. The network backs one answer, and this finds the others.
    relevance_weight: float = 2.0
    overhead: float = 7.0  # Words added to each sentence's cost, which holds back fragments.
    few_overhead: float = 30.0  # More, over the square of their number: a lone one should be full.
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
    scores = np.concatenate([part.scores for part in predictions])
    word_counts = np.concatenate([part.word_counts for part in predictions])
    sizes = np.concatenate([part.budget_lengths for part in predictions]).tolist()
    offered = [place for place, span in enumerate(spans) if not span.heading]
    first = offered[0]
    if length == Length() and settings.method == "threshold":
        length = Length(threshold=settings.threshold)
    count = length.count(len(offered))
    if length.threshold is not None:
        best = max(offered, key=scores.tolist().__getitem__)
        offered = [place for place in offered if scores[place] >= length.threshold] or [best]
        count = len(offered)
    decides = not (count or length.words)  # The model decides, up to half of the sentences.
    count = count or (max(len(offered) // 2, 1) if decides else len(offered))

    costs = word_counts + settings.overhead + (0 if decides else settings.few_overhead / count**2)
    ranking = Ranking(scores, costs, None)
    if settings.method == "coverage":
        relevance = np.concatenate([part.relevance for part in predictions])
        bonuses = settings.score_weight * scores + settings.relevance_weight * relevance
        ranking = Ranking(bonuses, costs, Coverage(predictions, settings.pair_weight))
    ranking.offer(offered)
    least = 0 if focused else settings.growth * math.sqrt(sum(sizes))
    reference = max(part.summary_words for part in predictions)

    chosen: list[int] = []
    said: set[tuple[str, ...]] = set()
    held: list[int] = []  # Sentences that point back, until an earlier one is chosen.
    opener = -1 if focused else len(spans)
    too_long: list[int] = []
    room, words, value = length.words or math.inf, 0, 0.0
    while len(chosen) < count and not (too_long and room < _FILLER_WORDS):
        if (leader := ranking.pop()) is None:
            if not held or (chosen and (decides or too_long)):
                break
            ranking.offer(held)
            held, opener = [], -1
            continue
        place, gain = leader
        sentence = text[spans[place].start : spans[place].end]
        if first < place < opener and points_back(sentence):
            held.append(place)
        elif sizes[place] > room or (too_long and sizes[place] < _FILLER_WORDS):
            too_long.append(place)
        elif said.isdisjoint(own := phrases(sentence, settings.block_trigrams)):
            # Expected F1 is 2 value / (words + reference): stop where it would fall.
            cost = int(word_counts[place])
            falls = settings.patience * gain * (words + reference) < value * cost
            if decides and falls and words >= least:
                break
            ranking.take(place)
            chosen.append(place)
            said |= own
            room, words, value = room - sizes[place], words + cost, value + gain
            if place < opener:
                opener = place
                ranking.offer([later for later in held if later > opener])
                held = [earlier for earlier in held if earlier < opener]
    return sorted(chosen) or too_long[:1]
