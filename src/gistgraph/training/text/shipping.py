"""What turns a trained extractor into a model folder: its export and its card."""

import logging
from collections.abc import Mapping
from pathlib import Path

import torch

from gistgraph.evaluation.summaries import baseline_system, evaluate, model_system
from gistgraph.nn.extractor import Extractor
from gistgraph.text.builder import GraphBuilder
from gistgraph.text.document import Document
from gistgraph.text.examples import Dataset
from gistgraph.text.length import Length
from gistgraph.text.sentences import find_sentences
from gistgraph.text.summarizer import Summarizer
from gistgraph.training.checkpoint import Position
from gistgraph.training.export import export
from gistgraph.training.loop import tensors

log = logging.getLogger(__name__)

_CARD_EXAMPLES = 200
# Every table but the passage's has several rows here, so that the export takes any number.
_SAMPLE = "Gate 7 was shut by noon. Gate 7 was shut for 12 days. Gate 9 was shut for 12 weeks."


def export_extractor(network: Extractor, builder: GraphBuilder) -> bytes:
    (passage,) = builder.passages(_SAMPLE, find_sentences(Document(_SAMPLE)))
    example = tensors(builder.graph(passage)[0])
    example["vocabulary.vectors"] = torch.tensor(builder.vocabulary.vectors)
    return export(network, example, list(network(example)))


def write_card(folder: Path, sets: Mapping[str, Dataset], position: Position) -> None:
    """Score the finished model on val, as a user would run it, and write that down."""
    systems = {
        "this model": model_system(Summarizer.load(folder), Length()),
        "Lead-3": baseline_system("lead", Length()),
    }
    rows = []
    for name, val in sets.items():
        for result in evaluate(systems, val, limit=_CARD_EXAMPLES, jobs=1):
            scores = " / ".join(f"{score.mean:.2f}" for score in result.scores.values())
            log.info("%s val, %s: ROUGE %s", name, result.system, scores)
            rows.append(f"| {name} | {result.examples} | {result.system} | {scores} |\n")
    (folder / "README.md").write_text(
        "# An extractive gistgraph model\n\n"
        f"Trained for {position.step:,} steps in {position.seconds / 60:.1f} minutes, on "
        f"{', '.join(sets)}. The terms of that data apply to it. `config.json` has the recipe.\n\n"
        "| Val set | Examples | System | ROUGE-1 / 2 / Lsum |\n|---|---|---|---|\n" + "".join(rows),
        encoding="utf-8",
    )
