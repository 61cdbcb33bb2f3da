"""Naming F1 on a project's held-out files, before and after adapting a model to its other files."""

import argparse
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import GISTGRAPH, header, row

from gistgraph import Suggester
from gistgraph.evaluation.code import methods_in, predict, score


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path, nargs="+", help="checkouts that were not trained on")
    parser.add_argument("--model", default="code")
    parser.add_argument("--minutes", default="5")
    parser.add_argument("--set", action="append", default=[], help="passed to gistgraph train")
    args = parser.parse_args()
    header("Project", "Held-out methods", "F1 before", "F1 after", "Gain")
    for project in args.projects:
        with TemporaryDirectory() as folder:
            data, adapted = Path(folder, "corpus"), Path(folder, "model")
            subprocess.run([*GISTGRAPH, "corpus", project, "--out", data], check=True, stdout=2)
            train = ["train", "--init", args.model, "--data", data, "--out", adapted]
            changes = ["--minutes", args.minutes, *(f"--set={change}" for change in args.set)]
            subprocess.run([*GISTGRAPH, *train, *changes, "--cache", folder], check=True)
            methods = list(methods_in(data / "test.jsonl.gz"))
            before, after = (
                score(predict(Suggester.load(model), methods, "name"), "name").f1
                for model in (args.model, adapted)
            )
        gain = f"{after - before:+.1f}"
        row(project.name, f"{len(methods):,}", f"{before:.1f}", f"{after:.1f}", gain)


if __name__ == "__main__":
    main()
