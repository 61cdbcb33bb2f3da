"""Self-attention among the nodes of each graph in a flattened batch."""

import torch
from torch import Tensor, nn


class Rows:
    """Lays the nodes of a batch out with one padded row a graph, and back.

    `owner` gives each node's graph, in rising order.
    """

    def __init__(self, owner: Tensor, graphs: int) -> None:
        self.graphs = graphs
        self.padding: Tensor | None = None  # [graphs, longest]; a lone graph needs none.
        if graphs > 1:
            counts = owner.new_zeros(graphs).index_add(0, owner, torch.ones_like(owner))
            longest = int(counts.max())
            starts = counts.cumsum(0) - counts
            columns = torch.arange(longest, device=owner.device)
            self.padding = columns >= counts[:, None]
            self._nodes = (starts[:, None] + columns).clamp(max=len(owner) - 1).flatten()
            self._cells = torch.arange(len(owner), device=owner.device) + (
                owner * longest - starts[owner]
            )

    def pad(self, nodes: Tensor) -> Tensor:
        if self.padding is None:
            return nodes[None]
        return nodes.index_select(0, self._nodes).unflatten(0, (self.graphs, -1))

    def unpad(self, rows: Tensor) -> Tensor:
        if self.padding is None:
            return rows.squeeze(0)
        return rows.flatten(0, 1).index_select(0, self._cells)


class SelfAttention(nn.Module):
    """softmax(QKᵀ / √d) V with several heads. Maps [nodes, width] to the same shape.

    Written as matrix products, whose backward pass is faster on a CPU than the fused kernel's.
    """

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.size = heads, width // heads
        self.project = nn.Linear(width, 3 * heads * self.size)
        self.merge = nn.Linear(heads * self.size, width)

    def forward(self, nodes: Tensor, rows: Rows) -> Tensor:
        split = rows.pad(self.project(nodes)).view(rows.graphs, -1, 3 * self.heads, self.size)
        query, key, value = split.transpose(1, 2).chunk(3, 1)  # each [graphs, heads, row, size]
        logits = (query * self.size**-0.5) @ key.transpose(2, 3)
        if rows.padding is not None:
            logits += torch.where(rows.padding[:, None, None], -torch.inf, 0)
        mixed = (logits.softmax(-1) @ value).transpose(1, 2)
        return self.merge(rows.unpad(mixed.reshape(rows.graphs, -1, self.heads * self.size)))


class TransformerLayer(nn.Module):
    """x += Attention(LN(x)); x += FFN(LN(x))."""

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attention = SelfAttention(width, heads)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, nodes: Tensor, rows: Rows) -> Tensor:
        nodes = nodes + self.dropout(self.attention(self.norm(nodes), rows))
        return nodes + self.dropout(self.feed_forward(nodes))
