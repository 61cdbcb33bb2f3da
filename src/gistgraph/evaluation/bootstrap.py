"""Means with bootstrap intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_RESAMPLES = 1000


class Estimate(NamedTuple):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float


def estimate(values: Sequence[float]) -> Estimate:
    """The percentile bootstrap, with a fixed seed."""
    sample = np.asarray(values, float)
    random = np.random.default_rng(0)
    means = [random.choice(sample, len(sample)).mean() for _ in range(_RESAMPLES)]
    return Estimate(float(sample.mean()), *np.percentile(means, [2.5, 97.5]).tolist())
