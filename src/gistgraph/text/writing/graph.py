"""The sequence GNN's graph of a text (section 4.1.3).

| Edge | Joins                                                  |
|------|--------------------------------------------------------|
| Next | a token to the next, and a sentence's node to the next |
| In   | a token to the node of its sentence, and of its entity |
| Ref  | a mention to the one before it in its chain            |
| Eq   | a word to the one before it with the same stem         |
"""

import zlib
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gistgraph.graph import Graph, Ints, neighbours
from gistgraph.settings import Count
from gistgraph.text.coreference import NAME, NUMBER, PRONOUN
from gistgraph.text.groups import Groups
from gistgraph.text.writing.reading import Reading

NEXT, IN, REF, EQ = EDGES = range(4)
# The kinds of node. After ours come the entity types of OntoNotes, which spaCy uses.
KINDS = (
    *("token", "sentence", NAME, NUMBER, PRONOUN, "PERSON", "NORP", "FAC", "ORG", "GPE", "LOC"),
    *("PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "LANGUAGE", "DATE", "TIME", "PERCENT", "MONEY"),
    *("QUANTITY", "ORDINAL", "CARDINAL"),
)
MARKERS = 16  # The tokens that stand for chains, where annotations are given as tokens.
MOST_NOVEL = 3

_KIND_NUMBERS = {kind: number for number, kind in enumerate(KINDS)}
_CHANCES = np.array([1e-9, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8])
_PLACES = np.array([1, 2, 3, 6, 12, 24])
_ENDINGS, _POSITIONS, _COMMAS = 509, 64, 5
# Each of a token's features is a row of one table, in these ranges.
_RANGES = (
    *(len(KINDS), _POSITIONS, _POSITIONS, len(_CHANCES) + 1, len(_CHANCES) + 1),
    *(len(_PLACES) + 1, 2 * _COMMAS, _ENDINGS, MOST_NOVEL + 1),
)
_STARTS = np.cumsum([0, *_RANGES[:-1]])
FEATURE_COUNT = sum(_RANGES)


@dataclass(frozen=True)
class GraphSettings:
    # Each sentence that the extractor chooses, on its own; or the document's opening, as published.
    reads: Literal["sentences", "opening"] = "sentences"
    tokens: Count = 80
    annotator: str = ""  # A spaCy pipeline, by name or folder. If empty, the built-in annotator.
    annotations: Literal["graph", "tokens", "none"] = "graph"  # How entities and chains are shown.
    stem_edges: bool = False
    hints: bool = True  # The extractor's predictions, and each token's place and ending.


def build_graph(
    reading: Reading, columns: dict[str, Ints], settings: GraphSettings, novel: int = 0
) -> Graph:
    """`columns` are a lexicon's, with `word.at>node` giving the token of each row.

    `novel` counts the content words of a training target that the reading lacks. The network
    learns to heed it, and is then always asked for none.
    """
    count, sentences = len(reading.keys), int(reading.sentence[-1]) + 1
    tokens, nodes = np.arange(count), [0] * count + [1] * sentences
    edges = [
        (NEXT, tokens[:-1], tokens[1:]),
        (NEXT, count + np.arange(sentences - 1), count + np.arange(1, sentences)),
        (IN, tokens, count + reading.sentence),
    ]
    if settings.stem_edges:
        words = np.flatnonzero(reading.is_word)
        earlier, later = Groups(reading.stems[words]).links(1)
        edges.append((EQ, words[later], words[earlier]))

    features = np.zeros((count, len(_RANGES)), int)
    found = []  # The first token, node and chain of each mention.
    for mention in reading.mentions if settings.annotations != "none" else ():
        if own := reading.tokens_of(mention):
            kind = _KIND_NUMBERS.get(mention.kind, _KIND_NUMBERS[NAME])
            features[own, 0] = kind
            found.append((own.start, len(nodes), mention.chain))
            if settings.annotations == "graph":
                edges.append((IN, tokens[own], np.full(len(own), len(nodes))))
                nodes.append(kind)
    firsts, entities, chains = np.array(found, int).reshape(-1, 3).T
    linked = Groups(chains)
    if settings.annotations == "graph":
        earlier, later = linked.links(1)
        edges.append((REF, entities[later], entities[earlier]))
    if settings.hints:
        features[:, 1:] = np.stack(np.broadcast_arrays(*_hints(reading), min(novel, MOST_NOVEL)), 1)

    token = columns["word.at>node"]
    columns = columns | {
        "word.features": features[token] + _STARTS,
        "word.row": reading.rows[token],
    }
    if settings.annotations == "tokens":
        # A marker goes before each mention that has company. It is never written.
        repeated = linked.counts[linked.of] > 1
        at, marker = firsts[repeated], np.unique(chains[repeated], return_inverse=True)[1]
        columns = {name: np.insert(rows, at, rows[at], 0) for name, rows in columns.items()}
        at = at + np.arange(len(at))
        columns["word.id"][at], columns["word.row"][at] = marker % MARKERS, 0
    size = len(columns["word.id"])
    return Graph(
        {
            **columns,
            "word.next>word": neighbours(size),
            "node.kind": np.array(nodes),
            "edge.kind": np.repeat([kind for kind, *_ in edges], [len(e[1]) for e in edges]),
            "edge.source>node": np.concatenate([source for _, source, _ in edges]),
            "edge.target>node": np.concatenate([target for *_, target in edges]),
            "example.words": np.array([size]),
            "example.nodes": np.array([len(nodes)]),
        }
    )


def _hints(reading: Reading) -> list[Ints]:
    order = np.arange(len(reading.keys))
    commas = np.cumsum([key == "," for key in reading.keys]).clip(max=_COMMAS - 1)
    endings = [zlib.crc32(key[-3:].encode(errors="replace")) % _ENDINGS for key in reading.keys]
    return [
        order.clip(max=_POSITIONS - 1),
        order[::-1].clip(max=_POSITIONS - 1),
        *_CHANCES.searchsorted(reading.chances.T),
        _PLACES.searchsorted([reading.place], "right"),
        2 * commas + reading.quoted(),
        np.array(endings),
    ]
