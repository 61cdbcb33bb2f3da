"""A trained code model: from structures to the word sequences that it finds likely."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from gistgraph.code.structure import WHOLE, GraphSettings, Structure, Task
from gistgraph.code.subtokens import MOST_DOC_WORDS, MOST_NAME_WORDS, PRIVATE, SPECIAL
from gistgraph.code.vocabulary import Vocabulary
from gistgraph.graph import Bools, Floats, Ints
from gistgraph.runtime.beam import END, UNKNOWN, Search, repeats
from gistgraph.runtime.folder import ModelFolder
from gistgraph.runtime.writer import Encoded, Writer, alike

TASK = "code"
VOCABULARY, CALIBRATION, JUDGE = "vocabulary.json", "calibration.json", "judge.json"
SEARCHES: Mapping[Task, Search] = {
    "name": Search(beams=4, steps=MOST_NAME_WORDS + 1, margin=2.5),
    "doc": Search(beams=4, steps=MOST_DOC_WORDS + 1, margin=1.0, reward=1.0),
}
_LONGEST_ACRONYM = 4


class Candidate(NamedTuple):
    words: list[str]  # Each in its usual case or, if it was copied, as the code has it.
    log_probability: float


class Weighed(NamedTuple):
    targets: Ints  # Each word's number: its rank among the targets, a copy past them, or UNKNOWN.
    log_probabilities: Floats  # Of each word, and of the end.


class CodeModel:
    def __init__(self, writer: Writer, vocabulary: Vocabulary, settings: GraphSettings) -> None:
        self.writer = writer
        self.vocabulary, self.settings = vocabulary, settings
        # Per target, with one more entry for every copied word.
        targets = [*vocabulary.targets, "copied"]
        self._affix = np.isin(targets, [PRIVATE, SPECIAL])
        self._word = np.array([word.isalnum() for word in targets])

    @classmethod
    def open(cls, folder: ModelFolder) -> Self:
        return cls(
            Writer.open(folder),
            Vocabulary.from_bytes(folder.read(VOCABULARY)),
            folder.settings(GraphSettings, "graph"),
        )

    def generate(self, structures: Sequence[Structure], task: Task) -> list[list[Candidate]]:
        """Each structure's candidates, the best first."""
        rule = self._not_in_a_name if task == "name" else self._not_in_a_doc
        results: list[list[Candidate]] = [[] for _ in structures]
        for indices, encoded in self._encoded(structures):
            found = self.writer.search(encoded, SEARCHES[task], rule)
            for index, hypotheses in zip(indices, found, strict=True):
                results[index] = [
                    Candidate([self._text(word, structures[index]) for word in words], chance)
                    for words, chance in hypotheses
                ]
        return results

    def weigh(
        self, structures: Sequence[Structure], names: Sequence[Sequence[list[str]]]
    ) -> list[list[Weighed]]:
        """How likely each of a structure's `names` is. A structure is encoded only once."""
        results: list[list[Weighed]] = [[] for _ in structures]
        for indices, encoded in self._encoded(structures):
            for turn in range(max(len(names[index]) for index in indices)):
                rows = [row for row, index in enumerate(indices) if turn < len(names[index])]
                targets = [
                    self.vocabulary.graph(structures[indices[row]], names[indices[row]][turn])[
                        "target.word"
                    ]
                    for row in rows
                ]
                part = Encoded(*({k: v[rows] for k, v in arrays.items()} for arrays in encoded))
                for row, target, logs in zip(
                    rows, targets, self.writer.score(part, targets), strict=True
                ):
                    results[indices[row]].append(Weighed(target[:-1], logs))
        return results

    def _encoded(self, structures: Sequence[Structure]) -> Iterator[tuple[list[int], Encoded]]:
        for indices in alike([len(structure.words) for structure in structures]):
            graphs = [self.vocabulary.graph(structures[index]) for index in indices]
            yield indices, self.writer.encode(graphs)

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
        return (candidates != END) & (~allowed | closed | repeats(words, candidates, 2))

    def _not_in_a_doc(self, words: Ints, candidates: Ints) -> Bools:
        kinds = np.minimum(candidates, len(self._word) - 1)
        if not words.shape[2]:
            return ~self._word[kinds]
        after_mark = ~self._word[np.minimum(words[:, :, -1:], len(self._word) - 1)]
        early = (candidates == END) & (words.shape[2] < 3)
        barred = (candidates == UNKNOWN) | self._affix[kinds] | early
        return barred | repeats(words, candidates, 3) | (after_mark & (candidates == END))
