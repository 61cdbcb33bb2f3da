"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

# Whatever opens a path reports its faults.
PATH = click.Path(path_type=Path, readable=False)
COUNT = click.IntRange(min=1)
_MODEL = "A bundled name, a folder or a Hugging Face repository."

query = click.option("--query", help="A question or topic for the sentences to bear on.")
text_field = click.option(
    "--text-field", default="text", help="The field or column that holds a record's text."
)
jobs = click.option("--jobs", type=COUNT, help="Cores to use. All of them by default.")
output = click.option("--output", "-o", type=PATH, help="Write here instead of to standard output.")
sources = click.argument("paths", nargs=-1, required=True)
skip_generated = click.option(
    "--skip-generated", is_flag=True, help="Skip a generated file even if it is named."
)


def model(default: str | None) -> Callable[[Command], Command]:
    return click.option("--model", default=default, help=_MODEL)


def format(*choices: str, help: str = "", implied: bool = False) -> Callable[[Command], Command]:
    """The first choice is the default, unless the output's name is left to imply one."""
    default = None if implied else choices[0]
    return click.option("--format", type=click.Choice(choices), default=default, help=help)


def length(command: Command) -> Command:
    for name, kind, help in (
        ("--threshold", float, "Sentences that score at least this, 0 to 1."),
        ("--ratio", float, "This share of the sentences, up to 1."),
        ("--words", int, "As many sentences as fit in this many words."),
        ("--sentences", int, "This many sentences."),
    ):
        command = click.option(name, type=kind, help=help)(command)
    return command
