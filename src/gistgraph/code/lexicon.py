"""What little English it takes to hold a name or a sentence against a method's code."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

from gistgraph.code.methods import OTHER_NAME, OWN_NAME, Method
from gistgraph.code.subtokens import split, subtokens

_PAIRS = """get/set open/close min/max minimum/maximum add/remove add/delete start/stop start/end
begin/end enable/disable enabled/disabled read/write load/save encode/decode encrypt/decrypt
lock/unlock push/pop show/hide first/last next/previous increment/decrement increase/decrease
connect/disconnect register/unregister subscribe/unsubscribe serialize/deserialize acquire/release
attach/detach create/delete create/destroy insert/delete send/receive pause/resume upper/lower
width/height before/after import/export compress/decompress
pack/unpack enqueue/dequeue commit/rollback login/logout upload/download largest/smallest"""
OPPOSITES: defaultdict[str, list[str]] = defaultdict(list)
for _one, _other in (pair.split("/") for pair in _PAIRS.split()):
    OPPOSITES[_one].append(_other)
    OPPOSITES[_other].append(_one)

_VERBS = """accept acquire activate add adjust allocate append apply assert assign attach bind build
calculate call cancel capture change check choose clean clear clone close collect combine commit
compare compile complete compress compute configure connect construct consume convert copy count
create deactivate decode decompress decrement decrypt delete dequeue describe deserialize destroy
detach detect determine disable discard disconnect dispatch display dispose download draw drop dump
emit enable encode encrypt enqueue ensure escape evaluate execute expand export extend extract fetch
fill filter find finish fire fix flatten flush format gather generate get handle hide import
increment indicate initialize inject insert install invalidate invoke join kill launch list load
locate lock log look make map mark merge modify move normalize notify obtain open pack parse pause
perform poll pop populate prepare print process publish push put raise read rebuild receive record
refresh register release reload remove rename render replace report reset resize resolve restart
restore resume retrieve return rotate run save scan schedule search select send serialize set show
skip sort split start stop store strip submit subscribe swap tell test throw toggle transform
translate trigger trim truncate unlock unpack unregister unsubscribe unwrap update upload validate
verify visit wait walk wrap write"""
# Each verb's plain form, by that form and by its third person.
VERBS = {
    form: verb
    for verb in _VERBS.split()
    for form in (verb, re.sub(r"(?<![aeo])y$", "ie", re.sub(r"(s|x|sh|ch)$", r"\1e", verb)) + "s")
}

_ENDING = re.compile(r"(?<=\w{3})(?:(?:ation|ion|ing|er|or)s?|ies|ied|ed|es|ly|e|y|(?<!s)s)\Z")
_SHORTEST_PART = 3


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return _ENDING.sub("", word.lower())


class Words:
    """The words of some code. `in` allows for endings, abbreviations and run-together words."""

    def __init__(self, *texts: str) -> None:
        text = " ".join(texts).replace(OWN_NAME, " ").replace(OTHER_NAME, " ")
        self._words = set(subtokens(text))
        self._stems = set(map(stem, self._words))

    def __contains__(self, word: str) -> bool:
        word, root = word.lower(), stem(word)
        if root in self._stems:
            return True
        return len(root) >= _SHORTEST_PART and any(
            other.startswith(root)
            or other.endswith(word)
            or (len(other) >= _SHORTEST_PART and word.startswith(other))
            or (len(other) > _SHORTEST_PART and word.endswith(other))
            for other in self._words
        )


class FileWords:
    """The words of a file's methods, which are the language of its subject."""

    def __init__(self, methods: Sequence[Method]) -> None:
        self._methods = methods

    def knows(self, word: str, name: str) -> bool:
        """Whether the word occurs other than in `name`, which its own callers cannot vouch for."""
        own = name in self._identifiers and stem(word) in map(stem, split(name))
        return self._counts[stem(word)] > own

    @cached_property
    def _identifiers(self) -> set[str]:
        text = " ".join(f"{m.name} {m.code} {m.doc or ''}" for m in self._methods)
        return set(re.findall(r"\w+", text)) - {OWN_NAME, OTHER_NAME}

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(root for each in self._identifiers for root in {*map(stem, split(each))})
