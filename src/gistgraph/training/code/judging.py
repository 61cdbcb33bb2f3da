"""Fitting `check` to a model, by telling the names in the val split from swapped ones."""

import logging
import random
from collections import defaultdict
from dataclasses import replace
from itertools import groupby

import numpy as np
import orjson

from gistgraph.code.calibration import logistic
from gistgraph.code.examples import from_line, lines_of
from gistgraph.code.hierarchy import Hierarchy
from gistgraph.code.judge import WEIGHTS, Case, Judge
from gistgraph.code.languages import LANGUAGES
from gistgraph.code.lexicon import FileWords
from gistgraph.code.model import CodeModel
from gistgraph.code.roles import is_judged, is_test_path, lineages
from gistgraph.code.structure import structure_of
from gistgraph.code.subtokens import name_words
from gistgraph.training.code.data import Split

log = logging.getLogger(__name__)

_FEWEST, _MOST = 50, 8000  # methods
_PRIOR = 5.0  # How firmly a fit to few methods stays near the starting weights.
_REAL_WEIGHT = 5  # Most names are right, so the fit must be good among the oddest of those.
# The threshold catches this share of swapped names, if it then flags a share of real ones that is
# within these bounds.
_CAUGHT, _FLAGGED = 0.61, np.array([0.013, 0.002])


def fit_judge(model: CodeModel, val: Split) -> dict[str, float]:
    """Weights in which each language's bias puts its threshold at a score of one half."""
    pairs = [] if val.targets else _pairs(val)
    if len(pairs) < _FEWEST:
        return WEIGHTS
    judge = Judge(model, WEIGHTS)
    structures = [structure_of(pair[0][0], "name", model.settings) for pair in pairs]
    names = [[name_words(method.name, False) for method, _ in pair] for pair in pairs]
    signals = np.array(
        [
            [[*map(judge.signals(*each).get, WEIGHTS)] for each in zip(*row, strict=True)]
            for row in zip(pairs, names, model.weigh(structures, names), strict=True)
        ]
    )
    real, swapped = signals[:, 0], signals[:, 1]
    inputs = np.concatenate([swapped, *[real] * _REAL_WEIGHT])
    start = np.array([*WEIGHTS.values()])
    weights = logistic(inputs, np.arange(len(inputs)) < len(swapped), start, _PRIOR)
    fitted = dict(zip(WEIGHTS, map(float, weights), strict=True))
    biases = dict(fitted)
    languages = np.array([pair[0][0].language for pair in pairs])
    for language in LANGUAGES:
        if (own := languages == language).sum() < _FEWEST:
            own = np.ones_like(own)
        # Another language's methods stand in under this one's bias.
        shift = fitted[language] - np.array([*map(biases.get, languages[own])])
        right, wrong = real[own] @ weights + shift, swapped[own] @ weights + shift
        cut = np.clip(np.quantile(wrong, 1 - _CAUGHT), *np.quantile(right, 1 - _FLAGGED))
        fitted[language] -= float(cut)
        if language in languages:
            shares = 100 * np.mean(right > cut), 100 * np.mean(wrong > cut)
            log.info("val, check, %s: doubts %.1f%% of names, %.1f%% if swapped", language, *shares)
    return fitted


def _pairs(val: Split) -> list[tuple[Case, Case]]:
    """Methods that `check` would judge, each also under another name from its project."""
    projects: defaultdict[str, list[Case]] = defaultdict(list)
    for path, lines in groupby(lines_of(val.path), lambda line: orjson.loads(line).get("path", "")):
        if not is_test_path(str(path)):
            names, methods = zip(*map(from_line, lines), strict=True)
            words = FileWords(methods)
            projects[names[0]] += [
                (method, words)
                for method, lineage in zip(methods, lineages(methods), strict=True)
                if is_judged(method)
                and name_words(method.name, False)
                and not Hierarchy().inherits(lineage)
            ]
    chance = random.Random(0)
    pairs = []
    for cases in projects.values():
        for method, words in chance.sample(cases, min(len(cases), _MOST // len(projects) + 1)):
            own = set(name_words(method.name, False))
            others = (other.name for other, _ in chance.choices(cases, k=20))
            if name := next((n for n in others if own.isdisjoint(name_words(n, False))), None):
                pairs.append(((method, words), (replace(method, name=name), words)))
    return pairs
