"""What keeps a rewritten sentence whole, and true to its source."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from gistgraph.text.coreference import PRONOUN
from gistgraph.text.wording import points_back
from gistgraph.text.writing.reading import Reading
from gistgraph.text.writing.spelling import NOVEL, align


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The only tokens that are written without being copied, so no name or number ever is.
GLUE = _words(". , the and is are was were has have says said say")
# Each of these changes whether the rest of its clause is so.
_QUALIFIERS = _words(
    """no not never none nor neither without cannot hardly few if unless whether may might could
    would should will must alleged allegedly alleges accused charged denied denies deny suspected
    claimed claims claim refused failed reportedly possible possibly likely unlikely believed
    thought expected feared hope hopes hoping want wants wanted plans planned tried trying almost
    nearly former fake falsely wrongly"""
)
_BOUNDS = _words("than least most about around up to over under only half per")  # Of a number.
_SPEAKERS = _words("i me my we us our you your i'm i've i'd i'll we're we've we'll you're")
_REPORTING = _words("says said say told tells according reports reported added")
_UNFINISHED = _words(
    """a an the and or but of to in on at for from with by as that which who whose when while after
    before because is are was were be been being has have had will would his her its their 's , :
    ; -- - ( than into about including between not also"""
)
_BREAKS = _words(", ; : -- - ( ) .")
_FEWEST_WORDS = 6


class Draft:
    """Tokens that were written for a reading, with the place that each was copied from."""

    def __init__(self, keys: Sequence[str], reading: Reading) -> None:
        self.keys, self.reading, self.places = keys, reading, align(keys, reading)
        self.kept = set(self.places)
        # Where the copying jumps: the places on either side.
        self.seams = [(a, b) for a, b in pairwise(self.places) if NOVEL in (a, b) or b != a + 1]

    @property
    def sound(self) -> bool:
        return all(guard(self) for guard in GUARDS)


def _is_whole(draft: Draft) -> bool:
    *body, last = draft.keys
    words = [key for key in body if any(map(str.isalnum, key))]
    counts, cut = Counter(draft.keys), draft.places[-2] < len(draft.reading.keys) - 2
    return (
        len(words) >= _FEWEST_WORDS
        and (last == "." or [body[-1], last] == [".", '"'])
        and (body[0] == words[0] or body[0] == '"')
        and not (cut and body[-1] in _UNFINISHED)
        and counts["."] == 1
        and counts['"'] % 2 == 0
        and (counts["("], counts["["]) == (counts[")"], counts["]"])
        and counts["'"] in (0, draft.reading.keys.count("'"))
    )


def _says_nothing_twice(draft: Draft) -> bool:
    extra = Counter(draft.keys) - Counter(draft.reading.keys)
    if extra.keys() & _REPORTING and _REPORTING.isdisjoint(draft.reading.keys):
        return False
    return extra.keys() <= GLUE


def _keeps_names_and_numbers(draft: Draft) -> bool:
    """None is cut short, joined to another, or parted from its bound or its unit."""
    reading = draft.reading
    spans = [reading.tokens_of(m) for m in reading.mentions if m.kind != PRONOUN]
    named = {place for span in spans for place in span}
    named |= {place for place, text in enumerate(reading.texts) if place and not text.islower()}
    named = {place for place in named if reading.is_word[place]}
    if any(a in named and (b in named or a + 1 in named) for a, b in draft.seams):
        return False
    for place in draft.kept - {NOVEL}:
        if any(map(str.isdigit, reading.keys[place])):
            bound = place > 0 and reading.keys[place - 1] in _BOUNDS
            unit = place + 1 < len(reading.keys) and reading.is_word[place + 1]
            if (bound and place - 1 not in draft.kept) or (unit and place + 1 not in draft.kept):
                return False
    return True


def _keeps_qualifiers(draft: Draft) -> bool:
    keys = draft.reading.keys
    for place, key in enumerate(keys):
        if key in _QUALIFIERS or key.endswith("n't"):
            end = next((at for at in range(place, len(keys)) if keys[at] in _BREAKS), len(keys))
            clause = [at for at in range(place + 1, end) if keys[at] not in GLUE]
            if place in draft.kept:
                if clause and clause[0] not in draft.kept:
                    return False
            elif key in ("if", "unless") or not draft.kept.isdisjoint(clause):
                return False
    return True


def _keeps_its_speaker(draft: Draft) -> bool:
    """Nothing is left to point at, or speak for, someone who was cut."""
    reading = draft.reading
    if points_back(" ".join(draft.keys)) and not points_back(reading.passage.text):
        return False
    return _SPEAKERS.isdisjoint(draft.keys)


GUARDS: tuple[Callable[[Draft], bool], ...] = (
    _is_whole,
    _says_nothing_twice,
    _keeps_names_and_numbers,
    _keeps_qualifiers,
    _keeps_its_speaker,
)
