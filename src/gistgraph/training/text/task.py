"""Training an extractor, from a folder of examples to a model folder."""

import logging
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import torch

from gistgraph.errors import OptionError
from gistgraph.fingerprints import fingerprint
from gistgraph.nn.extractor import Extractor, NetworkSettings
from gistgraph.runtime.folder import ModelFolder, write_model
from gistgraph.settings import from_table
from gistgraph.text.builder import GraphBuilder, GraphSettings
from gistgraph.text.examples import Dataset
from gistgraph.text.pieces import TOKENIZER
from gistgraph.text.selection import SelectionSettings
from gistgraph.text.summarizer import NETWORK, TASK, VOCABULARY
from gistgraph.text.vocabulary import Vocabulary
from gistgraph.training.backbone import load_backbone, tokenizer_file
from gistgraph.training.export import import_weights, same_form, with_weights
from gistgraph.training.job import Job
from gistgraph.training.loop import TrainingSettings, fit
from gistgraph.training.store import cached_bytes
from gistgraph.training.text.labels import Labeller, LabelSettings
from gistgraph.training.text.objective import LossSettings, Objective
from gistgraph.training.text.sets import DataSettings, files_of, find_sets, stores
from gistgraph.training.text.shipping import export_extractor, score_model
from gistgraph.training.text.vocabulary import VocabularySettings, build_vocabulary

log = logging.getLogger(__name__)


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
    sets = find_sets(job.data, recipe.data)
    if job.init:
        recipe = replace(recipe, vocabulary=replace(recipe.vocabulary, model=job.init))
    vocabulary_file = _vocabulary(recipe, [train for train, _ in sets.values()], job.cache)
    vocabulary = Vocabulary.from_bytes(vocabulary_file)
    files, backbone = {VOCABULARY: vocabulary_file}, None
    if recipe.network.backbone:
        tokenizer, backbone = load_backbone(recipe.network.backbone, "network.backbone")
        files[TOKENIZER] = tokenizer_file(tokenizer)
        if recipe.graph.window > (most := getattr(backbone.config, "max_position_embeddings", 512)):
            raise OptionError(f"graph.window is {recipe.graph.window}; the backbone reads {most}")
    builder = GraphBuilder(recipe.graph, vocabulary, tokenizer=files.get(TOKENIZER))
    labeller = Labeller(builder, recipe.labels)

    key = fingerprint(repr((recipe.graph, recipe.labels)), *files.values())
    graphs = stores(sets, recipe.data, labeller.packed, key, job.cache)

    torch.manual_seed(recipe.training.seed)
    network = Extractor(recipe.network, vocabulary.vectors.shape[1], backbone)
    if start := ModelFolder.open(job.init, TASK) if job.init else None:
        import_weights(network, start.read(NETWORK))
    objective = Objective(network, vocabulary, recipe.loss)
    position = fit(objective, *graphs, recipe.training, job.out, job.digest(table, files_of(sets)))
    if position is None:
        return

    log.info("exporting")
    if like := same_form(start, recipe):
        exported = with_weights(like.read(NETWORK), network)
    else:
        exported = export_extractor(network, builder)
    write_model(job.out, asdict(recipe), {NETWORK: exported, **files})
    score_model(job.out, "extractive", sets, recipe.data.card_examples, position)


def _vocabulary(recipe: Recipe, datasets: list[Dataset], cache: Path) -> bytes:
    if recipe.vocabulary.model:
        return ModelFolder.open(recipe.vocabulary.model, TASK).read(VOCABULARY)
    settings = repr((recipe.vocabulary, recipe.data.text_field))
    path = cache / f"{fingerprint(settings, *(dataset.path for dataset in datasets))}.npz"

    def build() -> bytes:
        log.info("building the vocabulary")
        return build_vocabulary(datasets, recipe.vocabulary).to_bytes()

    return cached_bytes(path, build)
