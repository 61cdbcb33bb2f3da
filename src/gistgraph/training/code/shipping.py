"""What turns an exported generator into a model folder: its calibration and card."""

import json
import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import numpy as np

from gistgraph.code.calibration import Calibration, evidence_of
from gistgraph.code.methods import OWN_NAME, Method
from gistgraph.code.model import CALIBRATION, JUDGE, VOCABULARY, CodeModel
from gistgraph.code.structure import GraphSettings, Task, structure_of
from gistgraph.code.vocabulary import Vocabulary
from gistgraph.evaluation.overlap import f1
from gistgraph.graph import Graph
from gistgraph.runtime.folder import write_model
from gistgraph.runtime.writer import Writer
from gistgraph.training.card import write_card
from gistgraph.training.checkpoint import Position
from gistgraph.training.code.data import Example, ExampleReader, Split
from gistgraph.training.code.judging import fit_judge

log = logging.getLogger(__name__)

_CALIBRATION_METHODS = 6000
_SAMPLE = Method("python", "add", 1, f"def {OWN_NAME}(first, second):\n    return first + second")


def sample_graph(vocabulary: Vocabulary) -> Graph:
    return vocabulary.graph(structure_of(_SAMPLE, "name", GraphSettings()))


def ship(
    writer: Writer,
    files: dict[str, bytes],
    vocabulary: Vocabulary,
    recipe: dict[str, Any],
    reader: ExampleReader,
    val: Split,
    position: Position,
    out: Path,
) -> None:
    model = CodeModel(writer, vocabulary, reader.graph)
    examples = [
        example
        for lines in val.chunks(_CALIBRATION_METHODS)
        for example in reader(lines, list(vocabulary.edges))
    ]
    calibrations, rows = {}, [["Task", "Val examples", "Subtoken F1"]]
    for task in get_args(Task):
        own = [example for example in examples if example.structure.task == task]
        calibration, score = _calibrate(model, own, task)
        calibrations[task] = asdict(calibration)
        if own:
            log.info("val, %s: F1 %.1f", task, score)
            rows.append([task, f"{len(own):,}", f"{score:.1f}"])
    files |= {
        VOCABULARY: vocabulary.to_bytes(),
        CALIBRATION: json.dumps(calibrations, indent=2).encode() + b"\n",
    }
    if reader.data.tasks != "doc":
        files[JUDGE] = json.dumps(fit_judge(model, val), indent=2).encode() + b"\n"
    write_model(out, recipe, files)
    title = "A gistgraph model for source code"
    write_card(out, title, val.path.resolve().parent.name, position, rows)


def _calibrate(
    model: CodeModel, examples: Sequence[Example], task: Task
) -> tuple[Calibration, float]:
    """Also the first candidates' F1. A name is right if it is equal, a sentence if half is."""
    evidence, right, scores = [], [], []
    results = model.generate([example.structure for example in examples], task)
    for example, candidates in zip(examples, results, strict=True):
        truth = _plain(example.target)
        scores.append(f1(truth, _plain(candidates[0].words)) if candidates else 0.0)
        for candidate in candidates[: 5 if task == "name" else 1]:
            evidence.append(evidence_of(candidate, task))
            right.append(_plain(candidate.words) == truth if task == "name" else scores[-1] >= 0.5)
    return Calibration.fit(evidence, right), 100 * float(np.mean(scores or [0]))


def _plain(words: Sequence[str]) -> list[str]:
    return [word.lower() for word in words if word.isalnum()]
