"""Where a sentence could end early and still be whole, by its dependency parse.

The writer learns these labels, so that it needs no parser when it runs. The relations are those of
spaCy's English pipelines.
"""

from typing import Any

import numpy as np

from gistgraph.graph import Bools
from gistgraph.text.writing.reading import Reading

_VERBS = ("VERB", "AUX")
_COMPLEMENTS = {"dobj", "attr", "acomp", "auxpass"}
_ASIDES = {"appos", "relcl", "acl", "advcl", "prep", "advmod"}
_PLACES = {"in", "on", "at", "near", "across"}
_CIRCUMSTANCES = {"after", "before", "during", "despite", "since", "following", "amid"}
_CIRCUMSTANCES |= {"according", "including", "ahead"}


def endings(reading: Reading, parsed: Any) -> Bools:
    """For each token, whether all that follows it can go. `parsed` is spaCy's `Doc` of the text."""
    whole = np.ones(len(parsed), bool)
    for token in parsed:
        head = token.head
        if token == head:
            whole &= token.pos_ in _VERBS  # A fragment has no ending.
            # With "..., police said", the reported clause can stand alone.
            clause = next((child for child in token.lefts if child.dep_ == "ccomp"), token)
            whole[: clause.i] = False
        elif token.i < head.i:
            if token.dep_ not in ("punct", "ccomp") or (
                token.dep_ == "ccomp" and head != head.head
            ):
                whole[token.i : head.i] = False
        elif not _optional(token):
            whole[head.i : token.i] = False
        else:  # It goes whole, or not at all.
            whole[token.left_edge.i : token.i] = False
        if token.dep_ == "cc" or (token.is_punct and token.text not in ")\"”'"):
            whole[token.i] = False
    ends = np.array([token.idx + len(token) for token in parsed])
    return np.isin(reading.ends, ends[whole])


def _optional(token: Any) -> bool:
    """Whether a word's head, on its left, is whole without it."""
    relation, head, first = token.dep_, token.head, token.left_edge
    set_off = first.i > 0 and not {first.text, first.nbor(-1).text}.isdisjoint((",", "--", "("))
    if relation in ("punct", "parataxis") or (set_off and relation in _ASIDES):
        return True
    if relation in ("cc", "conj"):
        # In "to design and build it", the first verb shares its object.
        return head.pos_ in _VERBS and head.nbor().dep_ != "cc"
    if relation == "prep" and token.lower_ in _CIRCUMSTANCES:
        return head.pos_ != "AUX" or any(c.dep_ in _COMPLEMENTS for c in head.children)
    completed = any(c.dep_ in _COMPLEMENTS and c.i < token.i for c in head.children)
    if relation == "prep":
        named = any(child.pos_ in ("PROPN", "NUM") for child in token.children)
        return token.lower_ in _PLACES and named and (completed or head.pos_ not in _VERBS)
    return relation in ("advcl", "npadvmod") and head.pos_ in _VERBS
