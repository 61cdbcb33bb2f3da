"""The side of `gistgraph evaluate` that scores a code model."""

from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import get_args

import orjson

from gistgraph.cli.output import destination, print_table
from gistgraph.code.languages import BY_SUFFIX
from gistgraph.encoding import json_line
from gistgraph.errors import InputError

_HEADINGS = ["Examples", "F1", "Micro F1", "Exact", "ROUGE-2", "ROUGE-L", "BLEU"]


def is_code(data: Path) -> bool:
    """Whether `data` is source code, or a file that `gistgraph corpus` wrote."""
    if data.is_dir() or data.suffix.lower() in BY_SUFFIX:
        return True
    from gistgraph.code.examples import is_corpus, lines_of

    if not (is_corpus(data) and data.is_file()):
        return False
    try:
        first = orjson.loads(next(lines_of(data), b""))
    except ValueError:
        return False
    return isinstance(first, dict) and first.keys() >= {"language", "code", "line"}


def evaluate_code(
    data: Path, models: tuple[str, ...], limit: int | None, json: bool, jobs: int | None
) -> None:
    from gistgraph.code.structure import Task
    from gistgraph.code.suggester import DEFAULT_MODEL, Suggester
    from gistgraph.evaluation.code import methods_in, predict, scores_by_language

    suggesters = {model: Suggester.load(model) for model in models or [DEFAULT_MODEL]}
    if not (methods := list(islice(methods_in(data), limit))):
        raise InputError(f"{data} has no method with a body; give other source code")
    results = []
    for task in get_args(Task):
        able = {name: model for name, model in suggesters.items() if task in model.tasks}
        if systems := {name: predict(model, methods, task, jobs) for name, model in able.items()}:
            results += [(task, *result) for result in scores_by_language(systems, task)]
    if json:
        with destination(None) as file:
            for task, language, system, scores in results:
                labels = {"task": task, "language": language, "system": system}
                file.write(json_line(labels | asdict(scores)))
        return
    rows = [["Task", "Language", "System", *_HEADINGS]]
    for *labels_of_row, scores in results:
        examples, *figures = asdict(scores).values()
        rows.append([*labels_of_row, f"{examples:,}", *(f"{figure:.1f}" for figure in figures)])
    print_table(rows)
