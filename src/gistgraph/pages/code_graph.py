"""A drawing of each method's graph: a row for each node, indented under its parent."""

from collections import defaultdict
from html import escape
from itertools import groupby

from gistgraph.graph import Table
from gistgraph.pages.drawing import GAP, Box, drawing, framed, label, rectangle, width_of

_ROW, _INDENT, _BULGE = 26, 22, 130
_LEGEND = (
    "Grey lines lead from a node of the syntax tree to each <b>Child</b>, and from a token to the "
    "subtokens that are <b>InToken</b>. <b>NextToken</b> runs from top to bottom, starting with "
    'the task and the class. <b class="same">LastLexicalUse</b> joins the uses of an identifier.'
)


def page(title: str, graph: dict[str, Table]) -> str:
    links: defaultdict[str, dict[int, int]] = defaultdict(dict)  # From a node to an earlier one.
    for edge in graph["edges"]:
        earlier, later = sorted((edge["source"], edge["target"]))
        links[edge["type"]][later] = earlier
    methods = groupby(graph["nodes"], lambda node: (node["method"], node["line"]))
    body = "".join(
        f"<h2><code>{escape(name)}</code>, line {line}</h2>\n{_method([*nodes], links)}"
        for (name, line), nodes in methods
    )
    return framed(title, _LEGEND, body)


def _method(nodes: Table, links: dict[str, dict[int, int]]) -> str:
    boxes: dict[int, Box] = {}
    ends: dict[float, float] = {}  # Of each row.
    lines, shapes, y = [], [], -_ROW / 2
    for node in nodes:
        own, text = node["id"], node["text"] or node["kind"]
        if own in links["InToken"]:
            x = ends[y] + GAP
            lines.append(f'<path d="M{ends[y]:.0f} {y}h{GAP}"/>')
        elif (parent := links["Child"].get(own)) is not None:
            left, _, above = boxes[parent]
            x, y = left + _INDENT, y + _ROW
            lines.append(f'<path d="M{left + GAP:.0f} {above + 9}V{y}H{x:.0f}"/>')
        else:
            x, y = 2.0, y + _ROW
        ends[y] = x + width_of(text)
        boxes[own] = (x, ends[y], y)
        shapes.append(rectangle(boxes[own]) * (node["kind"] == "word") + label(boxes[own], text))
    right = max(ends.values())
    for own in boxes.keys() & links["LastLexicalUse"].keys():
        low, high = boxes[own][2], boxes[links["LastLexicalUse"][own]][2]
        bulge = right + min(_BULGE, 5 * (low - high) ** 0.5)
        path = f"M{ends[low]:.0f} {low}H{right:.0f}C{bulge:.0f} {low} {bulge:.0f} {high} "
        lines.append(f'<path class="same" d="{path}{right:.0f} {high}H{ends[high]:.0f}"/>')
    return drawing(right + _BULGE, y + _ROW / 2, [*lines, *shapes])
