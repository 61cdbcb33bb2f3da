"""The geometry of a printed page: spans into columns, lines and paragraphs."""

import math
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from gistgraph.text.readers.blocks import BULLET, ends_sentence

ITEM = re.compile(rf"{BULLET}|\(?(\d{{1,2}}|[a-z]|[ivx]+)[.)]\s")
# What may stand apart at the start of a line without making it a row of a table.
_LABEL = re.compile(r"\W|\W?(\d+|[A-Za-z]|[ivxIVX]+)(\.\d+)*\W?")


@dataclass(slots=True)
class Line:
    """Text on one baseline. Lengths are in points, and `y` grows upward.

    `weight` counts its characters, of which `bold` are bold and `monospace` of a fixed width.
    """

    text: str
    left: float
    right: float
    y: float
    size: float
    weight: int
    bold: int
    monospace: int
    column: int = 0
    tabular: bool = False
    full: bool = False

    def beside(self, other: "Line") -> bool:
        return abs(self.y - other.y) < 0.6 * max(self.size, other.size)

    def sized_like(self, other: "Line") -> bool:
        return abs(self.size - other.size) <= 0.12 * self.size

    def gap(self, other: "Line") -> float:
        return max(other.left - self.right, self.left - other.right)

    def extend(self, other: "Line") -> None:
        touching = abs(other.left - self.right) < sliver(other.text.partition(" ")[0]) * self.size
        self.text += other.text if touching else f" {other.text}"
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        # Code and markers are set smaller than their line, and a bullet or initial may be larger.
        if other.weight > 1 and (other.size > self.size or self.weight == 1):
            self.y, self.size = other.y, other.size
        self.weight += other.weight
        self.bold += other.bold
        self.monospace += other.monospace


def sliver(word: str) -> float:
    """The widest gap before a word that is no space, in ems. A change of font leaves one."""
    return 0.3 if word in (",", ".", ";", ")", "’s") else 0.1


def lines(spans: list[Line]) -> list[Line]:
    """A page's lines in reading order: as drawn, but one column after another."""
    gutters = _gutters(spans)
    for span in spans:
        span.column = bisect(gutters, span.left)
    ordered: list[Line] = []
    for _, band in groupby(spans, key=lambda span: bisect(gutters, span.right) > span.column):
        for span in sorted(band, key=lambda span: span.column):
            last = ordered[-1] if ordered else None
            if last and last.column == span.column and last.beside(span):
                last.tabular |= last.gap(span) > 1.8 * span.size and not _LABEL.fullmatch(last.text)
                last.extend(span)
            else:
                ordered.append(span)
    # Cells that wrap are drawn one by one, each from the top of its row.
    baselines = Counter((line.column, round(line.y)) for line in ordered)
    for line in ordered:
        line.tabular |= line.weight < 30 and baselines[line.column, round(line.y)] > 1
    return ordered


def _gutters(spans: list[Line]) -> list[float]:
    """Where the second and later columns start: long lines begin there, and others end before."""
    long = [span for span in spans if span.right - span.left > 9 * span.size]
    gutters: list[float] = []
    starts = Counter(round(span.left) for span in long)
    for x in sorted(x for x, count in starts.items() if count >= 3):
        last = gutters[-1] if gutters else -math.inf
        before = [span for span in long if last < span.left and span.right < x]
        if len(before) < 3:
            continue
        edge = max(span.right for span in before)
        width = max(span.right - span.left for span in long if round(span.left) == x)
        # The columns of a table are seldom of one width. Lines that start at `x` may be indented.
        if 0.75 < width / max(span.right - span.left for span in before) < 1.33:
            gutters.append(max(min(edge + 1, x - 1), x - 30))
    return gutters


def leadings(pages: list[list[Line]]) -> dict[float, float]:
    """The usual distance between the lines of a paragraph, by type size."""
    steps = Counter(
        (above.size, round(above.y - below.y))
        for page in pages
        for above, below in pairwise(page)
        if 0.8 < (above.y - below.y) / above.size < 2.6
        and above.size == below.size
        and below.text[:1].islower()
    )
    return {size: step for (size, step), _ in reversed(steps.most_common())}


def paragraphs(page: list[Line], leading: dict[float, float]) -> Iterator[list[Line]]:
    """Part a page's lines where the type or spacing changes, or a line ends early."""
    margins: dict[int, float] = {}
    for line in page:
        margins[line.column] = max(margins.get(line.column, line.right), line.right)
    for run in _runs(page, leading):
        # Wrapped text shows its own margin, which in an abstract is not the column's.
        wraps = any(line.text.lstrip("–(“ ")[:1].islower() for line in run[1:])
        rights = sorted(line.right for line in run)
        margin = rights[len(run) * 3 // 4] if wraps else margins[run[0].column]
        start = 0
        for at, (above, below) in enumerate(pairwise(run), 1):
            next_word = (below.right - below.left) * (below.text + " ").find(" ") / len(below.text)
            above.full = above.right + 1.2 * next_word + 1.5 * above.size > margin
            if _parts(run[start], above, below):
                yield run[start:at]
                start = at
        run[-1].full = run[-1].right + 3 * run[-1].size > margin
        yield run[start:]


def _runs(page: list[Line], leading: dict[float, float]) -> Iterator[list[Line]]:
    start = 0
    for at, (above, below) in enumerate(pairwise(page), 1):
        usual = max(leading.get(above.size, 1.3 * above.size), 1.1 * above.size)
        if (
            not 0 < above.y - below.y < 1.2 * usual
            or not above.sized_like(below)
            or above.gap(below) > 4 * above.size
        ):
            yield page[start:at]
            start = at
    if page:
        yield page[start:]


def _parts(first: Line, above: Line, below: Line) -> bool:
    """Whether the paragraph that began with `first` ends between two lines that are set alike."""
    closed, above_is_first = ends_sentence(above.text), above is first
    # Outside a list, a dash may just happen to begin a line.
    is_dash = below.text[0] in "-–" and below.text[0] != first.text[0] and above.full and not closed
    if re.match(BULLET, below.text) and not is_dash:
        return True
    if above.full and not closed:
        heading = above_is_first and above.bold == above.weight and not below.bold
        return heading and not below.text[0].islower()
    if above.full:
        indented = below.left > above.left + 0.5 * below.size and not above_is_first
        return indented or bool(ITEM.match(below.text))
    if below.text[0].islower() and not closed:
        return above.tabular != below.tabular or (
            (above.monospace == above.weight) != (below.monospace == below.weight)
        )
    return True
