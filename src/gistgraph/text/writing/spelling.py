"""From a writer's tokens to text, with the case and spacing of the source."""

import re
from collections.abc import Sequence

from gistgraph.text.coreference import PRONOUN
from gistgraph.text.writing.reading import Reading

NOVEL = -1  # The place of a token that the reading lacks.
_CLOSES = re.compile(r"[.,;:!?)\]]|'s|\.\.\.")


def align(keys: Sequence[str], reading: Reading) -> list[int]:
    """Where in the reading each token was copied from: the longest run, and of equals the next."""
    source, places = reading.keys, [NOVEL] * len(keys)
    at = last = 0
    while at < len(keys):
        runs = []
        for start in (place for place, key in enumerate(source) if key == keys[at]):
            length = 1
            most = min(len(keys) - at, len(source) - start)
            while length < most and keys[at + length] == source[start + length]:
                length += 1
            runs.append((length, start >= last, -start))
        if not runs:
            at += 1
            continue
        length, _, start = max(runs)
        places[at : at + length] = range(-start, length - start)
        at, last = at + length, length - start
    return places


def spell(keys: Sequence[str], reading: Reading) -> str:
    """One sentence a line. Each starts with a capital, unless the source has none at all."""
    places, text = align(keys, reading), reading.passage.text
    parts: list[str] = []
    opening, quoted, glued = True, False, True
    for number, (key, place) in enumerate(zip(keys, places, strict=True)):
        word = key if place == NOVEL else reading.texts[place]
        if any(map(str.isalnum, word)):
            if opening and word.islower() and not text.islower():
                word = word[0].upper() + word[1:]
            elif not opening and place != NOVEL and _capital_by_place(place, reading):
                word = word.lower()
            opening = False
        if number and place > 0 and places[number - 1] == place - 1:
            glued = reading.ends[place - 1] == reading.starts[place]
        else:
            glued = glued or bool(_CLOSES.fullmatch(key)) or (key == '"' and quoted)
        ended = number and keys[number - 1] in ".!?" and not glued
        parts += ["" if glued else "\n" if ended else " ", word]
        quoted ^= key == '"'
        opening |= key in ".!?"
        glued = key in "([" or (key == '"' and quoted)
    return "".join(parts)


def _capital_by_place(place: int, reading: Reading) -> bool:
    """Whether a token has its capital only because it opens a sentence."""
    word = reading.texts[place]
    before = reading.is_word[:place] & (reading.sentence[:place] == reading.sentence[place])
    named = any(place in reading.tokens_of(m) for m in reading.mentions if m.kind != PRONOUN)
    following = "".join(reading.texts[place + 1 : place + 2])
    return word.istitle() and word != "I" and not (before.any() or named or following.istitle())
