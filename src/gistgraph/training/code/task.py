"""Training a code model, from a corpus to a model folder."""

import logging
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import numpy as np
import torch

from gistgraph.code.model import TASK, VOCABULARY
from gistgraph.code.structure import GraphSettings
from gistgraph.code.vocabulary import Vocabulary
from gistgraph.errors import OptionError
from gistgraph.fingerprints import fingerprint, own_code
from gistgraph.graph import Graph
from gistgraph.nn.generator import Generator
from gistgraph.nn.sequence_gnn import SequenceGnnSettings, Sizes
from gistgraph.parallel import ordered_map
from gistgraph.runtime.folder import ModelFolder
from gistgraph.settings import from_table
from gistgraph.training.code.data import DataSettings, ExampleReader, Lines, Split
from gistgraph.training.code.shipping import sample_graph, ship
from gistgraph.training.code.vocabulary import VocabularySettings, build_vocabulary
from gistgraph.training.export import same_form
from gistgraph.training.job import Job
from gistgraph.training.loop import TrainingSettings, fit
from gistgraph.training.store import GraphStore, cached_bytes, pack
from gistgraph.training.writer import load_weights, shipped

log = logging.getLogger(__name__)

_VAL_METHODS = 10_000  # for the validation loss
# Graphs are cached as 16-bit integers, which these limits keep them within.
_LIMITS = {"vocabulary.words": 32_000, "vocabulary.targets": 24_000, "vocabulary.roles": 16_000}
_LIMITS |= {"graph.words": 4_000, "graph.context_words": 1_000}


@dataclass(frozen=True)
class Recipe:
    task: str = TASK
    data: DataSettings = field(default_factory=DataSettings)
    vocabulary: VocabularySettings = field(default_factory=VocabularySettings)
    graph: GraphSettings = field(default_factory=GraphSettings)
    network: SequenceGnnSettings = field(default_factory=SequenceGnnSettings)
    training: TrainingSettings = field(default_factory=TrainingSettings)


def new_network(settings: SequenceGnnSettings, vocabulary: Vocabulary) -> Generator:
    counts = vocabulary.word_count, vocabulary.feature_count, vocabulary.role_count
    return Generator(settings, Sizes(*counts, len(vocabulary.edges), len(vocabulary.targets)))


def train(table: dict[str, Any], job: Job) -> None:
    recipe = from_table(Recipe, table)
    _check(asdict(recipe))
    train, val = Split.find(job.data, "train"), Split.find(job.data, "val")
    reader = ExampleReader(recipe.data, recipe.graph)
    # A change to the code that builds graphs also makes a cache stale.
    code = own_code("code/*.py", "training/code/*.py")
    keys = {split: fingerprint(repr(reader), code, *split.files) for split in (train, val)}

    start = ModelFolder.open(job.init, TASK) if job.init else None
    path = job.cache / f"{fingerprint(keys[train], repr(recipe.vocabulary))}.json"

    def build() -> bytes:
        log.info("building the vocabulary")
        return build_vocabulary(train, reader, recipe.vocabulary).to_bytes()

    vocabulary_file = start.read(VOCABULARY) if start else cached_bytes(path, build)
    vocabulary = Vocabulary.from_bytes(vocabulary_file)

    def store(split: Split, most: int | None) -> GraphStore:
        path = job.cache / f"{fingerprint(keys[split], vocabulary_file, str(most))}.graphs"
        empty = f"{split.path} has no example to learn from; build it from more code"
        return GraphStore.cached(path, partial(_graphs, split, most, reader, vocabulary), empty)

    stores = store(train, None), store(val, _VAL_METHODS)
    torch.manual_seed(recipe.training.seed)
    network = new_network(recipe.network, vocabulary)
    if start:
        load_weights(network, start)
    run = job.digest(table, [*train.files, *val.files])
    position = fit(network, [(stores[0], 1)], [(stores[1], 1)], recipe.training, job.out, run)
    if position:
        log.info("exporting")
        exported = shipped(network, sample_graph(vocabulary), same_form(start, recipe))
        ship(*exported, vocabulary, asdict(recipe), reader, val, position, job.out)


def _check(recipe: dict[str, Any]) -> None:
    for key, limit in _LIMITS.items():
        section, name = key.split(".")
        if (value := recipe[section][name]) > limit:
            raise OptionError(f"{key} is {value:,}, and the limit is {limit:,}; lower it")
    if (width := recipe["network"]["width"]) % 2:
        raise OptionError(f"network.width is {width}; it must be even")


def _graphs(
    split: Split, most: int | None, reader: ExampleReader, vocabulary: Vocabulary
) -> Iterator[list[bytes]]:
    log.info("building graphs for %s", split.path)
    return ordered_map(partial(_packed, reader, vocabulary), split.chunks(most))


def _packed(reader: ExampleReader, vocabulary: Vocabulary, lines: Lines) -> list[bytes]:
    packed = []
    for _, structure, target in reader(lines, list(vocabulary.edges)):
        graph = vocabulary.graph(structure, target)
        packed.append(pack(Graph({name: c.astype(np.int16) for name, c in graph.items()})))
    return packed
