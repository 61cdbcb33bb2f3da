"""How far a sentence can be trusted to be true to a method, going by the two alone.

A small model is fluent long before it is right. Its true sentences say what the name says and add
little that the signature does not, so each departure from that costs a share of the score.
"""

import re

from gistgraph.code.lexicon import VERBS, Words, stem
from gistgraph.code.methods import Method
from gistgraph.code.shape import shape_of
from gistgraph.code.subtokens import subtokens

_FILLER = """a an the this given specified provided current new all its s is are has have can
whether if true or not"""
_LINKS = "of|to|from|for|by|with|in|on|at|as|into|and|that"
_FILLERS, _LINKING = frozenset(_FILLER.split()), frozenset(_LINKS.split("|"))
_READERS = frozenset({"get", "return", "retrieve"})
_ASKERS = frozenset({"return", "check", "determine", "indicate", "test", "tell", "get"})
_QUESTIONS = frozenset({"is", "has", "can", "should"})
_SYNONYMS = {"init": "initialize", "new": "create", "make": "create", "build": "create"}
_CLAUSE = re.compile(
    r"\b(?:if|whether|that|when)\b(?!.+\b(?:is|are|has|have|can|should|contains|exists) \w)"
)
_GARBLED = re.compile(
    rf"\b(?:{_LINKS}|given|specified|new|this|all|not|(?:the|an?) \w+[^e\W]ed)\."
    rf"|\b(?:the|an?) (?:{_LINKS}|the|this|our|my|all|maybe|or|if|is)\b"
)

# What remains of the score after each fault.
_WRONG = 0.3  # It is not a sentence, or its verb does not fit the method.
_UNFOUNDED, _FROM_BODY, _FROM_SIGNATURE = 0.4, 0.65, 0.85  # For a word that is not the name's.
_LEFT_OUT, _LINKED = 0.6, 0.8  # For a word of the name that it lacks; for a relation that it adds.


class Soundness:
    def __init__(self, method: Method) -> None:
        self.shape = shape_of(method)
        self._name = subtokens(method.name) or [""]
        if self._name[-1] == "async" and len(self._name) > 1:
            self._name.pop()
        self._signature = Words(method.code.partition("\n")[0], self.shape.signature, method.owner)
        self._body = Words(method.code)

    def __call__(self, sentence: str) -> float:
        """From 0 to 1."""
        first, *words = subtokens(sentence)
        name = self._name
        if name[0] in VERBS or name[0] in _SYNONYMS or name[0] in _QUESTIONS:
            name = name[1:]
        content = [word for word in words if word not in _FILLERS and word not in _LINKING]
        roots, named = [*map(stem, content)], [*map(stem, name)]
        faults = [
            not self._verb_fits(VERBS.get(first), words),
            self.shape.stub,
            not content,
            len(set(roots)) < len(roots),
            [r for r in roots if r in named] != [r for r in named if r in roots],
            bool(_CLAUSE.search(sentence) or _GARBLED.search(sentence)),
            ("not" in words and "or" not in words) != ("not" in name),
        ]
        score = _WRONG ** sum(faults)
        for word in content:
            if stem(word) not in named:
                in_body = _FROM_BODY if word in self._body else _UNFOUNDED
                plain = word in self._signature or (self.shape.hands_over and word in self._body)
                score *= _FROM_SIGNATURE if plain else in_body
        score *= _LEFT_OUT ** len(set(named) - {*map(stem, words)})
        return score * _LINKED ** sum(word in _LINKING and word not in name for word in words)

    def _verb_fits(self, verb: str | None, rest: list[str]) -> bool:
        own, gives = self._name[0], self.shape.gives
        if own in _QUESTIONS:
            asks = "whether" in rest or "if" in rest
            return verb in _ASKERS and asks and gives in ("truth", "unknown")
        if "whether" in rest or ("if" in rest and "if" not in self._name):
            return False
        if verb in _READERS:
            # A name that is a noun says what comes back only if the method just hands it over.
            plain = own not in VERBS and self.shape.hands_over
            return gives != "nothing" and (own in _READERS or plain)
        if self.shape.hands_over:
            return False
        return verb is not None and verb in (own, _SYNONYMS.get(own))
