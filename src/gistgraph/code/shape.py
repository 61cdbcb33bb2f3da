"""What a method takes and gives, read from its code, which is all that a corpus keeps of it."""

import re
from typing import Literal, NamedTuple

from gistgraph.code.languages import LANGUAGES
from gistgraph.code.methods import OWN_NAME, Method

_STRING = re.compile(r""""(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}'""")
_STUB = re.compile(
    r"""\s*(?:pass|\.\.\.|(?:raise|throw)\b[^;]*
    |(?:return\b\s*)?(?:None|null|default|[Tt]rue|[Ff]alse|-?[\d.]+[fLl]?|""|\[\]|\{\})?)
    ;?\s*\}?""",
    re.VERBOSE,
)
_NO_PARAMETERS = re.compile(r"[^(]*\(\s*(?:(?:self|cls),?\s*)?\)")
_HANDS_OVER = re.compile(r"\s*(?:return )?[\w.]+;?\s*\}?")
_VOID = re.compile(r"\b(?:void|Task|ValueTask)\s*\Z")
_OUTPUT = re.compile(r"\b(?:out|ref) |Callback|Consumer|Listener|Handler|Action<")
_WRAPPED = re.compile(r"Result\b|Response\b")
_TRUTH = re.compile(r"(?i:bool)|Predicate|Type(?:Guard|Is)")
_RESULT = re.compile(r"(?m)\byield\b|\breturn\b(?! None$|$)")


class Shape(NamedTuple):
    stub: bool  # The body is empty, only raises or returns a constant, and so tells nothing.
    gives: Literal["nothing", "truth", "value", "unknown"]
    takes: bool  # It has parameters.
    hands_over: bool  # It takes nothing, and only returns a variable.
    signature: str  # What follows the name, up to the body.


def head_of(method: Method) -> str:
    """What stands before the name, with its strings emptied."""
    return _STRING.sub('""', method.code.partition(OWN_NAME)[0])


def shape_of(method: Method) -> Shape:
    language = LANGUAGES[method.language]
    signature, body = _STRING.sub('""', method.code.partition(OWN_NAME)[2]), ""
    depth = 0
    for mark in re.finditer(rf"([(\[])|([)\]])|{language.customs.body}", signature):
        depth += bool(mark[1]) - bool(mark[2])
        if not depth and not mark[2]:
            signature, body = signature[: mark.start()], signature[mark.end() :]
            break
    gives: Literal["nothing", "truth", "value", "unknown"]
    if language.customs.typed:
        result = head_of(method).rpartition("\n")[2]
        gives = "nothing" if _VOID.search(result) else "truth" if _TRUTH.search(result) else "value"
        if _OUTPUT.search(signature) if gives == "nothing" else _WRAPPED.search(result):
            gives = "unknown"
    elif not _RESULT.search(body):
        gives = "unknown" if "raise " in body else "nothing"
    else:
        result = signature.partition("->")[2]
        gives = "truth" if _TRUTH.search(result) else "value" if result else "unknown"
    takes = not _NO_PARAMETERS.match(signature)
    hands_over = not takes and bool(_HANDS_OVER.fullmatch(body))
    return Shape(bool(_STUB.fullmatch(body)), gives, takes, hands_over, signature)
