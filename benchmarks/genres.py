"""ROUGE-1 on each genre's test split: the bundled model, and a short run that never saw it."""

from harness import header, options, rouge1, row, scores, trained

from gistgraph import Summarizer

LEFT_OUT = {
    "news": ("cnndm", "cnn-cased"),
    "papers": ("plos", "scisumm", "scitldr"),
    "abstracts": ("scitldr",),
    "meetings": ("qmsum",),
}
# Genre, set, word budget, and whether its queries are scored.
TASKS = (
    ("news", "cnndm", 60, False),
    ("papers", "plos", 250, False),
    ("papers", "scisumm", 100, False),
    ("abstracts", "scitldr", 30, False),
    ("meetings", "qmsum", 120, False),
    ("meetings", "qmsum", 70, True),
)


def without(args, genre):
    changes = [f"data.weights.{name}=0" for name in LEFT_OUT[genre]]
    return trained(args, f"without-{genre}", "default", *changes)


def main():
    args = options(__doc__)
    header("Set", "Words", "Lead", "LexRank", "BM25", "Without the genre", "gistgraph (95%)")
    for genre, name, words, queries in TASKS:
        systems = {"lead": "lead", "lexrank": "lexrank"} | ({"bm25": "bm25"} if queries else {})
        systems |= {"without": Summarizer.load(without(args, genre)), "ours": Summarizer.load()}
        results = scores(args.corpora / name / "test.jsonl.gz", systems, queries, words=words)
        others = ("lead", "lexrank", "bm25", "without")
        ours = results["ours"].scores["rouge1"]
        row(
            f"`{name}`" + " queries" * queries,
            words,
            *(rouge1(results[other]) if other in results else "" for other in others),
            f"**{ours.mean:.2f}** ({ours.low:.1f}–{ours.high:.1f})",
        )


if __name__ == "__main__":
    main()
