"""AdamW, and Muon for the hidden layers' matrices."""

from typing import Any

import torch
from torch import Tensor, nn

BACKBONE = "backbone."  # What the name of a pretrained weight has in it.
_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # A polynomial that drives singular values toward 1.
_TABLE_RATE = 3.0  # Beside Muon, embeddings learn this much faster: most rows are seldom seen.


class Optimizer(torch.optim.AdamW):
    """With `muon`, a matrix moves along the orthogonal matrix nearest to its momentum.

    That is Muon (Jordan et al. 2024), with steps scaled to the size of AdamW's so that one learning
    rate serves both. PyTorch's own works in bf16, which many CPUs lack.
    """

    def __init__(
        self, network: nn.Module, weight_decay: float, muon: bool, backbone_rate: float = 1
    ) -> None:
        named = list(network.named_parameters())
        trained = [weight for name, weight in named if BACKBONE not in name]
        tables = {m.weight for m in network.modules() if isinstance(m, nn.Embedding) and muon}
        hidden = {p for p in trained if muon and p.ndim == 2 and min(p.shape) >= 16} - tables
        apart = tables | hidden
        groups: list[dict[str, Any]] = [
            {"params": [p for p in trained if p.ndim > 1 and p not in apart]},
            {"params": [p for p in trained if p.ndim <= 1], "weight_decay": 0.0},
        ]
        if muon:
            groups += [
                {"params": [p for p in trained if p in tables], "rate": _TABLE_RATE},
                {"params": [p for p in trained if p in hidden], "muon": True},
            ]
        if pretrained := [weight for name, weight in named if BACKBONE in name]:
            groups.append({"params": pretrained, "rate": backbone_rate, "weight_decay": 0.0})
        super().__init__(groups, weight_decay=weight_decay, fused=True)

    def set_rate(self, rate: float) -> None:
        for group in self.param_groups:
            group["lr"] = rate * group.get("rate", 1)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in (group for group in self.param_groups if group.get("muon")):
            for matrix in (p for p in group["params"] if p.grad is not None):
                state = self.state[matrix]
                state.setdefault("step", torch.zeros(()))  # AdamW expects it in a checkpoint.
                momentum = state.setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                update = orthogonal(matrix.grad.lerp(momentum, _MOMENTUM))
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.sub_(update, alpha=group["lr"] * 0.2 * max(matrix.shape) ** 0.5)
                matrix.grad = None  # AdamW then passes it over.
        return super().step(closure)


def orthogonal(matrix: Tensor) -> Tensor:
    """Roughly U Vᵀ, where U S Vᵀ is `matrix`."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonal(matrix.T).T
    a, b, c = _NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
