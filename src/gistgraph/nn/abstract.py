"""HAHSum's abstract layer (section 3.4.2): messages among words and entities, then into sentences.

Each form maps the states of words, and of entities if any, to those of words and sentences.
`starts` is the encoder's own state of each sentence, h_sent, if it has one.
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from gistgraph.nn.messages import GraphAttention, gather, mean, positive


class AttentionAbstractLayer(nn.Module):
    """The paper's form: W = GAT(GAT(h, A_word), A_word); S = GAT([W ; h_sent], A_word-sent)."""

    def __init__(self, width: int, sentence_width: int, entities: bool) -> None:
        super().__init__()
        self.among_words = nn.ModuleList(GraphAttention(width) for _ in range(2))
        self.into_sentences = GraphAttention(width)
        self.widen = nn.Linear(width, sentence_width)

    def forward(
        self,
        words: Tensor,
        entities: Tensor | None,
        graph: Mapping[str, Tensor],
        starts: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        count, sentences = words.shape[0], graph["sentence.features"].shape[0]
        before, own, after = graph["word.next>word"].unbind(1)
        nodes, owners = words, graph["word.in>sentence"]
        sources, targets = [before, after], [own, own]
        if entities is not None:
            word, entity = graph["part.source>word"], graph["part.target>entity"] + count
            sources += [word, entity, graph["same.source>entity"] + count]
            targets += [entity, word, graph["same.target>entity"] + count]
            nodes = torch.cat([words, entities])
            owners = torch.cat([owners, graph["entity.in>sentence"]])
        source, target = torch.cat(sources), torch.cat(targets)
        for layer in self.among_words:
            nodes = layer(nodes, source, target)
        inner = nodes.shape[0]
        if starts is None:
            starts = mean(words, graph["word.in>sentence"], sentences)
        everything = torch.cat([nodes, starts])
        members = torch.arange(inner, device=words.device)
        everything = self.into_sentences(everything, members, owners + inner)
        return nodes[:count], self.widen(everything[inner:])


class MeanAbstractLayer(nn.Module):
    """The light form: one mean along Same edges, then attention pooling along In edges."""

    def __init__(self, width: int, sentence_width: int, entities: bool) -> None:
        super().__init__()
        self.same_term = nn.Linear(width, width)
        self.attend = nn.Linear(width, 1)
        self.from_words = nn.Linear(width, sentence_width)
        if entities:
            self.same_entity = nn.Linear(2 * width, width)
            self.from_entities = nn.Linear(width, sentence_width, bias=False)

    def forward(
        self,
        words: Tensor,
        entities: Tensor | None,
        graph: Mapping[str, Tensor],
        starts: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        term, count = graph["word.same>term"], graph["sentence.features"].shape[0]
        terms = mean(words, term, graph["term.row"].shape[0])
        words = (words + gather(self.same_term(terms), term)).relu()
        pooled = mean(words, graph["word.in>sentence"], count, positive(self.attend(words)))
        sentences = self.from_words(pooled if starts is None else pooled + starts)
        if entities is not None:
            heard = gather(entities, graph["same.source>entity"])
            heard = mean(heard, graph["same.target>entity"], entities.shape[0])
            entities = self.same_entity(torch.cat([entities, heard], 1)).relu()
            pooled = mean(entities, graph["entity.in>sentence"], count)
            sentences = sentences + self.from_entities(pooled)
        return words, sentences


class NoAbstractLayer(nn.Module):
    """The ablation without a graph: a sentence is its own state, or else the mean of its words."""

    def __init__(self, width: int, sentence_width: int, entities: bool) -> None:
        super().__init__()
        self.widen = nn.Linear(width, sentence_width)

    def forward(
        self,
        words: Tensor,
        entities: Tensor | None,
        graph: Mapping[str, Tensor],
        starts: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        if starts is None:
            starts = mean(words, graph["word.in>sentence"], graph["sentence.features"].shape[0])
        return words, self.widen(starts)


ABSTRACT_LAYERS = {
    "attention": AttentionAbstractLayer,
    "mean": MeanAbstractLayer,
    "none": NoAbstractLayer,
}
