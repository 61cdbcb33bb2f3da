"""Which module reads which kind of file."""

from importlib import import_module
from types import ModuleType

from gistgraph.files import opened
from gistgraph.text.document import Document
from gistgraph.text.readers.streams import check_text, read_all

# One document a file. Each module has `parse(data) -> Document`.
DOCUMENTS = {
    "plain": (".txt", ".text"),
    "markdown": (".md", ".markdown"),
    "webpage": (".html", ".htm", ".xhtml"),
    "pdf": (".pdf",),
    "word": (".docx",),
    "subtitles": (".srt", ".vtt"),
}
# One document a record. Each module has `split(name, stream, fields) -> Iterator[Source]`.
CORPORA = {
    "jsonlines": (".jsonl", ".ndjson", ".json"),
    "table": (".csv", ".tsv"),
    "parquet": (".parquet",),
}


def format_of(path: str) -> str | None:
    """The format that a file's name promises, if any."""
    name = path.lower().removesuffix(".gz")
    return next((kind for kind, ends in (DOCUMENTS | CORPORA).items() if name.endswith(ends)), None)


def reader(kind: str) -> ModuleType:
    """Import a format's module, and with it the format's library."""
    return import_module(f"{__package__}.{kind}")


def parse_file(path: str) -> Document:
    """Read a file that holds one document."""
    with opened(path) as stream:
        data = read_all(stream)
    return parse_bytes(data, format_of(path))


def parse_bytes(data: bytes, kind: str | None) -> Document:
    """Parse a document. What the bytes plainly are counts for more than the `kind` promised."""
    if not data:
        return Document("")
    if data.startswith(b"%PDF-"):
        kind = "pdf"
    elif data.startswith(b"PK\x03\x04") and b"word/document" in data:
        kind = "word"
    else:
        check_text(data)
        if kind is None and data[:100].lstrip().lower().startswith((b"<!doctype html", b"<html")):
            kind = "webpage"
    return reader(kind or "plain").parse(data)
