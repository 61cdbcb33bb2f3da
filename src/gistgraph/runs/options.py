"""What a user asks of a run."""

from dataclasses import dataclass

from gistgraph.text.length import Length

_OWN_FIELDS = ("id", "summary", "sentences", "error")


@dataclass(frozen=True)
class Options:
    """Everything but the documents that decides a run's output.

    Workers are sent this value, and its `repr` is part of the key of each saved result. So an
    option that is added here reaches every worker, and is never mixed with another value of it.
    """

    model: str
    length: Length
    query: str | None
    keep: tuple[str, ...]
    format: str
    several: bool  # Text output then heads each summary with its id.
    abstractive: bool | None = None


def kept_name(name: str) -> str:
    """A kept field never displaces one of ours: `--keep summary` gives `input_summary`."""
    return f"input_{name}" if name in _OWN_FIELDS else name
