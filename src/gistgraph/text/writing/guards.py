"""What keeps a rewritten sentence whole, and true to its source.

A small network copies well, but may cut anywhere. Its own reading of the grammar says where a
sentence may end, and these rules say which other cuts are safe.
"""

from collections import Counter
from itertools import pairwise

from gistgraph.text.coreference import NUMBER, PRONOUN
from gistgraph.text.wording import points_back
from gistgraph.text.writing.draft import Draft
from gistgraph.text.writing.reading import Reading


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SAYS = _words("says said say")
# The only tokens that are written without being copied, so no name or number ever is.
GLUE = _SAYS | {"."}
_REPORTING = _SAYS | _words("told tells added reported reports revealed announced confirmed")
_ATTRIBUTING = _REPORTING | _words("according proposed suggested argued insisted warned predicted")
_DOUBTS = _words("alleged allegedly alleges allege claim claimed claims heard prosecutors")
# Each of these changes whether the rest of its clause is so.
_QUALIFIERS = _DOUBTS | _words(
    """no not never none nor neither without cannot hardly few only whether may might could would
    should will must accused charged denied denies deny suspected refused failed reportedly possible
    possibly likely unlikely believed believes thought expected feared hope hopes hoping want wants
    wanted plans planned tried trying almost nearly former fake falsely wrongly"""
)
_CONDITIONS = _words("if unless until except provided")
_NUMERALS = _words("one two three four five six seven eight nine ten once twice every")
_BOUNDS = _words("than least most about around to over under half")  # Before a number.
_SPEAKERS = _words("i me my we us our you your i'm i've i'd i'll we're we've we'll you're")
_BREAKS = _words(", ; : -- - ( )")
_PUNCTUATION = _BREAKS | _words(""". " ' ...""")
_SPOKEN = _words("i me my you your i'm i've i'd i'll you're uh um yeah okay shall must")
_JOINS = _words("and but")
_COUPLES = _words("and or as plus coupled combined along together")
_OPINIONS = _words("should ought needs need could might may would")
# What opens a phrase or clause that a sentence is whole without.
_ADJUNCTS = _words(
    """after before during while when as because despite although though following amid since
    according in on at near with including last this next earlier yesterday today"""
)
_SUBORDINATORS = _words("while when as because although though if since once whereas after before")
_SOURCES = _words("police officials authorities investigators researchers report study")
_OPENERS = _ADJUNCTS | _words("for by speaking however meanwhile now still but and also")
_GRAMMAR = _words(
    """a an the and but or of to in on at for from with by as that who which where whose when after
    before because is are was were be been being has have had will would his her its their 's than
    into about including between not also just such so more most both either"""
)
_NEEDS_MORE = _GRAMMAR | _BREAKS
_FEWEST_WORDS = 6
_SHORT_PHRASE = 4
_LONGEST_LABEL = 9
_MOST_UNKNOWN = 0.25  # The share of words.


def may_rewrite(reading: Reading) -> bool:
    """Whether a sentence is like those that the network learned from: a statement, in prose.

    Speech, instructions, questions, formulas and other languages are not.
    """
    keys, words = reading.keys, int(reading.is_word.sum())
    own = {key for key, quoted in zip(keys, reading.quoted(), strict=True) if not quoted}
    marks = {key for key, is_word in zip(keys, reading.is_word, strict=True) if not is_word}
    return (
        reading.whole
        and words > _FEWEST_WORDS
        and "." in keys[-2:]
        and reading.starts[-1] == reading.ends[-2]  # A space before the stop marks a transcript.
        and marks <= _PUNCTUATION
        and own.isdisjoint(_SPOKEN)
        and len(own & _GRAMMAR) >= 2
        and (reading.rows[reading.is_word] == 0).mean() <= _MOST_UNKNOWN
    )


def is_sound(draft: Draft) -> bool:
    return all(guard(draft) for guard in GUARDS)


def _is_whole(draft: Draft) -> bool:
    counts, source = Counter(draft.keys), draft.reading.keys
    leans = not _SUBORDINATORS.isdisjoint(draft.keys[:2])
    return (
        not (leans and "," not in draft.keys[:-5])
        and not ("not only" in " ".join(draft.keys) and draft.end - 1 not in draft.kept)
        and sum(source[at] == '"' for at in range(draft.kept[0] if draft.kept else 0)) % 2 == 0
        and draft.reading.is_word[draft.kept].sum() >= _FEWEST_WORDS
        and all(a < b for a, b in pairwise(draft.kept))
        and (draft.keys[-1] == "." or draft.keys[-2:] == [".", '"'])
        and draft.keys[0] not in _BREAKS
        and counts["."] == 1
        and counts['"'] % 2 == 0
        and (counts["("], counts["["]) == (counts[")"], counts["]"])
        and counts["'"] in (0, source.count("'"))
    )


