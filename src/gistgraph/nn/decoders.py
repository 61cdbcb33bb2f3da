"""LSTM and Transformer decoders, with attention, a pointer and coverage.

Shapes are [examples, beams, steps, ...]. Training takes every step of one beam at once, and search
takes one step of several beams, through the same code. What a decoder remembers of earlier steps is
one tensor, `past`.
"""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn

from gistgraph.nn.sequence_gnn import SequenceGnnSettings, embedding
from gistgraph.runtime.beam import UNKNOWN

_POSITIONS = 128
HIDDEN = -1e4  # Added to the score of what must not be attended to.


class Memory(NamedTuple):
    """What the decoder reads, padded to [examples, words, ...]."""

    states: Tensor
    keys: Tensor  # Each Transformer layer's keys and values.
    copies: Tensor  # The target that each word is written as; -1 for padding.

    @property
    def mask(self) -> Tensor:
        return torch.where(self.copies < 0, HIDDEN, 0.0)[:, None]


class Bridge(nn.Module):
    """The part of decoding that is done once for an example: its keys and its first `past`."""

    def __init__(self, settings: SequenceGnnSettings) -> None:
        super().__init__()
        lstm = settings.decoder == "lstm"
        size = 2 * settings.decoder_layers * (settings.width if lstm else settings.head_size)
        self.start = nn.Linear(settings.width, size)
        self.keys = None if lstm else nn.Linear(settings.width, size)

    def forward(self, words: Tensor, whole: Tensor) -> tuple[Tensor, Tensor]:
        return self.keys(words) if self.keys else words[:, :1], self.start(whole)


class SharedKeyAttention(nn.Module):
    """softmax(QKᵀ / √d + mask) V, with one K and V for all heads (Shazeer 2019).

    Heads and beams then become rows of a single matrix product, and `past` stays small.
    """

    def __init__(self, width: int, heads: int, size: int) -> None:
        super().__init__()
        self.heads, self.size = heads, size
        self.query = nn.Linear(width, heads * size)
        self.merge = nn.Linear(heads * size, width)

    def forward(self, inputs: Tensor, key: Tensor, value: Tensor, mask: Tensor | None) -> Tensor:
        query = self.query(inputs).reshape(*key.shape[:-2], -1, self.size)
        logits = query @ key.transpose(-1, -2) * self.size**-0.5
        mixed = (logits if mask is None else logits + mask).softmax(-1) @ value
        return self.merge(mixed.reshape(*inputs.shape[:-1], self.heads * self.size))


