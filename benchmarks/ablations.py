"""What each part of the network and of selection is worth, on val, from short runs."""

from dataclasses import replace

from harness import header, options, rouge1, rouges, row, scores, trained

from gistgraph import Summarizer

PAPER_REDUNDANCY = (
    "network.sentence_layers=0",
    "network.redundancy_steps=3",
    "network.redundancy_hops=2",
    "network.redundancy_heads=4",
)
NETWORKS = {
    "default": (),
    "another-seed": ("training.seed=1",),
    "paper-abstract-layer": ("network.abstract_layer=attention",),
    "paper-redundancy-layer": PAPER_REDUNDANCY,
    "no-redundancy-gate": ("network.redundancy_steps=1",),
    "no-entities": ("network.entities=false",),
    "no-encoder": ("network.encoder_layers=0",),
    "twice-as-wide-and-deep": (
        "network.width=96",
        "network.sentence_width=128",
        "network.encoder_layers=2",
        "network.sentence_layers=2",
    ),
}
THRESHOLDS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.65)


def selecting(model, **changes):
    return Summarizer(model.builder, model.network, replace(model.selection, **changes))


def main():
    args = options(__doc__)
    val = {name: args.corpora / name / "val.jsonl.gz" for name in ("cnndm", "plos", "qmsum")}
    models = {
        name: Summarizer.load(trained(args, name, "default", *changes))
        for name, changes in NETWORKS.items()
    }
    news = scores(val["cnndm"], models)
    papers = scores(val["plos"], models, words=250)
    meetings = scores(val["qmsum"], models, queries=True, words=70)
    header("Network", "cnndm", "plos, 250 words", "qmsum queries, 70 words")
    for name in models:
        row(name, rouges(news[name]), rouge1(papers[name]), rouge1(meetings[name]))

    header("Network", "Selection", "cnndm")
    paper = Summarizer.load(trained(args, "hahsum-light", "hahsum-light"))
    for name, model in {"default": models["default"], "hahsum-light": paper}.items():
        by_score = selecting(model, method="threshold")
        cut = {value: selecting(by_score, threshold=value) for value in THRESHOLDS}
        for value, result in scores(val["cnndm"], cut).items():
            row(name, f"threshold {value}", rouges(result))
        top = {
            "top 3": by_score,
            "top 3, trigram blocking": selecting(by_score, block_trigrams=True),
        }
        for label, result in scores(val["cnndm"], top, sentences=3).items():
            row(name, label, rouges(result))


if __name__ == "__main__":
    main()
