"""Reading a file as text, and writing one so that it is either whole or untouched."""

import glob
import io
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from gistgraph.errors import InputError

STDIN = "-"
# Nearly any bytes are valid Windows-1252. Another script, or damaged UTF-8, comes out like this.
_NOT_WESTERN = r"(?:[¡-¿]{0,2}[À-ÖØ-öø-ÿ]){5}|Ã[¡-ª¬-º¼]|â€"


@contextmanager
def opened(path: str) -> Iterator[io.BufferedReader]:
    """Open a file or standard input, through gzip if need be. Any failure is an `InputError`."""
    try:
        with ExitStack() as stack:
            if path != STDIN:
                stream = stack.enter_context(Path(path).open("rb"))
            elif isinstance(sys.stdin.buffer, io.BufferedReader):
                stream = sys.stdin.buffer
            else:  # A stand-in, which may not be able to peek.
                stream = io.BufferedReader(io.BytesIO(sys.stdin.buffer.read()))
            if stream.peek(2).startswith(b"\x1f\x8b"):
                import gzip

                stream = cast(io.BufferedReader, stack.enter_context(gzip.open(stream)))
            yield stream
    except FileNotFoundError:
        raise InputError("no such file or folder; check the path") from None
    except (OSError, EOFError, zlib.error) as error:
        if reason := getattr(error, "strerror", None):
            raise InputError(f"cannot be read ({reason}); check the path and its rights") from None
        raise InputError("the gzip data is cut short or damaged; get a fresh copy") from None


def decode(data: bytes, legacy: str = "cp1252") -> str:
    """Text from Unicode or the `legacy` encoding, with no byte-order mark and "\\n" line ends."""
    from charset_normalizer import from_bytes

    # Given more encodings or a real sample, the library's statistics garble short texts, even
    # valid UTF-8. With an empty sample it takes the first encoding that fits the whole.
    encodings = ["utf_8", "utf_16", "utf_32", legacy]
    match = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=encodings, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError("has NUL bytes or is not text in a known encoding; save it as UTF-8")
    if match.encoding == "cp1252" and (garbled := re.search(_NOT_WESTERN, text)):
        line = text.count("\n", 0, garbled.start()) + 1
        raise InputError(
            f"is neither valid UTF-8 nor Western text (line {line} would read {garbled[0]!r}); "
            "save it as UTF-8"
        )
    return re.sub(r"\r\r?\n|\r", "\n", text) if "\r" in text else text


def text_lines(stream: io.BufferedReader, limit: int = sys.maxsize - 1) -> Iterator[bytes]:
    """The lines of a corpus, to be decoded one by one so that a bad byte spoils only its own.

    A line is cut just past `limit`, for the caller to refuse.
    """
    from json import detect_encoding

    # UTF-16 cannot be split at newline bytes; other bytes pass through as they are.
    text = io.TextIOWrapper(stream, detect_encoding(stream.peek(4)), errors="surrogateescape")
    try:
        while line := text.readline(limit + 1):
            yield line.encode(errors="surrogateescape")
            while line and not line.endswith("\n") and len(line) > limit:
                line = text.readline(limit + 1)
    except UnicodeDecodeError:
        raise InputError(f"the {text.encoding} text is damaged; save it as UTF-8") from None
    finally:
        if not stream.closed:
            text.detach()  # Or it would close standard input.


def default_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gistgraph"


def shown_path(path: str | Path) -> str:
    """A path that can be printed, even if the file's name is not valid Unicode."""
    return os.fsencode(path).decode(errors="replace")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only once the block has ended well.

    A link is followed, and an existing file's permissions are kept.
    """
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove_partials(path: Path) -> None:
    """Remove what `replacing` left beside `path` in processes that were killed."""
    path = path.resolve()
    for partial in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.partial"):
        partial.unlink(missing_ok=True)
