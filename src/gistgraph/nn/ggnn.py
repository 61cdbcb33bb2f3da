"""The gated graph neural network and its readout (Structured Neural Summarization, section 3)."""

import torch
from torch import Tensor, nn

from gistgraph.nn.messages import gather, total


class GatedGraphNetwork(nn.Module):
    """m_v = Σ f_k(h_u) over the edges u → v of kind k;  h_v ← GRU(m_v, h_v), `steps` times.

    Each f_k is linear, and each kind has a backward twin with weights of its own. Maps
    [nodes, width] to the same shape.
    """

    def __init__(self, width: int, kinds: int, steps: int) -> None:
        super().__init__()
        self.kinds, self.steps = kinds, steps
        self.messages = nn.Linear(width, 2 * kinds * width)  # Every f_k, side by side.
        self.update = nn.GRUCell(width, width)

    def forward(self, nodes: Tensor, kind: Tensor, source: Tensor, target: Tensor) -> Tensor:
        kind = torch.cat([kind, kind + self.kinds])
        sender, receiver = torch.cat([source, target]), torch.cat([target, source])
        if self.training:
            kind, order = kind.sort(stable=True)
            sender, receiver = sender[order], receiver[order]
        send = self._along_edges if self.training else self._from_every_node
        for _ in range(self.steps):
            nodes = self.update(total(send(nodes, kind, sender), receiver, nodes.shape[0]), nodes)
        return nodes

    def _from_every_node(self, nodes: Tensor, kind: Tensor, sender: Tensor) -> Tensor:
        """Each edge's message, in the one matrix product that an export can hold."""
        messages = self.messages(nodes).reshape(-1, nodes.shape[1])
        return gather(messages, sender * (2 * self.kinds) + kind)

    def _along_edges(self, nodes: Tensor, kind: Tensor, sender: Tensor) -> Tensor:
        """The same for edges in order of kind, with less work: most nodes send few kinds."""
        slots = 2 * self.kinds
        senders = gather(nodes, sender).split(kind.bincount(minlength=slots).tolist())
        weights, biases = self.messages.weight.chunk(slots), self.messages.bias.chunk(slots)
        return torch.cat([*map(nn.functional.linear, senders, weights, biases)])


class GatedReadout(nn.Module):
    """ê = Σ_v σ(w(h_v)) ℵ(h_v), over each graph's nodes. Maps [nodes, width] to [graphs, width]."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gate = nn.Linear(width, 1)  # w
        self.project = nn.Linear(width, width)  # ℵ

    def forward(self, nodes: Tensor, owner: Tensor, graphs: int) -> Tensor:
        return total((self.gate(nodes).sigmoid() * self.project(nodes)).float(), owner, graphs)
