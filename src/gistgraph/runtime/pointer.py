"""How a decoder's words are numbered: its own targets first, then the places of its source."""

from collections.abc import Iterable, Mapping, Sequence

from gistgraph.runtime.beam import END, UNKNOWN

RESERVED = ("<end>", "<unknown>")  # The first targets: END and UNKNOWN.


class Copies:
    """`targets` numbers the words that can be written without being copied, all below `count`."""

    def __init__(self, source: Sequence[str], targets: Mapping[str, int], count: int) -> None:
        self._targets = targets
        self._own: dict[str, int] = {}
        # What each word of the source is written as: a target, or else its first place.
        self.column = [
            self._own.setdefault(word, targets.get(word, place))
            for place, word in enumerate(source, count)
        ]

    def target(self, words: Iterable[str]) -> list[int]:
        return [*(self._own.get(word, self._targets.get(word, UNKNOWN)) for word in words), END]
