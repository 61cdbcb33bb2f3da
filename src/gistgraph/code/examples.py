"""Corpus files: one method a line, as JSON."""

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path

import orjson

from gistgraph.code.languages import LANGUAGES
from gistgraph.code.methods import Method
from gistgraph.errors import InputError
from gistgraph.files import opened, text_lines

_FIELDS = [field.name for field in fields(Method)]


def to_line(project: str, path: str, method: Method) -> bytes:
    record = {"project": project, "path": path} | {name: getattr(method, name) for name in _FIELDS}
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def from_line(line: bytes) -> tuple[str, Method]:
    """A line's project and method."""
    try:
        record = orjson.loads(line)
        method = Method(**{name: record[name] for name in _FIELDS if name in record})
        texts = (method.name, method.code, method.doc or "", method.owner, method.supertypes)
        if method.language in LANGUAGES and all(type(t) is str for t in (*texts, method.fields)):
            return str(record.get("project", "")), method
    except (ValueError, TypeError):
        pass
    start = line[:40].decode(errors="replace").strip()
    raise InputError(f"the line {start!r}... is not a method; build the data with gistgraph corpus")


def is_corpus(path: Path) -> bool:
    return ".jsonl" in map(str.lower, path.suffixes)


def lines_of(path: Path) -> Iterator[bytes]:
    """The lines of a file, gzipped or not, that are not blank."""
    try:
        with opened(str(path)) as file:
            yield from (line for line in text_lines(file) if not line.isspace())
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
