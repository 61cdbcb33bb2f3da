"""What the network wrote for a sentence, seen as the parts that it kept and cut."""

from collections.abc import Sequence
from itertools import pairwise

from gistgraph.graph import Bools
from gistgraph.text.writing.reading import Reading
from gistgraph.text.writing.spelling import NOVEL, align


class Draft:
    """`endings` says after which of the reading's tokens the network finds the sentence whole."""

    def __init__(self, keys: Sequence[str], reading: Reading, endings: Bools) -> None:
        self.keys, self.reading, self.endings = keys, reading, endings
        places = align(keys, reading)
        # The closing marks are its own, wherever the source has their like.
        body = len(keys) - (2 if keys[-2:] == [".", '"'] else 1)
        self.kept = [place for place in places[:body] if place != NOVEL]
        self.added = [key for key, at in zip(keys[:body], places, strict=False) if at == NOVEL]
        end = len(reading.keys)
        while end and reading.keys[end - 1] in (".", '"'):
            end -= 1
        self.end = end  # Of the source, without its closing marks.
        self.cuts = [range(a + 1, b) for a, b in pairwise([-1, *self.kept, end]) if b > a + 1]
