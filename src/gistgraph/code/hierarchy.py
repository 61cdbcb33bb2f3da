"""Which methods are inherited, by the classes of a project. Classes go by their simple names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Self

from gistgraph.code.languages import BY_SUFFIX, LANGUAGES
from gistgraph.code.methods import Outline, Parsed
from gistgraph.code.roles import Lineage
from gistgraph.code.sources import SourceFile
from gistgraph.errors import InputError

_DECLARED = re.compile(rb"(?:class|interface|record|struct)\s+(?=(\w+))")


class Hierarchy:
    """Knows the classes that it is told of, and looks for others in the files of `elsewhere`."""

    def __init__(self, elsewhere: Callable[[], Iterable[SourceFile]] = tuple) -> None:
        self._elsewhere = elsewhere
        self._classes: defaultdict[tuple[str, str], list[Outline]] = defaultdict(list)
        self._parsed: set[SourceFile] = set()

    @classmethod
    def of(cls, parsed: Parsed) -> Self:
        """For a file on its own."""
        hierarchy = cls()
        hierarchy.add(parsed.language.name, parsed.outlines)
        return hierarchy

    def add(self, language: str, outlines: Iterable[Outline]) -> None:
        for outline in outlines:
            self._classes[language, outline.name].append(outline)

    def inherits(self, method: Lineage | None) -> bool:
        """Whether a supertype declares the method or, being out of sight, well might."""
        if method is None:
            return False
        customs = LANGUAGES[method.language].customs
        waiting = set(method.supertypes.split())
        if customs.partial:
            parts = self._named(method.language, method.owner)
            waiting.update(name for part in parts for name in part.supertypes)
        seen = set()
        while waiting:
            seen.add(name := waiting.pop())
            outlines = self._named(method.language, name)
            # `class Handler(logging.Handler)` is not its own supertype.
            hidden = all(name in outline.supertypes for outline in outlines)
            unknown = method.presumed and not re.fullmatch(customs.plain, name)
            if hidden and (unknown or re.fullmatch(customs.inherited, method.name)):
                return True
            if any(method.name in outline.members for outline in outlines):
                return True
            waiting |= {parent for outline in outlines for parent in outline.supertypes} - seen
        return False

    def _named(self, language: str, name: str) -> list[Outline]:
        for source in self._declaring.pop((language, name), ()):
            if source not in self._parsed:
                self._parsed.add(source)
                with suppress(InputError):
                    self.add(language, SourceFile(source.path).parse().outlines)
        return self._classes[language, name]

    @cached_property
    def _declaring(self) -> dict[tuple[str, str], list[SourceFile]]:
        """The files that seem to declare each class: far quicker to find than to parse them all."""
        files = defaultdict(list)
        for source in self._elsewhere():
            with suppress(InputError):
                # Without its NUL bytes, UTF-16 reads as ASCII.
                for name in set(_DECLARED.findall(source.read().replace(b"\0", b""))):
                    files[BY_SUFFIX[source.path.suffix.lower()].name, name.decode()].append(source)
        return files
