"""Memory over 100,000 documents, the cost of resuming, and Dask. Needs Linux and two cores.

Every figure is a whole `gistgraph summarize -o`, start-up included. The Dask scheduler, its workers
and the command share the same two cores.
"""

import filecmp
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from distributed import Client
from harness import GISTGRAPH, header, options, processor, row, timed

SIZES = (10_000, 100_000)
SHORT = 120  # Characters of each article in the memory runs, to keep them quick.
ARTICLES = 6_000
SUMMARIZE = [*GISTGRAPH, "summarize"]
LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


def write(path, texts):
    records = [{"id": number, "text": text} for number, text in enumerate(texts)]
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(records), path, row_group_size=len(records))
    else:
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def memory(folder, texts):
    header("Peak memory, all processes", *(f"{size:,} documents" for size in SIZES))
    for name, suffix in (("JSON Lines", ".jsonl"), ("Parquet, one row group", ".parquet")):
        peaks = []
        for size in SIZES:
            short = (f"{n} {text[:SHORT]}" for n, text in enumerate(islice(cycle(texts), size)))
            corpus = write(folder / f"short{suffix}", short)
            peaks.append(timed([*SUMMARIZE, corpus, "-o", folder / f"out{suffix}"], 2).megabytes)
        row(name, *(f"{peak:.0f} MB" for peak in peaks))


def local(corpus, expected, out):
    whole = timed([*SUMMARIZE, corpus, "-o", expected], 2).seconds
    row("Two cores, no Dask", f"{ARTICLES / whole:.0f}", "")
    start, most = time.perf_counter(), 0.8 * expected.stat().st_size
    with subprocess.Popen([*SUMMARIZE, corpus, "-o", out]) as process:
        while process.poll() is None:
            if any(path.stat().st_size > most for path in out.parent.glob(".*.partial")):
                process.kill()
            time.sleep(0.02)
    first = time.perf_counter() - start
    second = timed([*SUMMARIZE, corpus, "-o", out], 2).seconds
    assert process.returncode < 0 and filecmp.cmp(out, expected, shallow=False)
    lost = f"{first + second - whole:.1f} s lost"
    row("The same, killed at 80% and resumed", f"{ARTICLES / (first + second):.0f}", lost)


def cluster(corpus, expected, out):
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = subprocess.Popen(command, cwd=out.parent, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)

        file = str(out.with_name("scheduler.json"))
        start("scheduler", "--port=0", f"--scheduler-file={file}")
        client = stack.enter_context(Client(scheduler_file=file))
        address, seconds = client.scheduler.address, []
        for count, name in enumerate(("Dask, one worker", "Dask, two workers"), 1):
            start("worker", address, "--nthreads=1", "--no-nanny")
            client.wait_for_workers(count)
            taken, own = on_dask(corpus, address, out)
            assert filecmp.cmp(out, expected, shallow=False)
            seconds.append(taken)
            note = f"{seconds[0] / taken:.2f} times one" if count > 1 else ""
            row(name, f"{ARTICLES / taken:.0f}", note)
        _, start_up = on_dask(write(out.with_name("few.jsonl"), ["Rain."] * 200), address, out)
        row("The command alone", f"{ARTICLES / (own - start_up):.0f}", "by CPU time, less start-up")


def on_dask(corpus, address, out):
    """Seconds on the clock, and seconds of the command's own CPU time."""
    before = sum(os.times()[2:4])
    run = timed([*SUMMARIZE, corpus, "--scheduler", address, "-o", out], 2)
    return run.seconds, sum(os.times()[2:4]) - before


def main(folder):
    test = options(__doc__).corpora / "cnndm" / "test.jsonl.gz"
    texts = [json.loads(line)["text"] for line in gzip.decompress(test.read_bytes()).splitlines()]
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    print(processor())
    corpus = write(folder / "articles.jsonl", texts[:ARTICLES])
    header(f"{ARTICLES:,} news articles", "Documents a second", "")
    for part in (local, cluster):
        part(corpus, folder / "expected.jsonl", folder / "resumed.jsonl")
    memory(folder, texts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
