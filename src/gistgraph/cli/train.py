"""`gistgraph train`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from gistgraph.cli.output import print_table
from gistgraph.errors import OptionError


def train(
    recipe: Annotated[
        str | None, typer.Argument(help="A bundled recipe (see --list) or a TOML file.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(help="A folder of train and val files, or of such folders.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The model folder to write. A killed run resumes from it.")
    ] = None,
    init: Annotated[
        str | None, typer.Option(help="Fine-tune this model, with its own recipe.")
    ] = None,
    minutes: Annotated[float | None, typer.Option(help="A time budget for training.")] = None,
    seed: Annotated[int | None, typer.Option(help="The seed of weights and order.")] = None,
    text_field: Annotated[str | None, typer.Option(help="The field that holds a text.")] = None,
    summary_field: Annotated[
        str | None, typer.Option(help="The field that holds its summary.")
    ] = None,
    changes: Annotated[
        list[str] | None, typer.Option("--set", help="Change a setting, as in network.width=96.")
    ] = None,
    cache: Annotated[
        Path | None, typer.Option(help="Where graphs are cached, if not ~/.cache/gistgraph.")
    ] = None,
    list_recipes: Annotated[bool, typer.Option("--list", help="List the recipes.")] = False,
) -> None:
    """Train or fine-tune a model."""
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
    apply_changes(table, [*(changes or []), *given])

    logging.basicConfig(format="%(message)s")
    if os.environ.get("RANK", "0") == "0":  # Of several processes, one speaks.
        logging.getLogger("gistgraph").setLevel(logging.INFO)
    job.train(table, job.Job(data, out, init, cache or job.default_cache()))
    logging.getLogger("gistgraph").info("wrote %s; use it with --model", out)
