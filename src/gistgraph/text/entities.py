"""Finding the names and numbers that become entity nodes."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, Protocol

import numpy as np

from gistgraph.errors import ModelError
from gistgraph.graph import Bools, Ints
from gistgraph.text.passage import Passage
from gistgraph.text.vocabulary import Vocabulary

_SPACY_NUMBERS = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}


class Mentions(NamedTuple):
    """Stretches of `passage.text`, in order and without overlap, as offsets in characters."""

    starts: Ints
    ends: Ints
    numeric: Bools  # A number, date or amount, rather than a name.
    # Only an abstractive model reads these two.
    kinds: Sequence[str] = ()  # Each one's type in OntoNotes, such as PERSON.
    chains: Sequence[int] | None = None  # A number that mentions of one thing share.


class Annotator(Protocol):
    def __call__(self, passage: Passage) -> Mentions: ...


class LexiconAnnotator:
    """Runs of digits, and runs of words that are unknown or usually have a capital.

    It never looks at the case of the text itself, so lower-cased text gets the same entities.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._is_name = vocabulary.name_odds > 0.6

    def __call__(self, passage: Passage) -> Mentions:
        numeric = passage.codes[passage.starts] - ord("0") < 10  # Unsigned, so it wraps below "0".
        kind = np.where(numeric, 2, self._is_name[passage.rows])
        joined = np.zeros(len(kind) + 1, bool)  # Whether each word continues the one before.
        joined[1:-1] = (kind[1:] == kind[:-1]) & (
            (passage.starts[1:] - passage.ends[:-1] == 1)
            | (passage.codes[passage.ends[:-1]] <= ord(" "))
        )
        joined[passage.first_words] = False
        first, last = (kind > 0) & ~joined[:-1], (kind > 0) & ~joined[1:]
        return Mentions(passage.starts[first], passage.ends[last], numeric[first])


class SpacyAnnotator:
    """The entities of a loaded spaCy pipeline: `SpacyAnnotator(spacy.load("en_core_web_sm"))`."""

    def __init__(self, pipeline: Any) -> None:
        self._pipeline = pipeline

    def __call__(self, passage: Passage) -> Mentions:
        entities = self._pipeline(passage.text).ents
        return Mentions(
            np.array([entity.start_char for entity in entities], int),
            np.array([entity.end_char for entity in entities], int),
            np.array([entity.label_ in _SPACY_NUMBERS for entity in entities], bool),
            [entity.label_ for entity in entities],
        )


@cache
def spacy_pipeline(name: str, unused: str) -> Any:
    """A pipeline by name or folder, without one of its parts."""
    import spacy

    try:
        return spacy.load(name, disable=[unused, "lemmatizer"])
    except OSError:
        raise ModelError(
            f"spaCy has no pipeline {name!r}; install it, or give its folder"
        ) from None
