"""Model folders: finding one, and the config that vouches for its files."""

import json
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from gistgraph.errors import ModelError, OptionError
from gistgraph.settings import Settings, from_table

FORMAT_VERSION = 1
CONFIG = "config.json"
BUNDLED = Path(__file__).parent.parent / "models"
_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")


@dataclass(frozen=True)
class ModelFolder:
    """A trained model on disk. `recipe` holds every setting that it was trained with."""

    path: Path
    recipe: dict[str, Any]
    checksums: dict[str, int]

    @classmethod
    def open(cls, model: str | Path, *tasks: str) -> Self:
        """Open a bundled model by name, a folder, or a Hugging Face repository."""
        path = _locate(model)
        try:
            config = json.loads((path / CONFIG).read_bytes())
            if (version := config["format_version"]) > FORMAT_VERSION:
                raise ModelError(
                    f"{path} has model format {version} and this gistgraph reads up to "
                    f"{FORMAT_VERSION}; upgrade gistgraph"
                )
            if (found := config["recipe"]["task"]) not in tasks and tasks:
                raise ModelError(f"{path} is a model for the task {found!r}, not {tasks[0]!r}")
            return cls(path, config["recipe"], dict(config["checksums"]))
        except FileNotFoundError:
            raise ModelError(f"{path} is not a model folder: it has no {CONFIG}") from None
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise damaged(path, f"{CONFIG} cannot be read ({error})") from error

    def settings(self, kind: type[Settings], section: str) -> Settings:
        try:
            return from_table(kind, self.recipe.get(section), section)
        except OptionError as error:
            raise damaged(self.path, str(error)) from error

    def read(self, name: str) -> bytes:
        """One of the model's files, checked against the config."""
        try:
            data = (self.path / name).read_bytes()
        except OSError as error:
            raise damaged(self.path, f"{name}: {error.strerror}") from error
        if zlib.crc32(data) != self.checksums.get(name):
            raise damaged(self.path, f"{name} does not match its checksum")
        return data

    def files(self) -> dict[str, bytes]:
        """What a copy of the model needs."""
        return {
            CONFIG: (self.path / CONFIG).read_bytes(),
            **{n: self.read(n) for n in self.checksums},
        }


def write_model(path: Path, recipe: dict[str, Any], files: Mapping[str, bytes]) -> None:
    """Make `path` a model folder. The config comes last, so it vouches only for whole files."""
    for name, data in files.items():
        (path / name).parent.mkdir(exist_ok=True)
        (path / name).write_bytes(data)
    config = {
        "format_version": FORMAT_VERSION,
        "recipe": recipe,
        "checksums": {name: zlib.crc32(data) for name, data in files.items()},
    }
    (path / CONFIG).write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")


def damaged(path: Path, cause: str) -> ModelError:
    return ModelError(f"the model in {path} is damaged: {cause}; copy or train it again")


def _locate(model: str | Path) -> Path:
    bundled = sorted(config.parent.name for config in BUNDLED.glob(f"*/{CONFIG}"))
    if model in bundled:
        return BUNDLED / model
    path = Path(model).expanduser()
    if path.is_dir():
        return path
    # A slip in the name of a local folder must not turn into a request to the network.
    if isinstance(model, str) and _REPOSITORY.fullmatch(model) and not path.parent.exists():
        return _download(model)
    raise ModelError(
        f"there is no model {str(model)!r}; give a folder, a Hugging Face repository "
        f"or a bundled name ({', '.join(bundled)})"
    )


def _download(repository: str) -> Path:
    try:
        from huggingface_hub import hf_hub_download, snapshot_download
    except ImportError:
        raise ModelError(
            f"{repository} is not a folder, and a Hugging Face repository needs the 'hub' extra"
        ) from None
    try:
        config = json.loads(Path(hf_hub_download(repository, CONFIG)).read_bytes())
        return Path(snapshot_download(repository, allow_patterns=[CONFIG, *config["checksums"]]))
    except Exception as error:  # The client raises its own, its HTTP library's and OS errors.
        raise ModelError(
            f"{repository} is neither a folder nor a gistgraph model that Hugging Face serves "
            f"({type(error).__name__})"
        ) from error
