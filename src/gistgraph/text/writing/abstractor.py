"""Writing an abstract: readings, then the network, search and the choice among its drafts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from gistgraph.graph import Bools, Floats, Ints
from gistgraph.runtime.beam import END, UNKNOWN, Arrays, Hypothesis, Search, repeats
from gistgraph.runtime.folder import ModelFolder
from gistgraph.runtime.network import sigmoid
from gistgraph.runtime.writer import Writer, alike
from gistgraph.settings import Count
from gistgraph.text.document import Document
from gistgraph.text.length import Length
from gistgraph.text.pieces import TOKENIZER
from gistgraph.text.selection import SelectionSettings
from gistgraph.text.sentences import find_sentences
from gistgraph.text.vocabulary import CONTENT, Vocabulary
from gistgraph.text.words import find_words
from gistgraph.text.writing.builder import Extracted, ReadingBuilder
from gistgraph.text.writing.choice import ChoiceSettings, Chooser
from gistgraph.text.writing.graph import GraphSettings
from gistgraph.text.writing.guards import GLUE, may_rewrite
from gistgraph.text.writing.lexicon import LEXICON, Lexicon, Pieces, Words
from gistgraph.text.writing.reading import Reading
from gistgraph.text.writing.spelling import spell

_MARGIN = 4.0  # Wide, because the likeliest drafts may be unsound.
_SHORTENING = 1.3  # About how much longer a chosen sentence is than what is written from it.


@dataclass(frozen=True)
class WritingSettings:
    beams: Count = 6
    least_tokens: int = 5
    most_tokens: Count = 60
    block_repeats: bool = True  # No three tokens twice.
    reward: float = 0.0  # Nats that each token earns, against the pull toward short drafts.
    patience: float = 1.15  # As in selection: shorter sentences leave room for more of them.
    choice: ChoiceSettings = field(default_factory=ChoiceSettings)


class Drafts(NamedTuple):
    hypotheses: list[Hypothesis]
    endings: Floats  # For each token of the reading, the chance that a sentence can end after it.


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
            sizes = [_budget_length(text) for _, text in written]
            room, kept = length.words, []
            for index in sorted(range(len(written)), key=lambda i: -document.scores[written[i][0]]):
                if sizes[index] <= room:
                    room -= sizes[index]
                    kept.append(index)
            written = [written[index] for index in sorted(kept) or [sizes.index(min(sizes))]]
        return [place for place, _ in written], [text for _, text in written]

    def _rewritten(self, document: Extracted, chosen: Sequence[int]) -> list[tuple[int, str]]:
        readings = [self.builder.sentence(document, place) for place in chosen]
        lexicon = self.builder.lexicon
        assert isinstance(lexicon, Words)
        asked, rarity = self.builder.terms(document.query or "")
        chooser = Chooser(self.settings.choice, set(asked[rarity > CONTENT].tolist()))
        written = []
        for place, reading, (found, endings) in zip(
            chosen, readings, self.drafts(readings), strict=True
        ):
            drafts = ((lexicon.keys(reading, words), log) for words, log in found)
            keys = chooser.choose(reading, drafts, endings)
            written.append((place, spell(keys, reading) if keys else document.sentence(place)))
        return written

    def drafts(self, readings: Sequence[Reading]) -> list[Drafts]:
        settings, builder, writer = self.settings, self.builder, self.writer
        as_published = builder.settings.reads == "opening"
        search = Search(
            settings.beams, settings.most_tokens + 1, _MARGIN, settings.reward, as_published
        )
        if not as_published:
            writer = replace(writer, decoder=self._copying_step)
        results = [Drafts([], np.zeros(0))] * len(readings)
        wanted = [at for at, reading in enumerate(readings) if as_published or may_rewrite(reading)]
        for batch in alike([len(readings[at].keys) for at in wanted]):
            indices = [wanted[at] for at in batch]
            graphs = [builder.with_vectors(builder.graph(readings[index])) for index in indices]
            read = writer.read(graphs)
            found = writer.search(writer.encode(graphs, read), search, self._ruled_out)
            for index, hypotheses, own in zip(indices, found, read, strict=True):
                # A network that has not learned endings may end at any punctuation.
                at_marks = np.where(np.roll(readings[index].is_word, -1), -np.inf, np.inf)
                results[index] = Drafts(hypotheses, sigmoid(own.get("word.endings", at_marks)))
        return results

    def _copying_step(self, inputs: Arrays) -> Arrays:
        """The decoder, with no chance for a token that is neither in the reading nor glue."""
        result = dict(self.writer.decoder(inputs))
        words = result["next.words"][..., None]
        copied = (words == inputs["memory.copies"][:, None, None]).any(3)
        result["next.chances"] *= copied | (words == self._glue).any(3)
        return result

    @cached_property
    def _glue(self) -> Ints:
        assert isinstance(self.builder.lexicon, Words)
        return np.array([END, *(self.builder.lexicon.target_numbers.get(key, END) for key in GLUE)])

    def _ruled_out(self, words: Ints, candidates: Ints) -> Bools:
        early = (candidates == END) & (words.shape[2] < self.settings.least_tokens)
        barred = early | (candidates == UNKNOWN)
        return barred | repeats(words, candidates, 3) if self.settings.block_repeats else barred

    def _from_opening(self, document: Extracted) -> list[tuple[int, str]]:
        """The network's own text, as in the papers. Each sentence points to the most like it."""
        reading = self.builder.opening(document)
        drafts = self.drafts([reading])[0].hypotheses
        text = self.builder.lexicon.text(reading, drafts[0].words) if drafts else ""
        sentences = [text[span.start : span.end] for span in find_sentences(Document(text))]
        return [(int(document.support(*self.builder.terms(s)).argmax()), s) for s in sentences]


def _budget_length(text: str) -> int:
    return int(find_words(text).budget_lengths(np.array([0]), np.array([len(text)]))[0])
