"""Which of a PDF's paragraphs are its body, and where one goes on after a break."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from gistgraph.text.readers import layout
from gistgraph.text.readers.blocks import (
    BULLET,
    REFERENCES,
    Block,
    ends_sentence,
    space_between,
    tidy,
)
from gistgraph.text.readers.layout import Line

# Type is small or large beyond these multiples of the body's size.
_SMALL, _LARGE = 0.92, 1.12
_PAGE_NUMBER = re.compile(r"(?i)\W*(page )?(\d+|[ivx]+)( ?(of|/) ?\d+)?\W*")
_LEADER = re.compile(r"(\. ?){4} ?(\d+|[ivx]+)\b")
_CAPTION = re.compile(r"(?i)(fig(ure|\.)|table|listing) ?[A-Z]?\d+([.-]\d+)*(:|\. | [|–—-] )")
_NOTE = re.compile(r"\d{1,3} ?[A-Z]|[*∗†‡§]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(rf"({_WORD.pattern})-$")
_COMPOUND = re.compile(r"(self|well|non|half)-.*|.{3,}ly-.{3,}ed|.*-based|.*-.*-.*")
_UNFINISHED = (",", " a", " an", " the", " of", " and", " in", " to", " by", " with")


@dataclass(slots=True)
class _Paragraph:
    """Lines that belong together on one page, in one column."""

    lines: list[Line]
    page: int
    text: str
    size: float
    bold: float
    monospace: float

    @classmethod
    def of(cls, lines: list[Line], page: int) -> "_Paragraph":
        weight = sum(line.weight for line in lines) or 1
        return cls(
            lines,
            page,
            " ".join(line.text for line in lines),
            max(lines, key=lambda line: line.weight).size,
            sum(line.bold for line in lines) / weight,
            sum(line.monospace for line in lines) / weight,
        )


def blocks(spans: list[list[Line]]) -> Iterator[Block]:
    """The headings and paragraphs of the body, from each page's spans."""
    lines = [layout.lines([span for span in page if span.text]) for page in spans]
    leading = layout.leadings(lines)
    pages = [
        [_Paragraph.of(part, number) for part in layout.paragraphs(page, leading)]
        for number, page in enumerate(lines, 1)
        if page
    ]
    if not pages:
        return
    styles: Counter[tuple[float, bool, bool]] = Counter()
    for part in chain(*pages):
        # Sentences count for more, or a long listing or table would pass for the body.
        weight = len(part.text) * (10 if ends_sentence(part.text) else 1)
        styles[part.size, part.bold > 0.9, part.monospace > 0.9] += weight
    [((size, bold, typewritten), _)] = styles.most_common(1)
    words = Counter(word for part in chain(*pages) for word in _WORD.findall(part.text.lower()))

    pages = _without_running_heads(pages, size)
    pages = [_without_contents(_without_footnotes(page, size)) for page in pages]
    pages[0] = _without_byline(pages[0], size)
    group: list[_Paragraph] = []
    headings: list[Block] = []
    for part in chain(*pages):
        if _is_not_prose(part, size, typewritten):
            continue
        if _is_heading(part, size, bold):
            headings.append(_join([part], words)._replace(level=1))
            continue
        # A "heading" in the middle of a sentence is a label in a figure.
        if not (group and _continues(group[-1], part, past_heading=bool(headings))):
            yield from (_join(group, words), *headings)
            group = []
        group.append(part)
        headings = []
    yield from (_join(group, words), *headings)


def _without_running_heads(pages: list[list[_Paragraph]], size: float) -> list[list[_Paragraph]]:
    """Leave out what stands at the top or foot of a page and recurs there, or counts the pages."""
    signs: dict[int, set[tuple[int, object]]] = {}
    for page in pages:
        top = max(part.lines[0].y for part in page)
        foot = min(part.lines[-1].y for part in page)
        for part in page:
            y, text = part.lines[0].y, part.text
            if len(part.lines) > 3 or min(top - y, part.lines[-1].y - foot) > 3 * part.size:
                continue
            place = round(y / 4)
            # A heading or a sentence must recur to the digit; "Page 3 of 9" need not.
            if part.size > _LARGE * size or (ends_sentence(text) and part.size >= size):
                signs[id(part)] = {(place, text)}
                continue
            numbers = re.findall(r"^\d{1,4}\b|\b\d{1,4}(?= ?/ ?\d+$|$)", text)
            signs[id(part)] = {
                (place, re.sub(r"[\d ]+", "", text)),
                *((place, int(number) - part.page) for number in numbers if len(part.lines) == 1),
            }
    seen = Counter(chain(*signs.values()))

    def runs(part: _Paragraph) -> bool:
        return id(part) in signs and bool(
            any(seen[sign] > 1 for sign in signs[id(part)]) or _PAGE_NUMBER.fullmatch(part.text)
        )

    return [[part for part in page if not runs(part)] for page in pages]


