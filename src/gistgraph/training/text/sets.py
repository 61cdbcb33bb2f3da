"""The sets of texts and summaries that a run learns from, and their cached graphs."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from gistgraph.errors import OptionError
from gistgraph.fingerprints import fingerprint, own_code
from gistgraph.parallel import chunks, ordered_map
from gistgraph.settings import Count
from gistgraph.text.examples import Dataset
from gistgraph.text.readers import Source
from gistgraph.text.summarizer import BATCH_CHARACTERS
from gistgraph.training.job import split_file
from gistgraph.training.store import GraphStore

log = logging.getLogger(__name__)

_VAL_GRAPHS = 1000  # from each set, for the validation loss

Sets = dict[str, tuple[Dataset, Dataset]]  # Train and val, by name.
Packer = Callable[[Dataset, list[Source]], list[bytes]]
Weighted = list[tuple[GraphStore, float]]


@dataclass(frozen=True)
class DataSettings:
    text_field: str = "text"
    summary_field: str = "summary"
    # Passes over a set in each epoch, by the name of its folder. Any other set has one.
    weights: dict[str, float] = field(default_factory=dict)
    card_examples: Count = 200  # From each val file, for the scores in the model's card.


def find_sets(data: Path, settings: DataSettings) -> Sets:
    """The train and val files in `data`, or else in each folder inside it."""

    def find(folder: Path, split: str) -> Dataset:
        return Dataset(
            split_file(folder, f"{split}.*"), settings.text_field, settings.summary_field
        )

    folders = sorted({path.parent for path in data.glob("*/train.*")})
    if not folders or any(data.glob("train.*")):
        folders = [data]
    sets = {
        folder.resolve().name: (find(folder, "train"), find(folder, "val"))
        for folder in folders
        if settings.weights.get(folder.resolve().name, 1) > 0
    }
    if not sets:
        raise OptionError(f"data.weights leaves out every set in {data}")
    return sets


def files_of(sets: Sets) -> list[Path]:
    return [dataset.path for pair in sets.values() for dataset in pair]


def stores(
    sets: Sets, settings: DataSettings, packer: Packer, key: str, cache: Path
) -> tuple[Weighted, Weighted]:
    """The graphs for training and for validation. `key` is a digest of what `packer` does."""
    # A change to the code that builds graphs also makes a cache stale.
    key = fingerprint(key, own_code("text/**/*.py", "training/text/*.py", "training/abstract/*.py"))

    def graphs(dataset: Dataset) -> Iterator[list[bytes]]:
        log.info("building graphs for %s", dataset.path)
        batches = chunks(dataset.sources(), lambda source: source.size, BATCH_CHARACTERS)
        return ordered_map(partial(packer, dataset), batches)

    def store(dataset: Dataset) -> GraphStore:
        name = fingerprint(key, dataset.path, dataset.text_field, dataset.summary_field)
        empty = f"{dataset.path} has no record with both a text and a summary to learn from"
        return GraphStore.cached(cache / f"{name}.graphs", partial(graphs, dataset), empty)

    train = [(store(train), settings.weights.get(name, 1)) for name, (train, _) in sets.items()]
    held_out = [store(val) for _, val in sets.values()]
    return train, [(val, min(1, _VAL_GRAPHS / len(val))) for val in held_out]
