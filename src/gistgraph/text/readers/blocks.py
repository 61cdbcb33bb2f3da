"""What the structured formats share: paragraphs and headings, laid out as a document."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gistgraph.text.document import Document

# Both are matched against a whole heading.
REFERENCES = re.compile(
    r"\s*(?:(?:appendix )?(?:\d+|[ivx]+|[a-z])[.):]?\s+)?"
    r"(?:references(?: cited| and notes)?|(?:notes and|list of) references|reference list"
    r"|(?:selected )?bibliography|(?:works|literature) cited|footnotes|endnotes"
    r"|références|referencias|referências|bibliogra(?:phie|f[ií]a)|literaturverzeichnis|参考文献)"
    r"[.:]?\s*",
    re.IGNORECASE,
)
_LISTING = re.compile(r"(table of )?contents:?|list of (figures|tables)", re.IGNORECASE)
_INVISIBLE = re.compile("[\0-\x08\xad\u200b\ufeff]")


class Block(NamedTuple):
    """A paragraph or a list item, or a heading if it has a `level` (1 is the highest)."""

    text: str
    level: int = 0


def assemble(blocks: Iterable[Block]) -> Document:
    """One line a block, with a blank line between."""
    lines, headings, offset = [], [], 0
    for text, level in _body(blocks):
        if level:
            headings.append((offset, offset + len(text)))
        lines.append(text)
        offset += len(text) + 2
    return Document("\n\n".join(lines), tuple(headings))


def _body(blocks: Iterable[Block]) -> Iterator[Block]:
    for text, level in blocks:
        yield Block(" ".join(text.split()), level)
