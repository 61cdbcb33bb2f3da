"""A pretrained backbone's subword pieces, and HAHSum's windows of them (section 3.4.1)."""

from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

import numpy as np

from gistgraph.encoding import encodable
from gistgraph.graph import Ints
from gistgraph.text.coreference import PRONOUN, link
from gistgraph.text.entities import Mentions
from gistgraph.text.passage import Passage

TOKENIZER = "tokenizer.json"
PADDING, WORD, OPENING, OTHER = range(4)  # What stands at each place of a window.


def load_tokenizer(data: bytes) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_buffer(data)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


@dataclass(frozen=True)
class Windows:
    """Cuts a passage into windows of `size` pieces, between sentences where it can.

    Each sentence is framed as the backbone frames a text, as in BertSum.
    """

    tokenizer: Any
    size: int
    anonymize: bool

    def __call__(self, passage: Passage, mentions: Mentions) -> dict[str, Ints]:
        units = self._units(passage, mentions)
        windows: list[list[tuple[int, int, int]]] = [[]]  # Each piece's id, kind and word.
        for first, count in zip(passage.first_words.tolist(), passage.word_counts, strict=True):
            encoded = self.tokenizer.encode(units[2 * first : 2 * (first + count)], None, True)
            pieces = [
                (piece, OTHER if unit is None or unit % 2 else WORD, first + (unit or 0) // 2)
                for piece, unit in zip(encoded.ids, encoded.word_ids, strict=True)
            ] or [(0, OTHER, first)]
            pieces[0] = pieces[0][0], OPENING, first
            for start in range(0, len(pieces), self.size):
                part = pieces[start : start + self.size]
                if len(windows[-1]) + len(part) > self.size:
                    windows.append([])
                windows[-1] += part
        table = np.array([row + [(0, PADDING, 0)] * (self.size - len(row)) for row in windows])
        names = "window.pieces", "window.kinds", "window.words>word"
        return {name: table[:, :, column].copy() for column, name in enumerate(names)}

    def _units(self, passage: Passage, mentions: Mentions) -> list[str]:
        """Each word, and then the punctuation after it."""
        text, starts, ends = encodable(passage.text), passage.starts.tolist(), passage.ends.tolist()
        units = []
        for start, end, following in zip(starts, ends, [*starts[1:], len(text)], strict=True):
            units += [text[start:end], text[end:following][:8].strip()]
        letters: dict[int, str] = {}
        for start, end, kind, chain in link(passage, mentions) if self.anonymize else ():
            first, last = (
                passage.ends.searchsorted(start, "right"),
                passage.starts.searchsorted(end),
            )
            if kind != PRONOUN and first < last:
                letter = letters.setdefault(chain, ascii_lowercase[len(letters) % 26])
                units[2 * first : 2 * last - 1] = [""] * (2 * (last - first) - 1)
                units[2 * first] = f"{kind.lower()} {letter}"
        return units
