"""`gistgraph summarize`."""

import sys
from enum import StrEnum
from itertools import chain, islice
from typing import Annotated

import typer

from gistgraph.cli import options
from gistgraph.cli.output import destination, implied_format, report
from gistgraph.errors import OptionError
from gistgraph.progress import progress


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    HTML = "html"


def summarize(
    paths: Annotated[
        list[str] | None, typer.Argument(help="Files, folders or corpora; standard input if none.")
    ] = None,
    sentences: options.Sentences = None,
    words: options.Words = None,
    ratio: options.Ratio = None,
    threshold: options.Threshold = None,
    query: options.Query = None,
    format: Annotated[
        Format | None, typer.Option(help="Text by default, or what the name after -o implies.")
    ] = None,
    model: options.Model = "default",
    text_field: options.TextField = "text",
    id_field: Annotated[str, typer.Option(help="The field that holds a record's id.")] = "id",
    keep: Annotated[
        list[str] | None, typer.Option(help="Copy this field into the JSON. May be repeated.")
    ] = None,
    jobs: options.Jobs = None,
    output: options.Output = None,
) -> None:
    """Summarize documents. With no length given, the model decides."""
    from gistgraph.cli.batch import BatchWriter
    from gistgraph.parallel import chunks, ordered_map
    from gistgraph.text.length import Length
    from gistgraph.text.query import check_query
    from gistgraph.text.readers import sources
    from gistgraph.text.summarizer import BATCH_CHARACTERS, Summarizer

    length, query = Length(sentences, words, ratio, threshold), check_query(query)
    if not paths and sys.stdin.isatty():
        raise OptionError("give a file or folder to summarize, or pipe text in")
    paths, keep = paths or ["-"], keep or []
    format = format or Format(implied_format(output) or ("json" if keep else "text"))
    if keep and format != Format.JSON:
        raise OptionError(f"--keep copies fields into JSON, not {format}; use --format json")
    summarizer = Summarizer.load(model)
    found = sources(paths, text_field=text_field, id_field=id_field, keep=keep)
    first = list(islice(found, 2))
    several = len(first) > 1
    writer = BatchWriter(summarizer, length, query, format.value, several)
    batches = chunks(chain(first, found), lambda source: source.size + 1000, BATCH_CHARACTERS)

    done = failed = 0
    with (
        destination(output, paths) as file,
        progress("Summarizing", show=several and not file.isatty()) as advance,
    ):
        file.write(writer.opening())
        for written in ordered_map(writer, batches, jobs):
            file.write(written.output)
            file.flush()
            for message in written.errors:
                report(message)
            done, failed = done + written.documents, failed + len(written.errors)
            advance(written.documents)
        if failed and failed == done:
            raise typer.Exit(2)  # From inside, so that an earlier output file is left as it is.
    if failed:
        raise typer.Exit(2)
