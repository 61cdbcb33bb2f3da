"""Writing an abstract: readings, then the network, search and the choice among its drafts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from gistgraph.graph import Bools, Ints
from gistgraph.runtime.beam import END, UNKNOWN, Hypothesis, Search, repeats
from gistgraph.runtime.folder import ModelFolder
from gistgraph.runtime.writer import Writer, alike
from gistgraph.settings import Count
from gistgraph.text.document import Document
from gistgraph.text.length import Length
from gistgraph.text.pieces import TOKENIZER
from gistgraph.text.selection import SelectionSettings
from gistgraph.text.sentences import find_sentences
from gistgraph.text.vocabulary import Vocabulary
from gistgraph.text.writing.builder import Extracted, ReadingBuilder
from gistgraph.text.writing.graph import GraphSettings
from gistgraph.text.writing.lexicon import LEXICON, Lexicon, Pieces, Words
from gistgraph.text.writing.reading import Reading

_SHORTENING = 1.3  # About how much longer a chosen sentence is than what is written from it.


@dataclass(frozen=True)
class WritingSettings:
    beams: Count = 4
    least_tokens: int = 5
    most_tokens: Count = 60
    block_repeats: bool = True  # No three tokens twice.
    reward: float = 0.5  # Nats that each token earns, against the pull toward short drafts.
    patience: float = 1.2  # As in selection: shorter sentences leave room for more of them.


@dataclass(frozen=True)
class Abstractor:
    builder: ReadingBuilder
    writer: Writer
    settings: WritingSettings

    @classmethod
    def open(cls, folder: ModelFolder, vocabulary: Vocabulary) -> Self:
        data = folder.read(LEXICON)
        lexicon: Lexicon = (
            Pieces.from_bytes(data, folder.read(TOKENIZER))
            if TOKENIZER in folder.checksums
            else Words.from_bytes(data)
        )
        builder = ReadingBuilder(folder.settings(GraphSettings, "graph"), lexicon, vocabulary)
        return cls(builder, Writer.open(folder), folder.settings(WritingSettings, "writing"))

    def roomier(
        self, length: Length, selection: SelectionSettings
    ) -> tuple[Length, SelectionSettings]:
        """What to ask of the extractor, since its sentences will be shortened."""
        if length.words:
            length = Length(words=round(length.words * _SHORTENING))
        return length, replace(selection, patience=selection.patience * self.settings.patience)

    def write(
        self, document: Extracted, chosen: Sequence[int], length: Length
    ) -> tuple[list[int], list[str]]:
        """The place that each sentence came from, and the sentences."""
        if self.builder.settings.reads == "opening":
            written = self._from_opening(document) or [(chosen[0], document.sentence(chosen[0]))]
            written = written if length == Length() else written[: len(chosen)]
        else:
            written = self._rewritten(document, chosen)
        if length.words:
            sizes = [len(text.split()) for _, text in written]
            room, kept = length.words, []
            for index in sorted(range(len(written)), key=lambda i: -document.scores[written[i][0]]):
                if sizes[index] <= room:
                    room -= sizes[index]
                    kept.append(index)
            written = [written[index] for index in sorted(kept) or [sizes.index(min(sizes))]]
        return [place for place, _ in written], [text for _, text in written]

    def _rewritten(self, document: Extracted, chosen: Sequence[int]) -> list[tuple[int, str]]:
        readings = [self.builder.sentence(document, place) for place in chosen]
        return [
            (
                place,
                self.builder.lexicon.text(reading, drafts[0].words)
                if drafts
                else reading.passage.text,
            )
            for place, reading, drafts in zip(chosen, readings, self.drafts(readings), strict=True)
        ]

    def drafts(self, readings: Sequence[Reading]) -> list[list[Hypothesis]]:
        settings, builder = self.settings, self.builder
        search = Search(
            settings.beams,
            settings.most_tokens + 1,
            2.0,
            settings.reward,
            builder.settings.reads == "opening",
        )
        results: list[list[Hypothesis]] = [[] for _ in readings]
        for indices in alike([len(reading.keys) for reading in readings]):
            graphs = [builder.with_vectors(builder.graph(readings[index])) for index in indices]
            found = self.writer.search(self.writer.encode(graphs), search, self._ruled_out)
            for index, drafts in zip(indices, found, strict=True):
                results[index] = drafts
        return results

    def _ruled_out(self, words: Ints, candidates: Ints) -> Bools:
        early = (candidates == END) & (words.shape[2] < self.settings.least_tokens)
        barred = early | (candidates == UNKNOWN)
        return barred | repeats(words, candidates, 3) if self.settings.block_repeats else barred

    def _from_opening(self, document: Extracted) -> list[tuple[int, str]]:
        """The network's own text, as in the papers. Each sentence points to the most like it."""
        reading = self.builder.opening(document)
        (drafts,) = self.drafts([reading])
        text = self.builder.lexicon.text(reading, drafts[0].words) if drafts else ""
        sentences = [text[span.start : span.end] for span in find_sentences(Document(text))]
        return [(int(document.support(*self.builder.terms(s)).argmax()), s) for s in sentences]
