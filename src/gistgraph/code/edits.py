"""Doc comments as whole lines inserted into a file's own bytes."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from gistgraph.code.methods import Parsed, Site
from gistgraph.errors import InputError

# The same line ends as `files.decode` knows, so that rows agree.
_LINE_END = re.compile(r"(\r\r?\n|\r|\n)")
_CODECS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "latin-1")
_AFTER_COLON = re.compile(rb"[ \t\f]*(?:#.*)?\n(?:\s*#\s*type:.*\n)*")  # Type comments stay first.
_BRACKETED_STRING = re.compile(rb"""\([(\s]*[rRuU]?["']""")


class Comment(NamedTuple):
    row: int  # Of the line that it goes before, from 0.
    lines: list[str]  # Indented.


class Insertion(NamedTuple):
    offset: int
    data: bytes


def comment_for(parsed: Parsed, site: Site, sentence: str) -> Comment | None:
    """None if there is no place for it without changing a line, as in `def size(self): ...`."""
    language, data = parsed.language, parsed.data
    anchor = site.body if language.docstrings else site.whole
    row, column = anchor.start_point
    indent = data[anchor.start_byte - column : anchor.start_byte]
    if indent.strip():
        return None
    if language.docstrings:
        colon = site.body
        while colon.type != ":" and colon.prev_sibling:
            colon = colon.prev_sibling
        rest = _AFTER_COLON.match(data, colon.end_byte)
        # Python takes a string in brackets for a docstring.
        if not rest or _BRACKETED_STRING.match(data, anchor.start_byte):
            return None
        row = colon.end_point.row + rest[0].count(b"\n")
    sentence = " ".join(sentence.split())
    for special, escaped in language.escapes:
        sentence = sentence.replace(special, escaped)
    lines = language.doc_form.format(sentence).split("\n")
    return Comment(row, [indent.decode() + line for line in lines])


def insertions(data: bytes, parsed: Parsed, comments: Iterable[Comment]) -> list[Insertion]:
    """Each comment in the file's encoding, with the line end that precedes its place."""
    codec, text = _decoded(data, parsed)
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    parts = _LINE_END.split(text.removeprefix(mark))  # line, end, line, end, ..., line
    sizes = (len(part.encode(codec)) for part in parts)
    starts = [*accumulate(sizes, initial=len(mark.encode(codec)))][::2]
    ends = parts[1::2] or ["\n"]
    return [
        Insertion(
            starts[row], "".join(line + ends[max(row - 1, 0)] for line in lines).encode(codec)
        )
        for row, lines in sorted(comments)
    ]


def inserted(data: bytes, additions: Sequence[Insertion]) -> bytes:
    bounds = pairwise([0, *(offset for offset, _ in additions), len(data)])
    added = [*(each.data for each in additions), b""]
    return b"".join(data[start:end] + new for (start, end), new in zip(bounds, added, strict=True))


def _decoded(data: bytes, parsed: Parsed) -> tuple[str, str]:
    """The codec that gives the text that was parsed, and that text with its own line ends."""
    for codec in _CODECS:
        text = data.decode(codec, errors="replace")
        if (_LINE_END.sub("\n", text.lstrip("\ufeff")) + "\n").encode() == parsed.data:
            return codec, text
    raise InputError("has an encoding that cannot be kept; save it as UTF-8")
