"""`gistgraph check`."""

import sys
from pathlib import Path

import click

from gistgraph.cli import options
from gistgraph.cli.output import report
from gistgraph.cli.suggest_files import Written, results_file
from gistgraph.errors import OptionError


@click.command()
@options.sources
@options.format("text", "json", "sarif", "github")
@click.option("--since", metavar="GIT_REF", help="Only methods changed since this commit.")
@click.option("--min-score", type=float, help="The least score of a finding, from 0 to 1.")
@click.option(
    "--baseline", type=options.PATH, help="Accepted findings, if not gistgraph-baseline.json."
)
@click.option("--write-baseline", is_flag=True, help="Accept the present findings.")
@click.option("--cache/--no-cache", default=True, help="Reuse the results for unchanged files.")
@options.skip_generated
@options.model(None)
@options.jobs
@options.output
def check(
    paths: tuple[str, ...],
    format: str,
    since: str | None,
    min_score: float | None,
    baseline: Path | None,
    write_baseline: bool,
    cache: bool,
    skip_generated: bool,
    model: str | None,
    jobs: int | None,
    output: Path | None,
) -> None:
    """Report methods whose name contradicts their body.

    PATHS are Java, C# or Python files, or folders of them.
    """
    from gistgraph.cli.check_formats import LINES, sarif
    from gistgraph.code.baseline import Baseline
    from gistgraph.code.checking import check_files
    from gistgraph.code.project import Project, check_score
    from gistgraph.files import default_cache

    project = Project.around(paths)
    settings = project.settings.check
    least = check_score(settings.min_score if min_score is None else min_score)
    if write_baseline and since is not None:
        raise OptionError("--write-baseline needs every method of a file; drop --since")
    if baseline and not write_baseline and not baseline.exists():
        raise OptionError(f"there is no baseline {baseline}; make it with --write-baseline")
    accepted = Baseline.read(baseline or project.root / settings.baseline)

    with results_file(output, paths) as out:
        files = project.files(skip_generated, tests=False)
        folder = default_cache() if cache else None
        results = [*check_files(project, files, model or project.model, least, since, folder, jobs)]
        if write_baseline:
            whole = [each for each in results if not any(n.failed for n in each.notices)]
            accepted.update({each.file.real: each.findings for each in whole})
            count = sum(len(each.findings) for each in whole)
            report(f"{accepted.path}: accepted {count} finding{'s' * (count != 1)}")
        failed = False
        for file, findings, notices in results:
            findings[:] = [
                f for f in findings if not (write_baseline or accepted.accepts(file.real, f))
            ]
            lines = [LINES[format](file, finding) for finding in findings if format in LINES]
            failed |= Written(file.path, b"".join(lines), notices).tell(out, format == "json")
        if format == "sarif":
            out.write(sarif(results))
    sys.exit(2 if failed else int(any(each.findings for each in results)))
