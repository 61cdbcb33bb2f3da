"""The card of a newly trained model."""

from collections.abc import Sequence
from pathlib import Path

from gistgraph.training.checkpoint import Position


def write_card(
    folder: Path, title: str, data: str, position: Position, table: Sequence[Sequence[str]]
) -> None:
    """`table` holds its scores on val, under a row of headings."""
    rows = [table[0], ["---"] * len(table[0]), *table[1:]]
    (folder / "README.md").write_text(
        f"# {title}\n\n"
        f"Trained for {position.step:,} steps in {position.seconds / 60:.1f} minutes, on {data}. "
        "The terms of that data apply to it. `config.json` has the recipe.\n\n"
        + "".join(f"| {' | '.join(row)} |\n" for row in rows),
        encoding="utf-8",
        errors="replace",
    )
