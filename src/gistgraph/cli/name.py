"""`gistgraph name`."""

from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import typer

from gistgraph.cli import options
from gistgraph.cli.options import Format
from gistgraph.cli.output import json_line, printable
from gistgraph.cli.suggest_files import Paths, Written, results_file, write_all
from gistgraph.files import shown_path

if TYPE_CHECKING:
    from gistgraph.code.sources import SourceFile
    from gistgraph.code.suggester import MethodNames, Suggester

_SHOWN = 3  # Names on a line of text.


def name(
    paths: Paths,
    format: Format = Format.TEXT,
    model: options.Model = "code",
    jobs: options.Jobs = None,
    output: options.Output = None,
) -> None:
    """Suggest names for every method that has a body."""
    from gistgraph.code.sources import source_files
    from gistgraph.code.suggester import Suggester

    json = format == Format.JSON
    work = partial(_name_files, Suggester.load(model), json)
    with results_file(output, paths) as file:
        failed = write_all(work, source_files(paths), file, json, jobs)
    if failed:
        raise typer.Exit(2)


def _name_files(suggester: "Suggester", json: bool, sources: "list[SourceFile]") -> list[Written]:
    attempts = [source.attempt() for source in sources]
    methods = [each.parsed.methods if each.parsed else [] for each in attempts]
    results = iter(suggester.name([method for own in methods for method in own]))
    written = []
    for source, attempt, own in zip(sources, attempts, methods, strict=True):
        path = shown_path(source.path)
        lines = [_line(path, result, json) for result in islice(results, len(own))]
        written.append(Written(source.path, b"".join(lines), attempt.notices))
    return written


def _line(path: str, result: "MethodNames", json: bool) -> bytes:
    if json:
        names = [{"name": s.name, "score": round(s.score, 4)} for s in result.suggestions]
        record = {"path": path, "line": result.line, "name": result.name, "suggestions": names}
        return json_line(record)
    text = ", ".join(f"{s.name} ({s.score:.2f})" for s in result.suggestions[:_SHOWN])
    return printable(f"{path}:{result.line}: {result.name}: {text}\n").encode()
