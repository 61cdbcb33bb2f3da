"""`gistgraph summarize`."""

import sys
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path

import click

from gistgraph.cli import options
from gistgraph.cli.output import check_destination, destination, implied_format, is_stream, report
from gistgraph.errors import OptionError
from gistgraph.progress import progress


@click.command()
@click.argument("paths", nargs=-1)
@options.length
@options.query
@click.option("--abstractive", is_flag=True, help="Rewrite the chosen sentences, shorter.")
@options.format(
    "text", "json", "html", "parquet", implied=True, help="Text, or what the name after -o implies."
)
@options.model("default")
@options.text_field
@click.option("--id-field", default="id", help="The field that holds a record's id.")
@click.option("--keep", multiple=True, help="Copy this field into the output. May be repeated.")
@options.jobs
@click.option("--scheduler", metavar="ADDRESS", help="Use this Dask scheduler's workers.")
@options.output
def summarize(
    paths: tuple[str, ...],
    sentences: int | None,
    words: int | None,
    ratio: float | None,
    threshold: float | None,
    query: str | None,
    abstractive: bool,
    format: str | None,
    model: str,
    text_field: str,
    id_field: str,
    keep: tuple[str, ...],
    jobs: int | None,
    scheduler: str | None,
    output: Path | None,
) -> None:
    """Summarize documents.

    PATHS are files, folders or corpora; with none, standard input is read. With no length given,
    the model decides. If a run with -o is stopped, the same command carries on from where it was.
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
    paths = paths or ("-",)
    format = format or implied_format(output) or ("json" if keep else "text")
    _check_format(format, keep, output)
    target = output if output and not is_stream(output) else None
    if target:
        _check_target(target, paths)
    found = sources(paths, text_field=text_field, id_field=id_field, keep=keep)
    first = list(islice(found, 2))
    asked = Options(model, length, query, keep, format, len(first) > 1, abstractive or None)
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
            sys.exit(2)  # From inside, so that an earlier output file is left as it is.
    if failed:
        sys.exit(2)


def _check_format(format: str, keep: tuple[str, ...], output: Path | None) -> None:
    if keep and format not in ("json", "parquet"):
        raise OptionError(
            f"--keep copies fields into JSON or Parquet, not {format}; use --format json"
        )
    if format == "parquet" and not output and sys.stdout.isatty():
        raise OptionError("Parquet cannot be shown on a terminal; name a file with -o")
    if format == "parquet" and output and output.suffix == ".gz":
        raise OptionError(f"Parquet is compressed already; write {output.with_suffix('')}")


def _check_target(target: Path, paths: tuple[str, ...]) -> None:
    from gistgraph.runs.journal import journal_path
    from gistgraph.text.readers import input_files

    # A folder may hold a link to the output.
    check_destination(target, chain(paths, input_files(paths) if target.exists() else ()))
    check_destination(journal_path(target), paths)
