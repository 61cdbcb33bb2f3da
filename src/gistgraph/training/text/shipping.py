"""What turns a trained extractor into a model folder: its export and its card."""

import logging
from pathlib import Path

import torch

from gistgraph.evaluation.summaries import baseline_system, evaluate, model_system
from gistgraph.nn.extractor import Extractor
from gistgraph.text.builder import GraphBuilder
from gistgraph.text.document import Document
from gistgraph.text.length import Length
from gistgraph.text.sentences import find_sentences
from gistgraph.text.summarizer import Summarizer
from gistgraph.training.card import write_card
from gistgraph.training.checkpoint import Position
from gistgraph.training.export import export
from gistgraph.training.loop import tensors
from gistgraph.training.text.sets import Sets

log = logging.getLogger(__name__)

# Every table but the passage's has several rows here, so that the export takes any number.
SAMPLE = "Gate 7 was shut by noon. Gate 7 was shut for 12 days. Gate 9 was shut for 12 weeks."


def export_extractor(network: Extractor, builder: GraphBuilder) -> bytes:
    (passage,) = builder.passages(SAMPLE, find_sentences(Document(SAMPLE)))
    example = tensors(builder.graph(passage)[0])
    example |= {name: rows.repeat(3, 1) for name, rows in example.items() if "window." in name}
    example["vocabulary.vectors"] = torch.tensor(builder.vocabulary.vectors)
    return export(network, example, list(network.eval()(example)))


def score_model(folder: Path, kind: str, sets: Sets, examples: int, position: Position) -> None:
    """Score the finished model on val, as a user would run it, and write that down."""
    systems = {
        "this model": model_system(Summarizer.load(folder), Length()),
        "Lead-3": baseline_system("lead", Length()),
    }
    rows = [["Val set", "Examples", "System", "ROUGE-1 / 2 / Lsum"]]
    for name, (_, val) in sets.items():
        for result in evaluate(systems, val, limit=examples, jobs=1):
            scores = " / ".join(f"{score.mean:.2f}" for score in result.scores.values())
            log.info("%s val, %s: ROUGE %s", name, result.system, scores)
            rows.append([name, f"{result.examples:,}", result.system, scores])
    write_card(folder, f"An {kind} gistgraph model", ", ".join(sets), position, rows)
