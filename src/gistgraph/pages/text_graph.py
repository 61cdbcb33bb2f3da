"""A drawing of a document's graph: a row for each sentence, and curves for what joins them."""

from collections import defaultdict
from typing import Any

from gistgraph.graph import Table
from gistgraph.pages.drawing import GAP, Box, drawing, framed, label, rectangle, width_of
from gistgraph.pages.page import shade

_WIDTH, _SENTENCE_X, _WORDS_X = 1010, 120, 160
_ROW = 34

_SCRIPT = """
addEventListener("pointerover", event => {
  for (const word of document.querySelectorAll(".lit")) word.classList.remove("lit");
  const term = event.target.closest("[data-term]")?.dataset.term;
  for (const word of document.querySelectorAll(`[data-term="${term}"]`)) word.classList.add("lit");
});
"""
_LEGEND = (
    "Circles are sentences, shaded by score and ringed if chosen. Grey lines lead from each to the "
    'words that are <b>In</b> it, and on to the <b>Next</b>. Entities are outlined, and <b class="'
    'same">Same</b> joins their mentions. <b class="similar">Similar</b> joins sentences that '
    "share three words in a row. Point at a word to light the others with its stem."
)


def page(title: str, graph: dict[str, Table]) -> str:
    nodes = graph["nodes"]
    words_in: defaultdict[int, list[int]] = defaultdict(list)
    term_of: dict[int, int] = {}
    for edge in graph["edges"]:
        if nodes[edge["source"]]["kind"] == "word" and edge["type"] == "In":
            words_in[edge["target"]].append(edge["source"])
        elif nodes[edge["target"]]["kind"] == "term":
            term_of[edge["source"]] = edge["target"]

    sentences = [node for node in nodes if node["kind"] == "sentence"]
    best = max((sentence["score"] or 0 for sentence in sentences), default=0)
    boxes: dict[int, Box] = {}
    lines, shapes, y = [], [], 0.0
    for number, sentence in enumerate(sentences, 1):
        x, y = float(_WORDS_X), y + _ROW + 6
        boxes[sentence["id"]] = (_SENTENCE_X - 14, _SENTENCE_X + 14, y)
        shapes.append(_sentence(sentence, number, y, best))
        start = _SENTENCE_X
        for word in words_in[sentence["id"]]:
            text = nodes[word]["text"]
            width = width_of(text)
            if x + width > _WIDTH:
                lines.append(f'<path d="M{start} {y}H{x:.0f}"/>')
                x, y, start = float(_WORDS_X), y + _ROW - 6, _WORDS_X - GAP
            boxes[word] = (x, x + width, y)
            drawn = rectangle(boxes[word]) + label(boxes[word], text)
            shapes.append(f'<g data-term="{term_of[word]}">{drawn}</g>')
            x += width + GAP
        lines.append(f'<path d="M{start} {y}H{x - GAP:.0f}"/>')

    for entity in (node["id"] for node in nodes if node["kind"] == "entity"):
        rows: dict[float, Box] = {}  # A mention may be wrapped.
        for left, right, row in (boxes[word] for word in words_in[entity]):
            rows[row] = (rows[row][0] if row in rows else left, right, row)
        boxes[entity] = next(iter(rows.values()))
        lines += [rectangle(box, 3, ' class="entity"') for box in rows.values()]
    curves = [
        _curve(edge["type"], boxes[edge["source"]], boxes[edge["target"]])
        for edge in graph["edges"]
        if edge["type"] in ("Same", "Similar") and edge["target"] in boxes
    ]
    return framed(title, _LEGEND, drawing(_WIDTH + 6, y + _ROW, curves + lines + shapes), _SCRIPT)


def _sentence(sentence: dict[str, Any], number: int, y: float, best: float) -> str:
    score = sentence["score"]
    return (
        f'<g class="sentence{" chosen" * sentence["chosen"]}" {shade(score or 0, best)}>'
        f"<title>{'heading' if score is None else f'score {score:.2f}'}</title>"
        f'<circle cx="{_SENTENCE_X}" cy="{y}" r="14"/>'
        f'<text x="{_SENTENCE_X}" y="{y}">{number}</text></g>'
    )


def _curve(kind: str, source: Box, target: Box) -> str:
    (left, right, y), (other_left, other_right, other_y) = source, target
    if kind == "Similar":
        bulge = max(left - 12 - 4 * abs(other_y - y) ** 0.5, -25)
        path = f"M{left} {y}C{bulge:.0f} {y} {bulge:.0f} {other_y} {left} {other_y}"
    else:
        x, other_x = round((left + right) / 2), round((other_left + other_right) / 2)
        side = 1 if other_y == y else -1
        path = f"M{x} {y + 12}C{x} {y + 26} {other_x} {other_y + 26 * side} "
        path += f"{other_x} {other_y + 12 * side}"
    return f'<path class="{kind.lower()}" d="{path}"/>'
