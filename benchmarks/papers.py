"""A short run of each row of the papers' tables, and three seeds of one pair.

All the rows of a task see the same examples, once. Finished runs are kept in the work folder, so
the command can be stopped and repeated.
"""

import argparse
import gzip
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import mean, stdev
from typing import NamedTuple

from harness import header, processor, row
from safetensors import safe_open

from gistgraph.evaluation.rouge import METRICS
from gistgraph.training.job import CHECKPOINT
from gistgraph.training.recipe import bundled_recipes, read_recipe


class Task(NamedTuple):
    corpus: str
    recipes: tuple[str, ...]  # How their names start.
    examples: int  # What the slowest row sees in six to nine minutes on one core.
    scored: int
    changes: list[str]  # Batches are small, so that so short a run has enough steps.


CODE = ["training.batch_megabytes=0.08"]
TEXT = ["training.batch_megabytes=0.15", "data.card_examples=1"]
MINILM = [
    "network.backbone=sentence-transformers/all-MiniLM-L6-v2",
    *("network.width=384", "network.sentence_width=384", "graph.window=256"),
    *("training.accumulation=1", "training.backbone_rate=0.2", "network.dropout=0"),
]
TASKS = {
    "java": Task("java", ("name-",), 9200, 2000, CODE),
    "csharp": Task("csharp", ("name-",), 9200, 2000, CODE),
    "doc": Task("csharp", ("doc-",), 7000, 1000, CODE),
    "text": Task("news", ("text-", "see-"), 2800, 200, TEXT),
    "hahsum": Task("news", ("hahsum",), 400, 200, [*TEXT, *MINILM]),
}
LONGER_HAHSUM = 2000  # examples
NOT_PUBLISHED = ("hahsum-light",)
SAME_WEIGHTS = {"hahsum-trigram": "hahsum-no-redundancy"}  # They differ only in selection.
PAIR = ("name-bilstm-pointer", "name-bilstm-gnn-pointer")
CORPORA = {
    "java": "a corpus of Java, split by project",
    "csharp": "a corpus of C#, split by example",
    "news": "the cnndm folder",
}


def gistgraph(*arguments):
    command = [sys.executable, "-m", "gistgraph", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def sample(task, corpus, work, count):
    """A folder of `count` training examples, a few to validate on, and those to score."""
    folder = work / f"{task}-{count}"
    files = {"train": ("train", count), "val": ("val", 20), "scored": ("val", TASKS[task].scored)}
    for name, (split, size) in files.items():
        if not (path := folder / f"{name}.jsonl").exists():
            with gzip.open(corpus / f"{split}.jsonl.gz") as file:
                lines = [line for line in file if task != "doc" or json.loads(line)["doc"]]
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"".join(random.Random(0).sample(lines, min(size, len(lines)))))
    return folder


def run(task, recipe, data, seed=0):
    """A row's scores, and its minutes of training."""
    model, scores = data / f"{recipe}-{seed}", data / f"{recipe}-{seed}.json"
    if recipe in SAME_WEIGHTS:
        shutil.copytree(data / f"{SAME_WEIGHTS[recipe]}-{seed}", model, dirs_exist_ok=True)
        config = json.loads((model / "config.json").read_text())
        config["recipe"]["selection"] |= read_recipe(recipe)["selection"]
        (model / "config.json").write_text(json.dumps(config))
    elif not (model / "config.json").exists():
        changes = ["training.epochs=1", "training.validations=1", *TASKS[task].changes]
        options = "--data", data, "--out", model, "--cache", data / "cache", "--seed", seed
        gistgraph("train", recipe, *options, *(f"--set={change}" for change in changes))
    if not scores.exists():
        options = ["--model", model, "--format=json"] + ["--sentences=3"] * (task == "hahsum")
        scores.write_text(gistgraph("evaluate", data / "scored.jsonl", *options))
    with safe_open(model / CHECKPOINT, "np") as file:
        minutes = json.loads(file.metadata()["position"])["seconds"] / 60
    results = list(map(json.loads, scores.read_text().splitlines()))
    if TASKS[task].corpus == "news":
        return [results[0][name]["mean"] for name in METRICS], minutes
    result = next(r for r in results if r["task"] == ("doc" if task == "doc" else "name"))
    names = ("f1", "rouge2", "rougeL", "bleu")[: 3 + (task == "doc")]
    return [result[name] for name in names], minutes


def table(task, corpus, work):
    data = sample(task, corpus, work, TASKS[task].examples)
    print(f"\n{task}: {TASKS[task].examples:,} examples")
    header("Recipe", "Scores", "Minutes")
    recipes = [name for name in bundled_recipes() if name.startswith(TASKS[task].recipes)]
    for recipe in sorted(set(recipes) - set(NOT_PUBLISHED)):
        scores, minutes = run(task, recipe, data)
        row(f"`{recipe}`", " / ".join(f"{score:.1f}" for score in scores), f"{minutes:.1f}")


def seeds(corpus, work):
    count = 2 * TASKS["java"].examples
    data = sample("java", corpus, work, count)
    print(f"\nthree seeds: {count:,} examples")
    header("Recipe", "F1", "Mean", "Standard deviation")
    for recipe in PAIR:
        f1 = [run("java", recipe, data, seed)[0][0] for seed in range(3)]
        each = ", ".join(f"{value:.1f}" for value in f1)
        row(f"`{recipe}`", each, f"{mean(f1):.1f}", f"{stdev(f1):.1f}")


def beside_default(corpus, work):
    data = sample("hahsum", corpus, work, LONGER_HAHSUM)
    scores, minutes = run("hahsum", "hahsum", data)
    print(f"\nhahsum, longer: {LONGER_HAHSUM:,} examples, {minutes:.0f} minutes")
    header("System", "Scores")
    row("`hahsum`", " / ".join(f"{score:.1f}" for score in scores))
    systems = "--model=default", "--baseline=lead", "--sentences=3", "--format=json"
    for result in map(
        json.loads, gistgraph("evaluate", data / "scored.jsonl", *systems).splitlines()
    ):
        row(result["system"], " / ".join(f"{result[name]['mean']:.1f}" for name in METRICS))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    for name, what in CORPORA.items():
        parser.add_argument(f"--{name}", type=Path, help=what)
    parser.add_argument("--only", nargs="+", choices=TASKS, default=list(TASKS))
    args = parser.parse_args()
    print(processor())
    for task in args.only:
        if corpus := getattr(args, TASKS[task].corpus):
            table(task, corpus, args.work)
            if task == "java":
                seeds(corpus, args.work)
            elif task == "hahsum":
                beside_default(corpus, args.work)


if __name__ == "__main__":
    main()
