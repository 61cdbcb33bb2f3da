"""Word documents (.docx), as they read with all tracked changes accepted."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml.ns import nsmap, qn
from lxml import etree

from gistgraph.errors import InputError
from gistgraph.text.document import Document
from gistgraph.text.readers.blocks import (
    BULLET,
    PROSE_CELL,
    Block,
    assemble,
    ends_sentence,
    superscript,
    tidy,
)
from gistgraph.text.readers.streams import check_length, check_size

_NOT_PROSE_STYLE = re.compile(
    r"toc( \d| heading)|index \d|table of figures|.*caption|.*bibliography|author|date"
    r"|(source )?code( block)?|html preformatted|preformatted text|macro|verbatim"
)
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_TEXT, _PARAGRAPH, _TABLE = qn("w:t"), qn("w:p"), qn("w:tbl")
# `Paragraph.text` would miss the runs inside insertions, fields and content controls.
_RUNS = etree.XPath(
    ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:r"
    " or w:rPr/w:vanish[not(@w:val='0' or @w:val='false')])]",
    namespaces=nsmap,
)


def parse(data: bytes) -> Document:
    try:
        _check_sizes(zipfile.ZipFile(io.BytesIO(data)))
        document = docx.Document(io.BytesIO(data))
        check_length(int(document.element.xpath("string-length(normalize-space())")))
        return assemble(_blocks(document))
    except InputError:
        raise
    except Exception as error:  # Damage surfaces as almost any error, and as late as a run's font.
        raise InputError("not a Word document, or a damaged one; save it again as .docx") from error


def _check_sizes(archive: zipfile.ZipFile) -> None:
    """Asked for a whole part, zipfile unpacks first and only then cuts to the declared size."""
    check_size(sum(part.file_size for part in archive.infolist()))
    for part in archive.infolist():
        part.file_size += 1
        # Other methods than Word's own cannot be read a little at a time.
        unusual = part.compress_type > zipfile.ZIP_DEFLATED
        if unusual or len(archive.open(part).read(part.file_size)) == part.file_size:
            raise zipfile.BadZipFile(f"{part.filename} is larger than declared")


def _blocks(document: Any) -> Iterator[Block]:
    @cache
    def level_of(style_id: str | None) -> int | None:
        """A style's heading level, 0 for body text, or None if it is left out."""
        style = document.styles.get_by_id(style_id, WD_STYLE_TYPE.PARAGRAPH)
        for _ in range(10):  # Styles can be based on each other in a circle.
            if style is None:
                break
            name = (style.name or "").lower()
            if _NOT_PROSE_STYLE.fullmatch(name):
                return None
            if heading := re.fullmatch(r"(?:sub)?title|heading ([1-9])", name):
                return int(heading[1] or 1)
            style = style.base_style
        return 0

    for paragraph in _paragraphs(document.element.body):
        level = level_of(paragraph.style)
        if level is None:
            continue
        text, bold = _text(paragraph)
        # A line break parts two units unless the sentence plainly goes on.
        for line in map(tidy, [text] if level else re.split(r"\n(?!\s?[a-z])", text)):
            line = re.sub(f"^(?:{BULLET})", "", line)
            # Many writers make a heading by hand.
            by_hand = bold and len(line) < 100 and not ends_sentence(line)
            yield Block(line, level or 6 * by_hand)


def _paragraphs(parent: Any) -> Iterator[Any]:
    for child in parent:
        if child.tag == _PARAGRAPH:
            yield child
        elif child.tag != _TABLE or _lays_out_prose(child):
            yield from _paragraphs(child)


def _lays_out_prose(table: Any) -> bool:
    cells = table.xpath("w:tr/w:tc")
    return len(cells) == 1 or any(
        sum(len(text.text or "") for text in cell.iter(_TEXT)) > PROSE_CELL for cell in cells
    )


def _text(paragraph: Any) -> tuple[str, bool]:
    """A paragraph's text, and whether all of it is bold."""
    parts, bold = [""], True
    runs: Any = _RUNS(paragraph)
    for run in runs:
        part = "".join(
            (child.text or "") if child.tag == _TEXT else _CHARACTERS.get(child.tag, "")
            for child in run
        )
        properties = run.rPr
        if properties is not None and properties.superscript:
            part = superscript(parts[-1], part)
        if part.strip():
            bold = bold and properties is not None and properties.b is not None and properties.b.val
        if part:
            parts.append(part)
    return "".join(parts), bold
