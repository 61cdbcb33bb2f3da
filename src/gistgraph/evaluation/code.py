"""Scoring suggested names and doc comments against the ones that their authors wrote."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gistgraph.code.examples import from_line, is_corpus, lines_of
from gistgraph.code.methods import Method
from gistgraph.code.sources import SourceFile, source_files
from gistgraph.code.structure import Task
from gistgraph.code.subtokens import doc_words, subtokens
from gistgraph.code.suggester import Suggester
from gistgraph.errors import InputError
from gistgraph.evaluation.overlap import f1, shared
from gistgraph.parallel import chunks, ordered_map
from gistgraph.progress import progress

_VERBS = ("get", "is", "has")


class Prediction(NamedTuple):
    project: str
    method: Method
    text: str
    score: float


@dataclass(frozen=True)
class Scores:
    """Percentages, over lower-case subtokens. All but `micro_f1` and `bleu` are means."""

    examples: int
    f1: float
    micro_f1: float
    exact: float
    rouge2: float
    rougeL: float
    bleu: float


def name_as_words(method: Method) -> str:
    return " ".join(subtokens(method.name))


def returns_template(method: Method) -> str:
    """`getUserName` gives "Returns the user name"."""
    words = subtokens(method.name)
    return " ".join(["Returns the", *words[len(words) > 1 and words[0] in _VERBS :]])


DOC_BASELINES = {"name as words": name_as_words, "Returns the …": returns_template}


def methods_in(data: Path) -> Iterator[tuple[str, Method]]:
    """Each method of a corpus file, or of source code, with its project."""
    if is_corpus(data):
        yield from map(from_line, lines_of(data))
        return
    for source in source_files([data]):
        try:
            # Generated files count too: a figure for a project is for all of it.
            methods = SourceFile(source.path, problem=source.problem).parse().methods
        except InputError as error:
            if source.named:
                raise InputError(f"{source.path}: {error}") from None
            continue
        yield from ((data.resolve().name, method) for method in methods)


def predict(
    suggester: Suggester, methods: Sequence[tuple[str, Method]], task: Task, jobs: int | None = None
) -> list[Prediction]:
    """The first suggestion for each method; for doc comments, each that has a usable summary."""
    if task == "doc":
        methods = [pair for pair in methods if pair[1].doc and doc_words(pair[1].doc)]
    predictions: list[Prediction] = []
    with progress(f"Scoring {task}s", len(methods)) as advance:
        batches = chunks(methods, lambda _: 1, 256)
        for batch in ordered_map(partial(_predict, suggester, task), batches, jobs):
            predictions += batch
            advance(len(batch))
    return predictions


def _predict(suggester: Suggester, task: Task, pairs: list[tuple[str, Method]]) -> list[Prediction]:
    methods = [method for _, method in pairs]
    if task == "doc":
        texts = [(result.doc, result.score) for result in suggester.document(methods)]
    else:
        firsts = [result.suggestions[:1] for result in suggester.name(methods)]
        texts = [(first[0].name, first[0].score) if first else ("", 0.0) for first in firsts]
    return [Prediction(*pair, *text) for pair, text in zip(pairs, texts, strict=True)]


def score(predictions: Sequence[Prediction], task: Task) -> Scores:
    from rouge_score_rs.rouge_scorer import RougeScorer
    from sacrebleu.metrics.bleu import BLEU

    pairs = [
        (subtokens(p.method.name if task == "name" else p.method.doc or ""), subtokens(p.text))
        for p in predictions
    ]
    references, texts = ([" ".join(words) for words in side] for side in zip(*pairs, strict=True))
    rouges = list(map(RougeScorer(["rouge2", "rougeL"]).score, references, texts))
    words = sum(len(reference) + len(text) for reference, text in pairs)
    return Scores(
        examples=len(pairs),
        f1=100 * float(np.mean([f1(*pair) for pair in pairs])),
        micro_f1=100 * 2 * sum(shared(*pair) for pair in pairs) / max(1, words),
        exact=100 * float(np.mean([reference == text for reference, text in pairs])),
        rouge2=100 * float(np.mean([rouge["rouge2"].fmeasure for rouge in rouges])),
        rougeL=100 * float(np.mean([rouge["rougeL"].fmeasure for rouge in rouges])),
        bleu=BLEU(tokenize="none").corpus_score(texts, [references]).score,
    )


def scores_by_language(
    systems: Mapping[str, Sequence[Prediction]], task: Task
) -> Iterator[tuple[str, str, Scores]]:
    """Language, system and scores, with the baselines too for doc comments."""
    first = next(iter(systems.values()))
    systems = dict(systems)
    for name, baseline in DOC_BASELINES.items() if task == "doc" else ():
        systems[name] = [p._replace(text=baseline(p.method)) for p in first]
    for language in sorted({p.method.language for p in first}):
        for name, predictions in systems.items():
            own = [p for p in predictions if p.method.language == language]
            yield language, name, score(own, task)
