"""`gistgraph doc`."""

from typing import Annotated

import typer

from gistgraph.cli import options
from gistgraph.cli.options import Format
from gistgraph.cli.suggest_files import Paths, ProjectModel, SkipGenerated, results_file, write_all


def doc(
    paths: Paths,
    write: Annotated[bool, typer.Option("--write", help="Change the files.")] = False,
    min_score: Annotated[
        float | None, typer.Option(help="The least score of a comment, from 0 to 1.")
    ] = None,
    every: Annotated[
        bool, typer.Option("--all", help="Also tests, overrides and decorated handlers.")
    ] = False,
    format: Annotated[Format, typer.Option(help="Text is a diff.")] = Format.TEXT,
    skip_generated: SkipGenerated = False,
    model: ProjectModel = None,
    jobs: options.Jobs = None,
    output: options.Output = None,
) -> None:
    """Add doc comments to methods that have none: as a diff, or with --write."""
    from gistgraph.cli.doc_batch import DocWriter
    from gistgraph.code.hierarchy import Hierarchy
    from gistgraph.code.project import Project, check_score
    from gistgraph.code.suggester import Suggester

    project = Project.around(paths)
    least = check_score(project.settings.doc.min_score if min_score is None else min_score)
    suggester = Suggester.load(model or project.model)
    hierarchy = None if every else Hierarchy(project.surroundings)
    json = format == Format.JSON
    with results_file(output, paths) as file:
        work = DocWriter(suggester, least, hierarchy, write, json, file.isatty())
        failed = write_all(work, project.files(skip_generated, tests=every), file, json, jobs)
    if failed:
        raise typer.Exit(2)
