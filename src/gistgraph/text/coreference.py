"""Which mentions are of one thing: repeated names, their short forms and pronouns."""

from typing import NamedTuple

import numpy as np

from gistgraph.text.entities import Mentions
from gistgraph.text.passage import Passage

NAME, NUMBER, PRONOUN = "NAME", "NUMBER", "PRONOUN"
_PERSONS, _BODIES = (NAME, "PERSON"), ("ORG", "GPE", "NORP")
# The kinds of entity that each pronoun can stand for.
_PRONOUNS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("he", "him", "his", "she", "her", "hers"), _PERSONS),
    **dict.fromkeys(("it", "its", "they", "them", "their"), _BODIES),
}
_REACH = 3  # The sentences that a pronoun looks back over.


class Mention(NamedTuple):
    start: int
    end: int
    kind: str
    chain: int  # Mentions of one thing share this.


def link(passage: Passage, mentions: Mentions) -> list[Mention]:
    """The mentions in order, with chains: the annotator's own, or else found here."""
    kinds = mentions.kinds or [NUMBER if numeric else NAME for numeric in mentions.numeric]
    spans = zip(mentions.starts.tolist(), mentions.ends.tolist(), kinds, strict=True)
    if mentions.chains is not None:
        return [Mention(*span, chain) for span, chain in zip(spans, mentions.chains, strict=True)]
    chains: dict[tuple[str, ...], int] = {}  # by every form that a name can take
    linked = []
    for number, (start, end, kind) in enumerate(spans):
        words = tuple(passage.text[start:end].lower().removeprefix("the ").split())
        chain = number
        if not mentions.numeric[number]:
            chain = chains.get(words, chains.get(words[-1:], number) if len(words) > 1 else number)
            initials = "".join(word[0] for word in words if len(word) > 3)
            for form in (words, words[:1], words[-1:], (initials,)):
                chains.setdefault(form, chain)
        linked.append(Mention(start, end, kind, chain))
    return sorted(linked + _pronouns(passage, linked))


def _pronouns(passage: Passage, names: list[Mention]) -> list[Mention]:
    """Each pronoun goes to the first fitting name of the nearest sentence: its likely subject."""
    places = passage.ends.searchsorted([name.start for name in names], "right")
    by_sentence: dict[int, list[Mention]] = {}
    for name, sentence in zip(names, passage.sentence.take(places, mode="clip"), strict=True):
        by_sentence.setdefault(int(sentence), []).append(name)
    found = []
    for word in np.flatnonzero(passage.ends - passage.starts <= 5).tolist():
        start, end, own = int(passage.starts[word]), int(passage.ends[word]), passage.sentence[word]
        if kinds := _PRONOUNS.get(passage.text[start:end].lower()):
            near = (name for back in range(_REACH) for name in by_sentence.get(own - back, ()))
            if first := next((n for n in near if n.end <= start and n.kind in kinds), None):
                found.append(Mention(start, end, PRONOUN, first.chain))
    return found
