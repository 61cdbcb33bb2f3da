"""The `gistgraph` command: thin shells over the library, which they import only when run."""

import gc
import os
import sys

import click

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

# Imports make many objects and no garbage, and by default Python searches after every 700.
_YOUNG_OBJECTS = 50_000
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


@click.group(
    commands=(summarize, read, graph, name, check, doc, corpus, evaluate, train, serve),
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="gistgraph", message="gistgraph %(version)s")
def app() -> None:
    """Neural summaries on an ordinary CPU, offline."""


def main() -> None:
    """Run a command. An error that a user can act on is one line, and exit status 2."""
    # Cores go to documents. NumPy's own threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_YOUNG_OBJECTS)
    try:
        sys.exit(app(prog_name="gistgraph", standalone_mode=False))
    except click.ClickException as error:
        error.show()
    except click.Abort:  # Click would end with 1, which means that `check` has findings.
        sys.exit(130)
    except GistgraphError as error:
        report(error)
    except OSError as error:
        report(f"{error.filename}: {error.strerror}" if error.filename else error)
    except ModuleNotFoundError as error:
        if not (extra := _EXTRAS.get((error.name or "").partition(".")[0])):
            raise
        report(f"this needs {error.name}; install gistgraph with its {extra!r} extra")
    finally:
        gc.freeze()  # Python then ends without looking through every object once more.
    sys.exit(2)
