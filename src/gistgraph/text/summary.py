"""A summary and its sentences."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import Any, TypeVar

from gistgraph.text.document import Document
from gistgraph.text.sentences import Span

Mark = TypeVar("Mark")


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is `document.text[start:end]` or, in an abstract, was written from that.

    `score` is the model's probability that the sentence belongs in a summary. `page` is set for a
    PDF and `time`, in seconds, for subtitles.
    """

    text: str
    start: int
    end: int
    score: float
    page: int | None = None
    time: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            name: value for name in self.__slots__ if (value := getattr(self, name)) is not None
        }


@dataclass(frozen=True, repr=False)
class Summary:
    """The chosen sentences of a document."""

    document: Document
    _spans: Sequence[Span] = field(default=(), hash=False)
    _scores: Sequence[float] = field(default=(), hash=False)
    _chosen: Sequence[int] = field(default=(), hash=False)
    _written: Sequence[str] = field(default=(), hash=False)  # In an abstract, one for each chosen.

    @cached_property
    def sentences(self) -> list[Sentence]:
        """The chosen sentences, in document order."""
        return [self._sentence(*pair) for pair in zip_longest(self._chosen, self._written)]

    @cached_property
    def candidates(self) -> list[Sentence]:
        """Every sentence of the document."""
        return [self._sentence(place) for place, span in enumerate(self._spans) if not span.heading]

    @property
    def text(self) -> str:
        """One sentence a line, with white space normalized."""
        return "\n".join(" ".join(sentence.text.split()) for sentence in self.sentences)

    def to_dict(self) -> dict[str, Any]:
        return {"summary": self.text, "sentences": [s.to_dict() for s in self.sentences]}

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Summary({self.text!r})"

    def _sentence(self, place: int, written: str | None = None) -> Sentence:
        start, end, *_ = self._spans[place]
        document = self.document
        page, time = _mark_at(document.pages, start), _mark_at(document.times, start)
        text = written or document.text[start:end]
        return Sentence(text, start, end, self._scores[place], page, time)


def _mark_at(marks: Sequence[tuple[int, Mark]], offset: int) -> Mark | None:
    if not marks:
        return None
    return marks[max(bisect_right(marks, offset, key=lambda mark: mark[0]) - 1, 0)][1]
