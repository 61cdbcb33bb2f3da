"""Where results and messages go."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from gistgraph.encoding import printable
from gistgraph.errors import GistgraphError, OptionError
from gistgraph.files import replacing

_FORMATS = {
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "json"),
    **dict.fromkeys([".htm", ".html"], "html"),
    ".parquet": "parquet",
}
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def implied_format(path: Path | None) -> str | None:
    """The format that an output's name asks for."""
    return _FORMATS.get(Path(path.name.lower().removesuffix(".gz")).suffix) if path else None


def report(message: object) -> None:
    print(f"gistgraph: {printable(' '.join(str(message).splitlines()))}", file=sys.stderr)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def is_stream(path: Path) -> bool:
    """Whether this is a standard stream, a pipe or a device, and so has no earlier contents."""
    with suppress(OSError):
        return str(path) == "-" or (path.exists() and not (path.is_file() or path.is_dir()))
    return False


def check_destination(path: Path, inputs: Iterable[str]) -> None:
    """Refuse to write in or over an input, under whatever name."""
    real = Path(os.path.realpath(path))  # `resolve` raises on a loop.
    if real.is_dir() or real.is_symlink():
        raise OptionError(f"cannot write {path}: it is a folder or a loop of links; name a file")
    if not real.parent.is_dir():
        raise OptionError(f"cannot write {path}: there is no folder {real.parent}")
    for name in inputs:
        source = Path("/dev/stdin" if name == "-" else name)
        with suppress(OSError):  # The reader will report an input that is out of reach.
            if source.is_dir() and real.is_relative_to(source.resolve()):
                raise OptionError(f"{path} is inside the input {source}; write it somewhere else")
            if path.is_file() and path.samefile(source):
                raise OptionError(f"{path} is also an input ({name}); write to another file")


@contextmanager
def destination(path: Path | None, inputs: Sequence[str] = ()) -> Iterator[IO[bytes]]:
    """Standard output, or a file that appears only once it is whole, gzipped if it ends in .gz."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.flush()
        return
    check_destination(path, inputs)
    try:
        with path.open("wb") if is_stream(path) else replacing(path) as file:
            if path.suffix == ".gz":
                import gzip

                with gzip.GzipFile("", "wb", 6, file, mtime=0) as zipped:
                    yield cast(IO[bytes], zipped)
            else:
                yield file
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise GistgraphError(
            f"{path} was not written: {error.strerror}; make room and run the same command again"
        ) from None
