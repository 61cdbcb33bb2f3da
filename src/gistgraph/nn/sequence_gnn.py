"""The sequence GNN's encoder: embeddings, a sequence encoder, then messages over the graph."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn

from gistgraph.nn.encoders import ConvolutionEncoder
from gistgraph.nn.ggnn import GatedGraphNetwork, GatedReadout
from gistgraph.nn.messages import gather, mean, total
from gistgraph.nn.transformer import Rows, TransformerLayer
from gistgraph.settings import Count


@dataclass(frozen=True)
class SequenceGnnSettings:
    width: Count = 192
    heads: Count = 4
    dropout: float = 0.05
    features: bool = True  # Of each word, such as its role in the tree; the paper has none.
    # `transformer` has word order from a convolution, and `attention` from sinusoids, as published.
    encoder: Literal["transformer", "attention", "bilstm", "none"] = "transformer"
    encoder_layers: int = 1
    graph_width: Count = 64
    graph_steps: int = 3  # With none, there is no graph.
    readout: Literal["gated", "mean"] = "gated"
    layers_after_graph: int = 2  # Transformer layers; the paper has none.
    decoder: Literal["transformer", "lstm"] = "transformer"
    decoder_layers: Count = 2
    head_size: Count = 48  # Of the Transformer decoder's attention.
    pointer: bool = True
    coverage: bool = False
    follows: bool = False  # The pointer is told which words come after the last one written.
    endings: bool = False  # The encoder also says after which words a sentence could end.


class Sizes(NamedTuple):
    """The rows of each embedding table, and the kinds of edge."""

    words: int
    features: int
    nodes: int
    edges: int
    targets: int
    vectors: int = 0  # The size of a word's pretrained vector, if it has one.


def embedding(rows: int, width: int) -> nn.Embedding:
    """Small starting values, which a short training can outweigh even in a rare row."""
    table = nn.Embedding(rows, width)
    nn.init.normal_(table.weight, std=width**-0.5)
    return table


def owners(counts: Tensor, rows: int) -> Tensor:
    """The example that each of a table's `rows` belongs to, from the rows in each example."""
    if counts.shape[0] == 1:
        return counts.new_zeros(rows)
    return torch.repeat_interleave(counts, output_size=rows)


def sinusoids(places: Tensor, like: Tensor) -> Tensor:
    """The positional encoding of Vaswani et al. (2017), as wide as `like`."""
    half = like.shape[1] // 2
    angles = places[:, None] * 1e-4 ** (torch.arange(half, device=like.device) / half)
    return torch.cat([angles.sin(), angles.cos()], 1)


class BiLstm(nn.Module):
    """One LSTM along each example's words and one against them. Keeps [words, width]."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)

    def forward(self, words: Tensor, rows: Rows) -> Tensor:
        if torch.onnx.is_in_onnx_export():
            return self._as_onnx(words)
        # Two padded passes train several times as fast on a CPU as one over packed sequences.
        padded = rows.pad(words).float()
        places = torch.arange(padded.shape[1], device=words.device)
        lengths = len(places) if rows.padding is None else (~rows.padding).sum(1, keepdim=True)
        mirror = ((lengths - 1 - places) % len(places))[..., None].expand(*padded.shape[:2], 1)
        start = [padded.new_zeros(1, len(padded), self.lstm.hidden_size)] * 2

        def run(inputs: Tensor, weights: list[nn.Parameter]) -> Tensor:
            with torch.autocast("cpu", enabled=False):  # Not every CPU has a bf16 LSTM.
                return torch.lstm(inputs, start, [*weights], True, 1, 0, True, False, True)[0]

        along, against = self.lstm.all_weights
        back = run(padded.take_along_dim(mirror, 1), against).take_along_dim(mirror, 1)
        return rows.unpad(torch.cat([run(padded, along), back], 2))

    def _as_onnx(self, words: Tensor) -> Tensor:
        """ONNX's own operator, because the exporter would fix the length of the sequence."""

        def both_ways(name: str) -> Tensor:
            pair = [getattr(self.lstm, f"{name}_l0{way}") for way in ("", "_reverse")]
            entry, forget, cell, output = torch.stack(pair).chunk(4, 1)
            return torch.cat([entry, output, forget, cell], 1)

        bias = torch.cat([both_ways("bias_ih"), both_ways("bias_hh")], 1)
        size = self.lstm.hidden_size
        return torch.onnx.ops.symbolic(
            "LSTM",
            [words[:, None], both_ways("weight_ih"), both_ways("weight_hh"), bias],
            {"direction": "bidirectional", "hidden_size": size},
            dtype=words.dtype,
            shape=[words.shape[0], 2, 1, size],
        ).flatten(1)


