"""The work that `gistgraph name` and `doc` hand to each core: from source files to output."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from gistgraph.cli.output import json_line, printable
from gistgraph.code.methods import Method
from gistgraph.code.sources import Skipped, SourceFile
from gistgraph.code.structure import Task
from gistgraph.code.suggester import MethodDoc, MethodNames, Suggester
from gistgraph.errors import InputError
from gistgraph.files import shown_path

_SHOWN = 3  # Names on a line of text.


class Written(NamedTuple):
    output: bytes
    files: int
    messages: list[str]
    failed: bool


@dataclass(frozen=True)
class SuggestionWriter:
    suggester: Suggester
    task: Task
    json: bool

    def __call__(self, batch: list[SourceFile]) -> Written:
        files: list[tuple[str, list[Method], str | None]] = []  # path, methods, error
        messages = []
        for source in batch:
            path = shown_path(source.path)
            try:
                parsed = source.parse()
            except InputError as error:
                messages.append(f"{path}: {error}")
                if not isinstance(error, Skipped):
                    files.append((path, [], messages[-1]))
                continue
            if parsed.error_line:
                messages.append(
                    f"{path}:{parsed.error_line}: does not parse; any method there is left out"
                )
            wanted = [m for m in parsed.methods if self.task == "name" or m.doc is None]
            files.append((path, wanted, None))

        suggest = self.suggester.name if self.task == "name" else self.suggester.document
        found = [method for _, methods, _ in files for method in methods]
        results: Iterator[MethodNames | MethodDoc] = iter(suggest(found))
        lines = []
        for path, methods, problem in files:
            if problem and self.json:
                lines.append(json_line({"id": path, "path": path, "error": problem}))
            lines += [self._line(path, result) for result in islice(results, len(methods))]
        return Written(b"".join(lines), len(batch), messages, any(file[2] for file in files))

    def _line(self, path: str, result: MethodNames | MethodDoc) -> bytes:
        record: dict[str, object] = {"path": path, "line": result.line, "name": result.name}
        if isinstance(result, MethodDoc):
            record |= {"doc": result.doc, "score": round(result.score, 4)}
            text = f"{result.doc} ({result.score:.2f})"
        else:
            names = result.suggestions
            record["suggestions"] = [{"name": s.name, "score": round(s.score, 4)} for s in names]
            text = ", ".join(f"{s.name} ({s.score:.2f})" for s in names[:_SHOWN])
        if self.json:
            return json_line(record)
        return printable(f"{path}:{result.line}: {result.name}: {text}\n").encode()
