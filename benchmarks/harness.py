"""What the benchmarks share: their options, trained variants, scores, timing and tables."""

import argparse
import os
import platform
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import NamedTuple

import psutil

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

GISTGRAPH = [str(Path(sys.executable).with_name("gistgraph"))]
SHORT_EPOCHS = 0.5


def options(doc):
    parser = argparse.ArgumentParser(description=doc)
    parser.add_argument("corpora", type=Path, help="the folder that holds cnndm, plos and the rest")
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where variants are kept")
    return parser.parse_args()


def trained(args, name, recipe, *changes):
    """A short run over the bundled vocabulary. One that is already in `--runs` is reused."""
    out = args.runs / name
    if not (out / "config.json").exists():
        changes = (
            "vocabulary.model=default",
            f"training.epochs={SHORT_EPOCHS}",
            "training.validations=1",
            *changes,
        )
        command = [*GISTGRAPH, "train", recipe, "--data", args.corpora, "--out", out]
        subprocess.run([*command, *(f"--set={change}" for change in changes)], check=True)
    return out


def scores(path, systems, queries=False, **length):
    """Results by name, for systems that are summarizers or the names of baselines."""
    from gistgraph.evaluation.summaries import baseline_system, evaluate, model_system
    from gistgraph.text.examples import Dataset
    from gistgraph.text.length import Length

    built = {
        name: (baseline_system if isinstance(system, str) else model_system)(
            system, Length(**length)
        )
        for name, system in systems.items()
    }
    return {result.system: result for result in evaluate(built, Dataset(path), queries=queries)}


class Run(NamedTuple):
    seconds: float
    megabytes: float


def timed(command, cores=1, out=os.devnull):
    """Run a command on a number of cores. Its memory is the sum of each process's own peak."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    peaks = {}

    def watch():
        while process.returncode is None:
            with suppress(psutil.Error, OSError, TypeError):
                parent = psutil.Process(process.pid)
                for member in (parent, *parent.children()):
                    status = Path(f"/proc/{member.pid}/status").read_text()
                    peaks[member.pid] = int(re.search(r"VmHWM:\s*(\d+)", status)[1])
            time.sleep(min(0.1, (time.perf_counter() - start) / 30))  # A short run peaks late.

    with Path(out).open("wb") as file:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=file, preexec_fn=lambda: os.sched_setaffinity(0, allowed)
        )
        (watcher := Thread(target=watch)).start()
        status = process.wait()
        seconds = time.perf_counter() - start
    watcher.join()
    if status:
        raise subprocess.CalledProcessError(status, command)
    return Run(seconds, sum(peaks.values()) * 1024 / 1e6)


def rouge1(result):
    return f"{result.scores['rouge1'].mean:.2f}"


def rouges(result):
    return " / ".join(f"{score.mean:.2f}" for score in result.scores.values())


def header(*names):
    print()
    row(*names)
    print("|" + "---|" * len(names))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def processor():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.machine()}, Python {platform.python_version()}"
