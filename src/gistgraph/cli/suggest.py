"""`gistgraph name` and `gistgraph doc`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from gistgraph.cli import options
from gistgraph.cli.options import Format
from gistgraph.cli.output import destination, report
from gistgraph.progress import progress

Paths = Annotated[list[str], typer.Argument(help="Java, C# or Python files, or folders of them.")]


def name(
    paths: Paths,
    format: Format = Format.TEXT,
    model: options.Model = "code",
    jobs: options.Jobs = None,
    output: options.Output = None,
) -> None:
    """Suggest names for every method that has a body."""
    _suggest("name", paths, format, model, jobs, output)


def doc(
    paths: Paths,
    format: Format = Format.TEXT,
    model: options.Model = "code",
    jobs: options.Jobs = None,
    output: options.Output = None,
) -> None:
    """Suggest a doc comment for every method that has none."""
    _suggest("doc", paths, format, model, jobs, output)


def _suggest(
    task: Literal["name", "doc"],
    paths: list[str],
    format: Format,
    model: str,
    jobs: int | None,
    output: Path | None,
) -> None:
    from gistgraph.cli.suggest_batch import SuggestionWriter
    from gistgraph.code.sources import source_batches
    from gistgraph.code.suggester import Suggester
    from gistgraph.parallel import ordered_map

    writer = SuggestionWriter(Suggester.load(model), task, format == Format.JSON)
    failed = False
    # An output inside an input folder is harmless here, as only source files are read.
    files = [path for path in paths if not Path(path).is_dir()]
    with destination(output, files) as file, progress("Files", show=not file.isatty()) as advance:
        for written in ordered_map(writer, source_batches(paths), jobs):
            file.write(written.output)
            file.flush()
            for message in written.messages:
                report(message)
            failed |= written.failed
            advance(written.files)
    if failed:
        raise typer.Exit(2)
