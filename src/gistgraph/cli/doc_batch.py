"""The work that `gistgraph doc` hands to each core: from source files to diffs or saved files."""

from dataclasses import dataclass
from pathlib import Path

from gistgraph.cli.suggest_files import Written
from gistgraph.code.documenting import Docs, chosen_docs, edit_for, save
from gistgraph.code.edits import inserted
from gistgraph.code.hierarchy import Hierarchy
from gistgraph.code.methods import Parsed
from gistgraph.code.patch import unified_diff
from gistgraph.code.project import ProjectFile
from gistgraph.code.sources import Notice
from gistgraph.code.suggester import Suggester
from gistgraph.encoding import json_line, printable
from gistgraph.errors import InputError
from gistgraph.files import shown_path


@dataclass(frozen=True)
class DocWriter:
    suggester: Suggester
    min_score: float
    hierarchy: Hierarchy | None
    write: bool
    json: bool
    terminal: bool

    def __call__(self, files: list[ProjectFile]) -> list[Written]:
        attempts = [file.attempt() for file in files]
        readable = [attempt.parsed for attempt in attempts if attempt.parsed]
        chosen = iter(chosen_docs(self.suggester, readable, self.min_score, self.hierarchy))
        written = []
        for file, (data, parsed, notices) in zip(files, attempts, strict=True):
            output = b""
            if parsed and (docs := next(chosen)):
                if self.write or not self.json:
                    output, more = self._edit(file, data, parsed, docs)
                    notices += more
                if self.json:
                    output = _records(shown_path(file.path), docs)
            written.append(Written(file.path, output, notices))
        return written

    def _edit(
        self, file: ProjectFile, data: bytes, parsed: Parsed, docs: Docs
    ) -> tuple[bytes, list[Notice]]:
        additions, notices = edit_for(data, parsed, docs)
        if not additions:
            return b"", notices
        if not self.write:
            diff = unified_diff(file.portable, data, additions)
            return printable(
                diff.decode(errors="replace").replace("\r\n", "\n")
            ).encode() if self.terminal else diff, notices
        try:
            save(Path(file.real), data, inserted(data, additions))
        except InputError as error:
            return b"", [Notice(str(error), failed=True)]
        count = f"{len(additions)} doc comment{'s' * (len(additions) > 1)}"
        return b"", [*notices, Notice(f"added {count}")]


def _records(path: str, docs: Docs) -> bytes:
    return b"".join(
        json_line(
            {"path": path, "line": d.line, "name": d.name, "doc": d.doc, "score": round(d.score, 4)}
        )
        for d in docs.values()
    )
