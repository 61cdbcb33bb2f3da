"""Whether a method's name fits its body.

A name is not wrong for being unlikely, as every rare word is. It is wrong if the body makes it
less likely than it is in general, if its opposite is far likelier, or if it promises a result that
the method does not give.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gistgraph.code.languages import LANGUAGES
from gistgraph.code.lexicon import OPPOSITES, VERBS, FileWords, Words, stem
from gistgraph.code.methods import Method
from gistgraph.code.model import Candidate, CodeModel, Weighed
from gistgraph.code.shape import shape_of
from gistgraph.code.spelling import spell_name
from gistgraph.code.structure import structure_of
from gistgraph.code.subtokens import SPECIAL, name_words, split, subtokens
from gistgraph.runtime.beam import UNKNOWN
from gistgraph.runtime.network import sigmoid

# The log odds that a name belongs to another method, for each of `Judge.signals`. Training fits
# them to each model; these are where it starts, and what a model without its own gets.
WEIGHTS = {
    "lift": -0.35,
    "first_lift": -0.13,
    "unknown": 2.5,
    "founded": -2.2,
    "foreign": 1.7,
    "one_word": -0.8,
    "documented": 0.6,
    **dict.fromkeys(LANGUAGES, -1.7),
}
# How much likelier the opposite name must be, if the code speaks for it and if it is silent.
_BORNE_OUT_NATS, _OPPOSITE_NATS = 1.5, 5.0
_SHORT_LINES = 6  # In a longer method, one word proves little.
_FULL_NAME_NATS = 1.0  # What a suggestion earns for a verb, and for a second word.
_PROMISE_NATS = 1.5  # How unlikely the model must find a verb whose promise is broken.
# What a name's first word rules out as the method's result.
_PROMISES = {"get": ("nothing",), **dict.fromkeys(("is", "has", "can"), ("nothing", "value"))}
_OPPOSITE = "says the opposite of its body"
_BROKEN = {"nothing": "returns nothing", "value": "does not return true or false"}

Case = tuple[Method, FileWords]


class Verdict(NamedTuple):
    suggestion: str
    score: float
    reason: str


class _Doubt(NamedTuple):
    logit: float
    reason: str
    suggestion: str | None = None


@dataclass(frozen=True)
class Judge:
    model: CodeModel
    weights: Mapping[str, float]

    def __call__(self, cases: Sequence[Case], min_score: float) -> list[Verdict | None]:
        """None for a name that passes. Only the others cost a search for a better one."""
        structures = [structure_of(method, "name", self.model.settings) for method, _ in cases]
        names = [_with_opposites(name_words(method.name, False)) for method, _ in cases]
        doubted = {}
        for index, weighed in enumerate(self.model.weigh(structures, names)):
            doubts = self._doubts(cases[index], names[index], weighed) if weighed else []
            if any(sigmoid(doubt.logit) >= min_score for doubt in doubts):
                doubted[index] = doubts
        verdicts: list[Verdict | None] = [None] * len(cases)
        found = self.model.generate([structures[index] for index in doubted], "name")
        for (index, doubts), candidates in zip(doubted.items(), found, strict=True):
            verdicts[index] = _verdict(cases[index][0], doubts, candidates)
        return verdicts

    def signals(self, case: Case, words: list[str], weighed: Weighed) -> dict[str, float]:
        method, file = case
        # Targets are numbered by frequency, so Zipf's law gives each word's chance in general.
        targets, count = weighed.targets, len(self.model.vocabulary.targets)
        ranks = np.where((targets == UNKNOWN) | (targets >= count), 3 * count, targets)
        lifts = weighed.log_probabilities[:-1] + np.log(9 * ranks)
        rarity = np.log(ranks) / 10
        own = Words(method.code, method.owner, method.supertypes, method.doc or "")
        founded = np.array([word in own for word in words])
        known = founded | np.array([file.knows(word, method.name) for word in words])
        return {
            "lift": float(lifts.sum()),
            "first_lift": float(lifts[0]),
            "unknown": float((targets == UNKNOWN).sum()),
            "founded": float(rarity @ founded),
            "foreign": float(rarity @ ~known),
            "one_word": len(words) == 1,
            "documented": bool(method.doc),
            **{language: language == method.language for language in LANGUAGES},
        }

    def _doubts(self, case: Case, names: list[list[str]], weighed: list[Weighed]) -> list[_Doubt]:
        """The plainest first."""
        method, words = case[0], names[0]
        chances = [float(each.log_probabilities[:-1].sum()) for each in weighed]
        doubts = []
        for chance, name in sorted(zip(chances[1:], names[1:], strict=True), reverse=True):
            old, new = next(pair for pair in zip(words, name, strict=True) if len({*pair}) > 1)
            if chance > chances[0] and (nats := _needed(method, old, new)):
                logit = chance - chances[0] - nats
                doubts.append(_Doubt(logit, _OPPOSITE, _swapped(method.name, old, new)))
        if len(words) > 1 and words[0] in _PROMISES:
            gives = shape_of(method).gives
            # A builder's `canRetry(true)` sets what it names.
            if gives in _PROMISES[words[0]] and "return this;" not in method.code:
                surprise = -float(weighed[0].log_probabilities[0])
                doubts.append(_Doubt(surprise - _PROMISE_NATS, _BROKEN[gives]))
        signals = self.signals(case, words, weighed[0])
        logit = sum(weight * signals[name] for name, weight in self.weights.items())
        return [*doubts, _Doubt(logit, "does not fit its body")]


def _with_opposites(words: list[str]) -> list[list[str]]:
    opposites = [
        [*words[:at], other, *words[at + 1 :]]
        for at, word in enumerate(words)
        for other in OPPOSITES.get(word, ())
        if other not in words
    ]
    return [words, *opposites] if words else []


def _verdict(method: Method, doubts: list[_Doubt], candidates: list[Candidate]) -> Verdict | None:
    """The plainest doubt, with a better name. None if the model has none."""
    language, words = LANGUAGES[method.language], name_words(method.name, False)
    candidates = [c for c in candidates if SPECIAL not in c.words and spell_name(c.words, language)]
    options = [[word.lower() for word in each.words if word.isalnum()] for each in candidates]
    if not options or "".join(options[0]) == "".join(words):
        return None
    # An unsure model's likeliest name is a bare `get`, which improves on nothing.
    merits = [
        each.log_probability + _FULL_NAME_NATS * ((len(option) > 1) + (option[0] in VERBS))
        for each, option in zip(candidates, options, strict=True)
    ]
    ranked = [option for _, option in sorted(zip(merits, options, strict=True), reverse=True)]
    strongest = max(doubts, key=lambda doubt: doubt.logit)
    _, reason, suggestion = next((doubt for doubt in doubts if doubt.logit >= 0), strongest)
    if not suggestion:
        # It must not repeat the name, nor the promise that the name breaks.
        repeated = 1 if reason in _BROKEN.values() else len(words)
        fresh = (option for option in ranked if option[:repeated] != words[:repeated])
        if not (name := next(filter(None, (spell_name(each, language) for each in fresh)), None)):
            return None
        suggestion = f"_{name}" if language.affixes and method.name.startswith("_") else name
    return Verdict(suggestion, float(sigmoid(strongest.logit)), reason)


def _needed(method: Method, old: str, new: str) -> float | None:
    """The evidence that it takes to prefer a word's opposite; None if the code rules that out."""
    shape, short = shape_of(method), method.code.count("\n") < _SHORT_LINES
    if new == "get":
        if shape.gives == "nothing" or re.search(r"(?m)^\s*[\w.]*[._]\w+ = ", method.code):
            return None
        return _BORNE_OUT_NATS if shape.hands_over else _OPPOSITE_NATS
    if new == "set":
        return _BORNE_OUT_NATS if short and shape.takes and shape.gives == "nothing" else None
    # Many a `connect` disconnects first, and `enabled` may well return `not disabled`.
    roots = set(map(stem, subtokens(re.sub(r"(?i)(?:min|max)_?value\b(?!\()", "", method.code))))
    if old.endswith(new) and not re.search(rf"(?i){new}\w*\(", method.code):
        return None  # `unlock` speaks of the lock.
    if stem(old) in roots or re.search(rf"(?i)(?:\bnot |!)[\w.]*{new}", method.code):
        return None
    return _BORNE_OUT_NATS if short and stem(new) in roots else _OPPOSITE_NATS


def _swapped(name: str, old: str, new: str) -> str:
    """The name with one word changed, in that word's case."""
    part = next(part for part in split(name) if part.lower() == old)
    spelled = new.upper() if part.isupper() else new.capitalize() if part[0].isupper() else new
    return name.replace(part, spelled, 1)
