"""Training an extractor, from a folder of examples to a model folder."""

import logging
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch

import gistgraph
from gistgraph.errors import InputError, OptionError
from gistgraph.nn.extractor import Extractor, NetworkSettings
from gistgraph.parallel import chunks, ordered_map
from gistgraph.runtime.folder import ModelFolder, write_model
from gistgraph.settings import from_table
from gistgraph.text.builder import GraphBuilder, GraphSettings
from gistgraph.text.examples import Dataset
from gistgraph.text.selection import SelectionSettings
from gistgraph.text.summarizer import BATCH_CHARACTERS, NETWORK, TASK, VOCABULARY
from gistgraph.text.vocabulary import Vocabulary
from gistgraph.training.export import import_weights
from gistgraph.training.job import Job
from gistgraph.training.loop import TrainingSettings, fit
from gistgraph.training.store import GraphStore, cached_bytes, fingerprint
from gistgraph.training.text.labels import Labeller, LabelSettings
from gistgraph.training.text.objective import LossSettings, Objective
from gistgraph.training.text.shipping import export_extractor, write_card
from gistgraph.training.text.vocabulary import VocabularySettings, build_vocabulary

log = logging.getLogger(__name__)

_VAL_GRAPHS = 1000  # from each set, for the validation loss
_LABELLING = ("labels.py", "queries.py")


@dataclass(frozen=True)
class DataSettings:
    text_field: str = "text"
    summary_field: str = "summary"
    # Passes over a set in each epoch, by the name of its folder. Any other set has one.
    weights: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Recipe:
    task: str = TASK
    data: DataSettings = field(default_factory=DataSettings)
    vocabulary: VocabularySettings = field(default_factory=VocabularySettings)
    graph: GraphSettings = field(default_factory=GraphSettings)
    labels: LabelSettings = field(default_factory=LabelSettings)
    network: NetworkSettings = field(default_factory=NetworkSettings)
    loss: LossSettings = field(default_factory=LossSettings)
    training: TrainingSettings = field(default_factory=TrainingSettings)
    selection: SelectionSettings = field(default_factory=SelectionSettings)


def train(table: dict[str, Any], job: Job) -> None:
    recipe = from_table(Recipe, table)
    if recipe.selection.method == "coverage" and not recipe.network.coverage:
        raise OptionError("with network.coverage off, selection.method must be 'threshold'")
    sets = _find_sets(job.data, recipe.data)
    if job.init:
        recipe = replace(recipe, vocabulary=replace(recipe.vocabulary, model=job.init))
    vocabulary_file = _vocabulary(recipe, [train for train, _ in sets.values()], job.cache)
    vocabulary = Vocabulary.from_bytes(vocabulary_file)
    builder = GraphBuilder(recipe.graph, vocabulary)
    labeller = Labeller(builder, recipe.labels)

    # A change to the code that builds graphs also makes a cache stale.
    package = Path(gistgraph.__file__).parent
    code = [*sorted((package / "text").glob("*.py")), *map(Path(__file__).with_name, _LABELLING)]
    shared = fingerprint(repr((recipe.graph, recipe.labels)), vocabulary_file, *code)

    def store(dataset: Dataset) -> GraphStore:
        key = fingerprint(shared, dataset.path, dataset.text_field, dataset.summary_field)
        empty = f"{dataset.path} has no record with both a text and a summary"
        return GraphStore.cached(
            job.cache / f"{key}.graphs", partial(_graphs, labeller, dataset), empty
        )

    train_stores = [(store(t), recipe.data.weights.get(name, 1)) for name, (t, _) in sets.items()]
    val_stores = [store(val) for _, val in sets.values()]

    torch.manual_seed(recipe.training.seed)
    network = Extractor(recipe.network, vocabulary.vectors.shape[1])
    if job.init:
        import_weights(network, ModelFolder.open(job.init, TASK).read(NETWORK))
    files = [dataset.path for pair in sets.values() for dataset in pair]
    position = fit(
        Objective(network, vocabulary, recipe.loss),
        train_stores,
        [(val, min(1, _VAL_GRAPHS / len(val))) for val in val_stores],
        recipe.training,
        job.out,
        run=job.digest(table, files),
    )

    log.info("exporting")
    exported = {NETWORK: export_extractor(network, builder), VOCABULARY: vocabulary_file}
    write_model(job.out, asdict(recipe), exported)
    write_card(job.out, {name: val for name, (_, val) in sets.items()}, position)


def _find_sets(data: Path, settings: DataSettings) -> dict[str, tuple[Dataset, Dataset]]:
    """The train and val files in `data`, or else in each folder inside it."""

    def find(folder: Path, split: str) -> Dataset:
        paths = sorted(folder.glob(f"{split}.*"))
        if len(paths) != 1:
            raise InputError(
                f"{folder} has {len(paths)} files named {split}.*; it needs one, "
                f"such as {split}.jsonl"
            )
        return Dataset(paths[0], settings.text_field, settings.summary_field)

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


def _vocabulary(recipe: Recipe, datasets: list[Dataset], cache: Path) -> bytes:
    if recipe.vocabulary.model:
        return ModelFolder.open(recipe.vocabulary.model, TASK).read(VOCABULARY)
    settings = repr((recipe.vocabulary, recipe.data.text_field))
    path = cache / f"{fingerprint(settings, *(dataset.path for dataset in datasets))}.npz"

    def build() -> bytes:
        log.info("building the vocabulary")
        return build_vocabulary(datasets, recipe.vocabulary).to_bytes()

    return cached_bytes(path, build)


def _graphs(labeller: Labeller, dataset: Dataset) -> Iterator[list[bytes]]:
    log.info("building graphs for %s", dataset.path)
    batches = chunks(dataset.sources(), lambda source: source.size, BATCH_CHARACTERS)
    return ordered_map(partial(labeller.packed, dataset), batches)
