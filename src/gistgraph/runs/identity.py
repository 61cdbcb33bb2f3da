"""What must be equal for two processes to give the same result for a shard."""

import hashlib
import pickle
import sys
from functools import cache
from importlib.metadata import version

from gistgraph.fingerprints import fingerprint, own_code
from gistgraph.runs.shards import Shard, ShardWork

# The packages that stand between a file's bytes and its summary.
_PACKAGES = (
    "charset-normalizer lxml markdown-it-py mdit-py-plugins numpy onnxruntime orjson pypdfium2 "
    "python-docx sentencex trafilatura"
)


def identity(work: ShardWork) -> dict[str, str]:
    """The version of each thing that does the work, by the name that a message would give it."""
    model = fingerprint(repr((work.folder.recipe, work.folder.checksums)))
    return {"the model": model, **_software()}


def shard_key(work: ShardWork, shard: Shard) -> bytes:
    """A digest of all that decides a shard's result.

    A source holds its record's bytes or its file's stamp, so a changed input changes the key.
    """
    return hashlib.sha256(pickle.dumps((repr(work.options), identity(work), shard))).digest()


@cache
def _software() -> dict[str, str]:
    code = own_code("**/*.py", "models/*/config.json")
    packages = {name: version(name) for name in _PACKAGES.split()}
    return {"gistgraph": code, "Python": str(sys.version_info[:2]), **packages}
