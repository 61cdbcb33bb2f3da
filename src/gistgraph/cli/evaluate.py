"""`gistgraph evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from gistgraph.cli import options
from gistgraph.cli.options import Format
from gistgraph.cli.output import destination, json_line, print_table
from gistgraph.errors import OptionError


def evaluate(
    data: Annotated[
        Path, typer.Argument(help="Texts with reference summaries, a code corpus or source code.")
    ],
    model: Annotated[
        list[str] | None,
        typer.Option(help="A model to score; the default one if no system is named."),
    ] = None,
    baseline: Annotated[
        list[str] | None, typer.Option(help="lead, lexrank, bm25 or oracle. May be repeated.")
    ] = None,
    predictions: Annotated[
        Path | None, typer.Option(help="Stored summaries to score, matched by id.")
    ] = None,
    prediction_field: Annotated[
        str, typer.Option(help="The field that holds a stored summary.")
    ] = "summary",
    sentences: options.Sentences = None,
    words: options.Words = None,
    ratio: options.Ratio = None,
    threshold: options.Threshold = None,
    queries: Annotated[
        bool, typer.Option("--queries", help="Score the summaries of each record's queries.")
    ] = False,
    text_field: options.TextField = "text",
    summary_field: Annotated[
        str, typer.Option(help="The field that holds the reference.")
    ] = "summary",
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first records.")] = None,
    format: Format = Format.TEXT,
    jobs: options.Jobs = None,
) -> None:
    """Score models and baselines by ROUGE F1, with 95% bootstrap intervals."""
    from gistgraph.cli.evaluate_code import evaluate_code, is_code

    if is_code(data):
        if baseline or predictions or queries or sentences or words or ratio or threshold:
            raise OptionError(f"{data} is code, which takes --model, --limit, --format and --jobs")
        return evaluate_code(data, model or [], limit, format == Format.JSON, jobs)

    from gistgraph.evaluation import summaries
    from gistgraph.text.examples import Dataset
    from gistgraph.text.length import Length
    from gistgraph.text.summarizer import Summarizer

    length = Length(sentences, words, ratio, threshold)
    if not (model or baseline or predictions):
        model, baseline = ["default"], ["lead", "oracle"]
    systems = {name: summaries.model_system(Summarizer.load(name), length) for name in model or []}
    systems |= {name: summaries.baseline_system(name, length) for name in baseline or []}
    if predictions:
        systems[predictions.name] = summaries.stored_system(predictions, prediction_field)
    dataset = Dataset(data, text_field, summary_field)
    results = summaries.evaluate(systems, dataset, queries=queries, limit=limit, jobs=jobs)

    if format == Format.JSON:
        with destination(None) as file:
            file.writelines(json_line(result.to_dict()) for result in results)
        return
    rows = [[f"{results[0].examples:,} examples", "ROUGE-1", "ROUGE-2", "ROUGE-Lsum", "Words"]]
    for result in results:
        scores = [f"{s.mean:.2f} ({s.low:.2f}-{s.high:.2f})" for s in result.scores.values()]
        rows.append([result.system, *scores, f"{result.words:.0f}"])
    print_table(rows)
