"""`gistgraph serve`."""

import os
from typing import Annotated

from typer import Option

from gistgraph.cli import options
from gistgraph.cli.output import report


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="With 0, any free port.")] = 8000,
    host: Annotated[
        str, Option(help="Any address but loopback needs a token in GISTGRAPH_TOKEN.")
    ] = "127.0.0.1",
    model: options.Model = "default",
    code_model: Annotated[str, Option(help="The model for names and doc comments.")] = "code",
    jobs: Annotated[
        int | None, Option(min=1, help="Workers for each size of request. One a core by default.")
    ] = None,
    queue: Annotated[int, Option(min=0, help="Requests of each size that may wait.")] = 256,
    max_megabytes: Annotated[
        int, Option(min=1, help="The most that a request may hold, or unpack to.")
    ] = 20,
) -> None:
    """Offer summaries, names and doc comments over HTTP, with a page to try them on."""
    from gistgraph.parallel import cores
    from gistgraph.server.app import create_app
    from gistgraph.server.guard import TOKEN_VARIABLE
    from gistgraph.server.lanes import Lanes
    from gistgraph.server.listener import resolve, run
    from gistgraph.server.work import Models

    token = os.environ.get(TOKEN_VARIABLE)
    address = resolve(host, port, token)
    lanes = Lanes(Models.load(model, code_model), jobs or cores(), queue)
    run(create_app(lanes, token, max_megabytes * 1_000_000), lanes, address, report)
