"""The training loop, for any network that turns a batch of graphs into a loss."""

import logging
import math
import time
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import broadcast
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn
from torch.utils.data import DataLoader

from gistgraph.errors import ModelError
from gistgraph.graph import Graph
from gistgraph.parallel import cores
from gistgraph.progress import progress
from gistgraph.settings import Amount, Count
from gistgraph.training.batches import Batches
from gistgraph.training.checkpoint import Position, load_checkpoint, save_checkpoint
from gistgraph.training.job import CHECKPOINT
from gistgraph.training.optimizer import Optimizer
from gistgraph.training.store import GraphStore

log = logging.getLogger(__name__)

_WARMUP = 0.03  # The share of a run over which the learning rate rises.


@dataclass(frozen=True)
class TrainingSettings:
    epochs: Amount = 4.0
    minutes: float = 0.0  # With a budget, the schedule ends when either it or the epochs do.
    seed: int = 0
    batch_megabytes: Amount = 1.0  # Of cached graphs.
    accumulation: Count = 1  # The batches that each process adds up in one step.
    optimizer: Literal["adamw", "muon"] = "adamw"
    learning_rate: float = 2e-3
    backbone_rate: float = 0.1  # The share of the learning rate that pretrained weights get.
    weight_decay: float = 0.05
    clip: float = 1.0
    averaging: float = 0.998  # The decay of the moving average of weights, which is what is kept.
    precision: Literal["no", "bf16"] = "no"
    validations: Count = 8
    checkpoint_seconds: float = 30.0


def tensors(graph: Graph, device: torch.device | str = "cpu") -> dict[str, Tensor]:
    """A graph's columns as tensors, with what `store.pack` narrowed widened again."""
    wide = {torch.float16: torch.float32, torch.int16: torch.int64, torch.int32: torch.int64}
    columns = {
        name: torch.as_tensor(column).to(device, non_blocking=True)
        for name, column in graph.items()
    }
    return {
        name: column.to(wide.get(column.dtype, column.dtype)) for name, column in columns.items()
    }


def fit(
    objective: nn.Module,
    train: Sequence[tuple[GraphStore, float]],
    val: Sequence[tuple[GraphStore, float]],
    settings: TrainingSettings,
    out: Path,
    run: str,
) -> Position | None:
    """Train `objective`, a module that maps a batch to its loss, resuming from `out` if it can.

    It ends on the CPU, holding the averaged weights that had the lowest validation loss. `run`
    is a digest of the recipe and data, which keeps one run from resuming another's checkpoint.
    Several processes share out the batches, and all but the first return None.
    """
    accelerator = Accelerator(
        mixed_precision=settings.precision,
        cpu=not torch.accelerator.is_available(),
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )
    first, processes = accelerator.is_main_process, accelerator.num_processes
    device = accelerator.device
    objective.to(device)
    averaged, best = deepcopy(objective).eval(), deepcopy(objective)
    networks = nn.ModuleDict({"current": objective, "averaged": averaged, "best": best})
    parameters = list(objective.parameters())
    averages = list(averaged.parameters())
    optimizer = Optimizer(
        objective, settings.weight_decay, settings.optimizer == "muon", settings.backbone_rate
    )
    position = Position(run)
    if (out / CHECKPOINT).exists():
        position = load_checkpoint(out / CHECKPOINT, run, networks, optimizer)
        log.info("resuming at step %d", position.step)
    model, stepper = accelerator.prepare(objective.train(), optimizer)
    batches = Batches(train, settings.batch_megabytes, settings.epochs, settings.seed)
    val_batches = Batches(val, settings.batch_megabytes)
    budget = 60 * settings.minutes or math.inf
    each = settings.accumulation * processes
    steps = math.ceil(len(batches) / each)
    order = range(position.step * each + accelerator.process_index, steps * each, processes)
    loaded = zip(
        order, _load(batches, [index % len(batches) for index in order], device), strict=True
    )

    def share_done() -> float:
        return max(position.step / steps, position.seconds / budget)

    started, saved = time.monotonic() - position.seconds, position.seconds
    with progress("Training", steps, done=position.step, show=first) as advance:
        while (done := share_done()) < 1:
            rise = (done + 1 / steps) / _WARMUP
            optimizer.set_rate(settings.learning_rate * min(rise, 1 - done))
            for index, batch in islice(loaded, settings.accumulation):
                # Dropout then depends on the batch alone, so a resumed run repeats an unbroken one.
                torch.manual_seed(settings.seed * 1_000_003 + index)
                loss = model(batch)
                accelerator.backward(loss / settings.accumulation)
            accelerator.clip_grad_norm_(parameters, settings.clip)
            stepper.step()
            stepper.zero_grad()
            decay = min(settings.averaging, position.step / (position.step + 10))
            get_ema_multi_avg_fn(decay)(averages, parameters, position.step)
            position.step += 1
            position.seconds = time.monotonic() - started
            if processes > 1:  # All must stop at the same step.
                position.seconds = broadcast(torch.tensor(position.seconds, device=device)).item()
            advance(1)

            now = min(share_done(), 1)
            if int(now * settings.validations) > int(done * settings.validations):
                val_loss = _validate(averaged, val_batches, device)
                log.info(
                    "%3.0f%%  step %d  %.0f s  loss %.4f  val loss %.4f",
                    *(100 * now, position.step, position.seconds, loss.item(), val_loss),
                )
                if position.best_loss is None or val_loss < position.best_loss:
                    position.best_loss = val_loss
                    best.load_state_dict(averaged.state_dict())
            if first and (now == 1 or position.seconds - saved >= settings.checkpoint_seconds):
                save_checkpoint(out / CHECKPOINT, position, networks, optimizer)
                saved = position.seconds
    accelerator.unwrap_model(model, keep_fp32_wrapper=False)
    objective.load_state_dict(best.state_dict())
    objective.cpu().eval()
    accelerator.end_training()
    return position if first else None


def _load(
    batches: Batches, order: Sequence[int], device: torch.device
) -> Iterator[dict[str, Tensor]]:
    # On a CPU, workers would take cores from training.
    workers = 0 if device.type == "cpu" else min(4, cores())
    for graph in DataLoader(batches, batch_size=None, sampler=order, num_workers=workers):
        yield tensors(graph, device)


@torch.no_grad()
def _validate(objective: nn.Module, batches: Batches, device: torch.device) -> float:
    loaded = _load(batches, range(len(batches)), device)
    loss = torch.stack([objective(batch) for batch in loaded]).mean().item()
    if not math.isfinite(loss):
        raise ModelError("training diverged; lower training.learning_rate, with another --out")
    return loss
