"""The graph component between the halves of a pretrained encoder-decoder, such as T5.

Words are the backbone's pieces, numbered from `FIRST_PIECE`. END stands for its start mark when it
is read, and for its end mark when it is written.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from gistgraph.nn.decoders import chosen
from gistgraph.nn.sequence_gnn import GraphLayer, SequenceGnnSettings, Sizes, owners
from gistgraph.nn.transformer import Rows
from gistgraph.runtime.beam import END
from gistgraph.text.writing.lexicon import FIRST_PIECE


class BackboneReader(nn.Module):
    """The graph's layer starts at zero, so the whole starts out equal to the plain model."""

    def __init__(self, encoder: nn.Module, settings: SequenceGnnSettings, sizes: Sizes) -> None:
        super().__init__()
        self.backbone = encoder
        self.graph = GraphLayer(settings, sizes, readout=False) if settings.graph_steps else None
        if self.graph:
            nn.init.zeros_(self.graph.merge.weight)
            nn.init.zeros_(self.graph.merge.bias)

    def read(self, graph: Mapping[str, Tensor]) -> tuple[Tensor, Rows]:
        counts, pieces = graph["example.words"], graph["word.id"] - FIRST_PIECE
        rows = Rows(owners(counts, pieces.shape[0]), counts.shape[0])
        mask = None if rows.padding is None else ~rows.padding
        encoded = self.backbone(input_ids=rows.pad(pieces), attention_mask=mask)
        words = rows.unpad(encoded.last_hidden_state)
        return self.graph(words, graph)[0] if self.graph else words, rows

    def forward(self, graph: Mapping[str, Tensor]) -> dict[str, Tensor]:
        words = self.read(graph)[0]
        return {"word.states": words, "word.keys": words[:, :2], "example.past": words[:1, :1] * 0}


class BackboneStep(nn.Module):
    """One step of search. `past` holds the words so far, which are all decoded again."""

    def __init__(self, backbone: Any, candidates: int) -> None:
        super().__init__()
        self.backbone, self.candidates = backbone, candidates

    def log_chances(self, previous: Tensor, states: Tensor, mask: Tensor | None) -> Tensor:
        """From [examples, steps] to [examples, steps, words]."""
        config = self.backbone.config
        start = config.decoder_start_token_id
        logs = self.backbone(
            encoder_outputs=(states,),
            attention_mask=mask,
            decoder_input_ids=torch.where(previous == END, start, previous - FIRST_PIECE),
            use_cache=False,
        ).logits.float()
        logs = logs.log_softmax(-1)
        ending = torch.arange(logs.shape[2], device=logs.device) == config.eos_token_id
        end = logs[:, :, config.eos_token_id, None]
        return torch.cat([end, end - 1e4, logs.masked_fill(ending, -1e4)], 2)

    def forward(self, inputs: Mapping[str, Tensor]) -> dict[str, Tensor]:
        word = inputs["beam.word"]
        past = torch.cat([inputs["beam.past"], word[:, :, None, None].float()], 2)
        states, copies = (
            inputs[name][:, None].expand(*word.shape, *inputs[name].shape[1:]).flatten(0, 1)
            for name in ("memory.states", "memory.copies")
        )
        logs = self.log_chances(past[:, :, 1:, 0].flatten(0, 1).long(), states, copies >= 0)
        chances = logs[:, -1].exp().reshape(*word.shape, -1)
        return chosen(chances, inputs["beam.given"], self.candidates, past, inputs["beam.coverage"])


class BackboneGenerator(nn.Module):
    """Maps a batch with targets to the mean of -log p(word)."""

    def __init__(self, backbone: Any, settings: SequenceGnnSettings, sizes: Sizes) -> None:
        super().__init__()
        self.reader = BackboneReader(backbone.get_encoder(), settings, sizes)
        self.backbone = backbone

    def step(self, candidates: int) -> BackboneStep:
        return BackboneStep(self.backbone, candidates)

    def forward(self, graph: Mapping[str, Tensor]) -> Tensor:
        target, counts = graph["target.word"], graph["example.targets"]
        steps = Rows(owners(counts, target.shape[0]), counts.shape[0])
        words, rows = self.reader.read(graph)
        mask = None if rows.padding is None else ~rows.padding
        logs = self.step(1).log_chances(steps.pad(target.roll(1)), rows.pad(words), mask)
        return -steps.unpad(logs).gather(1, target[:, None]).mean()
