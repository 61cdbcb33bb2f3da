"""From a candidate's likelihood under the model to the probability that it is right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gistgraph.code.model import Candidate
from gistgraph.code.structure import Task
from gistgraph.graph import Bools, Floats
from gistgraph.runtime.network import sigmoid

_PRIOR = 1.0  # How firmly a fit to few examples stays near the model's own probabilities.


@dataclass(frozen=True)
class Calibration:
    """Platt scaling: σ(slope · evidence + bias)."""

    slope: float = 1.0
    bias: float = 0.0

    def __call__(self, evidence: float) -> float:
        return float(sigmoid(self.slope * evidence + self.bias))

    @classmethod
    def fit(cls, evidence: Sequence[float], right: Sequence[bool]) -> "Calibration":
        inputs = np.stack([evidence, np.ones(len(evidence))], 1)
        slope, bias = logistic(inputs, np.array(right), np.array([1.0, 0.0]), _PRIOR)
        return cls(max(float(slope), 0.01), float(bias))


def logistic(inputs: Floats, right: Bools, start: Floats, prior: float) -> Floats:
    """Logistic regression, by steps whose bound on the curvature keeps them from diverging."""
    weights = start
    bound = np.linalg.inv(inputs.T @ inputs / 4 + prior * np.eye(len(start)))
    for _ in range(500):
        errors = sigmoid(inputs @ weights) - right
        weights = weights - bound @ (inputs.T @ errors + prior * (weights - start))
    return weights


def evidence_of(candidate: Candidate, task: Task) -> float:
    """The log odds of a name, or of a doc comment's typical word."""
    words = 1 if task == "name" else len(candidate.words) + 1
    log_chance = min(candidate.log_probability / words, -1e-4)
    return log_chance - math.log1p(-math.exp(log_chance))
