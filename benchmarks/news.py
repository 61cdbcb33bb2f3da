"""ROUGE on `cnndm` test through the public command, and the effect of case on `cnn-cased` val."""

import json
import subprocess
import tempfile
from pathlib import Path

from harness import GISTGRAPH, header, options, row

import gistgraph


def evaluate(label, *arguments):
    command = [*GISTGRAPH, "evaluate", *arguments, "--format", "json"]
    result = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    scores = [result[metric] for metric in ("rouge1", "rouge2", "rougeLsum")]
    cells = [f"{s['mean']:.2f} ({s['low']:.1f}–{s['high']:.1f})" for s in scores]
    row(label, *cells, f"{result['words']:.0f}")


def main(scratch):
    corpora = options(__doc__).corpora
    test, out = corpora / "cnndm" / "test.jsonl.gz", scratch / "out.jsonl"
    columns = ("ROUGE-1", "ROUGE-2", "ROUGE-Lsum", "Words")
    header("System", *columns)
    subprocess.run([*GISTGRAPH, "summarize", test, "-o", out], check=True)
    evaluate("gistgraph", test, "--predictions", out)
    evaluate("Lead-3", test, "--baseline", "lead")
    evaluate("Oracle, up to three sentences", test, "--baseline", "oracle", "--sentences", "3")
    evaluate("Oracle, up to five", test, "--baseline", "oracle")
    released = corpora / "cnndm" / "test-see2017.jsonl.gz"
    for field in ("baseline", "pointer-gen", "pointer-gen-cov"):
        evaluate(
            f"See et al., {field}", test, "--predictions", released, "--prediction-field", field
        )

    header("Articles", *columns)
    cased = corpora / "cnn-cased" / "val.jsonl.gz"
    with out.open("w") as file:
        for record in gistgraph.read_many(cased, keep=["summary"]):
            sentences = gistgraph.summarize(record.document).candidates
            text = "\n".join(" ".join(sentence.text.lower().split()) for sentence in sentences)
            print(json.dumps({"text": text, **record.kept}), file=file)
    evaluate("as published", cased, "--model", "default")
    evaluate("lower-cased, one sentence a line", out, "--model", "default")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
