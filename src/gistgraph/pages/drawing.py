"""What the drawings of graphs share: labelled boxes, and the page around them."""

from collections.abc import Iterable
from html import escape
from unicodedata import east_asian_width

from gistgraph.pages.page import opening

GAP = 9  # Between boxes.
_CHARACTER = 7.3
_LONGEST_LABEL = 40

Box = tuple[float, float, float]  # left, right, and the middle of its height


def width_of(text: str) -> float:
    return 8 + _CHARACTER * sum(1 + (east_asian_width(c) in "WF") for c in text[:_LONGEST_LABEL])


def rectangle(box: Box, margin: int = 0, attributes: str = "") -> str:
    left, right, y = box
    return (
        f'<rect{attributes} x="{left - margin:.0f}" y="{y - 9 - margin}" '
        f'width="{right - left + 2 * margin:.0f}" height="{18 + 2 * margin}"/>'
    )


def label(box: Box, text: str) -> str:
    left, right, y = box
    return f'<text x="{(left + right) / 2:.0f}" y="{y}">{escape(text[:_LONGEST_LABEL])}</text>'


def drawing(width: float, height: float, shapes: Iterable[str]) -> str:
    svg = f'<svg width="{width:.0f}" height="{height:.0f}" role="img" aria-label="The graph">'
    return "\n".join([f'<div class="drawing">{svg}', *shapes, "</svg></div>\n"])


def framed(title: str, legend: str, body: str, script: str = "") -> str:
    """`legend` and `body` are HTML."""
    return (
        f'{opening(title, script)}<article class="wide">\n<h1>{escape(title)}</h1>\n'
        f'<p class="note">{legend}</p>\n{body}</article>\n'
    )
