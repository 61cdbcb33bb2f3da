"""Digests that tell whether a saved result still holds."""

import hashlib
from pathlib import Path

_PACKAGE = Path(__file__).parent


def fingerprint(*parts: str | bytes | Path) -> str:
    """A digest of settings, of data and of the contents of files (paths).

    Checkpoints hold such digests, so the formula must not change.
    """
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            with part.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        else:
            digest.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return digest.hexdigest()[:24]


def own_code(*patterns: str) -> str:
    """A digest of some of gistgraph's files. Its version number stays the same between releases."""
    paths = (path for pattern in patterns for path in sorted(_PACKAGE.glob(pattern)))
    return fingerprint(*(path.read_bytes() for path in paths))
