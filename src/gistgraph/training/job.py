"""One training job: a recipe, sent to the code for its task."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from gistgraph.errors import InputError, OptionError
from gistgraph.files import default_cache
from gistgraph.fingerprints import fingerprint

# The module whose `train(recipe, job)` writes a model folder.
_TASKS = {
    "extract": "gistgraph.training.text.task",
    "abstract": "gistgraph.training.abstract.task",
    "code": "gistgraph.training.code.task",
}
CHECKPOINT = "checkpoint.safetensors"


@dataclass(frozen=True)
class Job:
    data: Path
    out: Path
    init: str | None = None  # The model to start from.
    cache: Path = field(default_factory=default_cache)

    def digest(self, recipe: dict[str, Any], files: Iterable[Path]) -> str:
        """What tells this run's checkpoint from another's.

        It takes the recipe as given, so that a setting added in a later release does not change it.
        """
        return fingerprint(json.dumps([recipe, self.init], sort_keys=True), *files)


def split_file(folder: Path, pattern: str) -> Path:
    """The one file of a split, such as `train.*`."""
    paths = sorted(folder.glob(pattern))
    if len(paths) != 1:
        raise InputError(
            f"{folder} has {len(paths)} files named {pattern}; it needs one, "
            f"such as {pattern.partition('.')[0]}.jsonl"
        )
    return paths[0]


def train(recipe: dict[str, Any], job: Job) -> None:
    """Train, resuming if `job.out` holds this job's checkpoint, and write a model folder there."""
    task = recipe.get("task", "extract")
    if task not in _TASKS:
        raise OptionError(f"task is {task!r}; choose from {', '.join(_TASKS)}")
    if not job.data.is_dir():
        raise OptionError(f"{job.data} is not a folder; --data takes one with train and val files")
    if any(job.out.glob("[!.]*")) and not (job.out / CHECKPOINT).exists():
        raise OptionError(f"{job.out} already holds files; give --out a new or empty folder")
    job.out.mkdir(parents=True, exist_ok=True)
    job.cache.mkdir(parents=True, exist_ok=True)
    import_module(_TASKS[task]).train(recipe, job)
