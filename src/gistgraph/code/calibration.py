"""From a candidate's likelihood under the model to the probability that it is right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gistgraph.code.model import Candidate
from gistgraph.code.structure import Task

_PRIOR = 1.0  # How firmly a fit to few examples stays near the model's own probabilities.


@dataclass(frozen=True)
class Calibration:
    """Platt scaling: σ(slope · evidence + bias)."""

    slope: float = 1.0
    bias: float = 0.0

    def __call__(self, evidence: float) -> float:
        return 0.5 + 0.5 * math.tanh((self.slope * evidence + self.bias) / 2)

    @classmethod
    def fit(cls, evidence: Sequence[float], right: Sequence[bool]) -> "Calibration":
        """Logistic regression, by steps whose bound on the curvature keeps them from diverging."""
        inputs = np.stack([evidence, np.ones(len(evidence))], 1)
        weights = start = np.array([1.0, 0.0])
        bound = np.linalg.inv(inputs.T @ inputs / 4 + _PRIOR * np.eye(2))
        for _ in range(500):
            errors = 0.5 + 0.5 * np.tanh(inputs @ weights / 2) - np.array(right)
            weights = weights - bound @ (inputs.T @ errors + _PRIOR * (weights - start))
        return cls(max(float(weights[0]), 0.01), float(weights[1]))


def evidence_of(candidate: Candidate, task: Task) -> float:
    """The log odds of a name, or of a doc comment's typical word."""
    words = 1 if task == "name" else len(candidate.words) + 1
    log_chance = min(candidate.log_probability / words, -1e-4)
    return log_chance - math.log1p(-math.exp(log_chance))
