"""What the network is told about each node, apart from its words.

Nothing here depends on case or on a genre. Each feature is scaled to lie near 0 to 1.
"""

import numpy as np

from gistgraph.graph import Bools, Floats, Ints
from gistgraph.text.groups import Groups
from gistgraph.text.passage import Passage
from gistgraph.text.vocabulary import VECTOR_SCALE, Vocabulary

# A word's mark is the place in this list, from 1, of the punctuation that follows it.
_MARKS = (",，、", ".。", "?？", "!！", ":;：", "-–—", "'’", '"“”', "([", ")]", "%$£€")
MARK_COUNT = len(_MARKS) + 1
WIDTHS = {"word": 7, "term": 11, "entity": 4, "sentence": 17}
PLACES = 4  # A sentence's first features, which say where it stands.

_MARK_OF = np.zeros(0x10000, np.int64)
for _number, _characters in enumerate(_MARKS, 1):
    _MARK_OF[[ord(character) for character in _characters]] = _number


def word_marks(passage: Passage) -> Ints:
    after = passage.codes[passage.ends]
    after = np.where(after == ord(" "), passage.codes[passage.ends + 1], after)
    return _MARK_OF.take(after, mode="clip")


def word_features(passage: Passage, trigrams: Groups) -> Floats:
    codes, pairs = passage.codes, passage.pairs
    quotes = ((codes == ord('"')) | ((codes | 1) == ord("”"))).nonzero()[0]
    quotes_before = quotes.searchsorted(passage.starts)
    opening = passage.first_words[passage.sentence]
    return _columns(
        passage.terms.rank == 0,
        1 / (1 + passage.terms.rank * 0.3),
        1 - 1 / pairs.counts[pairs.of],
        pairs.rank > 0,
        1 - 1 / trigrams.counts[trigrams.of],
        1 / (1 + (np.arange(len(opening)) - opening) * 0.3),
        (quotes_before - quotes_before[opening]) & 1,
    )


def term_and_sentence_features(
    passage: Passage, vocabulary: Vocabulary, in_entity: Bools, degrees: Ints
) -> tuple[Floats, Floats]:
    """Counts, places, and centrality: how much a node has in common with the rest."""
    terms, sentence = passage.terms, passage.sentence
    count = len(passage.first_words)
    size = np.log(len(sentence)) / 3 - 2
    rarity = vocabulary.rarity[passage.term_rows]
    log_counts = np.log(terms.counts)
    salience = (1 + log_counts) * rarity
    first, last = terms.first, terms.order[terms.starts + terms.counts - 1]
    vectors = vocabulary.vectors.take(passage.term_rows, 0).astype(np.float32)
    topic = np.einsum("t,td->d", salience.astype(np.float32), vectors)
    topical = np.einsum("td,d->t", vectors, topic)
    topical /= VECTOR_SCALE * np.sqrt((topic * topic).sum()) + 1e-6
    term_features = _columns(
        log_counts / 2,
        log_counts / np.log(len(sentence) + 1) * 2,
        rarity,
        salience / (salience.max() + 1e-6),
        topical * 2,
        1 / (1 + sentence[first] * 0.5),
        sentence[first] / count,
        sentence[last] / count,
        in_entity[first],
        passage.term_rows == 0,
        size,
    )

    # A sentence's degree in LexRank's graph is its cosine with the sum of all the others.
    weight = rarity[terms.of]

    def by_sentence(values: Floats) -> Floats:
        return np.add.reduceat(values, passage.first_words)

    mass = by_sentence(weight) + 0.1
    unit = weight / np.sqrt(by_sentence(weight * weight) + 0.1)[sentence]
    central = by_sentence(unit * (np.bincount(terms.of, unit)[terms.of] - unit))
    meaning = by_sentence(weight * topical[terms.of]) / mass
    places = np.arange(count)
    place = (places - passage.headings.cumsum()).clip(0)
    since_heading = places - np.maximum.accumulate(places * passage.headings)
    return term_features, _columns(
        place == 0,
        1 / (1 + place * 0.3),
        np.log1p(place) / 4,
        places / count,
        1 / (1 + places[::-1] * 0.2),
        np.log(passage.word_counts) / 3,
        passage.word_counts / 40,
        central / (central.max() + 1e-6),
        central.argsort(kind="stable").argsort() / count,
        meaning * 2,
        meaning.argsort(kind="stable").argsort() / count,
        by_sentence(weight * (terms.rank == 0)) / mass,
        by_sentence(weight * in_entity * (terms.counts > 1)[terms.of]) / mass,
        np.log1p(degrees) / 2,
        passage.headings,
        1 / (1 + since_heading * 0.3),
        size,
    )


def entity_features(mentions: Groups, numeric: Bools, lengths: Ints) -> Floats:
    return _columns(
        numeric, mentions.rank == 0, np.log(mentions.counts[mentions.of]) / 2, 1 / lengths
    )


def _columns(first: Floats | Bools, *others: Floats | Ints | Bools | float) -> Floats:
    table = np.empty((len(first), 1 + len(others)), np.float32)
    for number, column in enumerate((first, *others)):
        table[:, number] = column
    return table
