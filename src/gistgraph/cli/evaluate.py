"""`gistgraph evaluate`."""

from pathlib import Path

import click

from gistgraph.cli import options
from gistgraph.cli.output import destination, print_table
from gistgraph.encoding import json_line
from gistgraph.errors import OptionError


@click.command()
@click.argument("data", type=options.PATH)
@click.option("--model", multiple=True, help="A model to score, if not the default one.")
@click.option("--baseline", multiple=True, help="lead, lexrank, bm25 or oracle. May be repeated.")
@click.option("--predictions", type=options.PATH, help="Stored summaries to score, matched by id.")
@click.option("--prediction-field", default="summary", help="The field of a stored summary.")
@options.length
@click.option("--queries", is_flag=True, help="Score the summaries of each record's queries.")
@options.text_field
@click.option("--summary-field", default="summary", help="The field that holds the reference.")
@click.option("--limit", type=options.COUNT, help="Only the first records.")
@options.format("text", "json")
@options.jobs
def evaluate(
    data: Path,
    model: tuple[str, ...],
    baseline: tuple[str, ...],
    predictions: Path | None,
    prediction_field: str,
    sentences: int | None,
    words: int | None,
    ratio: float | None,
    threshold: float | None,
    queries: bool,
    text_field: str,
    summary_field: str,
    limit: int | None,
    format: str,
    jobs: int | None,
) -> None:
    """Score models and baselines.

    DATA is texts with reference summaries, a code corpus or source code.
    """
    from gistgraph.cli.evaluate_code import evaluate_code, is_code

    if is_code(data):
        if baseline or predictions or queries or sentences or words or ratio or threshold:
            raise OptionError(f"{data} is code, which takes --model, --limit, --format and --jobs")
        return evaluate_code(data, model, limit, format == "json", jobs)

    from gistgraph.evaluation import summaries
    from gistgraph.text.examples import Dataset
    from gistgraph.text.length import Length
    from gistgraph.text.summarizer import Summarizer

    length = Length(sentences, words, ratio, threshold)
    if not (model or baseline or predictions):
        model, baseline = ("default",), ("lead", "oracle")
    systems = {name: summaries.model_system(Summarizer.load(name), length) for name in model}
    systems |= {name: summaries.baseline_system(name, length) for name in baseline}
    if predictions:
        systems[predictions.name] = summaries.stored_system(predictions, prediction_field)
    dataset = Dataset(data, text_field, summary_field)
    results = summaries.evaluate(systems, dataset, queries=queries, limit=limit, jobs=jobs)

    if format == "json":
        with destination(None) as file:
            file.writelines(json_line(result.to_dict()) for result in results)
        return
    rows = [[f"{results[0].examples:,} examples", "ROUGE-1", "ROUGE-2", "ROUGE-Lsum", "Words"]]
    for result in results:
        scores = [f"{s.mean:.2f} ({s.low:.2f}-{s.high:.2f})" for s in result.scores.values()]
        rows.append([result.system, *scores, f"{result.words:.0f}"])
    print_table(rows)
