"""`gistgraph corpus`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from gistgraph.cli import options


class Split(StrEnum):
    PROJECT = "project"
    FILE = "file"
    EXAMPLE = "example"


def corpus(
    folders: Annotated[
        list[Path], typer.Argument(help="One folder a project, or one laid out like Java-small.")
    ],
    out: Annotated[
        Path, typer.Option("--out", "-o", help="The folder for the train, val and test files.")
    ] = Path("corpus"),
    split: Annotated[
        Split | None,
        typer.Option(help="What stays together: a project, or a file if there are under three."),
    ] = None,
    megabytes: Annotated[
        float | None, typer.Option(min=0.001, help="The most source to read from one project.")
    ] = None,
    jobs: options.Jobs = None,
) -> None:
    """Build training data for names and doc comments from source code."""
    import logging

    from gistgraph.code.corpus import build_corpus

    logging.basicConfig(format="gistgraph: %(message)s")
    counts = build_corpus(folders, out, split.value if split else None, megabytes, jobs)
    for part in reversed(counts.methods):
        print(
            f"{out / part}.jsonl.gz: {counts.methods[part]:,} methods, "
            f"{counts.documented[part]:,} documented; "
            f"{counts.duplicates[part]:,} duplicates removed"
        )
