"""PDF: from PDFium's characters to spans of text with their place and type."""

import math
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from ctypes import addressof, c_double, c_int, create_string_buffer
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from gistgraph.errors import InputError
from gistgraph.text.document import Document
from gistgraph.text.readers.blocks import assemble, superscript
from gistgraph.text.readers.layout import Line, sliver
from gistgraph.text.readers.paragraphs import blocks
from gistgraph.text.readers.streams import check_length

_MANY_PAGES = 2000
# PDFium is not thread-safe, even across documents.
_LOCK = threading.Lock()
# PDFium writes a hyphen at the end of a line as U+FFFE or U+0002, and no line break after it.
_WORD = re.compile(r"[^\s\ufffe\x02]+[\ufffe\x02]?")
_LINE = re.compile(r"[^\s\ufffe\x02][^\r\n\ufffe\x02]*[\ufffe\x02]?")
_GLUED_DIGIT = re.compile(r"[^\W\d][.,;:)”’]?\d")
_LETTERS = re.compile(r"[^\W\d_]+")
_PLAIN = str.maketrans(
    {"\ufffe": "-", "\x02": "-", "\xad": "-"}
    | {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
)
_UNMAPPED = re.compile(r"[\0-\x1f\ue000-\uf8ff\ufffd]")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|-medi(?!um)|bx\d|cmb\d")
_MONOSPACE = re.compile(
    rb"(?i)mono(?!type)|courier|consol|menlo|typewriter|monl|tt\d\d?$|sftt|txtt"
)


class _Type(NamedTuple):
    size: float
    angle: float
    bold: bool
    monospace: bool


def parse(data: bytes) -> Document:
    pages, characters, pictures = [], 0, []
    try:
        with _LOCK, closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > _MANY_PAGES:  # Counting is quick, so a refusal need not wait for layout.
                check_length(sum(page.get_textpage().count_chars() for page in pdf))
            for page in pdf:
                with closing(page):
                    pages.append(spans := _Page(page.get_textpage()).spans())
                    length = sum(len(span.text) for span in spans)
                    if _is_picture(page, length):
                        pictures.append(len(pages))
                characters += length
                check_length(characters)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("the PDF is encrypted; save a copy without the password") from None
        raise InputError("not a PDF, or a damaged one; get a fresh copy") from None
    if len(pictures) > 0.75 * len(pages):
        raise InputError(
            f"the PDF has no text layer on {len(pictures)} of {len(pages)} pages, as in a scan; "
            "run OCR on it first"
        )
    if sum(len(_UNMAPPED.findall(span.text)) for page in pages for span in page) > characters / 4:
        raise InputError("the PDF's fonts do not say which letters they draw; run OCR on it first")
    document = assemble(blocks(pages), "pages")
    if not pictures:
        return document
    listed = ", ".join(map(str, pictures[:10])) + ", ..." * (len(pictures) > 10)
    warning = (
        f"no text layer on {len(pictures)} of {len(pages)} pages ({listed}), which were left out; "
        "if they are scans, run OCR on the file first"
    )
    return replace(document, warning=warning)


def _is_picture(page: Any, characters: int) -> bool:
    """Whether a page shows something but has no text, beyond a scanner's stamp or a number."""
    kinds = [raw.FPDF_PAGEOBJ_IMAGE] + [raw.FPDF_PAGEOBJ_PATH] * (not characters)
    return characters < 50 and any(page.get_objects(kinds))


class _Page:
    """Looks at the ends of words only: a call for every character would be five times as slow."""

    def __init__(self, textpage: Any) -> None:
        self.textpage, self.handle = textpage, textpage.raw
        self.types: dict[int, _Type] = {}
        self.x, self.y, self.box = c_double(), c_double(), raw.FS_RECTF()

    def spans(self) -> list[Line]:
        """The stretches of text with no wide gap, in the order drawn."""
        words = list(self._words())
        if not words:
            return []
        # Watermarks, margin stamps and the labels of axes run another way than the text.
        angles: Counter[float] = Counter()
        for angle, word in words:
            angles[angle] += word.weight
        [(upright, _)] = angles.most_common(1)
        spans: list[Line] = []
        for angle, word in words:
            if angle != upright:
                continue
            last = spans[-1] if spans else None
            if last and last.beside(word) and last.gap(word) < max(last.size, word.size):
                if word.size < 0.85 * last.size and word.y > last.y + 0.2 * last.size:
                    word.text = superscript(last.text, word.text)
                    word.left = last.right
                last.extend(word)
            else:
                spans.append(word)
        return spans

    def _words(self) -> Iterator[tuple[float, Line]]:
        count = self.textpage.count_chars()
        text = self.textpage.get_text_range()
        if len(text) != count:  # Rare characters put the text out of step with the indices.
            codes = (raw.FPDFText_GetUnicode(self.handle, index) for index in range(count))
            text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
        for line in _LINE.finditer(text):
            words = [*_WORD.finditer(text, *line.span())]
            kind = self._type(words[0].start())
            one_object = kind is self._type(words[-1].end() - 1)
            if one_object and not kind.angle and not _GLUED_DIGIT.search(line[0]):
                for start, end in self._phrases(words, kind.size):
                    phrase = " ".join(text[start:end].split())
                    yield 0, self._span(phrase, *self._origin(start, 0), end, kind)
            else:
                yield from (self._word(word[0], word.start()) for word in words)

    def _phrases(self, words: list[re.Match[str]], size: float) -> Iterator[tuple[int, int]]:
        """Words joined wherever an ordinary space parts them, which spares most of the work."""
        handle, box, x, y = self.handle, self.box, self.x, self.y
        start = words[0].start()
        for word, following in pairwise(words):
            raw.FPDFText_GetLooseCharBox(handle, word.end() - 1, box)
            raw.FPDFText_GetCharOrigin(handle, following.start(), x, y)
            if not sliver(following[0]) <= (x.value - box.right) / size < 1:
                yield start, word.end()
                start = following.start()
        yield start, words[-1].end()

    def _word(self, word: str, first: int) -> tuple[float, Line]:
        end = first + len(word)
        letters = None if word.isalpha() else _LETTERS.search(word)
        # A footnote's marker may come first, and is not in the word's type.
        main = first + letters.end() - 1 if letters else first
        kind = self._type(main)
        left, y = self._origin(main, kind.angle)
        if not word.isalpha():
            left, _ = self._origin(first, kind.angle)
            word = self._without_markers(word, first, kind.size, kind.angle, y)
        return kind.angle, self._span(word, left, y, end, kind)

    def _span(self, text: str, left: float, y: float, end: int, kind: _Type) -> Line:
        if not text.isascii() or "\x02" in text:
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            text = text.translate(_PLAIN)
        weight, right = len(text) - text.count(" "), self._right(end - 1, kind.angle)
        return Line(
            text, left, right, y, kind.size, weight, weight * kind.bold, weight * kind.monospace
        )

    def _without_markers(self, word: str, first: int, size: float, angle: float, y: float) -> str:
        """Rewrite the raised digits that are glued to a word."""
        for digits in re.finditer(r"(?<=.)[-−]?[\d*∗†‡][\d,–]*", word):
            start, end = digits.span()
            if not angle and digits[0].isdigit() and self._floats(first + start, y + 0.2 * size):
                return word[:start] + superscript(word[:start], digits[0]) + word[end:]
            while end > start and self._type(first + end - 1).size > 0.85 * size:
                end -= 1
            while start < end and self._origin(first + start, angle)[1] < y + 0.2 * size:
                start += 1
            if start < end:
                return word[:start] + superscript(word[:start], word[start:end]) + word[end:]
        return word

    def _floats(self, index: int, height: float) -> bool:
        """Whether a glyph's ink is above `height`: the only sign of a font's own raised digits."""
        return bool(self.textpage.get_charbox(index)[1] > height)

    def _type(self, index: int) -> _Type:
        item = raw.FPDFText_GetTextObject(self.handle, index)
        key = addressof(item.contents) if item else 0
        if key not in self.types:
            matrix, name, flags = raw.FS_MATRIX(), create_string_buffer(128), c_int()
            raw.FPDFText_GetMatrix(self.handle, index, matrix)
            raw.FPDFText_GetFontInfo(self.handle, index, name, len(name), flags)
            size = raw.FPDFText_GetFontSize(self.handle, index) * math.hypot(matrix.c, matrix.d)
            self.types[key] = _Type(
                max(round(abs(size), 1), 1),
                round(math.atan2(matrix.b, matrix.a) / math.pi * 8) * math.pi / 8,
                bool(_BOLD.search(name.value)),
                bool(_MONOSPACE.search(name.value)),
            )
        return self.types[key]

    def _origin(self, index: int, angle: float) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self.handle, index, self.x, self.y)
        return _turn(self.x.value, self.y.value, angle)

    def _right(self, index: int, angle: float) -> float:
        box = self.box
        raw.FPDFText_GetLooseCharBox(self.handle, index, box)
        return max(_turn(box.left, box.top, angle)[0], _turn(box.right, box.bottom, angle)[0])


def _turn(x: float, y: float, angle: float) -> tuple[float, float]:
    """A point as seen by a reader who has turned the page to read text at this angle."""
    if not angle:
        return x, y
    return x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)
