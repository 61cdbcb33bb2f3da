"""`gistgraph corpus`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gistgraph.cli import options

if TYPE_CHECKING:
    from gistgraph.code.corpus import Split


@click.command()
@click.argument("folders", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--out", "-o", type=options.PATH, default="corpus", help="The folder for train, val and test."
)
@click.option(
    "--split",
    type=click.Choice(["project", "file", "example"]),
    help="What stays together: a project, or a file if there are under three.",
)
@click.option(
    "--megabytes", type=click.FloatRange(min=0.001), help="The most to read from one project."
)
@options.jobs
def corpus(
    folders: tuple[Path, ...],
    out: Path,
    split: "Split | None",
    megabytes: float | None,
    jobs: int | None,
) -> None:
    """Build training data from source code.

    FOLDERS are one folder a project, or one laid out like Java-small.
    """
    import logging

    from gistgraph.code.corpus import build_corpus

    logging.basicConfig(format="gistgraph: %(message)s")
    counts = build_corpus(folders, out, split, megabytes, jobs)
    for part in reversed(counts.methods):
        print(
            f"{out / part}.jsonl.gz: {counts.methods[part]:,} methods, "
            f"{counts.documented[part]:,} documented; "
            f"{counts.duplicates[part]:,} duplicates removed"
        )
