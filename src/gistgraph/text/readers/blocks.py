"""What the structured formats share: paragraphs and headings, laid out as a document."""

import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from gistgraph.text.document import Document
from gistgraph.text.lines import BULLET_SIGN, CLOSERS, STOPS

# Matched against a whole heading.
REFERENCES = re.compile(
    r"\s*(?:(?:appendix )?(?:\d+|[ivx]+|[a-z])[.):]?\s+)?"
    r"(?:references(?: cited| and notes)?|(?:notes and|list of) references|reference list"
    r"|(?:selected )?bibliography|(?:works|literature) cited|footnotes|endnotes"
    r"|références|referencias|referências|bibliogra(?:phie|f[ií]a)|literaturverzeichnis|参考文献)"
    r"[.:]?\s*",
    re.IGNORECASE,
)
# Patterns below stay strings, compiled on first use, as the segmenter imports this module too.
BULLET = rf"{BULLET_SIGN}\s*|[-–*∗]\s+"
# A table with a cell this long lays out prose rather than data.
PROSE_CELL = 500
_CONTENTS = r"(?i)(table of )?contents:?|list of (figures|tables)"
_CITATION = r"\b(?:1[89]|20)\d\d[a-z]?\b|https?:|doi\b|\bpp?\. ?\d|^\W?\d|^\[|\b[A-Z]\.[ ,]"
_UNSPACED = "[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
_INVISIBLE = "[\0-\x08\xad\u200b\ufeff]"
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWEST = 9


class Block(NamedTuple):
    """A paragraph or a list item, or a heading if it has a `level` (1 is the highest).

    `text` is already tidy. `marks` pairs offsets into it with the page or time that starts there.
    """

    text: str
    level: int = 0
    marks: tuple[tuple[int, Any], ...] = ()


def assemble(blocks: Iterable[Block], marks: Literal["pages", "times"] = "pages") -> Document:
    """Lay out the body: one line a block, with a blank line between."""
    lines: list[str] = []
    headings: list[tuple[int, int]] = []
    places: list[tuple[int, Any]] = []
    offset = 0
    for block in _body([block for block in blocks if block.text]):
        if block.level:
            headings.append((offset, offset + len(block.text)))
        for start, place in block.marks:
            if not places or place != places[-1][1]:
                places.append((offset + start, place))
        lines.append(block.text)
        offset += len(block.text) + 2
    marked: dict[str, Any] = {marks: tuple(places)}
    return Document("\n\n".join(lines), tuple(headings), **marked)


def tidy(text: str) -> str:
    """Put text on one line, with single spaces."""
    if not text.isascii() or not text.isprintable():
        text = re.sub(_INVISIBLE, "", text)
        text = re.sub(rf"(?<={_UNSPACED})\n\s*(?={_UNSPACED})", "", text)
    return " ".join(text.split())


def space_between(before: str, after: str) -> str:
    """What joins two lines: a space, except in scripts that are written without."""
    return "" if not before or re.fullmatch(_UNSPACED * 2, before[-1] + after[:1]) else " "


def ends_sentence(text: str) -> bool:
    """Whether text ends as a sentence does, or as a clause that introduces something."""
    return text.rstrip(CLOSERS).endswith((*STOPS, ":", "："))


def superscript(before: str, raised: str) -> str:
    """Raised text as plain text: nothing for a footnote marker, "²" for the power in "m²"."""
    if not re.fullmatch(r"[-−+–\d,*∗†‡§\[\]() ]+", raised):
        return raised
    # A power follows a number, a symbol or a unit; a marker follows a word or punctuation.
    is_power = re.search(r"(?<![^\W_])(\d{1,3}|[^\W\d_]{1,2})$", before[-4:])
    return raised.translate(_RAISED) if is_power and raised.lstrip("+-−").isdigit() else ""


def _is_reference_list(section: list[Block]) -> bool:
    """Tell citations from a manual's chapter on "References", by their years, pages and links."""
    length = sum(len(block.text) for block in section)
    signs = sum(len(re.findall(_CITATION, block.text)) for block in section)
    return length <= 300 * (signs + 1)


def _body(blocks: list[Block]) -> Iterable[Block]:
    """Leave out tables of contents and reference lists."""
    at = 0
    while at < len(blocks):
        block, end = blocks[at], at + 1
        if re.fullmatch(_CONTENTS, block.text):
            while end < len(blocks) and not (blocks[end].level or ends_sentence(blocks[end].text)):
                end += 1
        elif REFERENCES.fullmatch(block.text):
            while end < len(blocks) and not (
                0 < blocks[end].level <= (block.level or _LOWEST)
                or REFERENCES.fullmatch(blocks[end].text)
            ):
                end += 1
            if not _is_reference_list(blocks[at + 1 : end]):
                yield from blocks[at:end]
        else:
            yield block
        at = end
