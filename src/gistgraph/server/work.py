"""What a worker does for each route: from checked values to the JSON of the reply."""

from dataclasses import dataclass
from typing import Any, Self

import orjson

from gistgraph.code.suggester import Suggester
from gistgraph.errors import InputError
from gistgraph.server.uploads import Upload
from gistgraph.text.summarizer import Summarizer

Item = tuple[str | int | None, str | Upload]  # A document after its id.


@dataclass(frozen=True)
class Models:
    summarizer: Summarizer
    suggester: Suggester

    @classmethod
    def load(cls, text: str, code: str) -> Self:
        return cls(Summarizer.load(text), Suggester.load(code))


@dataclass(frozen=True)
class Summarize:
    items: list[Item]
    batch: bool
    candidates: bool
    options: dict[str, Any]  # For `Summarizer.summarize`.

    def __call__(self, models: Models) -> bytes:
        results = []
        for id_, source in self.items:
            try:
                results.append({"id": id_, **self._summarize(models.summarizer, source)})
            except InputError as error:
                if not self.batch:
                    raise
                results.append({"id": id_, "error": str(error)})
        return orjson.dumps({"results": results} if self.batch else results[0])

    def _summarize(self, summarizer: Summarizer, source: str | Upload) -> dict[str, Any]:
        document = source.read() if isinstance(source, Upload) else source
        summary = summarizer.summarize(document, **self.options)
        result = summary.to_dict()
        if self.candidates:
            result["candidates"] = [sentence.to_dict() for sentence in summary.candidates]
            result["text"] = summary.document.text
        return result


def names(source: str, language: str, models: Models) -> bytes:
    return orjson.dumps({"methods": models.suggester.suggest_names(source, language)})


def docs(source: str, language: str, models: Models) -> bytes:
    return orjson.dumps({"methods": models.suggester.suggest_docs(source, language)})
