"""The results of an unfinished run, in a hidden file beside its output.

The file is a row of entries, each under its shard's key and with a checksum. A result is used only
if both match, so neither a torn write nor another run's entries can reach an output.
"""

import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

import orjson

from gistgraph.encoding import json_line
from gistgraph.errors import OptionError
from gistgraph.files import remove_partials
from gistgraph.runs.shards import Result

_HEAD = struct.Struct("<32sQI")  # The key, the body's length, and a checksum of key and body.


class Journal:
    """Call `find` with a run's keys in order until one is missing, and from then on `add`."""

    def __init__(self, file: FileIO) -> None:
        self._file = file
        self._first: int | None = None  # Where this run's first entry is.

    def find(self, key: bytes) -> Result | None:
        """Other runs' entries are passed over but kept, so a mistyped command destroys nothing."""
        end = os.fstat(self._file.fileno()).st_size
        while (start := self._file.tell()) + _HEAD.size <= end:
            found, length, checksum = _HEAD.unpack(self._file.read(_HEAD.size))
            body = self._file.read(min(length, end - start))
            if zlib.crc32(found + body) != checksum:
                break
            if found == key:
                self._note(start)
                notes, _, output = zlib.decompress(body).partition(b"\n")
                return Result(output, *orjson.loads(notes))
        self._file.truncate(self._file.seek(start))
        return None

    def add(self, key: bytes, result: Result) -> None:
        self._note(self._file.tell())
        body = zlib.compress(json_line([result.messages, result.failed]) + result.output, 1)
        entry = _HEAD.pack(key, len(body), zlib.crc32(key + body)) + body
        while entry:
            entry = entry[self._file.write(entry) :]

    def forget(self) -> None:
        """Drop this run's entries."""
        if self._first is not None:
            self._file.truncate(self._first)

    def _note(self, start: int) -> None:
        if self._first is None:
            self._first = start


def journal_path(output: Path) -> Path:
    output = output.resolve()
    return output.with_name(f".{output.name}.resume")


@contextmanager
def claim(output: Path) -> Iterator[Journal]:
    """Be the only run that writes `output`. The journal is removed if the block ends well."""
    path = journal_path(output)
    unfinished = path.exists()
    with _locked(path, output) as file:
        if unfinished:
            remove_partials(output)
        try:
            yield Journal(file)
            file.truncate(0)
        finally:
            if not os.fstat(file.fileno()).st_size:
                path.unlink(missing_ok=True)


def _locked(path: Path, output: Path) -> FileIO:
    while True:
        file = FileIO(os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600), "r+")
        try:
            # Forked workers do not inherit this kind of lock, so it ends with a killed parent.
            os.lockf(file.fileno(), os.F_TLOCK, 0)
        except (BlockingIOError, PermissionError):
            file.close()
            raise OptionError(
                f"another run is writing {output}; wait for it, or write to another file"
            ) from None
        except OSError:
            pass  # Some network storage has no locks. Two runs then waste work, but mix nothing.
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):
                return file
        file.close()  # The run that held it has just ended, and removed it.
