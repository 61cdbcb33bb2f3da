"""Cutting a document into sentences, and leaving out what is not prose."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import sentencex

from gistgraph.encoding import encodable
from gistgraph.text.document import Document
from gistgraph.text.lines import BULLET, ends_with_stop, unwrap
from gistgraph.text.readers.blocks import REFERENCES

_LINE = re.compile(rf"(?=\S)(?:{BULLET}|>[> ]*)?(?P<body>[^\n]*)")
_FENCED = re.compile(r"^(```|~~~)[^`\n]*\n(?:(?!\1).*\n)*+\1", re.MULTILINE)
_LETTER = re.compile(r"[^\W_]")
_HEADING_WORDS = 12
_HEADING_RUN = 3  # More short lines in a row than this are a list.

# Text without punctuation is cut near the length of a sentence, before a linking word if it can be.
_PIECE = re.compile(
    r".{80,180}?\s(?=(?:so|and|but|because|now|then|okay|well|anyway)\s)(?=.{40})"
    r"|.{1,180}\Z|.{80,140}\s|.{1,100}"
)
_WINDOW, _OVERLAP = 20_000, 4_000  # characters
_LONGEST = 1200  # characters in a sentence
_LONGEST_UNPUNCTUATED = 300


class Span(NamedTuple):
    """A sentence or heading. `line` numbers the paragraph, list item or turn that holds it."""

    start: int
    end: int
    line: int
    heading: bool


class _Line(NamedTuple):
    start: int
    text: str
    alone: bool  # A blank line or the start of the text comes before it.
    listed: bool


def find_sentences(document: Document) -> list[Span]:
    """Every sentence and heading, in order. Each holds a letter or digit.

    Fenced code, table rows and reference lists are left out, unless there is nothing else.
    """
    text = unwrap(encodable(document.text).replace("\ufeff", " "))  # A byte-order mark is no text.
    lines = list(_lines(_FENCED.sub(_blank, text) if "```" in text or "~~~" in text else text))
    headings = _headings(lines, document.headings)
    spans: list[Span] = []
    in_references = False
    for number, line in enumerate(lines):
        if number in headings:
            title = line.text.strip("#*: ")
            late = line.start > len(text) / 2
            in_references = late and REFERENCES.fullmatch(title) is not None
            if not in_references:
                spans.append(Span(line.start, line.start + len(line.text), number, True))
        elif not in_references and line.text[0] != "|":
            spans += _split(line, number)
    if all(span.heading for span in spans):
        return [span for number, line in enumerate(_lines(text)) for span in _split(line, number)]
    return spans


def _blank(match: re.Match[str]) -> str:
    return "\n" * len(match[0])


def _lines(text: str) -> Iterator[_Line]:
    previous = 0
    for match in _LINE.finditer(text):
        opening, start = match.start(), match.start("body")
        body = match["body"].strip()
        if _LETTER.search(body):
            alone = not previous or text.count("\n", previous, opening) > 1
            yield _Line(text.index(body[0], start), body, alone, start > opening)
        previous = match.end()


def _headings(lines: list[_Line], known: tuple[tuple[int, int], ...]) -> set[int]:
    """The lines that the reader knew as headings, and short ones without a stop above prose."""
    headings: set[int] = set()
    guessed: list[int] = []
    run: list[int] = []
    for number, line in enumerate(lines):
        place = bisect_right(known, line.start, key=lambda span: span[0]) if known else 0
        if (place and line.start < known[place - 1][1]) or line.text.startswith(("# ", "##")):
            headings.add(number)
        elif line.alone and _looks_like_title(line):
            run.append(number)
        elif run:
            titled = REFERENCES.fullmatch(lines[run[-1]].text)
            prose = ends_with_stop(line.text) or line.text.endswith(":")
            if len(run) <= _HEADING_RUN and (prose or titled) and not known:
                guessed += run
            run = []
    # Where such lines are much of the text, they are notes and not titles.
    if 3 * sum(len(lines[number].text) for number in guessed) < sum(len(one.text) for one in lines):
        headings.update(guessed)
    return headings


def _looks_like_title(line: _Line) -> bool:
    return (
        len(line.text) < 100
        and not ends_with_stop(line.text)
        and not line.text.endswith((",", ";", ":"))
        and ". " not in line.text.lstrip("0123456789IVX. ")
        and len(line.text.split()) <= (_HEADING_WORDS // 2 if line.listed else _HEADING_WORDS)
    )


def _split(line: _Line, number: int) -> Iterator[Span]:
    text, end = line.text, 0
    for sentence in _segmented(text):
        for piece in _PIECE.findall(sentence) if _runs_on(sentence) else (sentence,):
            if not _LETTER.search(piece := piece.strip()):
                continue
            start = text.index(piece, end)
            # The segmenter may leave a sentence's opening quotation mark on the one before.
            opening = start - (start > end + 1 and text[start - 2 : start] == ' "')
            if piece.endswith(' "') and _LETTER.match(text, start + len(piece)):
                piece = piece[:-1].rstrip()
            end = start + len(piece)
            yield Span(line.start + opening, line.start + end, number, False)


def _segmented(text: str) -> Iterator[str]:
    """A long line goes in windows: unclosed quotation marks take the segmenter quadratic time."""
    start = 0
    while len(window := text[start : start + _WINDOW]) == _WINDOW:
        done = len(window) - len(window.lstrip())
        if done < _OVERLAP:
            body = window[done : window.rfind(" ", -_OVERLAP) + 1 or None]  # Whole words.
            for number, sentence in enumerate(sentencex.segment("en", body)):
                end = window.index(sentence, done) + len(sentence)
                if number and end > _WINDOW - _OVERLAP:  # What follows may yet change its bounds.
                    break
                yield sentence
                done = end
        start += done or _WINDOW
    yield from sentencex.segment("en", window)


def _runs_on(sentence: str) -> bool:
    if len(sentence) <= _LONGEST_UNPUNCTUATED:
        return False
    return len(sentence) > _LONGEST or not ("," in sentence or ends_with_stop(sentence.rstrip()))
