"""From a model's words to a legal name, or to a sentence."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from gistgraph.code.languages import Language
from gistgraph.code.lexicon import VERBS
from gistgraph.code.subtokens import GLUE, PRIVATE, SPECIAL, subtokens

_AFFIXES = {PRIVATE: "_{}", SPECIAL: "__{}__"}
_ARTICLE = re.compile(r"(?<![\w/-])a(?= (?!(?:and|or|is|in|as|on|one)\b|[Ee]u)[AEIOaeio])")
_BEFORE_CONSONANT = re.compile(r"(?<= )an(?= (?i:[b-df-gj-np-tv-z])[a-z]*[aeiouy])")
_BEFORE_PLURAL = re.compile(
    r"(?<= )an?(?= (?:(?!(?:of|for|to|in|from|with|by) )\w+ ){0,2}\w\w+[^\Wsuia]s$)"
)
_LEADING_VERBS = re.compile(r"\A(\w+)(?: (and|or) (\w+))?")
# A sentence that ends on one of these was cut short.
_DANGLING = frozenset(
    {"a", "an", "and", "are", "as", "but", "if", "is", "of", "or", "than", "that", "the", "whether"}
)


def spell_name(words: Sequence[str], language: Language) -> str | None:
    """The name in the language's convention, or None if it would not be legal."""
    form = _AFFIXES.get(words[-1], "{}") if language.affixes else "{}"
    parts = [word.lower() for word in words if word not in _AFFIXES]
    if language.convention == "snake":
        name = "".join(part if part.isdigit() else f"_{part}" for part in parts).removeprefix("_")
    else:
        keep = language.convention == "camel"
        name = "".join(parts[:keep] + [part.capitalize() for part in parts[keep:]])
    name = form.format(name)
    legal = all(map(str.isalnum, parts)) and name.isidentifier() and name not in language.reserved
    return name if legal else None


def spell_sentence(words: Sequence[str], identifiers: Iterable[str]) -> str | None:
    """One sentence, or None if the words do not make one.

    Words that the model glued together are spelled as the identifier that they match. If the code
    has no such identifier they stay apart, so that none is invented.
    """
    spellings = {"".join(subtokens(identifier)): identifier for identifier in identifiers}
    runs: list[list[str]] = []
    for previous, word in zip(["", *words], words, strict=False):
        if previous == GLUE and runs and word.isalnum():
            runs[-1].append(word)
        elif word != GLUE:
            runs.append([word])
    tokens = []
    for run in runs:
        identifier = spellings.get("".join(run).lower())
        tokens += [identifier] if identifier and len(run) > 1 else run
    tokens = [next(same) for _, same in groupby(tokens, str.lower)]
    text = ""
    for previous, token in zip(["-", *tokens], tokens, strict=False):
        joined = token[0] in ",'-/"
        if not (token.replace("_", "").isalnum() or token in (",", "'s", "'t", "-", "/")):
            return None
        if joined and not previous[-1].isalnum():
            return None
        text += token if joined or previous in ("-", "/") else f" {token}"
    if len(tokens) < 2 or tokens[-1].lower() in _DANGLING or not text[-1].isalnum():
        return None
    # An identifier keeps its spelling even at the start, so it is left for another candidate.
    if len(runs[0]) > 1 and tokens[0] != runs[0][0] and not text[0].isupper():
        return None
    text = _ARTICLE.sub("an", _BEFORE_PLURAL.sub("the", _BEFORE_CONSONANT.sub("a", text)))
    return f"{text[0].upper()}{text[1:]}." if text[0].isalpha() else None


def imperative(sentence: str) -> str:
    """`Opens and reads it` becomes `Open and read it`."""
    start = _LEADING_VERBS.match(sentence)
    if not start or start[1].lower() not in VERBS:
        return sentence
    words = [VERBS.get(word.lower(), word) for word in start.groups() if word]
    return " ".join(words).capitalize() + sentence[start.end() :]
