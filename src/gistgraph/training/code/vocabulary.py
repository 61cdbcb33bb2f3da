"""Choosing a code model's words from a sample of its training data."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial

from gistgraph.code.structure import EDGES
from gistgraph.code.subtokens import GLUE
from gistgraph.code.vocabulary import Vocabulary
from gistgraph.parallel import ordered_map
from gistgraph.runtime.pointer import RESERVED
from gistgraph.training.code.data import ExampleReader, Lines, Split

_Counts = defaultdict[tuple[str, str], Counter[str]]  # by table and project


@dataclass(frozen=True)
class VocabularySettings:
    words: int = 12_000
    targets: int = 5_000
    roles: int = 700
    sample: int = 150_000  # methods


def build_vocabulary(
    split: Split, reader: ExampleReader, settings: VocabularySettings
) -> Vocabulary:
    """A word scores the root of its count in each project, so one project's jargon stays out."""
    counts: _Counts = defaultdict(Counter)
    for part in ordered_map(partial(_count, reader), split.chunks(settings.sample)):
        for key, counter in part.items():
            counts[key].update(counter)
    scores: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for (table, _), counter in counts.items():
        for word, count in counter.items():
            scores[table][word] += count**0.5

    def ranked(table: str) -> list[str]:
        return sorted(scores[table], key=lambda word: (-scores[table][word], word))

    usual = {word.lower(): word for word in reversed(ranked("spellings"))}
    # An acronym keeps its capitals, as does a word that is often enough written with one.
    targets = [
        usual[word] if scores["spellings"].get(usual.get(word, ""), 0) > 3 else word
        for word in ranked("targets")[: settings.targets]
    ]
    return Vocabulary(
        ranked("words")[: settings.words],
        [*RESERVED, *targets],
        [role for role in ranked("roles") if role][: settings.roles],
        [*EDGES, *sorted(scores["edges"].keys() - EDGES)],
    )


def _count(reader: ExampleReader, lines: Lines) -> _Counts:
    counts: _Counts = defaultdict(Counter)
    edges = list(EDGES)
    for project, structure, target in reader(lines, edges):
        counts["words", project].update({word[0].lower() for word in structure.words})
        roles = {role for word in structure.words for role in word[1:3]}
        counts["roles", project].update(roles.union(structure.nodes))
        counts["targets", project].update(map(str.lower, target))
        if structure.task == "doc":
            # Capitals that start a sentence or stand in an identifier say nothing of the word.
            around = zip(target, target[1:], [*target[2:], ""], strict=False)
            counts["spellings", project].update(w for a, w, b in around if GLUE not in (a, b))
    counts["edges", ""].update(edges)
    return counts
