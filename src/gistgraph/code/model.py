"""A trained code model: from structures to the word sequences that it finds likely."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from gistgraph.code.structure import WHOLE, GraphSettings, Structure, Task
from gistgraph.code.subtokens import MOST_DOC_WORDS, MOST_NAME_WORDS, PRIVATE, SPECIAL
from gistgraph.code.vocabulary import Vocabulary
from gistgraph.graph import Bools, Graph, Ints
from gistgraph.runtime.beam import END, UNKNOWN, Arrays, Search, beam_search, pad
from gistgraph.runtime.folder import ModelFolder
from gistgraph.runtime.network import Network
from gistgraph.settings import from_table

TASK = "code"
ENCODER, DECODER = "encoder.onnx", "decoder.onnx"
VOCABULARY, CALIBRATION = "vocabulary.json", "calibration.json"
SEARCHES: Mapping[Task, Search] = {
    "name": Search(beams=4, steps=MOST_NAME_WORDS + 1, margin=2.5),
    "doc": Search(beams=4, steps=MOST_DOC_WORDS + 1, margin=1.0, reward=0.5),
}
_BATCH = 32
_LONGEST_ACRONYM = 4


class Candidate(NamedTuple):
    words: list[str]  # Each in its usual case or, if it was copied, as the code has it.
    log_probability: float


class CodeModel:
    def __init__(
        self,
        encoder: Callable[[Arrays], Arrays],
        decoder: Callable[[Arrays], Arrays],
        vocabulary: Vocabulary,
        settings: GraphSettings,
    ) -> None:
        self.encoder, self.decoder = encoder, decoder
        self.vocabulary, self.settings = vocabulary, settings
        # Per target, with one more entry for every copied word.
        targets = [*vocabulary.targets, "copied"]
        self._affix = np.isin(targets, [PRIVATE, SPECIAL])
        self._word = np.array([word.isalnum() for word in targets])

    @classmethod
    def open(cls, folder: ModelFolder) -> Self:
        return cls(
            Network(folder.read(ENCODER)),
            Network(folder.read(DECODER)),
            Vocabulary.from_bytes(folder.read(VOCABULARY)),
            from_table(GraphSettings, folder.recipe["graph"], "graph"),
        )

    def generate(self, structures: Sequence[Structure], task: Task) -> list[list[Candidate]]:
        """Each structure's candidates, the best first."""
        order = sorted(range(len(structures)), key=lambda index: len(structures[index].words))
        results: list[list[Candidate]] = [[] for _ in structures]
        for start in range(0, len(order), _BATCH):
            indices = order[start : start + _BATCH]
            batch = self._search([structures[index] for index in indices], task)
            for index, candidates in zip(indices, batch, strict=True):
                results[index] = candidates
        return results

    def encode(self, graphs: Sequence[Graph]) -> Sequence[Arrays]:
        """One graph a call: nothing is padded, and no result depends on its neighbours."""
        return [self.encoder(graph) for graph in graphs]

    def _search(self, structures: list[Structure], task: Task) -> Iterator[list[Candidate]]:
        graphs = [self.vocabulary.graph(structure) for structure in structures]
        encoded = self.encode(graphs)
        copies = pad([graph["word.copy"] for graph in graphs], -1)
        memory = {
            "memory.states": pad([result["word.states"] for result in encoded]),
            "memory.keys": pad([result["word.keys"] for result in encoded]),
            "memory.copies": copies,
        }
        state = {
            "beam.past": np.stack([result["example.past"] for result in encoded])[:, None],
            "beam.coverage": np.zeros_like(copies[:, None], np.float32),
        }
        rule = self._not_in_a_name if task == "name" else self._not_in_a_doc
        found = beam_search(self.decoder, memory, state, SEARCHES[task], rule)
        for structure, hypotheses in zip(structures, found, strict=True):
            yield [
                Candidate([self._text(word, structure) for word in words], log_probability)
                for words, log_probability in hypotheses
            ]

    def _text(self, word: int, structure: Structure) -> str:
        targets = self.vocabulary.targets
        if word < len(targets):
            return targets[word]
        text, _, _, place, _ = structure.words[word - len(targets)]
        # Inside an identifier, capitals mark a word's start or a constant, unless the word is
        # short and never written otherwise.
        forms = {other for other, *_ in structure.words if other.lower() == text.lower()}
        acronym = len(text) <= _LONGEST_ACRONYM and all(map(str.isupper, forms))
        return text if place == WHOLE or acronym else text.lower()

    def _not_in_a_name(self, words: Ints, candidates: Ints) -> Bools:
        kinds = np.minimum(candidates, len(self._word) - 1)
        if not words.shape[2]:
            return ~self._word[kinds]
        allowed = self._word[kinds] | self._affix[kinds]
        closed = self._affix[np.minimum(words[:, :, -1:], len(self._word) - 1)]
        return (candidates != END) & (~allowed | closed | _repeats(words, candidates, 2))

    def _not_in_a_doc(self, words: Ints, candidates: Ints) -> Bools:
        kinds = np.minimum(candidates, len(self._word) - 1)
        if not words.shape[2]:
            return ~self._word[kinds]
        after_mark = ~self._word[np.minimum(words[:, :, -1:], len(self._word) - 1)]
        early = (candidates == END) & (words.shape[2] < 3)
        barred = (candidates == UNKNOWN) | self._affix[kinds] | early
        return barred | _repeats(words, candidates, 3) | (after_mark & (candidates == END))


def _repeats(words: Ints, candidates: Ints, length: int) -> Bools:
    """Whether a candidate would double the last word, or repeat a run of `length` words."""
    starts = words.shape[2] - length + 1
    repeats = candidates == words[:, :, -1:]
    if starts > 0:
        same = np.ones((*words.shape[:2], starts), bool)
        for offset in range(length - 1):
            same &= words[:, :, offset : offset + starts] == words[:, :, starts + offset, None]
        follows = words[:, :, None, length - 1 :] == candidates[:, :, :, None]
        repeats |= (follows & same[:, :, None]).any(3)
    return repeats
