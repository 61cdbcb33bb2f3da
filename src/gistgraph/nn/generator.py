"""The sequence GNN whole: its two exported halves, and the loss that trains them."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from gistgraph.nn.decoders import Bridge, Decoder, Memory, Step
from gistgraph.nn.messages import gather
from gistgraph.nn.sequence_gnn import SequenceGnnEncoder, SequenceGnnSettings, Sizes, owners
from gistgraph.nn.transformer import Rows

UNLABELLED = -1
_ENDING_WEIGHT = 4.0


class Reader(nn.Module):
    """Everything that is computed once for an example."""

    def __init__(self, settings: SequenceGnnSettings, sizes: Sizes) -> None:
        super().__init__()
        self.encoder = SequenceGnnEncoder(settings, sizes)
        self.bridge = Bridge(settings)
        self.endings = nn.Linear(settings.width, 1) if settings.endings else None

    def read(self, graph: Mapping[str, Tensor]) -> tuple[dict[str, Tensor], Rows]:
        words, whole, rows = self.encoder(graph)
        keys, past = self.bridge(words, whole)
        read = {"word.states": words, "word.keys": keys, "example.past": past}
        return read | ({"word.endings": self.endings(words)[:, 0]} if self.endings else {}), rows

    def forward(self, graph: Mapping[str, Tensor]) -> dict[str, Tensor]:
        return self.read(graph)[0]


class Generator(nn.Module):
    """Maps a batch with targets to the mean of -log p(word), plus any other losses."""

    def __init__(self, settings: SequenceGnnSettings, sizes: Sizes) -> None:
        super().__init__()
        self.reader = Reader(settings, sizes)
        self.decoder = Decoder(settings, sizes.targets)

    def step(self, candidates: int) -> Step:
        return Step(self.decoder, min(candidates, self.decoder.targets))

    def forward(self, graph: Mapping[str, Tensor]) -> Tensor:
        read = self.reader.read(graph)
        logs, overlap = self.score(graph, read)
        loss = -logs.mean() if overlap is None else (overlap - logs).mean()
        if "word.ending" in graph and (logits := read[0].get("word.endings")) is not None:
            known = (graph["word.ending"] != UNLABELLED).float()
            errors = nn.functional.binary_cross_entropy_with_logits(
                logits.float(), graph["word.ending"] * known, known, reduction="sum"
            )
            loss = loss + _ENDING_WEIGHT * errors / known.sum().clamp(min=1)
        return loss

    def score(
        self, graph: Mapping[str, Tensor], encoded: tuple[dict[str, Tensor], Rows] | None = None
    ) -> tuple[Tensor, Tensor | None]:
        """The log probability and the coverage loss of each target word."""
        target = graph["target.word"]
        owner = owners(graph["example.targets"], target.shape[0])
        steps = Rows(owner, graph["example.targets"].shape[0])
        read, rows = encoded or self.reader.read(graph)
        copies = rows.pad(graph["word.copy"])
        if rows.padding is not None:
            copies = copies.masked_fill(rows.padding, -1)
        memory = Memory(rows.pad(read["word.states"]), rows.pad(read["word.keys"]), copies)
        # Each target ends with END, which is also the word that the next one starts from.
        previous = steps.pad(target.roll(1))[:, None]
        decoded = self.decoder(
            previous,
            torch.arange(previous.shape[2], device=target.device),
            read["example.past"][:, None, None],
            torch.zeros_like(copies[:, None], dtype=torch.float32),
            memory,
        )
        logits = self.decoder.logits(
            steps.unpad(decoded.outputs[:, 0]), steps.unpad(decoded.scores[:, 0])
        )
        logs = self.decoder.log_probability(logits, target, gather(copies, owner))
        return logs, None if decoded.overlap is None else steps.unpad(decoded.overlap[:, 0])
