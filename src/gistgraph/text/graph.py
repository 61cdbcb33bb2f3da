"""HAHSum's graph of a passage (section 3.2).

| Edge    | Joins                                     | Columns                             |
|---------|-------------------------------------------|-------------------------------------|
| Next    | a word to its neighbours in a sentence    | `word.next>word`                    |
| Same    | mentions of one entity                    | `same.source`, `same.target`        |
|         | words with one stem, through a term node  | `word.same>term`                    |
| In      | a word or entity to its sentence          | `word.in`, `entity.in`              |
|         | a word to its entity                      | `part.source`, `part.target`        |
| Similar | sentences that share a trigram            | `similar.source`, `similar.target`  |
"""

import numpy as np

from gistgraph.graph import Graph, Ints, neighbours
from gistgraph.text import features
from gistgraph.text.entities import Mentions
from gistgraph.text.groups import Groups, pair_keys, phrase_keys
from gistgraph.text.passage import Passage
from gistgraph.text.query import Match
from gistgraph.text.vocabulary import Vocabulary

# A repeat is linked to this many of the occurrences before it, which keeps edges linear in words.
_REACH = 2


def build_graph(
    passage: Passage, vocabulary: Vocabulary, mentions: Mentions, match: Match
) -> Graph:
    sentence = passage.sentence
    words, sentences = len(sentence), len(passage.first_words)

    index = np.arange(words)
    window = neighbours(words)
    window[passage.first_words[1:], 0] += 1  # Each sentence is a sequence of its own.
    window[passage.first_words[1:] - 1, 2] -= 1

    first = passage.ends.searchsorted(mentions.starts, "right")
    lengths = passage.starts.searchsorted(mentions.ends) - first
    found = lengths > 0
    first, lengths = first[found], lengths[found]
    entity = np.arange(len(first)).repeat(lengths)
    members = index[: len(entity)] + (first + lengths - lengths.cumsum())[entity]
    in_entity = np.zeros(words, bool)
    in_entity[members] = True
    # Mentions are of one entity if they end alike, as "Ada Osei" and "Osei" do. Numbers
    # must start alike too.
    numeric = mentions.numeric[found]
    same = Groups(pair_keys(passage.stems[first] * numeric, passage.stems[first + lengths - 1]))
    same_source, same_target = _both_ways(*same.links(_REACH))

    trigrams = Groups(phrase_keys(passage.stems, sentence, 3))
    earlier, later = (sentence[ends] for ends in trigrams.links(_REACH))
    links = (earlier * sentences + later)[earlier != later]
    similar_source, similar_target = _both_ways(*np.divmod(links[Groups(links).first], sentences))

    degrees = np.bincount(similar_target, minlength=sentences)
    term_features, sentence_features = features.term_and_sentence_features(
        passage, vocabulary, in_entity, degrees
    )
    return Graph(
        {
            "passage.words": np.array([words]),
            "word.row": passage.rows,
            "word.mark": features.word_marks(passage),
            "word.rank": passage.terms.rank,
            "word.features": features.word_features(passage, trigrams),
            "word.next>word": window,
            "word.same>term": passage.terms.of,
            "word.in>sentence": sentence,
            "term.row": passage.term_rows,
            "term.features": np.concatenate([term_features, match.terms], 1, dtype=np.float32),
            "entity.features": features.entity_features(same, numeric, lengths),
            "entity.in>sentence": sentence[first],
            "sentence.features": np.concatenate(
                [sentence_features, match.sentences], 1, dtype=np.float32
            ),
            "sentence.in>passage": np.zeros(sentences, np.int64),
            "part.source>word": members,
            "part.target>entity": entity,
            "same.source>entity": same_source,
            "same.target>entity": same_target,
            "similar.source>sentence": similar_source,
            "similar.target>sentence": similar_target,
        }
    )


def _both_ways(source: Ints, target: Ints) -> tuple[Ints, Ints]:
    return np.concatenate([source, target]), np.concatenate([target, source])
