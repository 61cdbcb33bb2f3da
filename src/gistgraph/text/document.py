"""A document's text, with what its file knew about it."""

from dataclasses import dataclass

from gistgraph.errors import InputError

MAX_CHARACTERS = 20_000_000


@dataclass(frozen=True, slots=True)
class Document:
    """The text that offsets refer to.

    Attributes:
        text: The body. A blank line always ends a sentence.
        headings: The `(start, end)` of each heading, in order. The model reads them but never
            picks one.
        pages: `(offset, page)` wherever a page starts, in order. Pages count from 1.
        times: `(offset, seconds)` wherever a subtitle starts, in order.
        warning: What was left out, if the file may hold more, as with scanned pages.
    """

    text: str
    headings: tuple[tuple[int, int], ...] = ()
    pages: tuple[tuple[int, int], ...] = ()
    times: tuple[tuple[int, float], ...] = ()
    warning: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError(
                f"a document must be a string, not {type(self.text).__name__}; "
                "gistgraph.read() opens a file"
            )
        if len(self.text) > MAX_CHARACTERS:
            raise InputError(
                f"the document has {len(self.text):,} characters and the limit is "
                f"{MAX_CHARACTERS:,}; split it into parts"
            )
