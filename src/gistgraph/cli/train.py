"""`gistgraph train`."""

import os
from pathlib import Path

import click

from gistgraph.cli import options
from gistgraph.cli.output import print_table
from gistgraph.errors import OptionError
from gistgraph.files import default_cache


@click.command()
@click.argument("recipe", required=False)
@click.option("--data", type=options.PATH, help="A folder of train and val files, or of folders.")
@click.option("--out", type=options.PATH, help="The model's folder. A killed run resumes from it.")
@click.option("--init", help="Fine-tune this model, with its own recipe.")
@click.option("--minutes", type=float, help="A time budget for training.")
@click.option("--seed", type=int, help="The seed of weights and order.")
@click.option("--text-field", help="The field that holds a text.")
@click.option("--summary-field", help="The field that holds its summary.")
@click.option("--set", "changes", multiple=True, help="Change a setting, as in network.width=96.")
@click.option("--cache", type=options.PATH, help="Where to cache graphs, if not in ~/.cache.")
@click.option("--list", "list_recipes", is_flag=True, help="List the recipes.")
def train(
    recipe: str | None,
    data: Path | None,
    out: Path | None,
    init: str | None,
    minutes: float | None,
    seed: int | None,
    text_field: str | None,
    summary_field: str | None,
    changes: tuple[str, ...],
    cache: Path | None,
    list_recipes: bool,
) -> None:
    """Train or fine-tune a model.

    RECIPE is a bundled one (see --list) or a TOML file.
    """
    import json
    import logging

    from gistgraph.training import job
    from gistgraph.training.recipe import apply_changes, bundled_recipes, read_recipe, recipe_of

    if list_recipes:
        print_table(list(bundled_recipes().items()))
        return
    if data is None or out is None:
        raise OptionError("train needs --data and --out, each a folder")
    if recipe and init:
        raise OptionError("--init brings its own recipe; drop the recipe, and use --set")
    table = recipe_of(init) if init else read_recipe(recipe or "default")
    shorthands = {
        "training.minutes": minutes,
        "training.seed": seed,
        "data.text_field": text_field,
        "data.summary_field": summary_field,
    }
    given = [f"{key}={json.dumps(value)}" for key, value in shorthands.items() if value is not None]
    apply_changes(table, [*changes, *given])

    logging.basicConfig(format="%(message)s")
    if os.environ.get("RANK", "0") == "0":  # Of several processes, one speaks.
        logging.getLogger("gistgraph").setLevel(logging.INFO)
    job.train(table, job.Job(data, out, init, cache or default_cache()))
    logging.getLogger("gistgraph").info("wrote %s; use it with --model", out)
