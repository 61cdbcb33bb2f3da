"""The findings that a project has accepted for now."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from gistgraph.code.findings import Finding
from gistgraph.errors import InputError
from gistgraph.files import decode, replacing, shown_path

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Baseline:
    """Methods go by file, class and name, so that an entry outlives edits and new models."""

    path: Path
    accepted: Mapping[str, list[str]]  # by path from the baseline's folder

    @classmethod
    def read(cls, path: Path) -> Self:
        """Empty if there is no such file."""
        if not path.exists():
            return cls(path, {})
        try:
            stored = json.loads(decode(path.read_bytes()))
            version = stored["format_version"]
            if version <= FORMAT_VERSION:
                return cls(path, {file: [*names] for file, names in stored["accepted"].items()})
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InputError(
                f"{path} is not a baseline, or is damaged; repair or delete it, or name another"
            ) from None
        raise InputError(
            f"{path} has baseline format {version} and this gistgraph reads up to "
            f"{FORMAT_VERSION}; upgrade gistgraph"
        )

    def accepts(self, file: str, finding: Finding) -> bool:
        return qualified(finding) in self.accepted.get(self._key(file), ())

    def update(self, findings: Mapping[str, Iterable[Finding]]) -> None:
        """Accept exactly these in the files given. Other files keep theirs while they exist."""
        accepted = {k: v for k, v in self.accepted.items() if (self.path.parent / k).exists()}
        accepted |= {self._key(f): sorted({*map(qualified, v)}) for f, v in findings.items()}
        stored = {
            "format_version": FORMAT_VERSION,
            "accepted": {file: names for file, names in sorted(accepted.items()) if names},
        }
        with replacing(self.path) as file:
            file.write(json.dumps(stored, indent=2, ensure_ascii=False).encode() + b"\n")

    def _key(self, file: str) -> str:
        return shown_path(Path(os.path.relpath(file, self.path.parent.resolve())).as_posix())


def qualified(finding: Finding) -> str:
    return f"{finding.owner}.{finding.name}".removeprefix(".")
