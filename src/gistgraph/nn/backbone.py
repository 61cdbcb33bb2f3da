"""A pretrained encoder under HAHSum's layers (section 3.4.1)."""

from collections.abc import Mapping

from torch import Tensor, nn

from gistgraph.nn.messages import gather, mean
from gistgraph.text.pieces import OPENING, PADDING, WORD


class BackboneEncoder(nn.Module):
    """A word's state is the mean of its pieces', and a sentence's is that of its opening mark.

    Maps a text graph with windows to [words, width] and [sentences, width].
    """

    def __init__(self, backbone: nn.Module, size: int, width: int, dropout: float) -> None:
        super().__init__()
        self.backbone, self.project = backbone, nn.Linear(size, width)
        # On a CPU, dropout in attention is a third of a training step.
        for layer in backbone.modules():
            if isinstance(layer, nn.Dropout):
                layer.p = min(layer.p, dropout)

    def forward(self, graph: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        kinds, word = graph["window.kinds"], graph["window.words>word"].flatten()
        encoded = self.backbone(input_ids=graph["window.pieces"], attention_mask=kinds != PADDING)
        states = self.project(encoded.last_hidden_state).flatten(0, 1).float()
        kinds, sentence = kinds.reshape(-1, 1), graph["word.in>sentence"]
        sentences = graph["sentence.in>passage"].shape[0]
        return (
            mean(states, word, sentence.shape[0], (kinds == WORD).float()),
            mean(states, gather(sentence, word), sentences, (kinds == OPENING).float()),
        )
