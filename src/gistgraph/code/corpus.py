"""A corpus of methods from checkouts: split, and free of duplicates across its splits."""

import gzip
import hashlib
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from gistgraph.code.examples import from_line, to_line
from gistgraph.code.sources import SourceFile, source_files
from gistgraph.errors import InputError, OptionError
from gistgraph.files import replacing, shown_path
from gistgraph.parallel import chunks, ordered_map
from gistgraph.progress import progress

log = logging.getLogger(__name__)

Split = Literal["project", "file", "example"]
# In the order of precedence: a duplicate is dropped from the later split.
SHARES = {"test": 0.10, "val": 0.05, "train": 0.85}
_JAVA_SMALL = {"test": "test", "validation": "val", "training": "train"}
_NEAR = 0.8  # The Jaccard similarity of two methods' sets of words.


class _File(NamedTuple):
    project: str
    name: str  # Its path within the project.
    source: SourceFile
    split: str | None  # None leaves it to each method.


class _Example(NamedTuple):
    split: str
    name: str
    digest: bytes
    documented: bool
    line: bytes


@dataclass
class Counts:
    methods: Counter[str] = field(default_factory=Counter)  # by split, as are the next two
    documented: Counter[str] = field(default_factory=Counter)
    duplicates: Counter[str] = field(default_factory=Counter)


def build_corpus(
    folders: Sequence[Path],
    out: Path,
    split: Split | None = None,
    megabytes: float | None = None,
    jobs: int | None = None,
) -> Counts:
    """Write `train`, `val` and `test` files of methods, from one folder a project.

    A folder with Java-small's `training`, `validation` and `test` holds projects that are split
    already. `megabytes` caps the source read from each training project. The split is by
    project unless there are too few, and then by file.
    """
    if split is None:
        split = "project" if len(folders) >= len(SHARES) or any(map(_is_split, folders)) else "file"
    files = [
        file
        for root, project, part in _projects(folders, split)
        for file in _files(root, project, part, split, megabytes)
    ]
    counts = Counts()
    examples: dict[str, list[_Example]] = {part: [] for part in SHARES}
    with progress("Parsing", len(files)) as advance:
        batches = chunks(files, lambda file: file.source.size + 1000, 500_000)
        for found, problems, done in ordered_map(_read, batches, jobs):
            for example in found:
                examples[example.split].append(example)
            for problem in problems:
                log.warning("%s", problem)
            advance(done)
    if not any(examples.values()):
        raise InputError("no method was found; give folders of Java, C# or Python source")

    out.mkdir(parents=True, exist_ok=True)
    seen: set[bytes] = set()
    held_out = _NearDuplicates()
    for part, members in examples.items():
        kept = []
        for example in members:
            if example.digest not in seen and example not in held_out:
                seen.add(example.digest)
                kept.append(example)
        if part != "train":
            held_out.add(kept)
        with replacing(out / f"{part}.jsonl.gz") as raw, gzip.GzipFile("", "wb", 1, raw, 0) as file:
            for chunk in chunks(kept, lambda _: 1, 1000):
                file.write(b"".join(example.line for example in chunk))
        counts.methods[part] = len(kept)
        counts.documented[part] = sum(example.documented for example in kept)
        counts.duplicates[part] = len(members) - len(kept)
    return counts


def _is_split(folder: Path) -> bool:
    return all((folder / name).is_dir() for name in _JAVA_SMALL)


def _projects(folders: Sequence[Path], split: Split) -> list[tuple[Path, str, str | None]]:
    """Each project's folder, name and, if the whole of it goes to one, its split."""
    placed: list[tuple[Path, str, str | None]] = []
    loose = []
    for folder in folders:
        if not folder.is_dir():
            raise OptionError(f"{folder} is not a folder; give one folder for each project")
        if _is_split(folder):
            placed += [
                (root, root.name, part if split == "project" else None)
                for name, part in _JAVA_SMALL.items()
                for root in sorted((folder / name).iterdir())
                if root.is_dir()
            ]
        else:
            loose.append((folder, folder.resolve().name))
    parts: Sequence[str | None] = ["train" if split == "project" else None] * len(loose)
    if split == "project" and not placed:
        if len(loose) < len(SHARES):
            raise OptionError(
                f"a split by project needs 3 projects, not {len(loose)}; use --split file"
            )
        parts = _dealt([name for _, name in loose])
    return placed + [(*project, part) for project, part in zip(loose, parts, strict=True)]


def _files(
    root: Path, project: str, part: str | None, split: Split, megabytes: float | None
) -> Iterator[_File]:
    sources = {
        shown_path(source.path.relative_to(root).as_posix()): source
        for source in source_files([root])
    }
    names = list(sources)
    if megabytes and part in ("train", None):
        shuffled = sorted(names, key=_digest)
        names = sorted(next(chunks(shuffled, lambda n: sources[n].size, int(megabytes * 1e6))))
    parts = _dealt(names) if split == "file" else [part] * len(names)
    for name, own in zip(names, parts, strict=True):
        yield _File(project, name, sources[name], own)


def _read(files: list[_File]) -> tuple[list[_Example], list[str], int]:
    examples, problems = [], []
    for file in files:
        try:
            methods = file.source.parse().methods
        except InputError as error:
            problems.append(f"{file.source.path}: {error}")
            continue
        for method in methods:
            text = method.name + "".join(method.code.split())
            line = to_line(file.project, file.name, method)
            part = file.split or _drawn(text)
            examples.append(_Example(part, method.name, _digest(text), bool(method.doc), line))
    return examples, problems, len(files)


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=10).digest()


def _dealt(names: list[str]) -> Sequence[str | None]:
    """A split for each name, in the proportions of `SHARES`, and none empty if there are enough."""
    least = len(names) >= len(SHARES)
    held = [p for p in ("test", "val") for _ in range(max(least, round(SHARES[p] * len(names))))]
    order = sorted(range(len(names)), key=lambda index: _digest(f"split {names[index]}"))
    parts = dict(zip(order, held, strict=False))
    return [parts.get(index, "train") for index in range(len(names))]


def _drawn(key: str) -> str:
    """A split, in the proportions of `SHARES`, that depends on the key alone."""
    point = int.from_bytes(_digest(f"split {key}")[:4]) / 2**32
    if point < SHARES["test"]:
        return "test"
    return "val" if point < SHARES["test"] + SHARES["val"] else "train"


class _NearDuplicates:
    """Methods of the same name that have most of their identifiers and literals in common.

    Two such sets, in one order, share a word among their first fifth, so only those are indexed.
    """

    def __init__(self) -> None:
        self._index: dict[str, dict[str, list[frozenset[str]]]] = {}  # by name, then by word

    def add(self, examples: list[_Example]) -> None:
        for example in examples:
            words, first = self._words(example)
            for word in first:
                self._index.setdefault(example.name, {}).setdefault(word, []).append(words)

    def __contains__(self, example: _Example) -> bool:
        if not (index := self._index.get(example.name)):
            return False
        words, first = self._words(example)
        return any(
            (shared := len(words & other)) >= _NEAR * (len(words) + len(other) - shared)
            for word in first
            for other in index.get(word, ())
        )

    @staticmethod
    def _words(example: _Example) -> tuple[frozenset[str], list[str]]:
        words = frozenset(re.findall(r"\w+", from_line(example.line)[1].code))
        # Long words are rare, and the placeholder, which every method has, goes last.
        order = sorted(words, key=lambda word: (word.startswith("__"), -len(word), word))
        return words, order[: len(words) - int(_NEAR * len(words)) + 1]
