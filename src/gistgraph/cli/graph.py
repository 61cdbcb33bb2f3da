"""`gistgraph graph`."""

from enum import StrEnum
from typing import Annotated

import typer

import gistgraph
from gistgraph.cli import options
from gistgraph.cli.output import destination, implied_format, json_line
from gistgraph.errors import InputError

MAX_CHARACTERS = 2_000_000  # A node or edge takes hundreds of bytes, and a browser must hold them.


class Format(StrEnum):
    HTML = "html"
    JSON = "json"


def graph(
    path: options.OneDocument,
    format: Annotated[
        Format | None, typer.Option(help="A page by default, or what the name after -o implies.")
    ] = None,
    query: options.Query = None,
    model: options.Model = "default",
    text_field: options.TextField = "text",
    output: options.Output = None,
) -> None:
    """Draw the graph that the model sees, as a self-contained page or as JSON."""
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
