"""Sequence encoders over the words of a text graph. Each maps [words, width] to the same shape."""

from collections.abc import Mapping

from torch import Tensor, nn

from gistgraph.nn.messages import gather
from gistgraph.nn.transformer import Rows, TransformerLayer


class ConvolutionEncoder(nn.Module):
    """x_i += ReLU(W [x_{i-1} ; x_i ; x_{i+1}]) in each layer, along the Next edges."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in range(layers))

    def forward(self, words: Tensor, graph: Mapping[str, Tensor]) -> Tensor:
        window = graph["word.next>word"].flatten()
        for layer in self.layers:
            words = words + layer(gather(words, window).view(-1, 3 * words.shape[1])).relu()
        return words


class TransformerEncoder(nn.Module):
    """Attention among all the words of a passage, so it wants short passages."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.order = ConvolutionEncoder(width, 1)  # Attention alone cannot see word order.
        self.layers = nn.ModuleList(TransformerLayer(width, 2, 0.1) for _ in range(layers))

    def forward(self, words: Tensor, graph: Mapping[str, Tensor]) -> Tensor:
        passage = gather(graph["sentence.in>passage"], graph["word.in>sentence"])
        rows = Rows(passage, len(graph["passage.words"]))
        words = self.order(words, graph)
        for layer in self.layers:
            words = layer(words, rows)
        return words


ENCODERS = {"convolution": ConvolutionEncoder, "transformer": TransformerEncoder}
