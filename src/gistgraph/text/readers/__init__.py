"""Files in, documents out. A format's library is imported when its first file is read."""

from collections.abc import Iterator, Sequence
from itertools import islice

from gistgraph.errors import InputError
from gistgraph.text.document import Document
from gistgraph.text.readers.inputs import PathLike, Paths, input_files, sources
from gistgraph.text.readers.records import Record, Source, SourceError

__all__ = ["Record", "Source", "SourceError", "input_files", "read", "read_many", "sources"]


def read(path: PathLike, *, text_field: str = "text") -> Document:
    """Read the one document in a file. Its `text` is what a summary's offsets refer to."""
    found = list(islice(sources(path, text_field=text_field), 2))
    if len(found) != 1:
        raise InputError(
            f"{path}: holds {'several' if found else 'no'} documents, not one; "
            "gistgraph.read_many() reads any number"
        )
    return found[0].load().document


def read_many(
    paths: Paths, *, text_field: str = "text", id_field: str = "id", keep: Sequence[str] = ()
) -> Iterator[Record]:
    """Read files, folders and corpora lazily, in order.

    The first bad input raises `SourceError`. To go on past it, load each of `sources` yourself.
    """
    for source in sources(paths, text_field=text_field, id_field=id_field, keep=keep):
        yield source.load()
