"""The extractive network: embeddings, a sequence encoder, and HAHSum's layers over the graph."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import Tensor, nn

from gistgraph.nn.abstract import ABSTRACT_LAYERS
from gistgraph.nn.backbone import BackboneEncoder
from gistgraph.nn.coverage import CoverageHead
from gistgraph.nn.encoders import ENCODERS
from gistgraph.nn.messages import gather, mean
from gistgraph.nn.redundancy import RedundancyLayer
from gistgraph.nn.transformer import Rows, TransformerLayer
from gistgraph.settings import Count
from gistgraph.text import features, query


@dataclass(frozen=True)
class NetworkSettings:
    width: Count = 48  # of words, terms and entities
    sentence_width: Count = 64
    common_words: Count = 2048  # These have a learned embedding, beside their fixed vector.
    backbone: str = ""  # A Hugging Face encoder, in place of the embeddings and the light encoder.
    encoder: Literal["convolution", "transformer"] = "convolution"
    encoder_layers: int = 1
    abstract_layer: Literal["mean", "attention", "none"] = "mean"
    entities: bool = True
    sentence_layers: int = 1  # Transformer layers between the abstract and redundancy layers.
    heads: Count = 4
    redundancy_steps: Count = 2
    redundancy_hops: int = 0
    redundancy_heads: int = 0
    coverage: bool = True
    dropout: float = 0.1  # It also caps a backbone's own.
    word_dropout: float = 0.1  # The share of terms that are hidden in training, as if unknown.


class Extractor(nn.Module):
    """Maps the columns of a text graph, and the vocabulary's `vocabulary.vectors`, to predictions.

    `sentence_logits` is [sentences, steps]; the other three are those of `CoverageHead`.
    """

    def __init__(self, settings: NetworkSettings, vector_size: int, backbone: Any = None) -> None:
        super().__init__()
        self.settings = settings
        width, wide, sizes = settings.width, settings.sentence_width, features.WIDTHS
        if backbone is None:
            self.term_input = nn.Linear(vector_size + sizes["term"] + query.TERM_FEATURES, width)
            self.common = nn.Embedding(settings.common_words, width)
            self.word_input = nn.Linear(sizes["word"] + features.MARK_COUNT, width, bias=False)
            nn.init.normal_(self.common.weight, std=0.02)
        entities = settings.entities and settings.abstract_layer != "none"
        self.entity_input = nn.Linear(sizes["entity"], width) if entities else None
        # A backbone is told only each sentence's place, which it cannot see across windows.
        told = features.PLACES if backbone else sizes["sentence"] + query.SENTENCE_FEATURES
        self.sentence_input = nn.Linear(told, wide)
        self.encoder = (
            ENCODERS[settings.encoder](width, settings.encoder_layers)
            if backbone is None
            else BackboneEncoder(backbone, backbone.config.hidden_size, width, settings.dropout)
        )
        self.abstract = ABSTRACT_LAYERS[settings.abstract_layer](width, wide, settings.entities)
        self.context = nn.ModuleList(
            TransformerLayer(wide, settings.heads, settings.dropout)
            for _ in range(settings.sentence_layers)
        )
        self.redundancy = RedundancyLayer(
            wide, settings.redundancy_steps, settings.redundancy_hops, settings.redundancy_heads
        )
        self.coverage = CoverageHead(width, wide) if settings.coverage else None
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, graph: Mapping[str, Tensor]) -> dict[str, Tensor]:
        told, starts = graph["sentence.features"], None
        if isinstance(self.encoder, BackboneEncoder):
            words, starts = self.encoder(graph)
            terms = mean(words, graph["word.same>term"], graph["term.row"].shape[0])
            told = told[:, : features.PLACES]
        else:
            words, terms = self._embed(graph)
            words = self.encoder(self.dropout(words), graph)
        entities = None
        if self.entity_input is not None:
            entities = self.entity_input(graph["entity.features"])
            members = gather(words, graph["part.source>word"])
            entities = entities + mean(members, graph["part.target>entity"], entities.shape[0])
        words, sentences = self.abstract(words, entities, graph, starts)

        sentences = self.dropout(sentences) + self.sentence_input(told)
        rows = Rows(graph["sentence.in>passage"], len(graph["passage.words"]))
        for layer in self.context:
            sentences = layer(sentences, rows)
        sentences, logits = self.redundancy(
            sentences, graph["similar.source>sentence"], graph["similar.target>sentence"], rows
        )
        results = {"sentence_logits": logits}
        if self.coverage is not None:
            chances = logits[:, -1:].sigmoid()
            covered = self.coverage(words, terms, sentences, chances, graph)
            results |= zip(("word_logits", "pair_logits", "log_length"), covered, strict=True)
        return results

    def _embed(self, graph: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        term, term_rows, rows = graph["word.same>term"], graph["term.row"], graph["word.row"]
        if self.training:
            shown = torch.rand(len(term_rows), device=rows.device) >= self.settings.word_dropout
            term_rows, rows = term_rows * shown, rows * gather(shown, term)
        vectors = gather(graph["vocabulary.vectors"], term_rows).float() / 32
        terms = self.term_input(torch.cat([vectors, graph["term.features"]], 1))
        marks = graph["word.mark"][:, None] == torch.arange(features.MARK_COUNT, device=rows.device)
        words = self.word_input(torch.cat([graph["word.features"], marks.float()], 1))
        common = self.common(rows * (rows < self.settings.common_words))
        return words + common + gather(terms, term), terms
