"""`gistgraph doc`."""

import sys
from pathlib import Path

import click

from gistgraph.cli import options
from gistgraph.cli.suggest_files import results_file, write_all


@click.command()
@options.sources
@click.option("--write", is_flag=True, help="Change the files.")
@click.option("--min-score", type=float, help="The least score of a comment, from 0 to 1.")
@click.option("--all", "every", is_flag=True, help="Also tests, overrides and decorated handlers.")
@options.format("text", "json", help="Text is a diff.")
@options.skip_generated
@options.model(None)
@options.jobs
@options.output
def doc(
    paths: tuple[str, ...],
    write: bool,
    min_score: float | None,
    every: bool,
    format: str,
    skip_generated: bool,
    model: str | None,
    jobs: int | None,
    output: Path | None,
) -> None:
    """Add doc comments to methods that have none.

    PATHS are Java, C# or Python files, or folders of them. Without --write, a diff is printed.
    """
    from gistgraph.cli.doc_batch import DocWriter
    from gistgraph.code.hierarchy import Hierarchy
    from gistgraph.code.project import Project, check_score
    from gistgraph.code.suggester import Suggester

    project = Project.around(paths)
    least = check_score(project.settings.doc.min_score if min_score is None else min_score)
    suggester = Suggester.load(model or project.model)
    hierarchy = None if every else Hierarchy(project.surroundings)
    json = format == "json"
    with results_file(output, paths) as file:
        work = DocWriter(suggester, least, hierarchy, write, json, file.isatty())
        failed = write_all(work, project.files(skip_generated, tests=every), file, json, jobs)
    if failed:
        sys.exit(2)
