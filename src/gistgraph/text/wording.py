"""What a sentence's wording says about its place in a summary."""

import re

# Openings that lean on an earlier sentence, unlike "It is clear that" or "This paper".
_POINTS_BACK = re.compile(
    r"""\W*(?:(?:so|now|then)\s+|(?:[\w']+\s+){0,3}[\w']+,\s+)?
    (?:(?:he|she|his|her|him|they|their|them|its|such|the\s+(?:latter|pair|same))\b
    |it\b(?!(?:['’]s|\s+is|\s+was|\s+has\s+been)(?:\s+\w+){1,3}\s+(?:that|to|whether)\b)
    |(?:this|that|these|those)\b(?!\s+(?:paper|study|article|report|document|work|book|guide
        |manual|meeting|year|month|week|morning|is\s+the|who)\b))
    |\W*(?:but|and|yet|however|also|instead|moreover|furthermore|therefore|thus|nevertheless)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_PUNCTUATION = re.compile(r"""[.,!?;:"'“”‘’。，！？]""")


def points_back(sentence: str) -> bool:
    return _POINTS_BACK.match(sentence) is not None


def phrases(sentence: str, trigrams: bool) -> set[tuple[str, ...]]:
    """What no two chosen sentences may share: all their words, and their trigrams if asked."""
    words = _PUNCTUATION.sub(" ", sentence.casefold()).split()
    return {tuple(words), *(zip(words, words[1:], words[2:], strict=False) if trigrams else ())}
