import numpy as np
import pytest
import torch

import gistgraph
from gistgraph.graph import batch
from gistgraph.nn.extractor import Extractor, NetworkSettings
from gistgraph.runtime.network import Network
from gistgraph.settings import from_table
from gistgraph.text.sentences import find_sentences
from gistgraph.training.export import import_weights
from gistgraph.training.loop import tensors
from gistgraph.training.recipe import read_recipe
from gistgraph.training.text.shipping import export_extractor

SETTINGS = {
    "default": {},
    "paper": read_recipe("hahsum-light")["network"],
    "transformer": {"encoder": "transformer", "entities": False},
}


@pytest.fixture(scope="module", params=SETTINGS)
def network(request):
    torch.manual_seed(0)
    network = Extractor(from_table(NetworkSettings, SETTINGS[request.param]), 128).eval()
    with torch.no_grad():
        for weight in network.parameters():
            weight += 0.03 * torch.randn_like(weight)
    return network


@pytest.fixture(scope="module")
def graphs(summarizer, article):
    """With repeated targets, with no edges or entities at all, and with a single word."""
    found = []
    for text in (article * 2, "The gate is shut. We went home.", "Yes"):
        (passage,) = summarizer.builder.passages(text, find_sentences(gistgraph.Document(text)))
        found.append(summarizer.builder.graph(passage, "water")[0])
    return found


@pytest.fixture
def vectors(summarizer):
    return {"vocabulary.vectors": summarizer.builder.vocabulary.vectors}


def test_a_batch_gives_the_results_of_its_graphs(network, graphs, vectors):
    singles = [network(tensors(graph | vectors)) for graph in graphs]
    for name, together in network(tensors(batch(graphs) | vectors)).items():
        alone = torch.cat([single[name] for single in singles])
        torch.testing.assert_close(together, alone, atol=1e-4, rtol=1e-4)


def test_the_export_matches_its_source_and_holds_its_weights(network, graphs, vectors, summarizer):
    exported = export_extractor(network, summarizer.builder)
    assert b".py" not in exported
    restored = Extractor(network.settings, 128).eval()
    import_weights(restored, exported)
    torch.testing.assert_close(restored.state_dict(), network.state_dict(), atol=0, rtol=0)
    for graph in graphs:
        results = Network(exported)(graph | vectors)
        for name, expected in network(tensors(graph | vectors)).items():
            np.testing.assert_allclose(results[name], expected.detach(), atol=1e-4, rtol=1e-4)
