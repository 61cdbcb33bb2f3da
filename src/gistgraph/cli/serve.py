"""`gistgraph serve`."""

import os

import click

from gistgraph.cli import options
from gistgraph.cli.output import report


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="With 0, any free port.")
@click.option(
    "--host", default="127.0.0.1", help="Any address but loopback needs a token in GISTGRAPH_TOKEN."
)
@options.model("default")
@click.option("--code-model", default="code", help="The model for names and doc comments.")
@click.option(
    "--jobs", type=options.COUNT, help="Workers for each size of request. One a core by default."
)
@click.option(
    "--queue", type=click.IntRange(min=0), default=256, help="Requests of each size that may wait."
)
@click.option(
    "--max-megabytes",
    type=options.COUNT,
    default=20,
    help="The most that a request may hold, or unpack to.",
)
def serve(
    port: int,
    host: str,
    model: str,
    code_model: str,
    jobs: int | None,
    queue: int,
    max_megabytes: int,
) -> None:
    """Offer an HTTP API, and a page to try it on."""
    from gistgraph.parallel import cores
    from gistgraph.server.app import create_app
    from gistgraph.server.guard import TOKEN_VARIABLE
    from gistgraph.server.lanes import Lanes
    from gistgraph.server.listener import resolve, run
    from gistgraph.server.work import Models

    token = os.environ.get(TOKEN_VARIABLE)
    address = resolve(host, port, token)
    models = Models.load(model, code_model)
    lanes, abstractive = Lanes(models, jobs or cores(), queue), bool(models.summarizer.abstractor)
    del models  # The lanes keep them packed.
    run(create_app(lanes, token, max_megabytes * 1_000_000, abstractive), lanes, address, report)
