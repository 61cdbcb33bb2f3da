"""What `check` found in a project's files last time."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from gistgraph.files import replacing, shown_path
from gistgraph.fingerprints import fingerprint, own_code


class Cache:
    """One entry a file. All are dropped when `conditions`, or gistgraph's own code, change."""

    def __init__(self, folder: Path, root: Path, conditions: object) -> None:
        self._path = folder / f"check-{fingerprint(os.fsencode(root))}.json"
        self._key = fingerprint(repr(conditions), own_code("code/*.py", "runtime/*.py"))
        self._entries: dict[str, Any] = {}
        self._changed = False
        with suppress(OSError, ValueError, KeyError, TypeError):
            self._entries = orjson.loads(self._path.read_bytes())[self._key]

    def get(self, path: str, content: str) -> Any:
        stored, value = self._entries.get(shown_path(path), (None, None))
        return value if stored == content else None

    def put(self, path: str, content: str, value: Any) -> None:
        self._entries[shown_path(path)] = content, value
        self._changed = True

    def save(self) -> None:
        """A cache that cannot be written only costs time."""
        if not self._changed:
            return
        entries = {path: entry for path, entry in self._entries.items() if os.path.exists(path)}  # noqa: PTH110
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._path) as file:
                file.write(orjson.dumps({self._key: entries}, default=list))
