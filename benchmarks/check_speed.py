"""The time of `gistgraph check` on a repository: with an empty cache, and again unchanged."""

import argparse
import os
import subprocess
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from harness import GISTGRAPH, header, processor, row

from gistgraph.parallel import cores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--model", default="code")
    args = parser.parse_args()
    command = [*GISTGRAPH, "check", args.repository, "--model", args.model]
    seconds, outputs = [], set()
    with TemporaryDirectory() as cache:
        for _ in range(4):
            start = time.perf_counter()
            environment = os.environ | {"XDG_CACHE_HOME": cache}
            outputs.add(subprocess.run(command, env=environment, capture_output=True).stdout)
            seconds.append(time.perf_counter() - start)
    (output,) = outputs  # The cache changes no finding.
    first, again = seconds[0], median(seconds[1:])
    print(f"{processor()}, {cores()} cores")
    header("Findings", "First run", "Again, median of 3", "Ratio")
    row(len(output.splitlines()), f"{first:.1f} s", f"{again:.2f} s", f"{first / again:.0f}×")


if __name__ == "__main__":
    main()
