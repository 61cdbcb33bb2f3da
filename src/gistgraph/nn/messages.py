"""Passing messages along edges: sums, means and graph attention."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def gather(nodes: Tensor, index: Tensor) -> Tensor:
    """`nodes[index]`, in the form that is fastest both to differentiate and once exported."""
    return nodes.index_select(0, index)


def total(messages: Tensor, target: Tensor, count: int) -> Tensor:
    """Sum `messages` [edges, width] into their `count` targets."""
    return messages.new_zeros(count, messages.shape[1]).index_add(0, target, messages)


def mean(messages: Tensor, target: Tensor, count: int, weights: Tensor | None = None) -> Tensor:
    """The mean of each target's messages, by `weights` [edges, 1] if given; zero with none."""
    if weights is None:
        weights = torch.ones_like(messages[:, :1])
    else:
        messages = messages * weights
    return total(messages, target, count) / total(weights, target, count).clamp(min=1e-12)


def positive(logits: Tensor) -> Tensor:
    """Weights that make `mean` a softmax. The bound stands in for subtracting each maximum."""
    return logits.float().clamp(-20, 20).exp()


class GraphAttention(nn.Module):
    """HAHSum, section 3.3. Maps [nodes, width] to the same shape.

    e_ij = LeakyReLU(a · [W x_i ; W x_j]);  α_ij = softmax_j(e_ij);
    x_i' = ELU(Σ_j α_ij W x_j) + W' x_i, over the edges j → i.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.shared = nn.Linear(width, width, bias=False)  # W
        self.attend_target = nn.Linear(width, 1, bias=False)  # the two halves of a
        self.attend_source = nn.Linear(width, 1, bias=False)
        self.own = nn.Linear(width, width, bias=False)  # W'
        nn.init.eye_(self.own.weight)  # A deep stack then starts by passing its input on.

    def forward(self, nodes: Tensor, source: Tensor, target: Tensor) -> Tensor:
        shared = self.shared(nodes)
        logits = gather(self.attend_target(shared), target)
        logits = logits + gather(self.attend_source(shared), source)
        weights = positive(functional.leaky_relu(logits, 0.2))
        heard = mean(gather(shared, source), target, nodes.shape[0], weights)
        return functional.elu(heard) + self.own(nodes)
