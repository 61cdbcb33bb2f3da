"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


OneDocument = Annotated[str, Argument(help="One document, or - for standard input.")]
Sentences = Annotated[int | None, Option(help="This many sentences.")]
Words = Annotated[int | None, Option(help="As many sentences as fit in this many words.")]
Ratio = Annotated[float | None, Option(help="This share of the sentences, up to 1.")]
Threshold = Annotated[float | None, Option(help="Sentences that score at least this, 0 to 1.")]
Query = Annotated[str | None, Option(help="A question or topic for the sentences to bear on.")]
Model = Annotated[str, Option(help="A bundled name, a folder or a Hugging Face repository.")]
TextField = Annotated[str, Option(help="The field or column that holds a record's text.")]
Jobs = Annotated[int | None, Option(min=1, help="Cores to use. All of them by default.")]
Output = Annotated[
    Path | None, Option("--output", "-o", help="Write here instead of to standard output.")
]
