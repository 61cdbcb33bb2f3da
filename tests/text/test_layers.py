"""Each layer against its equation, written as a loop."""

import pytest
import torch
from torch.nn import functional

from gistgraph.nn.messages import GraphAttention
from gistgraph.nn.redundancy import RedundancyGate
from gistgraph.nn.transformer import Rows, SelfAttention

# Node 0 hears three others, and node 3 none.
SOURCE, TARGET = torch.tensor([[1, 2, 3, 0, 0], [0, 0, 0, 1, 2]])


@pytest.fixture
def nodes():
    torch.manual_seed(0)
    return torch.randn(4, 6)


def scrambled(layer):
    for weight in layer.parameters():
        torch.nn.init.normal_(weight, std=0.4)
    return layer


def test_graph_attention(nodes):
    layer = scrambled(GraphAttention(6))
    a = torch.cat([layer.attend_target.weight[0], layer.attend_source.weight[0]])
    for i, result in enumerate(layer(nodes, SOURCE, TARGET)):
        heard = torch.zeros(6)
        if neighbours := [layer.shared(nodes[j]) for j in SOURCE[i == TARGET]]:
            e = torch.stack([a @ torch.cat([layer.shared(nodes[i]), n]) for n in neighbours])
            heard = functional.leaky_relu(e, 0.2).softmax(0) @ torch.stack(neighbours)
        torch.testing.assert_close(result, functional.elu(heard) + layer.own(nodes[i]))


def test_redundancy_gate(nodes):
    layer, chances = scrambled(RedundancyGate(6)), torch.rand(4, 1)
    for i, result in enumerate(layer(nodes, chances, SOURCE, TARGET)):
        h, neighbours = nodes[i], SOURCE[i == TARGET]
        g = sum((chances[j] * nodes[j] for j in neighbours), torch.zeros(6)) / max(
            len(neighbours), 1
        )
        reduced = layer.content.weight @ h - h @ layer.redundancy.weight @ g.tanh()
        p = layer.gate(torch.cat([h, reduced])).sigmoid()
        torch.testing.assert_close(result, h * p + reduced * (1 - p))


def test_attention_stays_within_each_graph(nodes):
    layer = scrambled(SelfAttention(6, heads=2))
    result = layer(nodes, Rows(torch.tensor([0, 1, 1, 1]), graphs=2))
    for own in (slice(0, 1), slice(1, 4)):
        query, key, value = layer.project(nodes[own]).view(-1, 3, 2, 3).permute(1, 2, 0, 3)
        mixed = functional.scaled_dot_product_attention(query, key, value)
        torch.testing.assert_close(result[own], layer.merge(mixed.transpose(0, 1).flatten(1)))
