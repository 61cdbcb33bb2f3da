from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistgraph import Document
from gistgraph.text.coverage import Coverage
from gistgraph.text.oracle import greedy_oracle
from gistgraph.text.ranking import Ranking
from gistgraph.text.sentences import find_sentences


@pytest.fixture(scope="module")
def prediction(summarizer, article):
    text = "\n\n".join(article.replace("the", word) for word in ("the", "one", "our"))
    (only,) = summarizer.predict(text, find_sentences(Document(text)), None)
    return only


def test_gains_add_up_to_the_expected_overlap(prediction):
    coverage, chosen, total = Coverage([prediction], pair_weight=0), [3, 25, 1, 9], 0
    for place in chosen:
        total += coverage.gains(np.array([place]))[0].item()
        coverage.add(place)
    sentence = np.arange(len(prediction.scores)).repeat(prediction.word_counts)
    uses = Counter(prediction.stems[np.isin(sentence, chosen)])
    words = zip(prediction.stems, prediction.terms.rank, prediction.word_chances, strict=True)
    assert total == pytest.approx(sum(chance for stem, rank, chance in words if rank < uses[stem]))


def test_the_lazy_queue_matches_plain_greedy_selection(prediction):
    costs = prediction.word_counts + 7.0
    ranking = Ranking(prediction.scores, costs, Coverage([prediction], 1))
    ranking.offer(list(range(len(costs))))
    plain, left = Coverage([prediction], 1), list(range(len(costs)))
    while left:
        gains, novelty = plain.gains(np.array(left))
        place, value = ranking.pop()
        best = max((gains + prediction.scores[left] * novelty) / costs[left])
        assert value / costs[place] == pytest.approx(best)
        ranking.take(place)
        plain.add(place)
        left.remove(place)


def f1_sum(sentences, reference):
    words = [word for sentence in sentences for word in sentence]
    pairs = [pair for sentence in sentences for pair in pairwise(sentence)]
    shared = (Counter(words) & Counter(reference)).total()
    shared_pairs = (Counter(pairs) & Counter(pairwise(reference))).total()
    size = len(words) + len(reference)
    return shared / size + shared_pairs / max(size - 2, 1)


WORDS = st.lists(
    st.integers(1, 9).map(lambda n: n * 0x9E3779B97F4A7C15 % 2**63), min_size=1, max_size=8
)


@given(st.lists(WORDS, min_size=1, max_size=6), WORDS)
def test_the_oracle_stops_only_when_no_sentence_helps(sentences, reference):
    owner = np.arange(len(sentences)).repeat(list(map(len, sentences)))
    chosen = greedy_oracle(np.concatenate(sentences), owner, np.array(reference), limit=9)
    summary = [sentences[place] for place in chosen]
    for place, sentence in enumerate(sentences):
        assert f1_sum([sentence], reference) <= f1_sum(summary, reference) + 1e-9
        if place not in chosen:
            assert f1_sum([*summary, sentence], reference) <= f1_sum(summary, reference) + 1e-9
