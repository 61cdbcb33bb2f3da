"""Choosing the candidate that has most in common with the others (minimum Bayes risk).

An unsure model's likeliest sequence is its shortest, such as a bare `get`. The one that the others
agree on is nearly as often right, and is far more often nearly right.
"""

import math
from collections.abc import Sequence

from gistgraph.code.model import Candidate

_VOTERS = 8


def agreement(candidates: Sequence[Candidate], reward: float) -> list[float]:
    """Each one's expected F1 against the first few, each of whose words earns `reward` nats."""
    sets = [{word.lower() for word in each.words if word.isalnum()} for each in candidates]
    voters = [
        (words, math.exp(each.log_probability + reward * len(words)))
        for each, words in zip(candidates[:_VOTERS], sets, strict=False)
    ]
    return [
        sum(weight * len(own & words) / (len(own) + len(words) or 1) for words, weight in voters)
        for own in sets
    ]
