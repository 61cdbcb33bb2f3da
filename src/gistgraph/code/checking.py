"""`check` over a project's files. A run that the cache can answer never loads the model."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from gistgraph.code.cache import Cache
from gistgraph.code.changes import Changes
from gistgraph.code.findings import Finding, Suspect, suspects
from gistgraph.code.hierarchy import Hierarchy
from gistgraph.code.languages import BY_SUFFIX
from gistgraph.code.methods import Outline
from gistgraph.code.project import Project, ProjectFile
from gistgraph.code.roles import Lineage
from gistgraph.code.sources import Notice, batched
from gistgraph.errors import InputError
from gistgraph.fingerprints import fingerprint
from gistgraph.parallel import ordered_map
from gistgraph.progress import progress
from gistgraph.runtime.folder import ModelFolder

if TYPE_CHECKING:
    from gistgraph.code.judge import Judge


class Checked(NamedTuple):
    file: ProjectFile
    findings: list[Finding]
    notices: list[Notice]


class _Examined(NamedTuple):
    """All that depends on one file alone."""

    suspects: list[Suspect]
    outlines: list[Outline]
    notices: list[Notice]


def check_files(
    project: Project,
    files: Sequence[ProjectFile],
    model: str | Path,
    min_score: float,
    since: str | None = None,
    cache: Path | None = None,
    jobs: int | None = None,
) -> Iterator[Checked]:
    """The findings in each file or, with `since`, in the methods that have changed."""
    changes = Changes(project.root, since) if since is not None else None
    files = [file for file in files if not changes or changes.touches(file.real)]
    folder = ModelFolder.open(model, "code")
    store = (
        Cache(cache, project.root, (folder.checksums, folder.recipe, min_score)) if cache else None
    )
    examined = _examine_all(files, folder.path, min_score, store, jobs)

    hierarchy = Hierarchy(partial(project.surroundings, frozenset(file.real for file in files)))
    for file, (_, outlines, _) in zip(files, examined, strict=True):
        if outlines:
            hierarchy.add(BY_SUFFIX[file.path.suffix.lower()].name, outlines)
    ignored = project.settings.check.ignore_names
    for file, (found, _, notices) in zip(files, examined, strict=True):
        old = changes.old_methods(file.real) if changes and found else ()
        findings = [
            finding
            for finding, lineage, method in found
            if method not in old
            and not any(fnmatchcase(finding.name, pattern) for pattern in ignored)
            and not hierarchy.inherits(lineage)
        ]
        yield Checked(file, findings, notices)


def _examine_all(
    files: Sequence[ProjectFile],
    model: Path,
    min_score: float,
    cache: Cache | None,
    jobs: int | None,
) -> list[_Examined]:
    known: dict[str, _Examined] = {}
    for file in files:
        with suppress(InputError):
            if cache and (stored := cache.get(file.real, _content(file, file.read()))):
                known[file.real] = _restored(*stored)
    if missing := [file for file in files if file.real not in known]:
        from gistgraph.code.suggester import Suggester

        work = partial(_examine, Suggester.load(model).judge, min_score)
        with progress("Files", len(missing)) as advance:
            for batch in ordered_map(work, batched(missing), jobs):
                for real, content, result in batch:
                    known[real] = result
                    if cache:
                        cache.put(real, content, result)
                advance(len(batch))
    if cache:
        cache.save()
    return [known[file.real] for file in files]


def _examine(
    judge: "Judge", min_score: float, files: list[ProjectFile]
) -> list[tuple[str, str, _Examined]]:
    attempts = [file.attempt() for file in files]
    found = iter(suspects(judge, [each.parsed for each in attempts if each.parsed], min_score))
    results = []
    for file, (data, parsed, notices) in zip(files, attempts, strict=True):
        result = (
            _Examined(next(found), parsed.outlines, notices)
            if parsed
            else _Examined([], [], notices)
        )
        # A file that could not be read must not stand for an empty one.
        results.append((file.real, _content(file, data) if data or parsed else "", result))
    return results


def _content(file: ProjectFile, data: bytes) -> str:
    return fingerprint(data, f"{file.named} {file.path.suffix!r}")


def _restored(found: list[Any], outlines: list[Any], notices: list[Any]) -> _Examined:
    return _Examined(
        [Suspect(Finding(**f), lineage and Lineage(*lineage), d) for f, lineage, d in found],
        [Outline(*outline) for outline in outlines],
        [Notice(*notice) for notice in notices],
    )
