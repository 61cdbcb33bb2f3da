"""`gistgraph graph`."""

from pathlib import Path

import click

import gistgraph
from gistgraph.cli import options
from gistgraph.cli.output import destination, implied_format
from gistgraph.encoding import json_line
from gistgraph.errors import InputError

MAX_CHARACTERS = 2_000_000  # A node or edge takes hundreds of bytes, and a browser must hold them.


@click.command()
@click.argument("path")
@options.format("html", "json", implied=True, help="A page, or what the name after -o implies.")
@options.query
@options.model("default")
@options.text_field
@options.output
def graph(
    path: str,
    format: str | None,
    query: str | None,
    model: str,
    text_field: str,
    output: Path | None,
) -> None:
    """Draw the graph that the model sees.

    PATH is one document, or - for standard input.
    """
    from gistgraph.pages.graph import page
    from gistgraph.text.query import check_query
    from gistgraph.text.view import describe

    document = gistgraph.read(path, text_field=text_field)
    if len(document.text) > MAX_CHARACTERS:
        raise InputError(
            f"{path} has {len(document.text):,} characters and the limit for showing a graph is "
            f"{MAX_CHARACTERS:,}; give a part of it"
        )
    described = describe(gistgraph.Summarizer.load(model), document, check_query(query))
    with destination(output, [path]) as file:
        if (format or implied_format(output)) == "json":
            file.write(json_line(described))
        else:
            file.write(page(path, described).encode(errors="replace"))
