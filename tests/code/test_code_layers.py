"""Each layer against its equation, batches against single graphs, and exports against sources."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch

from gistgraph.code.languages import PYTHON
from gistgraph.code.methods import parse
from gistgraph.code.model import CodeModel
from gistgraph.code.structure import EDGES, GraphSettings, structure_of
from gistgraph.code.vocabulary import Vocabulary
from gistgraph.graph import batch
from gistgraph.nn.decoders import Decoder, Memory, SharedKeyAttention, Step
from gistgraph.nn.ggnn import GatedGraphNetwork, GatedReadout
from gistgraph.nn.sequence_gnn import SequenceGnnSettings
from gistgraph.runtime.network import Network
from gistgraph.runtime.pointer import RESERVED
from gistgraph.runtime.writer import Writer
from gistgraph.training.code.shipping import sample_graph
from gistgraph.training.code.task import new_network
from gistgraph.training.compression import compress
from gistgraph.training.export import import_weights, with_weights
from gistgraph.training.loop import tensors
from gistgraph.training.writer import CANDIDATES, export_generator

SMALL = SequenceGnnSettings(width=64, heads=2, graph_width=8, graph_steps=2, head_size=8)
PAPER = replace(SMALL, encoder="bilstm", layers_after_graph=0, decoder="lstm", coverage=True)
VOCABULARY = Vocabulary(
    ["def", "return", "self", "size"],
    [*RESERVED, "get", "set", "size", "is", "add", "the", "of", "a"],
    ["identifier", "return_statement."],
    list(EDGES),
)
SOURCE = """
def a(self): return self.size
def b(self, waterLevel, size): self.waterLevel = waterLevel + size * waterLevel
def c(): pass
"""
STRUCTURES = [structure_of(m, "name", GraphSettings()) for m in parse(SOURCE, PYTHON).methods]
TARGETS = [["get", "size"], ["set", "water", "level", "unheard"], ["a"]]
GRAPHS = list(map(VOCABULARY.graph, STRUCTURES, TARGETS))


@pytest.fixture(autouse=True)
def _seeded_and_without_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def in_pytorch(network):
    def run(module):
        return lambda arrays: {k: v.numpy() for k, v in module(tensors(arrays)).items()}

    step = Step(network.decoder, CANDIDATES)
    return CodeModel(Writer(run(network.reader), run(step)), VOCABULARY, GraphSettings())


@pytest.mark.parametrize("training", [True, False])
def test_ggnn_follows_its_equation_with_repeated_targets(training):
    layer, nodes = GatedGraphNetwork(4, kinds=2, steps=3).train(training), torch.randn(5, 4)
    edges = [(0, 1, 0), (0, 2, 0), (1, 3, 0), (1, 0, 1), (0, 1, 0)]
    weights, biases = layer.messages.weight.view(4, 4, 4), layer.messages.bias.view(4, 4)
    expected = nodes
    for _ in range(3):
        heard = torch.zeros(5, 4)
        for kind, source, target in edges:
            heard[target] += weights[kind] @ expected[source] + biases[kind]
            heard[source] += weights[kind + 2] @ expected[target] + biases[kind + 2]
        expected = layer.update(heard, expected)
    torch.testing.assert_close(layer(nodes, *torch.tensor(edges).T), expected)


def test_readout_follows_its_equation():
    layer, nodes = GatedReadout(4), torch.randn(5, 4)
    terms = [layer.gate(node).sigmoid() * layer.project(node) for node in nodes]
    expected = torch.stack([sum(terms[:2]), sum(terms[2:])])
    torch.testing.assert_close(layer(nodes, torch.tensor([0, 0, 1, 1, 1]), 2), expected)


def test_shared_key_attention_follows_its_equation():
    layer = SharedKeyAttention(6, heads=2, size=4)
    inputs, key, value = torch.randn(1, 3, 6), torch.randn(1, 5, 4), torch.randn(1, 5, 4)
    expected = [
        layer.merge(torch.cat([(key[0] @ q / 2).softmax(0) @ value[0] for q in query.chunk(2)]))
        for query in layer.query(inputs[0])
    ]
    torch.testing.assert_close(layer(inputs, key, value, None)[0], torch.stack(expected))


def test_the_pointer_adds_every_way_of_writing_a_word():
    decoder, logits = Decoder(SMALL, targets=4), torch.randn(1, 7)
    copies, chances = torch.tensor([[2, 5, 5]]), logits.softmax(1)[0]
    for word, ways in {2: [2, 4], 3: [3], 5: [5, 6]}.items():
        found = decoder.log_probability(logits, torch.tensor([word]), copies).exp()
        torch.testing.assert_close(found[0], chances[ways].sum())


def test_coverage_follows_its_equation():
    decoder = Decoder(replace(PAPER, decoder_layers=1), targets=4).eval()
    memory = Memory(torch.randn(1, 5, 64), torch.zeros(1, 5, 1), torch.full((1, 5), 2))
    inputs = torch.tensor([[[0, 2, 3]]]), torch.arange(3), torch.randn(1, 1, 1, 128)
    decoded = decoder(*inputs, torch.zeros(1, 1, 5), memory)
    decoder.covered.zero_()
    coverage = torch.zeros(5)
    for step, plain in enumerate(decoder(*inputs, torch.zeros(1, 1, 5), memory).scores[0, 0]):
        attention = (plain - coverage).softmax(0)
        torch.testing.assert_close(decoded.overlap[0, 0, step], attention.minimum(coverage).sum())
        coverage += attention
    torch.testing.assert_close(decoded.coverage[0, 0], coverage)


@pytest.mark.parametrize(
    ("encoder", "steps", "decoder", "extras"),
    [*product(["transformer", "bilstm", "none"], [0, 2], ["transformer", "lstm"], [False, True])],
)
def test_every_combination_scores_alike_batched_alone_and_in_search(
    encoder, steps, decoder, extras
):
    changes = {"pointer": extras, "coverage": extras, "readout": "gated" if extras else "mean"}
    settings = replace(SMALL, encoder=encoder, graph_steps=steps, decoder=decoder, **changes)
    network = new_network(settings, VOCABULARY).eval()
    network.decoder.bias[0] = 4  # So that sequences end soon.
    alone = torch.cat([network.score(tensors(graph))[0] for graph in GRAPHS])
    torch.testing.assert_close(network.score(tensors(batch(GRAPHS)))[0], alone, atol=1e-4, rtol=0)
    results = in_pytorch(network).generate(STRUCTURES, "name")
    for structure, candidates in zip(STRUCTURES, results, strict=True):
        words, log_probability = candidates[-1]
        forced = network.score(tensors(VOCABULARY.graph(structure, words)))[0].sum()
        assert log_probability == pytest.approx(forced.item(), abs=1e-3)
    writer = in_pytorch(network).writer
    given = writer.score(writer.encode(GRAPHS), [graph["target.word"] for graph in GRAPHS])
    np.testing.assert_allclose(np.concatenate(given), alone.clamp(min=np.log(1e-12)), atol=1e-3)


@pytest.mark.parametrize("settings", [SMALL, PAPER], ids=["bundled", "paper"])
def test_the_export_equals_its_source(settings):
    network = new_network(settings, VOCABULARY).eval()
    network.decoder.bias[0] = 2
    encoder, decoder = export_generator(network, sample_graph(VOCABULARY))
    exported = CodeModel(Writer(Network(encoder), Network(decoder)), VOCABULARY, GraphSettings())
    for task, structures in (("name", STRUCTURES), ("doc", STRUCTURES), ("name", STRUCTURES[:1])):
        results = (
            exported.generate(structures, task),
            in_pytorch(network).generate(structures, task),
        )
        for found, expected in zip(*results, strict=True):
            assert found[0].words == expected[0].words
            assert found[0].log_probability == pytest.approx(expected[0].log_probability, abs=1e-3)

    small = compress(encoder, integers=True)
    assert len(small) < 0.75 * len(encoder)
    states = Network(small)(GRAPHS[1])["word.states"]
    np.testing.assert_allclose(states, Network(encoder)(GRAPHS[1])["word.states"], atol=0.15)
    restored = new_network(settings, VOCABULARY)
    import_weights(restored.reader, small)
    import_weights(Step(restored.decoder, CANDIDATES), compress(decoder, integers=False))
    torch.testing.assert_close(restored.state_dict(), network.state_dict(), atol=1e-3, rtol=1e-3)

    other = new_network(settings, VOCABULARY).eval()
    halves = with_weights(encoder, other.reader), with_weights(decoder, other.step(CANDIDATES))
    refilled = CodeModel(Writer(*map(Network, halves)), VOCABULARY, GraphSettings())
    found, expected = (m.weigh(STRUCTURES[1:2], [TARGETS]) for m in (refilled, in_pytorch(other)))
    for ours, theirs in zip(found[0], expected[0], strict=True):
        np.testing.assert_allclose(ours.log_probabilities, theirs.log_probabilities, atol=1e-3)
