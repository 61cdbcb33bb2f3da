"""The subtokens that a prediction shares with its reference, each counted as often as it occurs."""

from collections import Counter
from collections.abc import Sequence


def shared(reference: Sequence[str], prediction: Sequence[str]) -> int:
    return (Counter(reference) & Counter(prediction)).total()


def f1(reference: Sequence[str], prediction: Sequence[str]) -> float:
    return 2 * shared(reference, prediction) / max(1, len(reference) + len(prediction))