class TransformerDecoderLayer(nn.Module):
    """x += Attention(LN(x), earlier steps); x += Attention(LN(x), memory); x += FFN(LN(x))."""

    def __init__(self, settings: SequenceGnnSettings) -> None:
        super().__init__()
        width, heads, size = settings.width, settings.heads, settings.head_size
        self.own_norm, self.memory_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.own_keys = nn.Linear(width, 2 * size)
        self.own = SharedKeyAttention(width, heads, size)
        self.memory = SharedKeyAttention(width, heads, size)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.ReLU(), nn.Linear(3 * width, width)
        )
        self.dropout = nn.Dropout(settings.dropout)

    def forward(
        self, inputs: Tensor, past: Tensor, keys: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        normal, steps, size = self.own_norm(inputs), inputs.shape[2], self.own.size
        past = torch.cat([past, self.own_keys(normal)], 2)
        later = None
        if steps > 1:
            later = inputs.new_full((steps, past.shape[2]), HIDDEN).triu(past.shape[2] - steps + 1)
            later = later.repeat_interleave(self.own.heads, 0)
        inputs = inputs + self.dropout(self.own(normal, past[..., :size], past[..., size:], later))
        read = self.memory(self.memory_norm(inputs), keys[..., :size], keys[..., size:], mask)
        inputs = inputs + self.dropout(read)
        return inputs + self.dropout(self.feed_forward(inputs)), past


class LstmDecoderLayer(nn.Module):
    """An LSTM, whose `past` is its state and its cell side by side."""

    def __init__(self, settings: SequenceGnnSettings) -> None:
        super().__init__()
        self.cell = nn.LSTMCell(settings.width, settings.width)

    def forward(
        self, inputs: Tensor, past: Tensor, keys: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        width = self.cell.hidden_size
        flat = past.reshape(-1, 2 * width)
        state, cell = flat[:, :width], flat[:, width:]
        outputs = []
        for step in inputs.flatten(0, 1).unbind(1):
            state, cell = self.cell(step, (state, cell))
            outputs.append(state)
        return torch.stack(outputs, 1).view_as(inputs), torch.cat([state, cell], 1).view_as(past)


class Decoded(NamedTuple):
    outputs: Tensor  # [examples, beams, steps, width]
    scores: Tensor  # of attention: [examples, beams, steps, words]
    past: Tensor
    coverage: Tensor  # The attention that each word has had: [examples, beams, words].
    overlap: Tensor | None  # The coverage loss of each step, Σ_i min(a_i, c_i).


class Decoder(nn.Module):
    """e_i = (W y) · m_i - w c_i;  a = softmax(e);  o = LN(y + W' Σ_i a_i m_i).

    y is the last layer's state, m the memory and c the coverage (See et al. 2017). One softmax over
    the vocabulary's scores E o and, with a pointer, the scores e, gives the next word.
    """

    def __init__(self, settings: SequenceGnnSettings, targets: int) -> None:
        super().__init__()
        width, lstm = settings.width, settings.decoder == "lstm"
        self.pointer, self.targets, self.scale = settings.pointer, targets, width**0.5
        self.words = embedding(targets, width)  # E
        self.bias = nn.Parameter(torch.zeros(targets))
        self.positions = embedding(_POSITIONS, width)
        self.copied = nn.Linear(width, width) if settings.pointer else None
        self.follows = nn.Linear(width, 2) if settings.pointer and settings.follows else None
        self.layers = nn.ModuleList(
            (LstmDecoderLayer if lstm else TransformerDecoderLayer)(settings)
            for _ in range(settings.decoder_layers)
        )
        self.state_norm, self.norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.query = nn.Linear(width, width)  # W
        self.read = nn.Linear(width, width)  # W'
        self.covered = nn.Parameter(torch.ones(1)) if settings.coverage else None  # w

    def forward(
        self, previous: Tensor, position: Tensor, past: Tensor, coverage: Tensor, memory: Memory
    ) -> Decoded:
        mask, shape = memory.mask, previous.shape
        known = torch.where(previous < self.targets, previous, UNKNOWN)
        states = (self.words(known) + self.positions(position.clamp(max=_POSITIONS - 1))) * (
            self.scale / 2
        )
        if self.copied:
            # Where the last word stands in the source tells what is likely to follow it.
            same = (previous.flatten(1)[:, :, None] == memory.copies[:, None]).float()
            same = same / same.sum(-1, keepdim=True).clamp(min=1)
            states = states + self.copied(same @ memory.states).reshape(*shape, -1)
        size, pasts = past.shape[-1] // len(self.layers), []
        for number, layer in enumerate(self.layers):
            own = slice(number * size, (number + 1) * size)
            states, remembered = layer(states, past[..., own], memory.keys[..., own], mask)
            pasts.append(remembered)
        states = self.state_norm(states)
        query = self.query(states).flatten(1, 2) / self.scale
        scores = ((query @ memory.states.transpose(1, 2)).float() + mask).reshape(*shape, -1)
        if self.follows:
            adjacent = nn.functional.pad(same, (1, 0))[:, :, :-1]
            pulls = 4 * self.follows(states).flatten(1, 2)
            pull = pulls[:, :, :1] * adjacent + pulls[:, :, 1:] * adjacent.cumsum(2)
            scores = scores + pull.reshape(*shape, -1)
        overlap = None
        if self.covered is not None:
            steps, overlaps = [], []
            for step in scores.unbind(2):
                steps.append(step - self.covered * coverage)
                attention = steps[-1].softmax(-1)
                overlaps.append(torch.minimum(attention, coverage).sum(-1))
                coverage = coverage + attention
            scores, overlap = torch.stack(steps, 2), torch.stack(overlaps, 2)
        read = self.read(scores.softmax(-1).flatten(1, 2) @ memory.states).view_as(states)
        return Decoded(self.norm(states + read), scores, torch.cat(pasts, -1), coverage, overlap)

    def logits(self, outputs: Tensor, scores: Tensor) -> Tensor:
        """For each row, the vocabulary's scores and then those of copying each word."""
        written = nn.functional.linear(outputs, self.words.weight, self.bias)
        return torch.cat([written.float(), scores], -1) if self.pointer else written.float()

    def log_probability(self, logits: Tensor, word: Tensor, copies: Tensor) -> Tensor:
        """Of one word a row, by every way of producing it. `copies` is [rows, words]."""
        logs = logits.log_softmax(-1)
        known = word < self.targets
        written = logs.gather(1, torch.where(known, word, UNKNOWN)[:, None])
        if not self.pointer:
            return written[:, 0]
        ways = torch.cat([written, logs[:, self.targets :]], 1)
        right = torch.cat([known[:, None], copies == word[:, None]], 1)
        return ways.masked_fill(~right, HIDDEN).logsumexp(1)


class Step(nn.Module):
    """One step of search, as it is exported: each beam's likeliest next words, and the chance
    of one given word.
    """

    def __init__(self, decoder: Decoder, candidates: int) -> None:
        super().__init__()
        self.decoder, self.candidates = decoder, candidates

    def forward(self, inputs: Mapping[str, Tensor]) -> dict[str, Tensor]:
        decoder, previous, given = self.decoder, inputs["beam.word"], inputs["beam.given"]
        memory = Memory(inputs["memory.states"], inputs["memory.keys"], inputs["memory.copies"])
        decoded = decoder(
            previous[:, :, None],
            inputs["step.position"],
            inputs["beam.past"],
            inputs["beam.coverage"],
            memory,
        )
        logits = decoder.logits(decoded.outputs.flatten(0, 2), decoded.scores.flatten(0, 2))
        chances = logits.softmax(-1).reshape(*previous.shape, -1)
        if decoder.pointer:
            # Each position's chance moves to the word that it is written as.
            copied = chances[..., decoder.targets :]
            words = memory.copies.clamp(min=0)[:, None].expand_as(copied)
            places = torch.arange(copied.shape[2]).expand_as(copied) + decoder.targets
            chances = chances.scatter_add(
                2, torch.cat([places, words], 2), torch.cat([-copied, copied], 2)
            )
        else:
            given = torch.where(given < decoder.targets, given, UNKNOWN)
        return chosen(chances, given, self.candidates, decoded.past, decoded.coverage)


def chosen(
    chances: Tensor, given: Tensor, candidates: int, past: Tensor, coverage: Tensor
) -> dict[str, Tensor]:
    """What a step returns, from the chance of every word [examples, beams, words]."""
    best = chances.topk(candidates)
    return {
        "next.chances": best.values,
        "next.words": best.indices,
        "next.given": chances.gather(2, given[:, :, None])[:, :, 0],
        "next.past": past,
        "next.coverage": coverage + 0,  # An export cannot return its input as it is.
    }
