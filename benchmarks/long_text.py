"""Time and memory as one document grows, through the command on one core. Needs Linux."""

import tempfile
from pathlib import Path

from harness import GISTGRAPH, header, options, processor, row, timed

import gistgraph

OPTIONS = ((), ("--ratio", "0.2"), ("--query", "the effect of temperature on growth"))


def main(path):
    papers = gistgraph.read_many(options(__doc__).corpora / "plos" / "train.jsonl.gz")
    text = "\n\n".join(paper.document.text for paper in papers)
    print(processor())
    header("Characters", *(f"`{chosen[0]}`" if chosen else "Default" for chosen in OPTIONS))
    for size in (150_000, 1_500_000, 15_000_000):
        path.write_text(text[:size], encoding="utf-8")
        runs = [timed([*GISTGRAPH, "summarize", path, *chosen]) for chosen in OPTIONS]
        row(f"{size:,}", *(f"{run.seconds:.2f} s, {run.megabytes:.0f} MB" for run in runs))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch) / "book.txt")
