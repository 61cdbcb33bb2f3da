"""The project around the paths that `check` or `doc` is given: its settings and its files."""

import os
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from pathspec import GitIgnoreSpec

from gistgraph.code.roles import is_test_path
from gistgraph.code.sources import SourceFile, repository_of, source_files
from gistgraph.errors import GistgraphError, OptionError
from gistgraph.files import decode
from gistgraph.settings import from_table

CHECK_SCORE, DOC_SCORE = 0.5, 0.6
# Each file that may hold settings, in order of precedence, with the way to its table.
_FILES = {"gistgraph.toml": (), "pyproject.toml": ("tool", "gistgraph")}


@dataclass(frozen=True)
class CheckSettings:
    min_score: float = CHECK_SCORE
    ignore_names: list[str] = field(default_factory=list)  # Patterns such as `do_*`.
    baseline: str = "gistgraph-baseline.json"


@dataclass(frozen=True)
class DocSettings:
    min_score: float = DOC_SCORE


@dataclass(frozen=True)
class Settings:
    model: str = "code"
    exclude: list[str] = field(default_factory=list)  # As in a .gitignore file.
    check: CheckSettings = field(default_factory=CheckSettings)
    doc: DocSettings = field(default_factory=DocSettings)


@dataclass(frozen=True)
class ProjectFile(SourceFile):
    real: str = ""  # Its absolute path, past any link.

    @property
    def in_repository(self) -> str:
        """Its path from the top of its repository, as code hosts want it."""
        return self._from(repository_of(Path(self.real)), Path.cwd())

    @property
    def portable(self) -> str:
        """Its path for a patch: from the working folder if it is below that."""
        return self._from(Path.cwd(), repository_of(Path(self.real)))

    def _from(self, *folders: Path | None) -> str:
        real = Path(self.real)
        base = next((f for f in folders if f and real.is_relative_to(f)), real.anchor)
        return real.relative_to(base).as_posix()


class _Found(NamedTuple):
    place: str  # Its absolute path, which may be a link.
    file: ProjectFile
    test: bool


@dataclass(frozen=True)
class Project:
    paths: Sequence[Path]
    root: Path  # What the paths in its settings start from.
    settings: Settings
    _walked: dict[Path, list[_Found]] = field(default_factory=dict)

    @classmethod
    def around(cls, paths: Sequence[str | os.PathLike[str]]) -> Self:
        """The nearest settings at or above the paths' common folder, within its repository."""
        given = [*map(Path, paths)]
        common = Path(os.path.commonpath([*map(_located, given)]))
        common = common if os.path.isdir(common) else common.parent  # noqa: PTH112
        repository = repository_of(common)
        for folder in (common, *common.parents):
            if settings := _settings_in(folder):
                return cls(given, folder, settings)
            if folder == repository:
                break
        here = Path.cwd()
        return cls(
            given, repository or (here if common.is_relative_to(here) else common), Settings()
        )

    @property
    def model(self) -> str | Path:
        """A folder that the settings name is found from wherever the command runs."""
        folder = self.root / self.settings.model
        return folder if (folder / "config.json").is_file() else self.settings.model

    def files(self, skip_generated: bool, tests: bool) -> list[ProjectFile]:
        """Each file once, in order, less those that the settings exclude."""
        excluded = GitIgnoreSpec.from_lines(self.settings.exclude)
        inside = os.path.join(self.root, "")  # noqa: PTH118
        files: dict[str, ProjectFile] = {}
        for path in self.paths:
            for place, file, test in self._under(path):
                if place.startswith(inside) and excluded.match_file(place[len(inside) :]):
                    continue
                if tests or not test:
                    named = file.named and skip_generated
                    files.setdefault(file.real, replace(file, named=False) if named else file)
        return list(files.values())

    def surroundings(self, known: frozenset[str] = frozenset()) -> Iterator[ProjectFile]:
        """Where supertypes may be: the paths' repositories, less tests and the files `known`."""
        given = {_located(path): path for path in self.paths}
        for top in sorted({repository_of(top) or top for top in given}):
            for _, file, test in self._under(given.get(top, top)):
                if not test and file.real not in known:
                    yield file

    def _under(self, path: Path) -> list[_Found]:
        if path not in self._walked:
            top = _located(path)
            # Folders above a project say nothing of it, even if one is called `tests`.
            base = repository_of(top) or (self.root if self.root in top.parents else top.parent)
            self._walked[path] = []
            for source in source_files([path]):
                place = os.sep.join([str(top), *source.path.parts[len(path.parts) :]])  # noqa: PTH118
                real = os.path.realpath(place) if os.path.islink(place) else place  # noqa: PTH114
                test = is_test_path(place[len(str(base)) :].replace(os.sep, "/"))
                test = test and (not source.named or os.path.isfile(place))  # noqa: PTH113
                file = ProjectFile(source.path, source.named, source.problem, real)
                self._walked[path].append(_Found(place, file, test))
        return self._walked[path]


def _located(path: Path) -> Path:
    """The absolute path. A link to a file belongs to the project that holds the link."""
    if os.path.isdir(path):  # noqa: PTH112
        return path.resolve()
    return Path(os.path.realpath(path.parent), path.name)


def _settings_in(folder: Path) -> Settings | None:
    for name, keys in _FILES.items():
        if not os.path.isfile(path := folder / name):  # noqa: PTH113
            continue
        try:
            text = decode(path.read_bytes())
            if keys and "gistgraph" not in text:
                continue  # Its faults are for other tools to report.
            table: Any = tomllib.loads(text)
            for key in keys:
                table = table.get(key) if isinstance(table, dict) else None
            if table is not None:
                return _checked(from_table(Settings, _underscored(table), ".".join(keys)))
        except (ValueError, GistgraphError) as error:
            raise OptionError(f"{path}: {error}") from None
    return None


def _underscored(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key.replace("-", "_"): _underscored(item) for key, item in value.items()}


def _checked(settings: Settings) -> Settings:
    for pattern in (*settings.exclude, *settings.check.ignore_names):
        if not isinstance(pattern, str):
            raise OptionError(f"the pattern {pattern!r} must be a string")
    GitIgnoreSpec.from_lines(settings.exclude)
    check_score(settings.check.min_score)
    check_score(settings.doc.min_score)
    return settings


def check_score(score: float) -> float:
    if not 0 <= score <= 1:
        raise OptionError(f"min-score is {score}; it must be from 0 to 1")
    return score
