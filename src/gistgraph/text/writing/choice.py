"""Choosing among the drafts of each sentence, or else keeping the source's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from gistgraph.graph import Floats
from gistgraph.text.writing.draft import Draft
from gistgraph.text.writing.guards import is_sound
from gistgraph.text.writing.reading import Reading


@dataclass(frozen=True)
class ChoiceSettings:
    """A draft's value is in words that it is expected to share with a person's summary."""

    word_cost: float = 0.45
    likelihood_weight: float = 0.15  # For each nat of its log probability.
    bonus: float = 15.0  # For a draft that keeps at most the next share of the words.
    short: float = 0.8
    doubt: float = 9.0  # A draft that is less likely than this many nats is never used.
    ending: float = 0.6  # A draft may end early only where the network is this sure that it can.


class Chooser:
    """Takes the sentences of one summary in order. `asked` holds the stems of its query."""

    def __init__(self, settings: ChoiceSettings, asked: set[int]) -> None:
        self._settings, self._asked = settings, asked
        self._said: set[int] = set()
        self._sentences: set[tuple[str, ...]] = set()

    def choose(
        self, reading: Reading, drafts: Iterable[tuple[Sequence[str], float]], endings: Floats
    ) -> Sequence[str] | None:
        """The tokens of the best sound draft, if it is better than the sentence as it stands."""
        settings, everything = self._settings, list(range(len(reading.keys)))
        wanted = self._asked.intersection(reading.stems.tolist())
        may_end = endings >= settings.ending
        best, chosen = self._value(reading, everything), None
        for keys, log_probability in drafts:
            if log_probability < -settings.doubt or tuple(keys) in self._sentences:
                continue
            draft = Draft(keys, reading, may_end)
            value = self._value(reading, draft.kept) + settings.likelihood_weight * log_probability
            answers = wanted.issubset(reading.stems[draft.kept].tolist())
            if value > best and draft.cuts and answers and is_sound(draft):
                best, chosen = value, draft
        self._said.update(reading.stems[chosen.kept if chosen else everything].tolist())
        self._sentences.add(tuple(chosen.keys if chosen else reading.keys))
        return chosen.keys if chosen else None

    def _value(self, reading: Reading, kept: list[int]) -> float:
        words = [at for at in kept if reading.is_word[at]]
        terms = {reading.stems[at]: reading.chances[at, 0] for at in words}
        new = sum(chance for stem, chance in terms.items() if stem not in self._said)
        pairs = sum(reading.chances[a, 1] for a, b in pairwise(kept) if b == a + 1)
        short = len(words) <= self._settings.short * reading.is_word.sum()
        return float(
            new + pairs - self._settings.word_cost * len(words) + self._settings.bonus * short
        )
