"""Scoring summarizers side by side on one corpus."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from gistgraph.errors import InputError, OptionError
from gistgraph.evaluation.baselines import BASELINES, baseline_summary
from gistgraph.evaluation.bootstrap import Estimate, estimate
from gistgraph.evaluation.rouge import METRICS, rouge
from gistgraph.parallel import chunks, ordered_map
from gistgraph.progress import progress
from gistgraph.text.examples import Dataset, Example
from gistgraph.text.length import Length
from gistgraph.text.readers import Source, read_many
from gistgraph.text.summarizer import BATCH_CHARACTERS, Summarizer

System = Callable[[Example], str]


@dataclass(frozen=True)
class Result:
    system: str
    examples: int
    words: float  # The mean length of its summaries.
    scores: dict[str, Estimate]

    def to_dict(self) -> dict[str, Any]:
        scores = {metric: score._asdict() for metric, score in self.scores.items()}
        return {"system": self.system, "examples": self.examples, "words": self.words, **scores}


def model_system(summarizer: Summarizer, length: Length) -> System:
    return partial(_model_summary, summarizer, length)


def baseline_system(name: str, length: Length) -> System:
    if name not in BASELINES:
        raise OptionError(f"there is no baseline {name!r}; choose from {', '.join(BASELINES)}")
    return partial(baseline_summary, name, length=length)


def stored_system(path: Path, field: str) -> System:
    """Summaries that were written earlier, matched by id."""
    stored: dict[str, str] = {}
    for record in read_many(path, text_field=field):
        if str(record.id) in stored:
            raise InputError(f"{path} has the id {record.id!r} twice; each must be distinct")
        stored[str(record.id)] = record.document.text
    return partial(_stored_summary, path, stored)


def evaluate(
    systems: Mapping[str, System],
    dataset: Dataset,
    *,
    queries: bool = False,
    limit: int | None = None,
    jobs: int | None = None,
) -> list[Result]:
    """Score each record's own summary or, with `queries`, the summary for each of its queries.

    A bad record is an error, since a score on the rest would not be a score on this corpus.
    """
    work = partial(_score, list(systems.values()), dataset, queries)
    batches = chunks(islice(dataset.sources(), limit), lambda s: s.size, BATCH_CHARACTERS)
    rows: list[list[list[float]]] = []  # [examples, systems, words and metrics]
    with progress("Scoring") as advance:
        for scored in ordered_map(work, batches, jobs):
            rows += scored
            advance(len(scored))
    if not rows:
        raise InputError(f"{dataset.path} has no {'queries' if queries else 'examples'} to score")
    results = []
    for number, name in enumerate(systems):
        words, *columns = zip(*(row[number] for row in rows), strict=True)
        scores = dict(zip(METRICS, map(estimate, columns), strict=True))
        results.append(Result(name, len(rows), sum(words) / len(rows), scores))
    return results


def _score(
    systems: list[System], dataset: Dataset, queries: bool, batch: list[Source]
) -> list[list[list[float]]]:
    rows = []
    for source in batch:
        examples = dataset.examples(source)
        for example in [one for one in examples if one.query] if queries else examples[:1]:
            summaries = [system(example) for system in systems]
            rows.append([[len(s.split()), *rouge(example.summary, s)] for s in summaries])
    return rows


def _model_summary(summarizer: Summarizer, length: Length, example: Example) -> str:
    return summarizer.apply(example.document, length, example.query).text


def _stored_summary(path: Path, stored: dict[str, str], example: Example) -> str:
    if str(example.id) not in stored:
        raise InputError(f"{path} has no summary with the id {example.id!r}")
    return stored[str(example.id)]