def _cuts_between_phrases(draft: Draft) -> bool:
    source, added = draft.reading.keys, list(draft.added)
    for cut in draft.cuts:
        keys, before = source[cut.start : cut.stop], source[cut.start - 1]
        if added and len(keys) == 1 and keys[0] in _SAYS:
            added.pop()  # One form of "say" for another.
        elif cut.start == 0:
            if "," in source[cut.stop : cut.stop + 3] and keys[-1] == ",":
                return False  # The opening phrase may go on to that comma.
            if not _may_open_after(keys):
                return False
        elif cut.stop == draft.end:
            in_list = keys[0] in (",", "and", "or") and "," in draft.keys[-6:]
            if in_list or before in _NEEDS_MORE or not draft.endings[cut.start - 1]:
                return False
        elif not _may_skip(keys, before, source[cut.stop], draft):
            return False
    return not added


def _may_open_after(cut: list[str]) -> bool:
    if cut[-1] in (":", "--", ")") and len(cut) > 1:  # A label or a dateline.
        return len(cut) <= _LONGEST_LABEL and _NEEDS_MORE.isdisjoint(set(cut) - _BREAKS)
    if len(cut) == 1 and cut[0] in _JOINS:
        return True
    if cut[-1] == ",":
        return cut[0] in _OPENERS and cut.count(",") == 1
    reports = cut[-1] in _REPORTING or (cut[-1] == "that" and not _REPORTING.isdisjoint(cut[-2:]))
    return reports and len(cut) <= _SHORT_PHRASE and not _SOURCES.isdisjoint(cut)


def _may_skip(cut: list[str], before: str, after: str, draft: Draft) -> bool:
    if (cut[0], cut[-1]) in ((",", ","), ("(", ")"), ("--", "--"), ("-", "-")):
        # In "pumps, as well as gate keepers, will", the rest may lean on either part.
        return len(cut) > 2 and cut[1] not in _COUPLES and after not in _PUNCTUATION | _JOINS
    if cut in ([",", "who"], [",", "which"]):
        return "," not in draft.keys  # The relative clause becomes the sentence.
    adjunct = cut[0] in _ADJUNCTS - {"as"} and before not in _NEEDS_MORE
    if adjunct and len(cut) <= _SHORT_PHRASE and _BREAKS.isdisjoint(cut):
        return cut[-1] not in _NEEDS_MORE and after in _ADJUNCTS | _JOINS | {","}
    return cut in (["also"], ["now"], ["then"]) or (cut == ["that"] and before in _REPORTING)


def _names(draft: Draft) -> set[int]:
    reading = draft.reading
    mentioned = (reading.tokens_of(m) for m in reading.mentions if m.kind != PRONOUN)
    capitals = (at for at, text in enumerate(reading.texts) if at and text[0].isupper())
    return {*capitals, *(place for tokens in mentioned for place in tokens)}


def _keeps_names_and_numbers(draft: Draft) -> bool:
    """No two are joined, and no number is parted from its bound."""
    named, source = _names(draft), draft.reading.keys
    for cut in draft.cuts:
        if {cut.start - 1, cut.stop} <= named:
            return False
        number_follows = cut.stop < draft.end and any(map(str.isdigit, source[cut.stop]))
        if number_follows and (source[cut.stop - 1] in _BOUNDS or cut.stop - 1 in named):
            return False
    return True


def _keeps_qualifiers(draft: Draft) -> bool:
    keys, kept = draft.reading.keys, set(draft.kept)
    for place, key in enumerate(keys[: draft.end]):
        if place in kept:
            # What is denied of a whole clause need not be denied of a part.
            denies = key in ("no", "not", "never", "first", "only") or key.endswith("n't")
            if denies and any(place < cut.start and keys[cut.start] != "," for cut in draft.cuts):
                return False
        elif key in _CONDITIONS:
            return False
        elif key in _QUALIFIERS or key.endswith("n't"):
            end = next((at for at in range(place, len(keys)) if keys[at] in _BREAKS), len(keys))
            closes = key in _DOUBTS and (place >= draft.end - 3 or keys[place - 1] == ",")
            if closes or not kept.isdisjoint(range(place, end)):
                return False
    return True


def _keeps_its_time(draft: Draft) -> bool:
    """Someone who is away next week is not away now, and four goals since May are not all."""
    reading, keys = draft.reading, draft.reading.keys
    counts = any(m.kind == NUMBER for m in reading.mentions) or not _NUMERALS.isdisjoint(keys)
    return not any(
        (keys[at] in ("this", "next") and not {"is", "are"}.isdisjoint(keys[max(at - 7, 0) : at]))
        or (keys[at] == "since" and counts)
        for cut in draft.cuts
        for at in cut
    )


def _keeps_its_speaker(draft: Draft) -> bool:
    """Nothing is left to point at, or speak for, someone who was cut."""
    cut = {draft.reading.keys[at] for cut in draft.cuts for at in cut}
    if cut & _ATTRIBUTING and not draft.added and _OPINIONS & {*draft.keys}:
        return False
    if points_back(" ".join(draft.keys)) and draft.kept[0] > 1:
        return False
    return _SPEAKERS.isdisjoint(draft.keys) and draft.keys[0] != '"'


GUARDS = (
    _is_whole,
    _cuts_between_phrases,
    _keeps_names_and_numbers,
    _keeps_qualifiers,
    _keeps_its_time,
    _keeps_its_speaker,
)
