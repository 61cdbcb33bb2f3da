"""A document's graph as plain nodes and edges, for people and other programs to read."""

from collections.abc import Iterable

import numpy as np

from gistgraph.graph import Graph, Ints, Table
from gistgraph.text.document import Document
from gistgraph.text.length import Length
from gistgraph.text.passage import Passage
from gistgraph.text.sentences import find_sentences
from gistgraph.text.summarizer import Summarizer


def describe(summarizer: Summarizer, document: Document, query: str | None) -> dict[str, Table]:
    """The nodes (`id`, `kind`, `text`, `start`, `end`) and edges (`type`, `source`, `target`).

    A sentence also has `score` (none for a heading) and `chosen`. A term has the place of its first
    word. Same and Similar edges run both ways, and are listed once.
    """
    summary = summarizer.apply(document, Length(), query)
    scores = {sentence.start: sentence.score for sentence in summary.candidates}
    chosen = {sentence.start for sentence in summary.sentences}
    spans = find_sentences(document)
    nodes: Table = []
    edges: Table = []

    def add_nodes(kind: str, places: Iterable[tuple[int, int]]) -> int:
        first = len(nodes)
        for start, end in places:
            text = document.text[start:end]
            nodes.append({"id": len(nodes), "kind": kind, "text": text, "start": start, "end": end})
            if kind == "sentence":
                nodes[-1] |= {"score": scores.get(start), "chosen": start in chosen}
        return first

    done = 0
    for passage in summarizer.builder.passages(document.text, spans) if spans else ():
        graph, _ = summarizer.builder.graph(passage, query)
        own = spans[done : (done := done + len(passage.first_words))]
        first = {"sentence": add_nodes("sentence", (span[:2] for span in own))}
        for kind, (first_words, last_words) in _words_of(passage, graph).items():
            starts, ends = passage.starts[first_words], passage.ends[last_words]
            places = np.stack([starts, ends], 1) + passage.offset
            first[kind] = add_nodes(kind, places.tolist())
        for name, source_kind, source, target_kind, target in _edges(graph):
            pairs = np.stack([source + first[source_kind], target + first[target_kind]], 1)
            edges += [{"type": name, "source": s, "target": t} for s, t in pairs.tolist()]
    return {"nodes": nodes, "edges": edges}


def _words_of(passage: Passage, graph: Graph) -> dict[str, tuple[Ints, Ints]]:
    """The first and last word of each node, by kind."""
    words, members = np.arange(len(passage.starts)), graph["part.source>word"]
    entity, entities = graph["part.target>entity"], np.arange(len(graph["entity.features"]))
    return {
        "word": (words, words),
        "entity": (
            members[entity.searchsorted(entities)],
            members[entity.searchsorted(entities, "right") - 1],
        ),
        "term": (passage.terms.first, passage.terms.first),
    }


def _edges(graph: Graph) -> list[tuple[str, str, Ints, str, Ints]]:
    _, words, after = graph["word.next>word"].T
    entities = np.arange(len(graph["entity.features"]))
    edges = [
        ("Next", "word", words[after > words], "word", after[after > words]),
        ("In", "word", words, "sentence", graph["word.in>sentence"]),
        ("In", "word", graph["part.source>word"], "entity", graph["part.target>entity"]),
        ("In", "entity", entities, "sentence", graph["entity.in>sentence"]),
        ("Same", "word", words, "term", graph["word.same>term"]),
    ]
    for name, kind in (("same", "entity"), ("similar", "sentence")):
        source, target = graph[f"{name}.source>{kind}"], graph[f"{name}.target>{kind}"]
        edges.append((name.title(), kind, source[source < target], kind, target[source < target]))
    return edges
