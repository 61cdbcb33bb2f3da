"""The `gistgraph` command: thin shells over the library, which they import only when run."""

import os
import sys
from typing import Annotated

import typer

from gistgraph.cli.check import check
from gistgraph.cli.corpus import corpus
from gistgraph.cli.doc import doc
from gistgraph.cli.evaluate import evaluate
from gistgraph.cli.graph import graph
from gistgraph.cli.name import name
from gistgraph.cli.output import report
from gistgraph.cli.read import read
from gistgraph.cli.serve import serve
from gistgraph.cli.summarize import summarize
from gistgraph.cli.train import train
from gistgraph.errors import GistgraphError

# The extra that brings each optional package.
_EXTRAS = {
    package: extra
    for extra, packages in {
        "cluster": "dask distributed",
        "evaluate": "rouge_score_rs sacrebleu",
        "hub": "tokenizers",
        "parquet": "pyarrow",
        "server": "fastapi python_multipart starlette uvicorn",
        "spacy": "spacy",
        "train": "accelerate filelock onnx onnxscript safetensors torch transformers",
    }.items()
    for package in packages.split()
}

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (summarize, read, graph, name, check, doc, corpus, evaluate, train, serve):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"gistgraph {version('gistgraph')}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Neural summaries on an ordinary CPU, offline."""


def main() -> None:
    """Run a command. An error that a user can act on is one line, and exit status 2."""
    # Cores go to documents. NumPy's own threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(prog_name="gistgraph")
    except GistgraphError as error:
        report(error)
    except OSError as error:
        report(f"{error.filename}: {error.strerror}" if error.filename else error)
    except ModuleNotFoundError as error:
        if not (extra := _EXTRAS.get((error.name or "").partition(".")[0])):
            raise
        report(f"this needs {error.name}; install gistgraph with its {extra!r} extra")
    sys.exit(2)
