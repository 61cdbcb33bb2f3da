"""Turning examples into labelled graphs."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gistgraph.graph import Graph
from gistgraph.settings import Count
from gistgraph.text.builder import GraphBuilder
from gistgraph.text.examples import Dataset, Example
from gistgraph.text.oracle import counts_in, greedy_oracle, reference_pairs
from gistgraph.text.readers import Source
from gistgraph.text.sentences import Span, find_sentences
from gistgraph.text.words import find_words
from gistgraph.training.store import pack
from gistgraph.training.text.queries import QueryMaker


@dataclass(frozen=True)
class LabelSettings:
    oracle_sentences: Count = 12
    made_queries: float = 0.2  # The share of documents that are also seen with a made-up query.


class Labeller:
    def __init__(self, builder: GraphBuilder, settings: LabelSettings) -> None:
        self._builder, self._settings = builder, settings
        self._make_query = QueryMaker(builder.vocabulary)

    def packed(self, dataset: Dataset, batch: list[Source]) -> list[bytes]:
        packed: list[bytes] = []
        for source in batch:
            examples = dataset.examples(source)
            document = examples[0].document
            if not (spans := find_sentences(document)):
                continue
            random = np.random.default_rng(zlib.crc32(document.text.encode(errors="replace")))
            if random.random() < self._settings.made_queries:
                examples += filter(None, [self._make_query(examples[0], spans, random)])
            packed += map(pack, self.graphs(examples, spans))
        return packed

    def graphs(self, examples: list[Example], spans: list[Span]) -> Iterator[Graph]:
        """A graph for each passage of one document, with each of its summaries."""
        for passage in self._builder.passages(examples[0].document.text, spans):
            offered = ~passage.headings[passage.sentence]
            for example in examples:
                _, reference = self._builder.vocabulary.look_up(find_words(example.summary))
                if not len(reference):
                    continue
                oracle = greedy_oracle(
                    passage.stems[offered],
                    passage.sentence[offered],
                    reference,
                    self._settings.oracle_sentences,
                )
                graph, _ = self._builder.graph(passage, example.query)
                graph["sentence.label"] = np.isin(np.arange(len(passage.headings)), oracle)
                graph["word.label"] = passage.terms.rank < counts_in(passage.stems, reference)
                graph["word.pair_label"] = np.isin(passage.pair_keys, reference_pairs(reference))
                graph["word.pair_count"] = passage.pairs.counts[passage.pairs.of]
                graph["passage.summary_words"] = np.array([len(reference)])
                yield graph