def _without_footnotes(page: list[_Paragraph], size: float) -> list[_Paragraph]:
    """Leave out small type below a column's body, in the lowest third of the page."""
    ends: dict[int, float] = {}
    for last in (part.lines[-1] for part in page if part.size >= _SMALL * size):
        ends[last.column] = min(last.y, ends.get(last.column, last.y))
    heights = [line.y for part in page for line in part.lines] or [0]
    third = (max(heights) + 2 * min(heights)) / 3
    return [
        part for part in page if part.lines[0].y >= min(third, ends.get(part.lines[0].column, 0))
    ]


def _without_contents(page: list[_Paragraph]) -> list[_Paragraph]:
    """Leave out the entries with dot leaders, and on a page of them those without."""
    rest = [part for part in page if not _LEADER.search(part.text)]
    entries = sum(bool(_LEADER.search(line.text)) for part in page for line in part.lines)
    is_contents = entries > sum(len(part.lines) for part in rest)
    return [part for part in rest if not is_contents or part.text.endswith(".")]


def _without_byline(page: list[_Paragraph], size: float) -> list[_Paragraph]:
    """Leave out the authors and addresses between a paper's title and its abstract."""
    for at, part in enumerate(page):
        if at and re.match(r"(?i)abstract($|\s?[.:—–])", part.text):
            title = max(above.size for above in page[:at])
            return [above for above in page[:at] if above.size == title > size] + page[at:]
        if len(part.lines) > 6:
            break
    return page


def _is_not_prose(part: _Paragraph, size: float, typewritten: bool) -> bool:
    text, lines = part.text, part.lines
    closed = ends_sentence(text)
    rows = sum(line.tabular for line in lines)
    letters = sum(map(str.isalpha, text))
    small = part.size < _SMALL * size and not (
        layout.ITEM.match(text) or REFERENCES.fullmatch(text)
    )
    return bool(
        _CAPTION.match(text)
        or (small and _NOTE.match(text))
        or (small and not closed and len(text) < 80)  # A label in a figure.
        or (2 * rows > len(lines) and not (closed and len(lines) > 1))  # A table.
        or (not typewritten and part.monospace > (0.95 if closed else 0.6))  # Code.
        or (not closed and 2 * letters < max(len(text) - text.count(" "), 4))  # A formula.
    )


def _is_heading(part: _Paragraph, size: float, body_is_bold: bool) -> bool:
    text = part.text
    if len(part.lines) > 3 or len(text) > 200 or re.match(BULLET, text):
        return False
    # A name from code keeps its own font in a heading.
    bold = part.bold > 0.3 and part.bold + part.monospace > 0.9 and not body_is_bold
    is_sentence = text.endswith((".", ",", "。")) and len(text) > 25
    return (bold or part.size > _LARGE * size) and not is_sentence


def _continues(before: _Paragraph, after: _Paragraph, past_heading: bool) -> bool:
    """Whether a paragraph goes on after a column, a page, a figure or a formula."""
    last, first = before.lines[-1], after.lines[0]
    if not last.sized_like(first) or layout.ITEM.match(after.text):
        return False
    goes_on = after.text[0].islower() or before.text.endswith(_UNFINISHED)
    if goes_on and not ends_sentence(before.text):
        signs = (last.full, len(before.lines) > 1)
        return all(signs) if past_heading else any(signs)
    turned = after.page > before.page or first.y > last.y
    indented = len(after.lines) > 1 and first.left > after.lines[1].left + 0.5 * first.size
    return turned and last.full and not (indented or past_heading)


def _join(group: list[_Paragraph], words: Counter[str]) -> Block:
    lines = [(tidy(line.text), part.page) for part in group for line in part.lines]
    if lines:
        lines[0] = re.sub(f"^(?:{BULLET})", "", lines[0][0]), lines[0][1]
    parts, marks, length = [], [], 0
    for (text, page), (following, _) in pairwise([*(line for line in lines if line[0]), ("", 0)]):
        marks.append((length, page))
        parts.append(_line_end(text, following, words) if following else text)
        length += len(parts[-1])
    return Block("".join(parts), marks=tuple(marks))


def _line_end(text: str, following: str, words: Counter[str]) -> str:
    """A line, ready for the next to be added. The document's own words say if a hyphen stays."""
    in_address = "://" in text.rpartition(" ")[2] and text[-1] == "." and following[0].islower()
    suspended = text[-1] == "-" and following.startswith(("and ", "or "))  # "pre- and post-war"
    if suspended or not (in_address or re.fullmatch(r"\S[-‐—–/]", text[-2:])):
        return text + space_between(text, following)
    head, tail = _BROKEN.search(text[-60:]), _WORD.match(following)
    if not (head and tail):
        return text
    start, end = head[1].lower(), tail[0].lower()
    if words[start + end] or words[f"{start}-{end}"]:
        compound = words[f"{start}-{end}"] > words[start + end]
    else:
        compound = bool(
            # Each half was counted once for this very break.
            (len(start) > 2 and words[start] > 1 and words[end] > 1)
            or _COMPOUND.fullmatch(f"{start}-{end}")
            or (tail[0][0].isupper() and not head[1].isupper())
        )
    return text if compound else text[:-1]
