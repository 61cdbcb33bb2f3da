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
        slots = 2 * self.kinds
        sent = torch.cat([source * slots + kind, target * slots + kind + self.kinds])
        receiver = torch.cat([target, source])
        for _ in range(self.steps):
            messages = gather(self.messages(nodes).reshape(-1, nodes.shape[1]), sent)
            nodes = self.update(total(messages, receiver, nodes.shape[0]), nodes)
        return nodes


class GatedReadout(nn.Module):
    """ê = Σ_v σ(w(h_v)) ℵ(h_v), over each graph's nodes. Maps [nodes, width] to [graphs, width]."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gate = nn.Linear(width, 1)  # w
        self.project = nn.Linear(width, width)  # ℵ

    def forward(self, nodes: Tensor, owner: Tensor, graphs: int) -> Tensor:
        return total((self.gate(nodes).sigmoid() * self.project(nodes)).float(), owner, graphs)
