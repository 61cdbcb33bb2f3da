"""What turns a trained generator into a model folder: its export, calibration and card."""

import json
import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import numpy as np
import torch

from gistgraph.code.calibration import Calibration, evidence_of
from gistgraph.code.methods import OWN_NAME, Method
from gistgraph.code.model import CALIBRATION, DECODER, ENCODER, VOCABULARY, CodeModel
from gistgraph.code.structure import GraphSettings, Task, structure_of
from gistgraph.code.vocabulary import Vocabulary
from gistgraph.evaluation.overlap import f1
from gistgraph.nn.decoders import Step
from gistgraph.nn.generator import Generator
from gistgraph.runtime.folder import ModelFolder, write_model
from gistgraph.runtime.network import Network
from gistgraph.training.checkpoint import Position
from gistgraph.training.code.data import Example, ExampleReader, Split
from gistgraph.training.compression import compress
from gistgraph.training.export import export, import_weights
from gistgraph.training.loop import tensors

log = logging.getLogger(__name__)

CANDIDATES = 8  # For each beam's next word: enough to fill the beams after some are ruled out.
_CALIBRATION_METHODS = 6000
_SAMPLE = Method("python", "add", 1, f"def {OWN_NAME}(first, second):\n    return first + second")


def export_generator(network: Generator, vocabulary: Vocabulary) -> tuple[bytes, bytes]:
    """The encoder, for one example a call, and one step of the decoder, for a batch."""
    graph = tensors(vocabulary.graph(structure_of(_SAMPLE, "name", GraphSettings())))
    with torch.no_grad():
        read = network.eval().reader(graph)
    # Every free axis has a size of its own, so that the export ties none to another.
    examples, beams, steps = 3, 2, 5 if read["word.keys"].shape[1] > 1 else 1
    inputs = {
        "beam.word": torch.zeros(examples, beams, dtype=torch.int64),
        "beam.past": read["example.past"].repeat(examples, beams, steps, 1),
        "beam.coverage": torch.zeros(examples, beams, len(graph["word.id"])),
        "memory.states": read["word.states"].repeat(examples, 1, 1),
        "memory.keys": read["word.keys"].repeat(examples, 1, 1),
        "memory.copies": graph["word.copy"].repeat(examples, 1),
        "step.position": torch.tensor([0]),
    }
    free = {name: [1] for name in inputs}
    free |= {"beam.coverage": [1, 2], "beam.past": [1, 2] if steps > 1 else [1]}
    step = Step(network.decoder, min(CANDIDATES, len(vocabulary.targets)))
    return export(network.reader, graph, list(read)), export(step, inputs, list(step(inputs)), free)


def load_weights(network: Generator, folder: ModelFolder) -> None:
    import_weights(network.reader, folder.read(ENCODER))
    import_weights(Step(network.decoder, CANDIDATES), folder.read(DECODER))


def ship(
    network: Generator,
    vocabulary: Vocabulary,
    recipe: dict[str, Any],
    reader: ExampleReader,
    val: Split,
    position: Position,
    out: Path,
) -> None:
    log.info("exporting")
    encoder, decoder = export_generator(network, vocabulary)
    encoder, decoder = compress(encoder, integers=True), compress(decoder, integers=False)
    model = CodeModel(Network(encoder), Network(decoder), vocabulary, reader.graph)
    examples = [
        example
        for lines in val.chunks(_CALIBRATION_METHODS)
        for example in reader(lines, list(vocabulary.edges))
    ]
    calibrations, rows = {}, []
    for task in get_args(Task):
        own = [example for example in examples if example.structure.task == task]
        calibration, score = _calibrate(model, own, task)
        calibrations[task] = asdict(calibration)
        if own:
            log.info("val, %s: F1 %.1f", task, score)
            rows.append(f"| {task} | {len(own):,} | {score:.1f} |\n")
    files = {
        ENCODER: encoder,
        DECODER: decoder,
        VOCABULARY: vocabulary.to_bytes(),
        CALIBRATION: json.dumps(calibrations, indent=2).encode() + b"\n",
    }
    write_model(out, recipe, files)
    (out / "README.md").write_text(
        "# A gistgraph model for method names and doc comments\n\n"
        f"Trained for {position.step:,} steps in {position.seconds / 60:.1f} minutes. The terms of "
        "its training data apply to it. `config.json` has the recipe.\n\n"
        "| Task | Val examples | Subtoken F1 |\n|---|---|---|\n" + "".join(rows),
        encoding="utf-8",
    )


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
