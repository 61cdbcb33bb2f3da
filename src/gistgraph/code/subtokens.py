"""Names and sentences as the sequences of lower-case subtokens that a model reads and writes."""

import re
from functools import lru_cache

# A name's last word may say that it is written `_name` or `__name__`.
PRIVATE, SPECIAL = "<private>", "<special>"
GLUE = "<glue>"  # Between the subtokens of an identifier in a sentence.
MOST_NAME_WORDS, MOST_DOC_WORDS = 16, 32

_SUBTOKEN = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![^\W\d_A-Z])|\d+")
_DOC_TOKEN = re.compile(r"(?<=\w)'(?:s|t)\b|\w+(?:\.\w+)*|,|(?<=\w)[-/](?=\w)")
_ASIDE = re.compile(r"\([^()]*\)|(?:;|:\s|\s--?\s|,?\s(?:e\.g|i\.e)\b).*")
_NOT_A_SUMMARY = re.compile(r"(?i)\A(?:see|note|deprecated)\b|todo|fixme|https?:|[@#{}=]|\d{4}")


@lru_cache(maxsize=1 << 16)
def split(identifier: str) -> tuple[str, ...]:
    """`parseHTTPDate2` is `parse`, `HTTP`, `Date`, `2`."""
    return tuple(_SUBTOKEN.findall(identifier))


def subtokens(text: str) -> list[str]:
    """The lower-case subtokens of a name or a sentence, which is what the metrics compare."""
    return [part.lower() for part in _SUBTOKEN.findall(text)]


def name_words(name: str, affixes: bool) -> list[str]:
    """A name as a target; empty if it is not one to learn from."""
    words = subtokens(name)
    if affixes and words and name.startswith("_"):
        words.append(SPECIAL if name.startswith("__") and name.endswith("__") else PRIVATE)
    return words if len(words) <= MOST_NAME_WORDS else []


def doc_words(sentence: str) -> list[str]:
    """A summary as a target, in its own case and without asides; empty if it is not usable."""
    if not sentence.isascii() or _NOT_A_SUMMARY.search(sentence):
        return []
    tokens = _DOC_TOKEN.findall(_ASIDE.sub("", sentence))
    words: list[str] = []
    for token in tokens:
        parts = split(token) if token[0] not in "',-/" else (token,)
        words += [word for part in parts for word in (GLUE, part)][1:]
    return words if len(tokens) >= 3 and 0 < len(words) <= MOST_DOC_WORDS else []
