"""`gistgraph read`."""

from pathlib import Path

import click

import gistgraph
from gistgraph.cli import options
from gistgraph.cli.output import destination, report
from gistgraph.encoding import printable


@click.command()
@click.argument("path")
@options.text_field
@options.output
def read(path: str, text_field: str, output: Path | None) -> None:
    """Print the text that a summary's offsets refer to.

    PATH is one document, or - for standard input.
    """
    document = gistgraph.read(path, text_field=text_field)
    text = document.text
    if document.warning:
        report(f"{path}: {document.warning}")
    with destination(output, [path]) as file:
        file.write((printable(text) + "\n" if file.isatty() else text).encode())
