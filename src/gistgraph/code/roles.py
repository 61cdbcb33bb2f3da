"""What a method is for, as far as that decides whether to judge its name or document it."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from gistgraph.code.languages import LANGUAGES
from gistgraph.code.methods import OWN_NAME, Method
from gistgraph.code.shape import head_of, shape_of

Role = Literal["test", "override", "handler", "own"]

_ARGUMENTS = re.compile(r"\([^()]*\)")
# These are named for when they run, or by their place in a decorator.
_CALLBACK = re.compile(
    r"\A_*(?:[Oo]n[A-Z_]|(?:_?wrappe[rd]|decorator|inner)\Z)|(?i:callback|hook|clicked)\Z"
    r"|\A_*(?!is|has|set|get|add|create|send|fire)[a-z][A-Za-z]+Event\Z"
    r"|\A_*(?!is|has|set|get)[a-z]+(?:Changed|_changed)\Z|\A[^\W_]+_[A-Z][a-z][^_]*\Z"
)
_TEST_NAME = re.compile(r"_*[Tt]est(?![a-z])")
_TEST_CLASS = re.compile(r"\bTest[A-Z]|(?:\wTest|Tests|TestCase)\b|TestBase\b")
_TEST_PATH = re.compile(
    r"(?:\A|/)(?:(?:[^/]*[._-])?[Tt]ests?|[^/]*Tests|testFixtures|androidTest)/"
    r"|(?:\A|/)(?:tests|test_[^/]*|[^/]*_tests?|conftest|Test[A-Z][^/]*|[^/]+Tests?)\.\w+\Z"
)


class Lineage(NamedTuple):
    """All that it takes to tell, once other files are known, whether a method is an override."""

    language: str
    name: str
    owner: str
    supertypes: str
    presumed: bool  # Whether to take it for one if a supertype cannot be found.


def is_test_path(path: str) -> bool:
    """`path` is relative to its project, with forward slashes."""
    return bool(_TEST_PATH.search(path))


def role_of(method: Method) -> Role:
    """From the method alone. One that is its author's own by this may yet be inherited."""
    customs = LANGUAGES[method.language].customs
    head = head_of(method)
    if (
        re.search(customs.test, head)
        or _TEST_NAME.match(method.name)
        or _TEST_CLASS.search(f"{method.owner} {method.supertypes}")
    ):
        return "test"
    if (
        re.search(customs.override, head)
        or re.fullmatch(customs.universal, method.name)
        or f"super().{method.name}(" in method.code
    ):
        return "override"
    return "handler" if re.search(customs.handler, head) else "own"


def lineages(methods: Iterable[Method]) -> Iterator[Lineage | None]:
    """For each method of one file; None if it cannot be an override that goes unmarked."""
    methods = list(methods)
    # Whoever marks one override in a class marks them all, unless an editor wrote that one.
    careful = {
        method.owner
        for method in methods
        if method.owner
        and re.search("@[Oo]verride", head_of(method))
        and not re.fullmatch(LANGUAGES[method.language].customs.universal, method.name)
    }
    for method in methods:
        start = _ARGUMENTS.sub("", head_of(method)) + method.code.partition(OWN_NAME)[2][:200]
        if re.match(LANGUAGES[method.language].customs.final, start):
            yield None
        else:
            presumed = method.owner not in careful and not method.name.startswith("_")
            yield Lineage(method.language, method.name, method.owner, method.supertypes, presumed)


def is_judged(method: Method) -> bool:
    """Whether the author chose the name, and chose it to say what the body does."""
    # A name in capitals mirrors one from elsewhere, such as SQL's or HTTP's.
    if role_of(method) != "own" or _CALLBACK.search(method.name) or method.name.isupper():
        return False
    entry = re.fullmatch(LANGUAGES[method.language].customs.entry, method.name)
    return not entry and not shape_of(method).stub
