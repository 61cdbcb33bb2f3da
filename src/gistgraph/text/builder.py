"""From a document to its graphs. Training and inference both go through here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gistgraph.graph import Graph
from gistgraph.settings import Count
from gistgraph.text.entities import Annotator, LexiconAnnotator
from gistgraph.text.graph import build_graph
from gistgraph.text.passage import Passage
from gistgraph.text.pieces import Windows, load_tokenizer
from gistgraph.text.query import Match, match_query, no_match
from gistgraph.text.sentences import Span
from gistgraph.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class GraphSettings:
    # A longer document becomes several graphs, which bounds the attention between its sentences.
    passage_characters: Count = 100_000
    passage_sentences: Count = 2_500
    # For a pretrained backbone: the pieces that it reads at once, and whether it sees entities.
    window: Count = 512
    anonymize: bool = True


class GraphBuilder:
    def __init__(
        self,
        settings: GraphSettings,
        vocabulary: Vocabulary,
        annotator: Annotator | None = None,
        tokenizer: bytes | None = None,
    ) -> None:
        self.settings, self.vocabulary = settings, vocabulary
        self.given = annotator
        self.annotator = annotator or LexiconAnnotator(vocabulary)
        self.windows = (
            Windows(load_tokenizer(tokenizer), settings.window, settings.anonymize)
            if tokenizer
            else None
        )

    def passages(self, text: str, spans: Sequence[Span]) -> Iterator[Passage]:
        """All of `spans`, in as few passages as fit, of about equal size."""
        characters, sentences = self.settings.passage_characters, self.settings.passage_sentences
        extent = spans[-1].end - spans[0].start
        share = extent / -(-extent // characters)
        start = 0
        if extent > characters or len(spans) > sentences:
            for end, span in enumerate(spans):
                if end - start >= sentences or span.start - spans[start].start > share:
                    yield Passage(text, spans[start:end], self.vocabulary)
                    start = end
        yield Passage(text, spans[start:], self.vocabulary)

    def graph(self, passage: Passage, query: str | None = None) -> tuple[Graph, Match]:
        """The passage's graph, and its match with the query."""
        match = match_query(query, passage, self.vocabulary) if query else no_match(passage)
        mentions = self.annotator(passage)
        graph = build_graph(passage, self.vocabulary, mentions, match)
        if self.windows:
            graph |= self.windows(passage, mentions)
        return graph, match
