"""What `train --init` gains on a genre that the base model never saw."""

import subprocess

from genres import without
from harness import GISTGRAPH, header, options, rouge1, row, scores

from gistgraph import Summarizer

WORDS = 100


def main():
    args = options(__doc__)
    base, data, tuned = without(args, "papers"), args.corpora / "scisumm", args.runs / "tuned"
    if not (tuned / "config.json").exists():
        command = [*GISTGRAPH, "train", "--init", base, "--data", data, "--out", tuned]
        subprocess.run([*command, "--set=training.epochs=4"], check=True)
    systems = {"Trained without papers": base, "Then fine-tuned on `scisumm`": tuned}
    systems = {name: Summarizer.load(model) for name, model in systems.items()}
    header("Model", "ROUGE-1 on `scisumm` val")
    for name, result in scores(data / "val.jsonl.gz", systems, words=WORDS).items():
        row(name, rouge1(result))


if __name__ == "__main__":
    main()
