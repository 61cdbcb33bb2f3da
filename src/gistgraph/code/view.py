"""Methods' graphs as plain nodes and edges, for people and other programs to read."""

from collections.abc import Iterable
from typing import Any

from gistgraph.code.methods import Method
from gistgraph.code.structure import EDGES, GraphSettings, structure_of
from gistgraph.graph import Table


def describe(methods: Iterable[Method], settings: GraphSettings) -> dict[str, Table]:
    """What a model is given to name each method. A node's `kind` is `word` or one from the grammar.

    A method's nodes are consecutive, and a parent comes before its children.
    """
    nodes: Table = []
    edges: Table = []
    for method in methods:
        structure, first = structure_of(method, "name", settings), len(nodes)
        place: dict[str, Any] = {"method": method.name, "line": method.line}
        texts = {node: text for text, *_, node in structure.words}
        nodes += [
            {"id": first + node, "kind": kind or "word", "text": texts.get(node, ""), **place}
            for node, kind in enumerate(structure.nodes)
        ]
        triples = zip(*(structure.edges[start::3] for start in range(3)), strict=True)
        edges += [
            {"type": EDGES[kind], "source": first + source, "target": first + target}
            for kind, source, target in triples
        ]
    return {"nodes": nodes, "edges": edges}
