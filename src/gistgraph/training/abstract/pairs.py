"""A writer's examples: what it reads, with the text that it should write."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gistgraph.encoding import encodable
from gistgraph.graph import Graph
from gistgraph.nn.generator import UNLABELLED
from gistgraph.runtime.beam import END
from gistgraph.settings import Count
from gistgraph.text.document import Document
from gistgraph.text.entities import spacy_pipeline
from gistgraph.text.examples import Dataset, Example
from gistgraph.text.readers import Source
from gistgraph.text.sentences import find_sentences
from gistgraph.text.summarizer import Summarizer
from gistgraph.text.vocabulary import CONTENT
from gistgraph.text.writing.builder import Extracted, ReadingBuilder
from gistgraph.text.writing.reading import Reading
from gistgraph.training.abstract.endings import endings
from gistgraph.training.store import pack

_FEWEST_WORDS = 5
_MOST_ECHOES = 50  # The first sentences of a document, each compared with all the others.


@dataclass(frozen=True)
class PairSettings:
    target_tokens: Count = 100
    # A summary's sentence is learned from the source sentence that has most of its words, if that
    # is at least this share of them, by rarity.
    support: float = 0.55
    # So is a sentence of the document that says part of another again, as a caption does.
    echo_support: float = 0.8
    # A spaCy pipeline with a parser, by name or folder, and the share of sentences that it labels
    # for `network.endings`.
    parser: str = ""
    parsed_share: float = 0.4


@dataclass(frozen=True)
class Pairer:
    extractor: Summarizer
    builder: ReadingBuilder
    settings: PairSettings

    def packed(self, dataset: Dataset, batch: list[Source]) -> list[bytes]:
        examples = (dataset.examples(source)[0] for source in batch)
        pairs = [pair for example in examples for pair in self.pairs(example)]
        graphs = [self.graph(*pair) for pair in pairs]
        if self.settings.parser:
            self._label([reading for reading, _ in pairs], graphs)
        return list(map(pack, graphs))

    def _label(self, readings: list[Reading], graphs: list[Graph]) -> None:
        texts = [encodable(reading.passage.text) for reading in readings]
        share = self.settings.parsed_share * 2**32
        picked = [at for at, text in enumerate(texts) if zlib.crc32(text.encode()) < share]
        parser = spacy_pipeline(self.settings.parser, "ner")
        for graph in graphs:
            graph["word.ending"] = np.full(len(graph["word.id"]), UNLABELLED)
        for at, parsed in zip(picked, parser.pipe(texts[at] for at in picked), strict=True):
            graphs[at]["word.ending"][:] = endings(readings[at], parsed)[graphs[at]["word.at>node"]]

    def pairs(self, example: Example) -> Iterator[tuple[Reading, str]]:
        text, spans = example.document.text, find_sentences(example.document)
        wanted = [
            example.summary[s.start : s.end] for s in find_sentences(Document(example.summary))
        ]
        if not spans or not wanted:
            return
        predictions = self.extractor.predict(text, spans, example.query)
        document = Extracted(text, spans, predictions)
        if self.builder.settings.reads == "opening":
            yield self.builder.opening(document), "\n".join(" ".join(s.split()) for s in wanted)
            return

        lengths = np.diff(document.bounds)
        echoes = [text[span.start : span.end] for span in spans[:_MOST_ECHOES]]
        for number, target in enumerate(wanted + echoes):
            own, rarity = self.builder.terms(target)
            if len(own) < _FEWEST_WORDS or not target.endswith((".", '."', ".”")):
                continue
            support = document.support(own, rarity)
            least = self.settings.support
            if (echo := number - len(wanted)) >= 0:
                support[lengths * 0.8 < lengths[echo]], least = 0, self.settings.echo_support
            place = int((support - lengths * 1e-3).argmax())
            if support[place] >= least:
                reading = self.builder.sentence(document, place)
                if reading.whole:
                    yield reading, " ".join(target.split())

    def graph(self, reading: Reading, target: str) -> Graph:
        own, rarity = self.builder.terms(target)
        novel = ((rarity > CONTENT) & ~np.isin(own, reading.passage.stems)).sum()
        graph = self.builder.graph(reading, int(novel))
        words = self.builder.lexicon.target(reading, target)[:-1][: self.settings.target_tokens]
        graph["target.word"] = np.array([*words, END])
        graph["example.targets"] = np.array([len(words) + 1])
        return graph