class GraphLayer(nn.Module):
    """The GNN over a sequence's states and the extra nodes, which start from their labels.

    Returns the words' new states [words, width] and, if wanted, the readout [examples, width].
    """

    def __init__(self, settings: SequenceGnnSettings, sizes: Sizes, readout: bool = True) -> None:
        super().__init__()
        width, narrow = settings.width, settings.graph_width
        self.labels = embedding(sizes.nodes, narrow)
        self.enter = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, narrow))
        self.network = GatedGraphNetwork(narrow, sizes.edges, settings.graph_steps)
        self.merge = nn.Linear(narrow, width)
        nn.init.normal_(self.merge.weight, std=0.02)  # The layer starts near the identity.
        self.readout = GatedReadout(narrow) if readout and settings.readout == "gated" else None
        self.summarize = (
            nn.Sequential(nn.LayerNorm(narrow), nn.Linear(narrow, width)) if readout else None
        )

    def forward(self, words: Tensor, graph: Mapping[str, Tensor]) -> tuple[Tensor, Tensor | None]:
        at, nodes = graph["word.at>node"], self.labels(graph["node.kind"])
        count, examples = nodes.shape[0], graph["example.nodes"].shape[0]
        entering = self.enter(words)
        nodes = nodes.to(entering.dtype) + total(entering, at, count)
        nodes = self.network(
            nodes, graph["edge.kind"], graph["edge.source>node"], graph["edge.target>node"]
        )
        words = words + self.merge(gather(nodes, at))
        if self.summarize is None:
            return words, None
        pool = self.readout or mean
        whole = pool(nodes.float(), owners(graph["example.nodes"], count), examples)
        return words, self.summarize(whole)


class SequenceGnnEncoder(nn.Module):
    """Maps a flattened batch to a state for each word, and one for each example."""

    def __init__(self, settings: SequenceGnnSettings, sizes: Sizes) -> None:
        super().__init__()
        width, kind = settings.width, settings.encoder

        def attention(count: int) -> list[nn.Module]:
            return [TransformerLayer(width, settings.heads, settings.dropout) for _ in range(count)]

        self.words = embedding(sizes.words, width)
        self.features = embedding(sizes.features, width) if settings.features else None
        self.vectors = nn.Linear(sizes.vectors, width, bias=False) if sizes.vectors else None
        self.sinusoids = kind == "attention"
        self.embedded = nn.Sequential(nn.LayerNorm(width), nn.Dropout(settings.dropout))
        self.order = ConvolutionEncoder(width, 1) if kind == "transformer" else None
        self.before = nn.ModuleList(
            attention(settings.encoder_layers)
            if kind in ("transformer", "attention")
            else [BiLstm(width) for _ in range(settings.encoder_layers if kind == "bilstm" else 0)]
        )
        self.graph = GraphLayer(settings, sizes) if settings.graph_steps else None
        self.after = nn.ModuleList(attention(settings.layers_after_graph))
        self.norm = nn.LayerNorm(width)

    def forward(self, graph: Mapping[str, Tensor]) -> tuple[Tensor, Tensor, Rows]:
        """The words' states [words, width], the examples' [examples, width], and their layout."""
        examples = graph["example.words"].shape[0]
        owner = owners(graph["example.words"], graph["word.id"].shape[0])
        rows = Rows(owner, examples)
        words = self.words(graph["word.id"])
        if self.features:
            words = words + 0.5 * self.features(graph["word.features"]).sum(1)
        if self.vectors:
            words = words + self.vectors(graph["word.vector"])
        words = self.embedded(words)
        if self.sinusoids:
            counts = graph["example.words"]
            places = torch.arange(owner.shape[0], device=owner.device)
            words = words + sinusoids(places - gather(counts.cumsum(0) - counts, owner), words)
        if self.order:
            words = self.order(words, graph)
        for layer in self.before:
            words = layer(words, rows)
        readout = None
        if self.graph:
            words, readout = self.graph(words, graph)
        for layer in self.after:
            words = layer(words, rows)
        words = self.norm(words)
        whole = mean(words, owner, examples)
        return words, whole if readout is None else whole + readout, rows
