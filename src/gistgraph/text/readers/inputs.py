"""From the paths that a user names to one `Source` a document."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from gistgraph.errors import InputError
from gistgraph.files import STDIN, opened, shown_path
from gistgraph.text.readers.formats import CORPORA, format_of, parse_bytes, parse_file, reader
from gistgraph.text.readers.records import Fields, Source, Stamp, failure
from gistgraph.text.readers.streams import read_all

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]

# Hidden files, Word's lock files and what macOS adds to an archive.
_HIDDEN = (".", "~$", "__MACOSX")
_JSON_START = rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"'


def sources(
    paths: Paths, *, text_field: str = "text", id_field: str = "id", keep: Sequence[str] = ()
) -> Iterator[Source]:
    """Find the documents in files, folders and standard input (`-`), lazily and in order.

    A bad input raises nothing here: it becomes a source whose `load` raises.
    """
    fields = Fields(text_field, id_field, (keep,) if isinstance(keep, str) else tuple(keep))
    for found in _walk(paths):
        yield from _file(found, fields) if isinstance(found, str) else [found]


def input_files(paths: Paths) -> Iterator[str]:
    """The files that `sources` would read."""
    return (found for found in _walk(paths) if isinstance(found, str))


def _walk(paths: Paths) -> Iterator[str | Source]:
    """The name of each file, or a failure in place of a folder's files."""
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        name = os.fspath(path)
        if name == STDIN or not os.path.isdir(name):  # noqa: PTH112 (Path.is_dir can raise)
            yield name
            continue
        found = _folder(Path(name), set())
        yield next(
            found, failure(shown_path(name), "the folder has no documents; name its files instead")
        )
        yield from found


def _folder(folder: Path, seen: set[Path]) -> Iterator[str | Source]:
    if (real := folder.resolve()) in seen:
        return
    seen.add(real)
    try:
        entries = sorted(path for path in folder.iterdir() if not path.name.startswith(_HIDDEN))
        folders = set(filter(Path.is_dir, entries))
    except OSError as error:
        yield failure(
            shown_path(str(folder)), f"cannot be listed ({error.strerror}); check its rights"
        )
        return
    for path in entries:
        if path in folders:
            yield from _folder(path, seen)
        elif format_of(path.name):
            yield str(path)


def _file(path: str, fields: Fields) -> Iterator[Source]:
    id_, kind = shown_path(path), format_of(path)
    if kind not in CORPORA and path != STDIN and os.path.isfile(path):  # noqa: PTH113
        stamp = Stamp.of(str(Path(path).absolute()))  # A worker may be in another folder.
        yield Source(id_, stamp.size, partial(parse_file, stamp.path), stamp=stamp)
        return
    # What is left is a corpus, or a pipe, which a worker could not open again.
    try:
        with opened(path) as stream:
            if kind is None and re.match(_JSON_START, stream.peek(64)):
                kind = "jsonlines"
            if kind in CORPORA:
                yield from reader(kind).split(id_, stream, fields)
            else:
                data = read_all(stream)
                yield Source(id_, len(data), partial(parse_bytes, data, kind))
    except InputError as error:
        yield failure(id_, error)
