"""`gistgraph graph`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

import gistgraph
from gistgraph.cli import options
from gistgraph.cli.output import destination, implied_format
from gistgraph.cli.suggest_files import Written
from gistgraph.encoding import json_line
from gistgraph.errors import InputError, OptionError

if TYPE_CHECKING:
    from gistgraph.graph import Table

MAX_CHARACTERS = 2_000_000  # A node or edge takes hundreds of bytes, and a browser must hold them.


@click.command()
@click.argument("path")
@options.format("html", "json", implied=True, help="A page, or what the name after -o implies.")
@options.query
@options.model(None)
@options.text_field
@options.output
def graph(
    path: str,
    format: str | None,
    query: str | None,
    model: str | None,
    text_field: str,
    output: Path | None,
) -> None:
    """Draw the graph that the model sees.

    PATH is one document or source file, or - for standard input.
    """
    from gistgraph.code.languages import BY_SUFFIX
    from gistgraph.pages import code_graph, text_graph

    if Path(path).suffix.lower() not in BY_SUFFIX:
        page, described = text_graph.page, _of_text(path, query, model or "default", text_field)
    elif query is None:
        page, described = code_graph.page, _of_code(path, model or "code")
    else:
        raise OptionError(f"{path} is source code, which takes no --query")
    with destination(output, [path]) as file:
        if (format or implied_format(output)) == "json":
            file.write(json_line(described))
        else:
            file.write(page(path, described).encode(errors="replace"))


def _of_text(path: str, query: str | None, model: str, text_field: str) -> "dict[str, Table]":
    from gistgraph.text.query import check_query
    from gistgraph.text.view import describe

    document = gistgraph.read(path, text_field=text_field)
    if len(document.text) > MAX_CHARACTERS:
        raise InputError(
            f"{path} has {len(document.text):,} characters and the limit for showing a graph is "
            f"{MAX_CHARACTERS:,}; give a part of it"
        )
    return describe(gistgraph.Summarizer.load(model), document, check_query(query))


def _of_code(path: str, model: str) -> "dict[str, Table]":
    from gistgraph.code.sources import SourceFile
    from gistgraph.code.structure import GraphSettings
    from gistgraph.code.view import describe
    from gistgraph.runtime.folder import ModelFolder

    settings = ModelFolder.open(model, "code").settings(GraphSettings, "graph")
    _, parsed, notices = SourceFile(Path(path)).attempt()
    Written(Path(path), b"", notices).tell(sys.stdout.buffer, json=False)
    if parsed is None:
        sys.exit(2)
    return describe(parsed.methods, settings)
