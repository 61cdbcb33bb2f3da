"""Training a writer of abstracts, from a folder of examples to a model folder."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import torch
from torch import Tensor, nn

from gistgraph.errors import OptionError
from gistgraph.fingerprints import fingerprint
from gistgraph.graph import Graph
from gistgraph.nn.backbone_generator import BackboneGenerator
from gistgraph.nn.generator import Generator
from gistgraph.nn.messages import gather
from gistgraph.nn.sequence_gnn import SequenceGnnSettings, Sizes
from gistgraph.runtime.folder import ModelFolder, write_model
from gistgraph.settings import from_table
from gistgraph.text.document import Document
from gistgraph.text.pieces import TOKENIZER
from gistgraph.text.sentences import find_sentences
from gistgraph.text.summarizer import ABSTRACT_TASK, EXTRACTOR, TASK, Summarizer, extractor_of
from gistgraph.text.vocabulary import VECTOR_SCALE, Vocabulary
from gistgraph.text.writing.abstractor import WritingSettings
from gistgraph.text.writing.builder import Extracted, ReadingBuilder
from gistgraph.text.writing.graph import EDGES, FEATURE_COUNT, KINDS, GraphSettings
from gistgraph.text.writing.lexicon import LEXICON, Pieces, Words
from gistgraph.training.abstract.lexicon import LexiconSettings, build_lexicon
from gistgraph.training.abstract.pairs import Pairer, PairSettings
from gistgraph.training.backbone import load_backbone, tokenizer_file
from gistgraph.training.export import same_form
from gistgraph.training.job import Job
from gistgraph.training.loop import TrainingSettings, fit
from gistgraph.training.store import cached_bytes
from gistgraph.training.text.sets import DataSettings, Sets, files_of, find_sets, stores
from gistgraph.training.text.shipping import SAMPLE, score_model
from gistgraph.training.writer import load_weights, shipped

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    task: str = ABSTRACT_TASK
    extractor: str = "default"  # The model that chooses what is read, and lends its word vectors.
    data: DataSettings = field(default_factory=DataSettings)
    lexicon: LexiconSettings = field(default_factory=LexiconSettings)
    graph: GraphSettings = field(default_factory=GraphSettings)
    pairs: PairSettings = field(default_factory=PairSettings)
    network: SequenceGnnSettings = field(default_factory=SequenceGnnSettings)
    training: TrainingSettings = field(default_factory=TrainingSettings)
    writing: WritingSettings = field(default_factory=WritingSettings)


class Objective(nn.Module):
    """A generator's loss, on graphs that were stored without their words' vectors."""

    vectors: Tensor

    def __init__(self, network: nn.Module, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.network = network
        self.register_buffer("vectors", torch.tensor(vocabulary.vectors), persistent=False)

    def forward(self, graph: Mapping[str, Tensor]) -> Tensor:
        vectors = gather(self.vectors, graph["word.row"]) / VECTOR_SCALE
        return self.network({**graph, "word.vector": vectors})


def new_network(recipe: Recipe, lexicon: Words, vocabulary: Vocabulary) -> Generator:
    counts = lexicon.word_count, FEATURE_COUNT, len(KINDS), len(EDGES), len(lexicon.targets)
    vectors = vocabulary.vectors.shape[1] * recipe.lexicon.vectors
    return Generator(recipe.network, Sizes(*counts, vectors))


def train(table: dict[str, Any], job: Job) -> None:
    recipe = from_table(Recipe, table)
    if recipe.graph.annotations == "tokens" and (
        recipe.network.graph_steps or recipe.lexicon.backbone
    ):
        raise OptionError("annotations as tokens need network.graph_steps=0, and no backbone")
    if recipe.graph.reads == "sentences" and recipe.lexicon.backbone:
        raise OptionError("with lexicon.backbone, graph.reads must be 'opening'")
    sets = find_sets(job.data, recipe.data)
    start = ModelFolder.open(job.init, ABSTRACT_TASK) if job.init else None
    extractor_folder = extractor_of(start or ModelFolder.open(recipe.extractor, TASK))
    extractor = Summarizer.load(extractor_folder.path)
    vocabulary = extractor.builder.vocabulary

    torch.manual_seed(recipe.training.seed)
    lexicon: Words | Pieces
    network: Generator | BackboneGenerator
    if recipe.lexicon.backbone:
        tokenizer, backbone = load_backbone(
            recipe.lexicon.backbone, "lexicon.backbone", writes=True
        )
        files = {TOKENIZER: tokenizer_file(tokenizer)}
        lexicon = Pieces(recipe.lexicon.prefix, files[TOKENIZER])
        settings = replace(recipe.network, width=backbone.config.hidden_size)
        network = BackboneGenerator(backbone, settings, Sizes(0, 0, len(KINDS), len(EDGES), 0))
    else:
        files = {}
        lexicon = Words.from_bytes(start.read(LEXICON) if start else _lexicon(recipe, sets, job))
        network = new_network(recipe, lexicon, vocabulary)
    files[LEXICON] = lexicon.to_bytes()
    if start:
        load_weights(network, start)

    builder = ReadingBuilder(recipe.graph, lexicon, vocabulary)
    key = fingerprint(
        repr((recipe.graph, recipe.pairs, extractor_folder.checksums)), *files.values()
    )
    pairer = Pairer(extractor, builder, recipe.pairs)
    graphs = stores(sets, recipe.data, pairer.packed, key, job.cache)
    run = job.digest(table, files_of(sets))
    if position := fit(Objective(network, vocabulary), *graphs, recipe.training, job.out, run):
        log.info("exporting")
        files |= shipped(network, sample_graph(extractor, builder), same_form(start, recipe))[1]
        files |= {f"{EXTRACTOR}/{name}": data for name, data in extractor_folder.files().items()}
        write_model(job.out, asdict(recipe), files)
        score_model(job.out, "abstractive", sets, recipe.data.card_examples, position)


def sample_graph(extractor: Summarizer, builder: ReadingBuilder) -> Graph:
    spans = find_sentences(Document(SAMPLE))
    document = Extracted(SAMPLE, spans, extractor.predict(SAMPLE, spans, None))
    return builder.with_vectors(builder.graph(builder.opening(document)))


def _lexicon(recipe: Recipe, sets: Sets, job: Job) -> bytes:
    datasets = [train for train, _ in sets.values()]
    key = fingerprint(repr((recipe.lexicon, datasets)), *(dataset.path for dataset in datasets))
    return cached_bytes(
        job.cache / f"{key}.json", lambda: build_lexicon(datasets, recipe.lexicon).to_bytes()
    )
