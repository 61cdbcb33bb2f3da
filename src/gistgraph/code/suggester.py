"""Names and doc comments for methods."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import orjson

from gistgraph.code.calibration import Calibration, evidence_of
from gistgraph.code.languages import LANGUAGES, language_named
from gistgraph.code.methods import Method, parse
from gistgraph.code.model import CALIBRATION, TASK, Candidate, CodeModel
from gistgraph.code.spelling import spell_name, spell_sentence
from gistgraph.code.structure import structure_of
from gistgraph.code.subtokens import subtokens
from gistgraph.errors import InputError
from gistgraph.runtime.folder import ModelFolder

DEFAULT_MODEL = "code"
_SUGGESTIONS = 5
_METHODS_AT_ONCE = 512


@dataclass(frozen=True)
class Suggestion:
    name: str
    score: float  # The probability that an author would choose these words.


@dataclass(frozen=True)
class MethodNames:
    name: str  # The name that it has now, which the model did not see.
    line: int
    suggestions: list[Suggestion]  # The likeliest first.


@dataclass(frozen=True)
class MethodDoc:
    name: str
    line: int
    doc: str
    score: float  # The probability of sharing half its words with what an author would write.


@dataclass(frozen=True)
class Suggester:
    """Suggests names and doc comments. It can be shared between threads and sent to processes."""

    model: CodeModel
    calibrations: Mapping[str, Calibration]  # by task

    @classmethod
    def load(cls, model: str | Path = DEFAULT_MODEL) -> Self:
        """Load a bundled model by name, a folder, or a Hugging Face repository."""
        folder = ModelFolder.open(model, TASK)
        tables = orjson.loads(folder.read(CALIBRATION))
        return cls(CodeModel.open(folder), {k: Calibration(**v) for k, v in tables.items()})

    def suggest_names(self, source: str, language: str) -> list[MethodNames]:
        """Names for each method in `source` that has a body and no syntax error."""
        return self.name(_methods(source, language))

    def suggest_docs(self, source: str, language: str) -> list[MethodDoc]:
        """A sentence for each such method that has no doc comment."""
        return self.document([m for m in _methods(source, language) if m.doc is None])

    def name(self, methods: Sequence[Method]) -> list[MethodNames]:
        results: list[MethodNames] = []
        for start in range(0, len(methods), _METHODS_AT_ONCE):
            batch = methods[start : start + _METHODS_AT_ONCE]
            structures = [structure_of(method, "name", self.model.settings) for method in batch]
            results += map(self._names, batch, self.model.generate(structures, "name"))
        return results

    def document(self, methods: Sequence[Method]) -> list[MethodDoc]:
        results: list[MethodDoc] = []
        for start in range(0, len(methods), _METHODS_AT_ONCE):
            batch = methods[start : start + _METHODS_AT_ONCE]
            structures = [structure_of(method, "doc", self.model.settings) for method in batch]
            identifiers = [list(structure.identifiers) for structure in structures]
            results += map(self._doc, batch, identifiers, self.model.generate(structures, "doc"))
        return results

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
        scores = {name: calibration(evidence_of(c, "name")) for name, c in merged.values()}
        best = sorted(scores, key=lambda name: -scores[name])[:_SUGGESTIONS]
        total = max(1.0, sum(scores[name] for name in best))
        return MethodNames(
            method.name, method.line, [Suggestion(n, scores[n] / total) for n in best]
        )

    def _doc(
        self, method: Method, identifiers: list[str], candidates: list[Candidate]
    ) -> MethodDoc:
        for candidate in candidates:
            if sentence := spell_sentence(candidate.words, identifiers):
                score = self.calibrations["doc"](evidence_of(candidate, "doc"))
                return MethodDoc(method.name, method.line, sentence, score)
        words = " ".join(subtokens(method.name)) or method.name
        return MethodDoc(method.name, method.line, f"{words.capitalize()}.", 0.0)


def suggest_names(source: str, language: str) -> list[MethodNames]:
    """Ranked names for each method in Java, C# or Python source, from the bundled model."""
    return _default().suggest_names(source, language)


def suggest_docs(source: str, language: str) -> list[MethodDoc]:
    """A doc comment for each undocumented method in the source, from the bundled model."""
    return _default().suggest_docs(source, language)


@cache
def _default() -> Suggester:
    return Suggester.load()


def _methods(source: str, language: str) -> list[Method]:
    if not isinstance(source, str):
        raise InputError(f"source is {type(source).__name__}; give the code as a str")
    try:
        parsed = parse(source, language_named(language))
        parsed.require_methods()
    except InputError as error:
        raise InputError(f"the source {error}") from None
    return parsed.methods
