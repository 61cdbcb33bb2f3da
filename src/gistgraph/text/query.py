"""How closely the terms and sentences of a passage match a query, in words and in meaning."""

from typing import NamedTuple

import numpy as np

from gistgraph.errors import OptionError
from gistgraph.graph import Floats
from gistgraph.text.passage import Passage
from gistgraph.text.vocabulary import VECTOR_SCALE, Vocabulary
from gistgraph.text.words import find_words

MAX_QUERY_CHARACTERS = 5_000
TERM_FEATURES = 2
SENTENCE_FEATURES = 14

_UNRELATED = 0.25  # Word vectors with a lower cosine than this count as no match.
_NEIGHBOURHOODS = (2, 8, 32)  # An answer is often near the sentences that name its topic.


class Match(NamedTuple):
    terms: Floats  # [terms, TERM_FEATURES]
    sentences: Floats  # [sentences, SENTENCE_FEATURES]
    relevance: Floats  # [sentences], from 0 to 1, where the passage's best are near 1.
    best: float  # The largest share of the query that one sentence covers.


def no_match(passage: Passage) -> Match:
    """What stands for the match when there is no query."""
    terms, sentences = len(passage.terms), len(passage.first_words)
    blank = np.zeros((sentences, SENTENCE_FEATURES))
    return Match(np.zeros((terms, TERM_FEATURES)), blank, np.zeros(sentences), 1.0)


def check_query(query: str | None) -> str | None:
    """The query, or None for a blank one."""
    if query is not None and not isinstance(query, str):
        raise OptionError(f"the query must be a string, not {type(query).__name__}")
    if not query or query.isspace():
        return None
    if len(query) > MAX_QUERY_CHARACTERS:
        raise OptionError(
            f"the query has {len(query):,} characters and the limit is "
            f"{MAX_QUERY_CHARACTERS:,}; shorten it"
        )
    if not len(find_words(query)):
        raise OptionError(f"the query {query!r} has no words; give some, or leave it out")
    return query


def match_query(query: str, passage: Passage, vocabulary: Vocabulary) -> Match:
    rows, stems = vocabulary.look_up(find_words(query))
    stems, first = np.unique(stems, return_index=True)
    rows = rows[first]
    asked = vocabulary.vectors[rows].astype(np.float32) / VECTOR_SCALE  # [asked, size]
    vectors = vocabulary.vectors[passage.term_rows].astype(np.float32) / VECTOR_SCALE
    same = (passage.stems[passage.terms.first, None] == stems).astype(np.float32)
    cosines = np.einsum("td,ad->ta", vectors, asked)
    alike = np.maximum(same, (cosines - _UNRELATED) / (1 - _UNRELATED))  # [terms, asked]

    def by_sentence(values: Floats, combine: np.ufunc = np.maximum) -> Floats:
        return combine.reduceat(values[passage.terms.of], passage.first_words)

    # A query word counts for more if it is rare in the language, and rare in this passage.
    exact, soft = by_sentence(same), by_sentence(alike)  # [sentences, asked]
    count = len(exact)
    rarity = vocabulary.rarity[rows]
    weights = (rarity + 0.01) * np.log((count + 2) / (exact.sum(0) + 1))
    weights /= weights.sum()
    covered = (soft * weights).sum(1)

    topic = (asked * weights[:, None]).sum(0)
    topic /= np.linalg.norm(topic) + 1e-6
    term_rarity = vocabulary.rarity[passage.term_rows]
    meaning = by_sentence(np.einsum("td,d->t", vectors, topic) * term_rarity, np.add)
    meaning /= np.sqrt(by_sentence(term_rarity**2, np.add)) + 0.1

    # In a transcript, the first words of a line say who is speaking.
    openings = passage.first_words[passage.lines.searchsorted(passage.lines)]
    speaker = np.maximum(*(same[passage.terms.of.take(openings + i, mode="clip")] for i in (0, 1)))

    measures = [(exact * weights).sum(1), covered, meaning]
    sums = np.vstack([np.zeros_like(weights), (soft**2).cumsum(0)])
    places = np.arange(count)
    for reach in _NEIGHBOURHOODS:
        near = sums.take(places + reach + 1, 0, mode="clip")
        near -= sums.take(places - reach, 0, mode="clip")
        measures.append((near / (near + reach**0.5) * weights).sum(1))
    relative = [(measure.clip(0) / (measure.max() + 1e-6)) ** 2 for measure in measures]
    return Match(
        np.stack([same.max(1), (alike * np.sqrt(rarity)).max(1)], 1),
        np.stack([np.ones(count), (speaker * rarity).sum(1), *measures, *relative], 1),
        (relative[1] + relative[2]) / 2,
        float(covered.max()),
    )
