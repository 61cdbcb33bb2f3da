"""The abstractive model on `cnndm` test: ROUGE, how much it rewrites, and speed beside t5-small."""

import os
import re
import tempfile
import time
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path

import numpy as np
import orjson
from harness import GISTGRAPH, header, options, processor, row, timed

import gistgraph
from gistgraph.evaluation.rouge import rouge
from gistgraph.parallel import cores

T5_ARTICLES = 8


def words(text):
    return re.findall(r"\w+", text.lower())


def likeness(written, source):
    """The share of the two sentences' words that they have in common, in order."""
    return SequenceMatcher(None, words(written), words(source), autojunk=False).ratio()


def t5_rate(texts):
    """With its own settings for summaries: 512 pieces, a beam of 4, and batches of 8."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    torch.set_num_threads(cores())
    tokenizer = AutoTokenizer.from_pretrained("google-t5/t5-small")
    model = AutoModelForSeq2SeqLM.from_pretrained("google-t5/t5-small")
    settings = dict(model.config.task_specific_params["summarization"])
    prefix = settings.pop("prefix")
    started = time.perf_counter()
    inputs = tokenizer(
        [prefix + text for text in texts], truncation=True, padding=True, return_tensors="pt"
    )
    model.generate(**inputs, **settings)
    return len(texts) / (time.perf_counter() - started)


def main():
    test = options(__doc__).corpora / "cnndm" / "test.jsonl.gz"
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "out.jsonl"
        command = [*GISTGRAPH, "summarize", test, "--abstractive", "--keep=summary", "--keep=text"]
        run = timed(command, len(os.sched_getaffinity(0)), out)
        results = list(map(orjson.loads, out.read_bytes().splitlines()))
    peer = t5_rate(
        [record.document.text for record in islice(gistgraph.read_many(test), T5_ARTICLES)]
    )

    scores = np.mean([rouge(one["input_summary"], one["summary"]) for one in results], 0)
    pairs = [
        (sentence["text"], one["text"][sentence["start"] : sentence["end"]])
        for one in results
        for sentence in one["sentences"]
    ]
    novel = {word for written, source in pairs for word in set(words(written)) - set(words(source))}
    print(f"{processor()}, {cores()} cores, {len(results):,} articles")
    header("Measure", "Result")
    row("ROUGE-1 / 2 / Lsum", " / ".join(f"{score:.2f}" for score in scores))
    row("Sentences kept as they are", f"{np.mean([a == b for a, b in pairs]):.0%}")
    near = np.mean([likeness(*pair) >= 0.9 for pair in pairs])
    row("Sentences nine tenths the same as their source", f"{near:.0%}")
    row("Words that were written without being copied", ", ".join(sorted(novel)))
    row("Articles a second, start-up included", f"{len(results) / run.seconds:.0f}")
    row(f"t5-small in Transformers, on {T5_ARTICLES} of them", f"{peer:.2f}")
    row("Ratio", f"{len(results) / run.seconds / peer:.0f}×")


if __name__ == "__main__":
    main()
