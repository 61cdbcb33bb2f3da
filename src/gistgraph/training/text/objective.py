"""The extractor's loss."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from gistgraph.nn.extractor import Extractor
from gistgraph.nn.messages import gather
from gistgraph.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class LossSettings:
    sentence_weight: float = 3.0
    pair_weight: float = 0.5


class Objective(nn.Module):
    """Cross-entropy on the oracle's labels at every redundancy step, and on the coverage head's.

    Each passage's sum is divided by the root of its summary's length, so that a paper counts for
    more than a news item, but not ten times more.
    """

    vectors: Tensor

    def __init__(self, network: Extractor, vocabulary: Vocabulary, settings: LossSettings) -> None:
        super().__init__()
        self.network, self.settings = network, settings
        self.register_buffer("vectors", torch.tensor(vocabulary.vectors), persistent=False)

    def forward(self, graph: Mapping[str, Tensor]) -> Tensor:
        results = self.network({**graph, "vocabulary.vectors": self.vectors})
        lengths = graph["passage.summary_words"].float()
        weights = gather(lengths.rsqrt(), graph["sentence.in>passage"])
        logits = results["sentence_logits"]
        labels = graph["sentence.label"][:, None].expand_as(logits)
        loss = self.settings.sentence_weight * (_entropy(logits, labels).mean(1) * weights).sum()
        if "word_logits" in results:
            words = _entropy(results["word_logits"], graph["word.label"])
            pairs = _entropy(results["pair_logits"], graph["word.pair_label"])
            words = words + self.settings.pair_weight * pairs / graph["word.pair_count"]
            loss = loss + (words * gather(weights, graph["word.in>sentence"])).sum()
            loss = loss + ((results["log_length"] - lengths.log()) ** 2).sum()
        # Batches hold about as many words each, so this keeps every passage's weight the same.
        return 30 * loss / len(graph["word.row"])


def _entropy(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits.float(), labels.float(), reduction="none"
    )
