"""Made-up queries, which teach the model to follow one in genres that have no real ones."""

import numpy as np

from gistgraph.text.examples import Example
from gistgraph.text.sentences import Span
from gistgraph.text.vocabulary import Vocabulary
from gistgraph.text.words import find_words

_FRAMES = (
    "{}",
    "{}",
    "what about {}?",
    "what does it say about the {}?",
    "how is the {}?",
    "how much did {}?",
    "who was {}?",
    "why did they {}?",
    "when will {}?",
    "where are the {}?",
    "summarize the {}",
)
_REWORDED = 0.45  # The share of words that give way to a near neighbour, as in a paraphrase.


class QueryMaker:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._spellings = ["", *vocabulary.spellings.tobytes().decode().split("\n")]

    def __call__(
        self, example: Example, spans: list[Span], random: np.random.Generator
    ) -> Example | None:
        """Ask for a sentence of the summary, or any of the document, by a few of its words."""
        answers = example.summary.splitlines()
        if random.random() < 0.5 or not answers:
            answers = [example.document.text[s.start : s.end] for s in spans if not s.heading]
        answer = answers[random.integers(len(answers))]
        words = find_words(answer)
        rows, _ = self._vocabulary.look_up(words)
        content = np.flatnonzero(self._vocabulary.rarity[rows] > 0.3)
        if len(content) < 3:
            return None
        asked = [
            self._neighbour(int(rows[place]), random)
            if rows[place] and random.random() < _REWORDED
            else answer[words.starts[place] : words.ends[place]]
            for place in np.sort(random.permutation(content)[: random.integers(1, 5)])
        ]
        if random.random() < 0.3:  # Real queries also have words that the answer lacks.
            asked.append(self._spellings[random.integers(1, min(5000, len(self._spellings)))])
        query = _FRAMES[random.integers(len(_FRAMES))].format(" ".join(asked))
        return example._replace(summary=answer, query=query)

    def _neighbour(self, row: int, random: np.random.Generator) -> str:
        vectors, stems = self._vocabulary.vectors, self._vocabulary.stems
        common = slice(12_000)
        closeness = np.einsum("wd,d->w", vectors[common], vectors[row].astype(np.float32))
        closeness[stems[common] == stems[row]] = -np.inf
        return self._spellings[np.argsort(-closeness)[random.integers(min(8, len(closeness)))]]
