"""Speed and memory beside sumy and DistilBERT, on `cnndm` test. Needs Linux and `make bench-tools`.

Every figure but DistilBERT's is a whole process, from start-up and raw text to JSON.
"""

import gzip
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from harness import GISTGRAPH, header, options, processor, row, timed
from sumy_peer import ALGORITHMS

SUMY = [sys.executable, str(Path(__file__).with_name("sumy_peer.py"))]
OURS = [*GISTGRAPH, "summarize", "--format", "json"]
LIBRARY = """
import gistgraph, itertools, json, sys
records, copies = itertools.tee(gistgraph.read_many(sys.argv[1]))
summaries = gistgraph.Summarizer.load().summarize_many(copy.document for copy in copies)
for record, summary in zip(records, summaries):
    print(json.dumps({"id": record.id, **summary.to_dict()}))
"""


def fastest_algorithm(sample, stemmer):
    return min(ALGORITHMS, key=lambda name: timed([*SUMY, name, stemmer, sample]).seconds)


def distilbert(lines):
    """Documents a second for the forward pass alone, over each one's first 512 tokens."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    torch.set_num_threads(1)
    name = "distilbert/distilbert-base-uncased"
    model, tokenize = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    texts = [json.loads(line)["text"] for line in lines]
    inputs = [tokenize(text, truncation=True, return_tensors="pt") for text in texts]
    with torch.inference_mode():
        model(**inputs[0])
        start = time.perf_counter()
        for one in inputs:
            model(**one)
    return len(inputs) / (time.perf_counter() - start)


def main(folder):
    test = options(__doc__).corpora / "cnndm" / "test.jsonl.gz"
    lines = gzip.decompress(test.read_bytes()).splitlines(keepends=True)
    whole, sample, one, out = (folder / f"{name}.jsonl" for name in ("all", "some", "one", "out"))
    for path, part in ((whole, lines), (sample, lines[::40]), (one, lines[-1:])):
        path.write_bytes(b"".join(part))

    systems = {"gistgraph": (OURS, 1), "gistgraph, two cores": (OURS, 2)}
    systems["gistgraph in Python, two cores"] = ([sys.executable, "-c", LIBRARY], 2)
    for stemmer in ("stemmed", "unstemmed"):
        algorithm = fastest_algorithm(sample, stemmer)
        systems[f"sumy {algorithm}, {stemmer}"] = ([*SUMY, algorithm, stemmer], 1)

    print(f"{len(lines):,} articles; {processor()}")
    header("System", "Documents a second", "First summary", "Peak memory", "ROUGE-1")
    for name, (command, cores) in systems.items():
        run = timed([*command, whole], cores, out)
        first = statistics.median(timed([*command, one], cores).seconds for _ in range(7))
        timed([*GISTGRAPH, "evaluate", test, "--predictions", out, "--format=json"], 2, sample)
        rouge = json.loads(sample.read_text())["rouge1"]["mean"]
        speed = len(lines) / run.seconds
        row(name, f"{speed:.0f}", f"{first:.2f} s", f"{run.megabytes:.0f} MB", f"{rouge:.2f}")
    row("DistilBERT, forward pass only", f"{distilbert(lines[::1000]):.1f}", "", "", "")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
