"""Where results and messages go."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

import orjson

from gistgraph.errors import OptionError
from gistgraph.files import replacing

_FORMATS = {".json": "json", ".jsonl": "json", ".ndjson": "json", ".htm": "html", ".html": "html"}
# A document must not be able to drive the terminal that shows its summary.
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "\ufffd")


def implied_format(path: Path | None) -> str | None:
    """The format that an output's name asks for."""
    return _FORMATS.get(Path(path.name.lower().removesuffix(".gz")).suffix) if path else None


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def report(message: object) -> None:
    print(f"gistgraph: {printable(' '.join(str(message).splitlines()))}", file=sys.stderr)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def json_line(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)


@contextmanager
def destination(path: Path | None, inputs: Sequence[str] = ()) -> Iterator[IO[bytes]]:
    """Standard output, or a file that appears only once it is whole, gzipped if it ends in .gz."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.flush()
        return
    for source in map(Path, inputs):
        if source.is_dir() and path.resolve().is_relative_to(source.resolve()):
            raise OptionError(f"{path} is inside the input {source}; write it somewhere else")
        if path.exists() and source.exists() and path.samefile(source):
            raise OptionError(f"{path} is also an input; write to another file")
    if not path.parent.is_dir():
        raise OptionError(f"cannot write {path}: there is no folder {path.parent}")
    # A device or a pipe is written to, not replaced.
    with path.open("wb") if path.exists() and not path.is_file() else replacing(path) as file:
        if path.suffix == ".gz":
            import gzip

            with gzip.GzipFile("", "wb", 6, file, mtime=0) as zipped:
                yield cast(IO[bytes], zipped)
        else:
            yield file
