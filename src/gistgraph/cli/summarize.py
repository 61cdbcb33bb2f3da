"""`gistgraph summarize`."""

import sys
from contextlib import nullcontext
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from gistgraph.cli import options
from gistgraph.cli.output import check_destination, destination, implied_format, is_stream, report
from gistgraph.errors import OptionError
from gistgraph.progress import progress


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    HTML = "html"
    PARQUET = "parquet"


def summarize(
    paths: Annotated[
        list[str] | None, typer.Argument(help="Files, folders or corpora; standard input if none.")
    ] = None,
    sentences: options.Sentences = None,
    words: options.Words = None,
    ratio: options.Ratio = None,
    threshold: options.Threshold = None,
    query: options.Query = None,
    abstractive: Annotated[
        bool, typer.Option("--abstractive", help="Rewrite the chosen sentences, shorter.")
    ] = False,
    format: Annotated[
        Format | None, typer.Option(help="Text by default, or what the name after -o implies.")
    ] = None,
    model: options.Model = "default",
    text_field: options.TextField = "text",
    id_field: Annotated[str, typer.Option(help="The field that holds a record's id.")] = "id",
    keep: Annotated[
        list[str] | None, typer.Option(help="Copy this field into the output. May be repeated.")
    ] = None,
    jobs: options.Jobs = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Use this Dask scheduler's workers, not our cores."),
    ] = None,
    output: options.Output = None,
) -> None:
    """Summarize documents. With no length given, the model decides.

    If a run with -o is stopped, the same command carries on from where it was.
    """
    from gistgraph.runs.journal import claim
    from gistgraph.runs.options import Options
    from gistgraph.runs.run import results, workers, writer
    from gistgraph.runs.shards import ShardWork, shards
    from gistgraph.text.length import Length
    from gistgraph.text.query import check_query
    from gistgraph.text.readers import sources

    length, query = Length(sentences, words, ratio, threshold), check_query(query)
    if not paths and sys.stdin.isatty():
        raise OptionError("give a file or folder to summarize, or pipe text in")
    paths, keep = paths or ["-"], keep or []
    format = format or Format(implied_format(output) or ("json" if keep else "text"))
    _check_format(format, keep, output)
    target = output if output and not is_stream(output) else None
    if target:
        _check_target(target, paths)
    found = sources(paths, text_field=text_field, id_field=id_field, keep=keep)
    first = list(islice(found, 2))
    asked = Options(
        model, length, query, tuple(keep), format.value, len(first) > 1, abstractive or None
    )
    work = ShardWork.load(asked)
    piped = any(map(is_stream, map(Path, paths)))

    done = failed = 0
    with (
        claim(target) if target and sys.platform != "win32" else nullcontext() as journal,
        workers(work, jobs, scheduler) as compute,
        destination(output) as file,
        progress("Summarizing", show=asked.several and not file.isatty()) as advance,
        writer(file, asked, target.resolve().parent if target else None) as write,
    ):
        todo = shards(chain(first, found))
        for shard, result in results(work, todo, compute, None if piped else journal):
            write(shard, result)
            for message in result.messages:
                report(message)
            done, failed = done + len(shard), failed + result.failed
            advance(len(shard))
        if failed and failed == done:
            if journal:
                journal.forget()
            raise typer.Exit(2)  # From inside, so that an earlier output file is left as it is.
    if failed:
        raise typer.Exit(2)


def _check_format(format: Format, keep: list[str], output: Path | None) -> None:
    if keep and format not in (Format.JSON, Format.PARQUET):
        raise OptionError(
            f"--keep copies fields into JSON or Parquet, not {format}; use --format json"
        )
    if format == Format.PARQUET and not output and sys.stdout.isatty():
        raise OptionError("Parquet cannot be shown on a terminal; name a file with -o")
    if format == Format.PARQUET and output and output.suffix == ".gz":
        raise OptionError(f"Parquet is compressed already; write {output.with_suffix('')}")


def _check_target(target: Path, paths: list[str]) -> None:
    from gistgraph.runs.journal import journal_path
    from gistgraph.text.readers import input_files

    # A folder may hold a link to the output.
    check_destination(target, chain(paths, input_files(paths) if target.exists() else ()))
    check_destination(journal_path(target), paths)
