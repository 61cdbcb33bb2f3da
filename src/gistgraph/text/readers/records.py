"""A document before it is parsed (`Source`) and after (`Record`)."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, NoReturn, Self

from gistgraph.errors import InputError
from gistgraph.text.document import Document


class SourceError(InputError):
    """One input cannot be read. `id` is the record's own id if legible, else its source's."""

    id: Any = None


@dataclass(frozen=True, slots=True)
class Record:
    """A document, with its id and the fields that were asked to travel with it."""

    id: Any
    document: Document
    kept: dict[str, Any] = field(default_factory=dict)


class Fields(NamedTuple):
    """The names of the fields to take from each JSON object or row."""

    text: str
    id: str
    keep: tuple[str, ...]
    schema: bytes = b""  # Their Arrow types, if the file declares any. Bytes need no pyarrow.


class Stamp(NamedTuple):
    """A file as it was when it was found. Unlike `modified`, `changed` cannot be set back."""

    path: str
    size: int
    modified: int
    changed: int

    @classmethod
    def of(cls, path: str) -> Self:
        status = os.stat(path)  # noqa: PTH116 (once a document, and Path is slower)
        return cls(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class Source(NamedTuple):
    """One document, found but not parsed, and so cheap to send to a worker process.

    Attributes:
        id: The path, or `path:line` for a record of a corpus.
        size: About how many bytes it holds.
        parse: Returns a file's document, or a record's values by field name.
        fields: The fields to take from those values.
        stamp: The file that `parse` opens, if the source does not hold the document itself.
    """

    id: str
    size: int
    parse: Callable[[], Any]
    fields: Fields | None = None
    stamp: Stamp | None = None

    def load(self) -> Record:
        """Parse the document, or raise `SourceError` with the place, the cause and the way out."""
        id_ = self.id
        try:
            parsed = self.parse()
            if self.fields is None:
                return Record(id_, parsed)
            if not isinstance(parsed, dict):
                raise InputError(f'not an object; write each as {{"{self.fields.text}": "..."}}')
            if parsed.get(self.fields.id) not in (None, ""):
                id_ = parsed[self.fields.id]
            kept = {name: parsed[name] for name in self.fields.keep if name in parsed}
            return Record(id_, Document(_text(parsed, self.fields.text)), kept)
        except InputError as cause:
            error = SourceError(f"{self.id}: {cause}")
            error.id = id_
            raise error from None


def failure(id_: str, cause: object) -> Source:
    """A source that fails when it is loaded, so that the inputs after it still get their turn."""
    return Source(id_, 0, partial(_fail, str(cause)))


def missing_field(name: str, present: list[str]) -> InputError:
    """The error for a record or a header that lacks the text field."""
    names = ", ".join(repr(other[:40]) for other in present[:12]) or "nothing"
    more = ", ..." if len(present) > 12 else ""
    return InputError(f"no field {name!r} (found {names}{more}); name the text with --text-field")


def _fail(cause: str) -> NoReturn:
    raise InputError(cause)


def _text(values: dict[str, Any], name: str) -> str:
    if name not in values:
        raise missing_field(name, list(values))
    text = values[name]
    if isinstance(text, str):
        return text
    # Summarization corpora often store a document as its sentences or paragraphs.
    if isinstance(text, list) and all(isinstance(part, str) for part in text):
        return "\n\n".join(text)
    kind = "null" if text is None else f"of type {type(text).__name__}"
    raise InputError(f"field {name!r} is {kind}, not a string; name the text with --text-field")
