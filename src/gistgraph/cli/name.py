"""`gistgraph name`."""

import sys
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gistgraph.cli import options
from gistgraph.cli.suggest_files import Written, results_file, write_all
from gistgraph.encoding import json_line, printable
from gistgraph.files import shown_path

if TYPE_CHECKING:
    from gistgraph.code.sources import SourceFile
    from gistgraph.code.suggester import MethodNames, Suggester

_SHOWN = 3  # Names on a line of text.


@click.command()
@options.sources
@options.format("text", "json")
@options.model("code")
@options.jobs
@options.output
def name(
    paths: tuple[str, ...], format: str, model: str, jobs: int | None, output: Path | None
) -> None:
    """Suggest names for every method that has a body.

    PATHS are Java, C# or Python files, or folders of them.
    """
    from gistgraph.code.sources import source_files
    from gistgraph.code.suggester import Suggester

    json = format == "json"
    work = partial(_name_files, Suggester.load(model), json)
    with results_file(output, paths) as file:
        failed = write_all(work, source_files(paths), file, json, jobs)
    if failed:
        sys.exit(2)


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
