"""From parsed files to the names that look wrong in them."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from gistgraph.code.lexicon import FileWords
from gistgraph.code.methods import Method, Parsed, Site
from gistgraph.code.roles import Lineage, is_judged, lineages

if TYPE_CHECKING:
    from gistgraph.code.judge import Judge

_IGNORE = re.compile(rb"(?:#|//|/\*|\*).*\bgistgraph: ?ignore\b")
_COMMENT_LINE = re.compile(rb"\s*(?:#|//|/\*|\*)")


@dataclass(frozen=True)
class Finding:
    name: str
    line: int
    column: int  # Of the name, in characters from 1.
    suggestion: str
    score: float  # From 0 to 1: how sure it is that the name does not fit the body.
    reason: str  # What is wrong, in words that follow the name: "returns nothing".
    owner: str  # The name of the method's class, if it has one.


class Suspect(NamedTuple):
    """A finding, unless other files show the method to be inherited."""

    finding: Finding
    lineage: Lineage | None
    digest: str


def suspects(judge: "Judge", files: Sequence[Parsed], min_score: float) -> list[list[Suspect]]:
    """Those of each file. The files' methods are judged together, which is faster."""
    judged = [
        [
            (method, site, lineage)
            for method, site, lineage in zip(p.methods, p.sites, lineages(p.methods), strict=True)
            if is_judged(method)
        ]
        for p in files
    ]
    cases = [
        (method, context)
        for context, file in zip((FileWords(p.methods) for p in files), judged, strict=True)
        for method, _, _ in file
    ]
    verdicts = iter(judge(cases, min_score))
    results: list[list[Suspect]] = []
    for parsed, file in zip(files, judged, strict=True):
        results.append([])
        lines = parsed.data.split(b"\n")
        for (method, site, lineage), verdict in zip(file, islice(verdicts, len(file)), strict=True):
            if verdict and not _ignored(lines, site):
                before = lines[method.line - 1][: site.name.start_point.column]
                column = len(before.decode(errors="replace")) + 1
                finding = Finding(method.name, method.line, column, *verdict, method.owner)
                results[-1].append(Suspect(finding, lineage, digest_of(method)))
    return results


def digest_of(method: Method) -> str:
    """It stays the same when a method moves, or its comments or layout change."""
    text = f"{method.name} {''.join(method.code.split())}"
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def _ignored(lines: list[bytes], site: Site) -> bool:
    """The comment may be on a line of the declaration, or among the comments right above it."""
    first = site.whole.start_point.row
    while first and _COMMENT_LINE.match(lines[first - 1]):
        first -= 1
    last = (site.body.prev_sibling or site.name).end_point.row
    return any(map(_IGNORE.search, lines[first : last + 1]))
