"""What each part of the network and of selection is worth, from short runs on `cnndm`."""

from dataclasses import replace

from harness import header, options, rouges, row, scores, trained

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
}
THRESHOLDS = (0.2, 0.25, 0.3, 0.65)
OTHER_SETS = ("cnn-cased", "plos", "qmsum", "scisumm", "scitldr")


def selecting(model, **changes):
    return Summarizer(model.builder, model.network, replace(model.selection, **changes))


def on_news(args, name, recipe, *changes):
    others = (f"data.weights.{other}=0" for other in OTHER_SETS)
    return Summarizer.load(trained(args, name, recipe, *others, *changes))


def main():
    args = options(__doc__)
    val = args.corpora / "cnndm" / "val.jsonl.gz"
    models = {name: on_news(args, name, "default", *changes) for name, changes in NETWORKS.items()}
    header("Network", "ROUGE-1 / 2 / Lsum")
    for name, result in scores(val, models).items():
        row(name, rouges(result))

    header("Network", "Selection", "ROUGE-1 / 2 / Lsum")
    # The same labels as the others, so that only the network differs.
    paper = on_news(args, "hahsum-light", "hahsum-light", "labels.oracle_sentences=12")
    for name, model in {"default": models["default"], "hahsum-light": paper}.items():
        by_score = selecting(model, method="threshold")
        cut = {value: selecting(by_score, threshold=value) for value in THRESHOLDS}
        for value, result in scores(val, cut).items():
            row(name, f"threshold {value}", rouges(result))
        top = {
            "top 3": by_score,
            "top 3, trigram blocking": selecting(by_score, block_trigrams=True),
        }
        for label, result in scores(val, top, sentences=3).items():
            row(name, label, rouges(result))


if __name__ == "__main__":
    main()
