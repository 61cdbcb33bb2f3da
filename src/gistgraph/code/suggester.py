"""Names and doc comments for methods."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self, get_args

import numpy as np
import orjson

from gistgraph.code.calibration import Calibration, evidence_of
from gistgraph.code.consensus import agreement
from gistgraph.code.documenting import chosen_docs, edit_for
from gistgraph.code.edits import inserted
from gistgraph.code.findings import Finding, suspects
from gistgraph.code.hierarchy import Hierarchy
from gistgraph.code.judge import WEIGHTS, Judge
from gistgraph.code.languages import LANGUAGES
from gistgraph.code.methods import Method, parse_text
from gistgraph.code.model import CALIBRATION, JUDGE, SEARCHES, TASK, Candidate, CodeModel
from gistgraph.code.project import CHECK_SCORE, DOC_SCORE, check_score
from gistgraph.code.soundness import Soundness
from gistgraph.code.spelling import imperative, spell_name, spell_sentence
from gistgraph.code.structure import Task, structure_of
from gistgraph.code.subtokens import subtokens
from gistgraph.errors import ModelError
from gistgraph.runtime.folder import ModelFolder

DEFAULT_MODEL = "code"
_CONFIDENCE = 0.25  # The power of the model's own confidence in a doc comment's score.
_AS_GOOD = 0.8
_SUGGESTIONS = 5
_NAME_REWARD = 0.4
_METHODS_AT_ONCE = 512


@dataclass(frozen=True)
class Suggestion:
    name: str
    score: float  # The probability that an author would choose these words.


@dataclass(frozen=True)
class MethodNames:
    name: str  # The name that it has now, which the model did not see.
    line: int
    suggestions: list[Suggestion]  # The best first.


@dataclass(frozen=True)
class MethodDoc:
    name: str
    line: int
    doc: str
    score: float  # From 0 to 1: how far the sentence can be trusted to be true to the code.


@dataclass(frozen=True)
class Suggester:
    """Suggests names and doc comments. It can be shared between threads and sent to processes."""

    model: CodeModel
    calibrations: Mapping[str, Calibration]  # by task
    judge_weights: Mapping[str, float] | None = None  # Those of `Judge`, if they were fitted.
    tasks: tuple[Task, ...] = get_args(Task)  # What it was trained for.

    @classmethod
    def load(cls, model: str | Path = DEFAULT_MODEL) -> Self:
        """Load a bundled model by name, a folder, or a Hugging Face repository."""
        folder = ModelFolder.open(model, TASK)
        tables = orjson.loads(folder.read(CALIBRATION))
        calibrations = {task: Calibration(**table) for task, table in tables.items()}
        weights = orjson.loads(folder.read(JUDGE)) if JUDGE in folder.checksums else None
        trained = folder.recipe.get("data", {}).get("tasks", "both")
        tasks = tuple(task for task in get_args(Task) if trained in (task, "both"))
        return cls(CodeModel.open(folder), calibrations, weights, tasks)

    @property
    def judge(self) -> Judge:
        self._require("name")
        return Judge(self.model, self.judge_weights or WEIGHTS)

    def suggest_names(self, source: str, language: str) -> list[MethodNames]:
        """Names for each method in `source` that has a body and no syntax error."""
        return self.name(parse_text(source, language).methods)

    def suggest_docs(self, source: str, language: str) -> list[MethodDoc]:
        """A sentence for each such method that has no doc comment."""
        return self.document([m for m in parse_text(source, language).methods if m.doc is None])

    def check_names(
        self, source: str, language: str, min_score: float = CHECK_SCORE
    ) -> list[Finding]:
        """The methods in `source` whose name contradicts their body."""
        parsed = parse_text(source, language)
        hierarchy = Hierarchy.of(parsed)
        (found,) = suspects(self.judge, [parsed], check_score(min_score))
        return [each.finding for each in found if not hierarchy.inherits(each.lineage)]

    def add_docs(
        self, source: str, language: str, min_score: float = DOC_SCORE, every: bool = False
    ) -> str:
        """`source` with doc comments; with `every`, for tests, overrides and handlers too.

        It comes back as it is if the edit cannot be proven to add only comments.
        """
        parsed = parse_text(source, language)
        hierarchy = None if every else Hierarchy.of(parsed)
        (docs,) = chosen_docs(self, [parsed], check_score(min_score), hierarchy)
        data = source.encode(errors="surrogatepass")
        return inserted(data, edit_for(data, parsed, docs).additions).decode(errors="surrogatepass")

    def name(self, methods: Sequence[Method]) -> list[MethodNames]:
        self._require("name")
        results: list[MethodNames] = []
        for start in range(0, len(methods), _METHODS_AT_ONCE):
            batch = methods[start : start + _METHODS_AT_ONCE]
            structures = [structure_of(method, "name", self.model.settings) for method in batch]
            results += map(self._names, batch, self.model.generate(structures, "name"))
        return results

    def document(self, methods: Sequence[Method]) -> list[MethodDoc]:
        self._require("doc")
        results: list[MethodDoc] = []
        for start in range(0, len(methods), _METHODS_AT_ONCE):
            batch = methods[start : start + _METHODS_AT_ONCE]
            structures = [structure_of(method, "doc", self.model.settings) for method in batch]
            identifiers = [list(structure.identifiers) for structure in structures]
            results += map(self._doc, batch, identifiers, self.model.generate(structures, "doc"))
        return results

    def _require(self, task: Task) -> None:
        if task not in self.tasks:
            raise ModelError(
                f"this model was trained with data.tasks={self.tasks[0]!r}; "
                f"use one that has learned {task!r}, such as {DEFAULT_MODEL!r}"
            )

    def _names(self, method: Method, candidates: list[Candidate]) -> MethodNames:
        # `size`, `_size` and `__size__` are one suggestion, in the likeliest of those forms.
        merged: dict[str, tuple[str, Candidate]] = {}
        for candidate in candidates:
            if name := spell_name(candidate.words, LANGUAGES[method.language]):
                if (key := name.strip("_")) in merged:
                    name, first = merged[key]
                    both = np.logaddexp(first.log_probability, candidate.log_probability)
                    candidate = Candidate(first.words, float(both))
                merged[key] = name, candidate
        calibration = self.calibrations["name"]
        ranked = sorted(merged.values(), key=lambda pair: -pair[1].log_probability)
        names, candidates = [name for name, _ in ranked], [each for _, each in ranked]
        scores = [calibration(evidence_of(each, "name")) for each in candidates[:_SUGGESTIONS]]
        if scores:
            # The agreed name goes first, and shares one score with those that it passes.
            agreed = agreement(candidates, _NAME_REWARD)[:_SUGGESTIONS]
            passed = agreed.index(max(agreed))
            names.insert(0, names.pop(passed))
            scores[: passed + 1] = [sum(scores[: passed + 1]) / (passed + 1)] * (passed + 1)
        total = max(1.0, sum(scores))
        suggestions = [
            Suggestion(n, score / total) for n, score in zip(names, scores, strict=False)
        ]
        return MethodNames(method.name, method.line, suggestions)

    def _doc(
        self, method: Method, identifiers: list[str], candidates: list[Candidate]
    ) -> MethodDoc:
        soundness, scores = Soundness(method), dict[str, float]()
        # The model is unsure how to word a getter's comment, not of what the getter does.
        power = _CONFIDENCE / 2 if soundness.shape.hands_over else _CONFIDENCE
        agreed = agreement(candidates, SEARCHES["doc"].reward)
        for _, candidate in sorted(zip(agreed, candidates, strict=True), reverse=True):
            if sentence := spell_sentence(candidate.words, identifiers):
                likeness = self.calibrations["doc"](evidence_of(candidate, "doc"))
                scores.setdefault(sentence, soundness(sentence) * likeness**power)
        if scores:
            # The order of agreement holds among sentences that are about as good.
            best = next(s for s in scores if scores[s] >= _AS_GOOD * max(scores.values()))
            sentence = imperative(best) if LANGUAGES[method.language].imperative else best
            return MethodDoc(method.name, method.line, sentence, scores[best])
        words = " ".join(subtokens(method.name)) or method.name
        return MethodDoc(method.name, method.line, f"{words.capitalize()}.", 0.0)


def suggest_names(source: str, language: str) -> list[MethodNames]:
    """Ranked names for each method in Java, C# or Python source, from the bundled model."""
    return _default().suggest_names(source, language)


def suggest_docs(source: str, language: str) -> list[MethodDoc]:
    """A doc comment for each undocumented method in the source, from the bundled model."""
    return _default().suggest_docs(source, language)


def check_names(source: str, language: str, min_score: float = CHECK_SCORE) -> list[Finding]:
    """The methods in the source whose name contradicts their body, by the bundled model."""
    return _default().check_names(source, language, min_score)


def add_docs(source: str, language: str, min_score: float = DOC_SCORE, every: bool = False) -> str:
    """The source with doc comments from the bundled model, as `gistgraph doc` would add them."""
    return _default().add_docs(source, language, min_score, every)


@cache
def _default() -> Suggester:
    return Suggester.load()
