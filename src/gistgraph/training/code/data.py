"""Examples for the code model, from a corpus or from the paper's own graph files."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, Literal, NamedTuple

import orjson

from gistgraph.code.examples import from_line, lines_of
from gistgraph.code.languages import LANGUAGES
from gistgraph.code.structure import EDGES, WHOLE, GraphSettings, Structure, Task, structure_of
from gistgraph.code.subtokens import doc_words, name_words
from gistgraph.errors import InputError
from gistgraph.parallel import chunks
from gistgraph.training.job import split_file

_CHUNK = 500  # lines
_MOST_REPEATS = 3  # Of one sentence in a chunk: boilerplate teaches a model to ignore the code.
_MOST_TARGET_WORDS = 100
# The authors' extractors name an edge differently in each language.
_EDGE_NAMES = {name.lower(): name for name in EDGES} | {
    "subtoken": "InToken",
    "lastlexical": "LastLexicalUse",
}

Lines = list[tuple[bytes, bytes | None]]  # Each with its line of targets, if those stand apart.


@dataclass(frozen=True)
class DataSettings:
    tasks: Literal["both", "name", "doc"] = "both"


class Example(NamedTuple):
    project: str
    structure: Structure
    target: list[str]


@dataclass(frozen=True)
class Split:
    """`train.jsonl` holds methods or, with `train-targets.jsonl` beside it, ready graphs."""

    path: Path
    targets: Path | None

    @classmethod
    def find(cls, folder: Path, name: str) -> "Split":
        targets = next(folder.glob(f"{name}-targets.jsonl*"), None)
        return cls(split_file(folder, f"{name}.jsonl*"), targets)

    @property
    def files(self) -> list[Path]:
        return [self.path, self.targets] if self.targets else [self.path]

    def chunks(self, most: int | None = None) -> Iterator[Lines]:
        """The lines, or about `most` of them, evenly spaced."""
        stride = max(1, round(sum(1 for _ in lines_of(self.path)) / most)) if most else 1
        return chunks(islice(self._pairs(), 0, None, stride), lambda _: 1, _CHUNK)

    def _pairs(self) -> Iterator[tuple[bytes, bytes | None]]:
        targets = lines_of(self.targets) if self.targets else ()
        for line, target in zip_longest(lines_of(self.path), targets):
            if self.targets and None in (line, target):
                raise InputError(f"{self.path} and {self.targets} differ in length; align them")
            yield line, target


@dataclass(frozen=True)
class ExampleReader:
    data: DataSettings
    graph: GraphSettings

    def __call__(self, lines: Lines, edges: list[str]) -> Iterator[Example]:
        """A kind of edge that is not in `edges` is appended to it."""
        tasks = self.data.tasks
        repeats: Counter[str] = Counter()
        for line, target in lines:
            if target is not None:
                yield self._ready(line, target, "doc" if tasks == "doc" else "name", edges)
                continue
            project, method = from_line(line)
            name = name_words(method.name, LANGUAGES[method.language].affixes)
            if name and tasks != "doc":
                yield Example(project, structure_of(method, "name", self.graph), name)
            if method.doc and tasks != "name" and (doc := doc_words(method.doc)):
                repeats[method.doc] += 1
                if repeats[method.doc] <= _MOST_REPEATS:
                    yield Example(project, structure_of(method, "doc", self.graph), doc)

    def _ready(self, line: bytes, target: bytes, task: Task, edges: list[str]) -> Example:
        try:
            record, words = orjson.loads(line), orjson.loads(target)
            if not isinstance(words, list):
                raise TypeError("a target is a list of tokens")
            structure = _ready_structure(record, task, edges, self.graph.words)
            return Example("", structure, [str(word) for word in words[:_MOST_TARGET_WORDS]])
        except (ValueError, KeyError, TypeError, IndexError) as error:
            raise InputError(
                f"the line {line[:40].decode(errors='replace')!r}... is not a graph ({error!r}); "
                "it needs node_labels, edges and backbone_sequence, and a list of target tokens"
            ) from None


def _ready_structure(record: dict[str, Any], task: Task, edges: list[str], most: int) -> Structure:
    labels: Sequence[str] = [str(label) or "_" for label in record["node_labels"]]
    count = min(len(labels), 30_000)
    structure = Structure(task, "", list(labels[:count]))
    for node in [node for node in record["backbone_sequence"] if 0 <= node < count][:most]:
        structure.words.append((labels[node], "", "", WHOLE, node))
        structure.nodes[node] = ""
    if not structure.words:
        raise ValueError("its sequence is empty")
    for kind, source, target in record["edges"]:
        name = _EDGE_NAMES.get(re.sub(r"[\W_]", "", str(kind).lower()), str(kind))
        if name not in edges:
            edges.append(name)
        if 0 <= source < count and 0 <= target < count:
            structure.edges += (edges.index(name), source, target)
    return structure
