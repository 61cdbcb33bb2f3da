"""The first sentence of a doc comment, as plain text."""

import html
import re

from gistgraph.code.languages import Language

_HEAD = 2000  # A summary comes first, so only this much of a comment is read.
_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!?](?:\s|$)|\n\s*\n")


def summary_of(comment: str, language: Language) -> str:
    """The sentence without its markup or full stop; empty if the comment only has tags."""
    text = comment[:_HEAD]
    for pattern, replacement in language.markup:
        text = re.sub(pattern, replacement, text)
    sentence = _END.split(html.unescape(text).strip(), maxsplit=1)[0]
    return " ".join(sentence.replace("`", "").split()).rstrip(".:;,")
