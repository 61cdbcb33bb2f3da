"""The simple extractive systems that a model has to beat, and the oracle that it cannot."""

from collections.abc import Callable, Sequence

import numpy as np

from gistgraph.errors import InputError, OptionError
from gistgraph.evaluation.rouge import stemmed
from gistgraph.graph import Floats, Ints
from gistgraph.text.examples import Example
from gistgraph.text.length import Length
from gistgraph.text.oracle import greedy_oracle
from gistgraph.text.sentences import find_sentences

_ORACLE_SENTENCES = 5
_MOST_SENTENCES = 10_000  # LexRank compares every pair.


def _lead(sentences: list[str], example: Example, limit: int) -> Sequence[int]:
    return range(len(sentences))


def _lexrank(sentences: list[str], example: Example, limit: int) -> Sequence[int]:
    """Continuous LexRank (Erkan and Radev, 2004): PageRank over tf-idf cosines."""
    counts, _ = _term_counts(sentences)
    vectors = counts * np.log(len(counts) / (counts > 0).sum(0), dtype=np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    cosines = vectors @ vectors.T
    moves = cosines / (cosines.sum(1, keepdims=True) + 1e-9)
    rank = np.full(len(counts), 1 / len(counts), np.float32)
    for _ in range(30):
        rank = 0.15 / len(counts) + 0.85 * rank @ moves
    return np.argsort(-rank, kind="stable").tolist()


def _bm25(sentences: list[str], example: Example, limit: int) -> Sequence[int]:
    """Okapi BM25 of each sentence for the query, with k1 = 1.5 and b = 0.75."""
    if example.query is None:
        raise OptionError("the bm25 baseline needs queries; add --queries")
    counts, terms = _term_counts(sentences)
    lengths = counts.sum(1, keepdims=True)
    asked = counts[:, np.isin(terms, _keys(example.query))]
    holders = (asked > 0).sum(0)
    rarity = np.log1p((len(counts) - holders + 0.5) / (holders + 0.5))
    damping = 1.5 * (0.25 + 0.75 * lengths / (lengths.mean() + 1e-9))
    return np.argsort(-(rarity * asked / (asked + damping)).sum(1), kind="stable").tolist()


def _oracle(sentences: list[str], example: Example, limit: int) -> Sequence[int]:
    return greedy_oracle(*_words(sentences), _keys(example.summary), limit)


BASELINES: dict[str, Callable[[list[str], Example, int], Sequence[int]]] = {
    "lead": _lead,
    "lexrank": _lexrank,
    "bm25": _bm25,
    "oracle": _oracle,
}


def baseline_summary(name: str, example: Example, length: Length) -> str:
    """A baseline's best sentences, in order. A word budget is filled with those that fit.

    With no length given, the oracle takes up to five sentences and the others three.
    """
    text = example.document.text
    spans = [span for span in find_sentences(example.document) if not span.heading]
    sentences = [" ".join(text[span.start : span.end].split()) for span in spans]
    if not sentences:
        return ""
    default = _ORACLE_SENTENCES if name == "oracle" else 3
    limit = len(sentences) if length.words else length.count(len(sentences)) or default
    ranked = BASELINES[name](sentences, example, limit)
    chosen, room = [], length.words or np.inf
    for place in ranked[:limit]:
        if (size := len(sentences[place].split())) <= room:
            chosen.append(place)
            room -= size
    return "\n".join(sentences[place] for place in sorted(chosen) or ranked[:1])


def _keys(text: str) -> Ints:
    return np.array([hash(word) for word in stemmed(text)], np.int64)


def _words(sentences: list[str]) -> tuple[Ints, Ints]:
    """Each word's key and sentence."""
    keys = [_keys(sentence) for sentence in sentences]
    return np.concatenate(keys), np.arange(len(keys)).repeat([len(words) for words in keys])


def _term_counts(sentences: list[str]) -> tuple[Floats, Ints]:
    if len(sentences) > _MOST_SENTENCES:
        raise InputError(
            f"a document has {len(sentences):,} sentences and the limit for LexRank and BM25 is "
            f"{_MOST_SENTENCES:,}; leave those baselines out"
        )
    keys, sentence = _words(sentences)
    terms, term = np.unique(keys, return_inverse=True)
    counts = np.zeros((len(sentences), len(terms)), np.float32)
    np.add.at(counts, (sentence, term), 1)
    return counts, terms
