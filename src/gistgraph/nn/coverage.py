"""Predicting what a summary would say: which words, how often, and which pairs of words."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from gistgraph.nn.messages import gather, mean, total

_PAIR_WIDTH = 16


class CoverageHead(nn.Module):
    """Messages from sentences back down to terms, and from terms to pairs of words.

    For the k-th occurrence of a term, σ(a − softplus(b) log k) is the chance that the summary uses
    the term at least k times, where the term's node gives a and b. Returns those logits [words],
    the logits that each word and the next are side by side in the summary [words], and the
    logarithm of the summary's length in words [passages].
    """

    def __init__(self, width: int, sentence_width: int) -> None:
        super().__init__()
        self.down = nn.Linear(sentence_width, width)
        self.term = nn.Sequential(nn.Linear(2 * width + 1, width), nn.ReLU())
        self.curve = nn.Linear(width, 2)
        self.term_sides = nn.Linear(width, 2 * _PAIR_WIDTH)
        self.word_sides = nn.Linear(width, 2 * _PAIR_WIDTH, bias=False)
        self.pair = nn.Linear(_PAIR_WIDTH, 1)
        self.length = nn.Linear(sentence_width, 1)
        nn.init.constant_(self.length.bias, 4.0)  # about 55 words

    def forward(
        self,
        words: Tensor,
        terms: Tensor,
        sentences: Tensor,
        chances: Tensor,
        graph: Mapping[str, Tensor],
    ) -> tuple[Tensor, Tensor, Tensor]:
        term, sentence = graph["word.same>term"], graph["word.in>sentence"]
        words = (words + gather(self.down(sentences), sentence)).relu()
        weights = gather(chances + 1e-3, sentence)  # A word matters as much as its sentence does.
        mass = total(weights, term, terms.shape[0])
        heard = total(words * weights, term, terms.shape[0]) / mass
        terms = self.term(torch.cat([terms, heard, mass.log() / 2], 1))
        height, slope = self.curve(terms).unbind(1)
        fall = gather(functional.softplus(slope + 2), term) * (graph["word.rank"] + 1.0).log()

        left, right = (self.word_sides(words) + gather(self.term_sides(terms), term)).chunk(2, 1)
        pairs = self.pair((left + gather(right, graph["word.next>word"][:, 2])).relu())
        passages = mean(sentences, graph["sentence.in>passage"], len(graph["passage.words"]))
        return gather(height, term) - fall, pairs.squeeze(1) - 3, self.length(passages).squeeze(1)
