"""Summarizing: sentences, then graphs, the network and selection."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from gistgraph.errors import InputError, OptionError
from gistgraph.parallel import can_fork, chunks, ordered_map
from gistgraph.runtime.folder import BUNDLED, ModelFolder
from gistgraph.runtime.network import Network, sigmoid
from gistgraph.text.builder import GraphBuilder, GraphSettings
from gistgraph.text.coverage import Prediction
from gistgraph.text.document import Document
from gistgraph.text.entities import Annotator
from gistgraph.text.length import Length
from gistgraph.text.pieces import TOKENIZER
from gistgraph.text.query import check_query
from gistgraph.text.selection import SelectionSettings, select
from gistgraph.text.sentences import Span, find_sentences
from gistgraph.text.summary import Summary
from gistgraph.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from gistgraph.text.writing.abstractor import Abstractor

TASK, ABSTRACT_TASK = "extract", "abstract"
EXTRACTOR = "extractor"  # The folder inside a writer's.
NETWORK = "network.onnx"
VOCABULARY = "vocabulary.npz"
BATCH_CHARACTERS = 100_000  # The text that one worker takes at a time.


class Summarizer:
    """An extractive model, and maybe its own writer of abstracts.

    It keeps no state, so threads may share it, and it can be pickled.
    """

    def __init__(
        self,
        builder: GraphBuilder,
        network: Network,
        selection: SelectionSettings,
        abstractor: "Abstractor | None" = None,
    ) -> None:
        self.builder, self.network, self.selection = builder, network, selection
        self.abstractor = abstractor

    @classmethod
    def load(cls, model: str | Path = "default", *, annotator: Annotator | None = None) -> Self:
        """Load a bundled model by name, a folder, or a Hugging Face repository."""
        opened = ModelFolder.open(model, TASK, ABSTRACT_TASK)
        folder = extractor_of(opened)
        vocabulary = Vocabulary.from_bytes(folder.read(VOCABULARY))
        tokenizer = folder.read(TOKENIZER) if TOKENIZER in folder.checksums else None
        graph = folder.settings(GraphSettings, "graph")
        builder = GraphBuilder(graph, vocabulary, annotator, tokenizer)
        abstractor = None
        if folder is not opened:
            from gistgraph.text.writing.abstractor import Abstractor

            abstractor = Abstractor.open(opened, vocabulary)
        selection = folder.settings(SelectionSettings, "selection")
        return cls(builder, Network(folder.read(NETWORK)), selection, abstractor)

    def summarize(
        self,
        text: str | Document,
        *,
        sentences: int | None = None,
        words: int | None = None,
        ratio: float | None = None,
        threshold: float | None = None,
        query: str | None = None,
        abstractive: bool | None = None,
    ) -> Summary:
        """Summarize a string, or what `gistgraph.read` returned. Give one length at most.

        Args:
            sentences: This many sentences.
            words: As many sentences as fit in this many words, or one if none does.
            ratio: This share of the document's sentences.
            threshold: The sentences that score at least this, or the best if none does.
            query: A question or topic that the sentences should bear on.
            abstractive: Rewrite the sentences, which an abstractive model does by default.
        """
        length = Length(sentences, words, ratio, threshold)
        return self.apply(text, length, check_query(query), abstractive)

    def summarize_many(
        self,
        texts: Iterable[str | Document],
        *,
        sentences: int | None = None,
        words: int | None = None,
        ratio: float | None = None,
        threshold: float | None = None,
        query: str | None = None,
        abstractive: bool | None = None,
        jobs: int | None = None,
    ) -> Iterator[Summary]:
        """`summarize` for each text, lazily and in order, in `jobs` processes.

        By default that is one a core if they can be forked safely, and otherwise just this one.
        """
        if isinstance(texts, str | Document):
            raise InputError("summarize_many takes several texts; for one, call summarize")
        length, query = Length(sentences, words, ratio, threshold), check_query(query)
        work = partial(_summarize_batch, self, length, query, abstractive)
        jobs = 1 if jobs is None and not can_fork() else jobs
        batches = chunks(map(_document, texts), lambda d: len(d.text) + 1000, BATCH_CHARACTERS)
        return (one for batch in ordered_map(work, batches, jobs) for one in batch)

    def apply(
        self,
        text: str | Document,
        length: Length,
        query: str | None = None,
        abstractive: bool | None = None,
    ) -> Summary:
        """`summarize`, with options that have been checked."""
        document = _document(text)
        spans = find_sentences(document)
        if not spans:
            return Summary(document)
        predictions = self.predict(document.text, spans, query)
        scores = np.concatenate([prediction.scores for prediction in predictions]).tolist()
        choose = partial(select, document.text, spans, predictions, focused=bool(query))
        abstractor = None if abstractive is False else self.abstractor
        abstractor = abstractor or (_bundled("abstract").abstractor if abstractive else None)
        if abstractor is None or sum(not span.heading for span in spans) == 1:
            return Summary(document, spans, scores, choose(length, self.selection))

        from gistgraph.text.writing.builder import Extracted

        chosen = choose(*abstractor.roomier(length, self.selection))
        extracted = Extracted(document.text, spans, predictions, query, self.builder.given)
        return Summary(document, spans, scores, *abstractor.write(extracted, chosen, length))

    def predict(self, text: str, spans: Sequence[Span], query: str | None) -> list[Prediction]:
        """Run the network on each passage."""
        if query and self.builder.windows:
            raise OptionError(
                "a model over a pretrained backbone follows no query; use the default"
            )
        predictions, matches = [], []
        for passage in self.builder.passages(text, spans):
            graph, match = self.builder.graph(passage, query)
            graph["vocabulary.vectors"] = self.builder.vocabulary.vectors
            results = self.network(graph)
            absent = np.zeros(0)  # A network without the coverage head gives scores alone.
            matches.append(match.best)
            predictions.append(
                Prediction(
                    sigmoid(results["sentence_logits"][:, -1]).astype(float),
                    match.relevance,
                    passage.word_counts,
                    passage.budget_lengths,
                    passage.stems,
                    passage.pair_keys,
                    passage.terms,
                    passage.pairs,
                    sigmoid(results.get("word_logits", absent)),
                    sigmoid(results.get("pair_logits", absent)),
                    float(np.exp(results.get("log_length", absent).sum())),
                )
            )
        # Each passage offers its best, even one that has little to do with the query.
        best = max(matches)
        for part, own in zip(predictions, matches, strict=True):
            if own < best:
                for values in (part.scores, part.relevance, part.word_chances, part.pair_chances):
                    values *= (own / best) ** 3
            part.scores.round(6, out=part.scores)
        return predictions


def summarize(
    text: str | Document,
    *,
    sentences: int | None = None,
    words: int | None = None,
    ratio: float | None = None,
    threshold: float | None = None,
    query: str | None = None,
    abstractive: bool = False,
) -> Summary:
    """`Summarizer.summarize` with the default model, which is loaded once."""
    length = Length(sentences, words, ratio, threshold)
    return _bundled("default").apply(text, length, check_query(query), abstractive)


def extractor_of(folder: ModelFolder) -> ModelFolder:
    """The model itself or, for a writer, the extractor that it was trained with."""
    if folder.recipe["task"] == TASK:
        return folder
    # Only a bundled writer can count on the extractor beside it. Any other holds a copy.
    shared = folder.path.parent == BUNDLED
    return ModelFolder.open("default" if shared else folder.path / EXTRACTOR, TASK)


@cache
def _bundled(name: str) -> Summarizer:
    return Summarizer.load(name)


def _summarize_batch(
    summarizer: Summarizer,
    length: Length,
    query: str | None,
    abstractive: bool | None,
    batch: list[Document],
) -> list[Summary]:
    return [summarizer.apply(document, length, query, abstractive) for document in batch]


def _document(text: str | Document) -> Document:
    return text if isinstance(text, Document) else Document(text)
