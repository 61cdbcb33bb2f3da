"""From a document to the graphs of a writer, for training and inference alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gistgraph.graph import Floats, Graph, Ints
from gistgraph.text.coreference import link
from gistgraph.text.coverage import Prediction
from gistgraph.text.entities import Annotator, LexiconAnnotator, SpacyAnnotator, spacy_pipeline
from gistgraph.text.passage import Passage
from gistgraph.text.sentences import Span
from gistgraph.text.vocabulary import VECTOR_SCALE, Vocabulary
from gistgraph.text.words import find_words
from gistgraph.text.writing.graph import GraphSettings, build_graph
from gistgraph.text.writing.lexicon import Lexicon
from gistgraph.text.writing.reading import Reading

_USUAL_CHANCE = 0.2  # For an extractor that predicts no words.


class Extracted:
    """A document with what the extractor predicted of it, and the user's query and annotator."""

    def __init__(
        self,
        text: str,
        spans: Sequence[Span],
        predictions: Sequence[Prediction],
        query: str | None = None,
        annotator: Annotator | None = None,
    ) -> None:
        self.text, self.spans, self.query, self.annotator = text, spans, query, annotator
        self.scores = np.concatenate([part.scores for part in predictions])
        self.stems = np.concatenate([part.stems for part in predictions])
        counts = np.concatenate([part.word_counts for part in predictions])
        self.bounds = np.append(0, counts.cumsum())  # Of each sentence's words.
        # For each word, the chances that a summary has its term, and has it beside the next word.
        self.chances: Floats = np.concatenate(
            [
                np.stack([part.word_chances[part.terms.first[part.terms.of]], part.pair_chances], 1)
                if len(part.word_chances)
                else np.full((len(part.stems), 2), _USUAL_CHANCE)
                for part in predictions
            ]
        )

    def sentence(self, place: int) -> str:
        return self.text[self.spans[place].start : self.spans[place].end]

    def support(self, stems: Ints, weights: Floats) -> Floats:
        """The share of some distinct, sorted `stems`, by weight, that each sentence has."""
        term = stems.searchsorted(self.stems).clip(max=len(stems) - 1)
        shared = np.flatnonzero(stems[term] == self.stems)
        has = np.zeros((len(self.spans), len(stems)), np.float32)
        has[self.bounds.searchsorted(shared, "right") - 1, term[shared]] = 1
        return has @ weights / weights.sum()


@dataclass
class ReadingBuilder:
    settings: GraphSettings
    lexicon: Lexicon
    vocabulary: Vocabulary  # The extractor's, which the writer shares.

    def __post_init__(self) -> None:
        self._built_in = LexiconAnnotator(self.vocabulary)

    def sentence(self, document: Extracted, place: int) -> Reading:
        return self._read(document, place, place + 1)

    def opening(self, document: Extracted) -> Reading:
        enough = int(document.bounds.searchsorted(self.settings.tokens))
        return self._read(document, 0, min(enough, len(document.spans)))

    def graph(self, reading: Reading, novel: int = 0) -> Graph:
        return build_graph(reading, self.lexicon.columns(reading), self.settings, novel)

    def terms(self, text: str) -> tuple[Ints, Floats]:
        """The distinct stems of a text, in rising order, and their rarity."""
        rows, stems = self.vocabulary.look_up(find_words(text))
        distinct, first = np.unique(stems, return_index=True)
        return distinct, self.vocabulary.rarity[rows[first]]

    def with_vectors(self, graph: Graph) -> Graph:
        vectors = self.vocabulary.vectors[graph["word.row"]].astype(np.float32) / VECTOR_SCALE
        return Graph(graph | {"word.vector": vectors})

    def _read(self, document: Extracted, first: int, end: int) -> Reading:
        spans, typed = document.spans[first:end], self.settings.annotator
        passage = Passage(document.text, spans, self.vocabulary)
        own = SpacyAnnotator(spacy_pipeline(typed, "parser")) if typed else self._built_in
        mentions = (document.annotator or own)(passage)
        # A model that was trained without types knows only names and numbers.
        linked = link(passage, mentions if typed else mentions._replace(kinds=()))
        chances = document.chances[document.bounds[first] : document.bounds[end]]
        most = self.settings.tokens
        return Reading(passage, spans, linked, chances, first, self.lexicon.split, most)
