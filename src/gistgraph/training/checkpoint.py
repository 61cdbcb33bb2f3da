"""A run's state in one safetensors file, replaced atomically."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn
from torch.optim import Optimizer

from gistgraph.errors import ModelError
from gistgraph.files import replacing

FORMAT_VERSION = 1


@dataclass
class Position:
    """How far a run has come. `run` is a digest of its recipe and data."""

    run: str
    step: int = 0
    seconds: float = 0.0
    best_loss: float | None = None


def save_checkpoint(
    path: Path, position: Position, networks: nn.Module, optimizer: Optimizer
) -> None:
    tensors: dict[str, Tensor] = dict(networks.state_dict(prefix="networks."))
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer.{index}.{name}": value for name, value in moments.items()}
    metadata = {"format_version": str(FORMAT_VERSION), "position": json.dumps(asdict(position))}
    with replacing(path) as file:
        file.write(save({name: value.clone() for name, value in tensors.items()}, metadata))


def load_checkpoint(path: Path, run: str, networks: nn.Module, optimizer: Optimizer) -> Position:
    """Restore `networks` and `optimizer` in place, if the checkpoint belongs to `run`."""
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata()
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError) as error:
        raise ModelError(f"{path} is damaged ({error}); delete it to start again") from error
    if int(metadata["format_version"]) > FORMAT_VERSION:
        raise ModelError(f"{path} was written by a newer gistgraph; upgrade to resume it")
    position = Position(**json.loads(metadata["position"]))
    if position.run != run:
        raise ModelError(
            f"{path} belongs to a run with other data or settings; "
            "repeat that run's command, or choose another --out"
        )
    weights: dict[str, Tensor] = {}
    moments: dict[int, dict[str, Tensor]] = {}
    for name, value in tensors.items():
        owner, _, rest = name.partition(".")
        if owner == "networks":
            weights[rest] = value
        else:
            index, _, moment = rest.partition(".")
            moments.setdefault(int(index), {})[moment] = value
    networks.load_state_dict(weights)
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    return position
