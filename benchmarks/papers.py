"""A short run of each row of the sequence GNN paper's tables, and three seeds of one pair.

All the rows of a task see the same examples once: as many as its slowest row gets through in
`--minutes`. Finished runs are kept in the work folder, so the command can be stopped and repeated.
"""

import argparse
import gzip
import json
import random
import subprocess
import sys
from pathlib import Path
from statistics import mean, stdev

from harness import header, processor, row
from safetensors import safe_open

from gistgraph.training.job import CHECKPOINT
from gistgraph.training.recipe import bundled_recipes

VAL = {"java": 2000, "csharp": 2000, "doc": 1000, "text": 200}
PREFIXES = {"java": "name-", "csharp": "name-", "doc": "doc-", "text": ("text-", "see-")}
SLOWEST = {"java": "name-selfatt-gnn", "doc": "doc-selfatt-gnn", "text": "text-bilstm-gnn-pointer"}
SLOWEST["csharp"] = SLOWEST["java"]
PAIR = ("name-bilstm-pointer", "name-bilstm-gnn-pointer")
PROBE = 200  # The examples on which the slowest row is timed.


def gistgraph(*arguments):
    command = [sys.executable, "-m", "gistgraph", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def sample(task, corpus, work, count):
    """A folder of `count` training examples, and the task's val examples."""
    folder = work / f"{task}-{count}"
    for split, size in (("train", count), ("val", min(count, VAL[task]))):
        if not (path := folder / f"{split}.jsonl").exists():
            with gzip.open(corpus / f"{split}.jsonl.gz") as file:
                lines = [line for line in file if task != "doc" or json.loads(line)["doc"]]
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"".join(random.Random(0).sample(lines, min(size, len(lines)))))
    return folder


def train(recipe, data, seed=0):
    out = data / f"{recipe}-{seed}"
    changes = ["training.epochs=1", "training.validations=1"]
    # Batches are small, so that so short a run has enough steps.
    changes += [f"training.batch_megabytes={0.15 if recipe.startswith(PREFIXES['text']) else 0.08}"]
    changes += ["data.card_examples=1"] if recipe.startswith(PREFIXES["text"]) else []
    if not (out / "config.json").exists():
        options = "--data", data, "--out", out, "--cache", data / "cache", "--seed", seed
        gistgraph("train", recipe, *options, *(f"--set={change}" for change in changes))
    return out


def scores(task, recipe, data, seed=0):
    if not (path := data / f"{recipe}-{seed}.json").exists():
        model = train(recipe, data, seed)
        path.write_text(
            gistgraph("evaluate", data / "val.jsonl", "--model", model, "--format=json")
        )
    results = list(map(json.loads, path.read_text().splitlines()))
    if task == "text":
        return [results[0][name]["mean"] for name in ("rouge1", "rouge2", "rougeLsum")]
    result = next(r for r in results if r["task"] == ("doc" if task == "doc" else "name"))
    return [result[name] for name in ("f1", "rouge2", "rougeL", "bleu")[: 3 + (task == "doc")]]


def examples_in(minutes, task, corpus, work):
    probe = train(SLOWEST[task], sample(task, corpus, work, PROBE))
    with safe_open(probe / CHECKPOINT, "np") as file:
        seconds = json.loads(file.metadata()["position"])["seconds"]
    return int(round(PROBE * 60 * minutes / seconds, -2))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--java", type=Path, help="a corpus of Java, split by project")
    parser.add_argument("--csharp", type=Path, help="a corpus of C#, split by example")
    parser.add_argument("--text", type=Path, help="the cnndm folder")
    parser.add_argument("--minutes", type=float, default=10)
    args = parser.parse_args()
    print(processor())
    corpora = {"java": args.java, "csharp": args.csharp, "doc": args.csharp, "text": args.text}
    for task, corpus in corpora.items():
        if not corpus:
            continue
        count = examples_in(args.minutes, task, corpus, args.work)
        data = sample(task, corpus, args.work, count)
        print(f"\n{task}: {count:,} examples")
        header("Recipe", "Scores")
        for recipe in (name for name in bundled_recipes() if name.startswith(PREFIXES[task])):
            row(f"`{recipe}`", " / ".join(f"{score:.1f}" for score in scores(task, recipe, data)))
        if task == "java":
            data = sample(task, corpus, args.work, 2 * count)
            print(f"\nthree seeds: {2 * count:,} examples")
            header("Recipe", "F1", "Mean", "Standard deviation")
            for recipe in PAIR:
                f1 = [scores(task, recipe, data, seed)[0] for seed in range(3)]
                each = ", ".join(f"{value:.1f}" for value in f1)
                row(f"`{recipe}`", each, f"{mean(f1):.1f}", f"{stdev(f1):.1f}")


if __name__ == "__main__":
    main()
