"""HAHSum's redundancy layer (section 3.4.3)."""

import torch
from torch import Tensor, nn

from gistgraph.nn.messages import GraphAttention, gather, mean
from gistgraph.nn.transformer import Rows, SelfAttention


class RedundancyGate(nn.Module):
    """Takes from each sentence what its likely neighbours along Similar edges already say.

    g_i = mean_j(P_j h_j);  h_i' = W_c h_i − h_iᵀ W_r tanh(g_i);
    p = σ(f([h_i ; h_i']));  the result is p ⊙ h_i + (1 − p) ⊙ h_i'.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.content = nn.Linear(width, width, bias=False)  # W_c
        self.redundancy = nn.Linear(width, width, bias=False)  # W_r
        self.gate = nn.Linear(2 * width, width)  # f
        nn.init.eye_(self.content.weight)
        nn.init.zeros_(self.redundancy.weight)

    def forward(self, states: Tensor, chances: Tensor, source: Tensor, target: Tensor) -> Tensor:
        said = mean(gather(chances * states, source), target, states.shape[0])
        overlap = (states * self.redundancy(said.tanh())).sum(1, keepdim=True)
        reduced = self.content(states) - overlap
        keep = self.gate(torch.cat([states, reduced], 1)).sigmoid()
        return reduced + keep * (states - reduced)


class RedundancyLayer(nn.Module):
    """Labels the sentences, and `steps - 1` times passes the labels on and labels them again.

    Each step is h = GAT(GAT(h)) along Similar edges, then P = σ(FFN(LN(h + MHAtt(h)))), with the
    gate between steps. `hops` is the number of GATs; with no `heads` there is no MHAtt. Returns
    the last states [sentences, width] and every step's logits [sentences, steps].
    """

    def __init__(self, width: int, steps: int, hops: int, heads: int) -> None:
        super().__init__()
        self.hops = nn.ModuleList(GraphAttention(width) for _ in range(hops))
        self.attention = SelfAttention(width, heads) if heads else None
        self.norm = nn.LayerNorm(width)
        self.classify = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))
        self.gates = nn.ModuleList(RedundancyGate(width) for _ in range(steps - 1))

    def forward(
        self, states: Tensor, source: Tensor, target: Tensor, rows: Rows
    ) -> tuple[Tensor, Tensor]:
        logits: list[Tensor] = []
        for gate in (None, *self.gates):
            if gate is not None:
                states = gate(states, logits[-1].sigmoid(), source, target)
            for hop in self.hops:
                states = hop(states, source, target)
            labelled = self.norm(
                states + self.attention(states, rows) if self.attention else states
            )
            logits.append(self.classify(labelled))
        return labelled, torch.cat(logits, 1)
