"""Model folders and checkpoints of each released format still open, and mean the same."""

import json
from copy import deepcopy
from pathlib import Path

import pytest
import torch
from safetensors import safe_open

from gistgraph import Summarizer
from gistgraph.nn.extractor import Extractor
from gistgraph.runtime.folder import ModelFolder
from gistgraph.settings import from_table
from gistgraph.training.checkpoint import load_checkpoint
from gistgraph.training.export import import_weights
from gistgraph.training.job import CHECKPOINT
from gistgraph.training.text.objective import Objective
from gistgraph.training.text.task import Recipe

FOLDERS = sorted((Path(__file__).parent.parent / "stored").glob("extract-*"))
pytestmark = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def test_a_stored_model_gives_the_scores_that_it_gave(folder):
    expected = json.loads((folder / "expected.json").read_text())
    for query, scores in expected["scores"].items():
        summary = Summarizer.load(folder).summarize(expected["text"], query=query)
        assert [one.score for one in summary.candidates] == pytest.approx(
            scores, rel=1e-3, abs=2e-6
        )


def test_a_stored_checkpoint_holds_the_weights_of_its_model(folder):
    recipe = from_table(Recipe, ModelFolder.open(folder).recipe)
    summarizer = Summarizer.load(folder)
    vocabulary = summarizer.builder.vocabulary
    network = Extractor(recipe.network, vocabulary.vectors.shape[1])
    objective = Objective(network, vocabulary, recipe.loss)
    copies = {name: deepcopy(objective) for name in ("current", "averaged", "best")}
    with safe_open(folder / CHECKPOINT, "pt") as file:
        run = json.loads(file.metadata()["position"])["run"]
    optimizer = torch.optim.AdamW(objective.parameters())
    load_checkpoint(folder / CHECKPOINT, run, torch.nn.ModuleDict(copies), optimizer)
    import_weights(network, summarizer.network.onnx)
    torch.testing.assert_close(copies["best"].network.state_dict(), network.state_dict())
    assert len(optimizer.state) == len(list(network.parameters()))
