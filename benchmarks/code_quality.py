"""The code model's figures on whole projects that it was not trained on.

Every method with a body counts, duplicates and generated files included.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path
from statistics import mean

from harness import header, row

from gistgraph import Suggester
from gistgraph.code.subtokens import subtokens
from gistgraph.evaluation.code import methods_in, predict, score, scores_by_language

BANDS = (0, 0.2, 0.4, 0.6, 0.8)


def figures(predictions):
    scores = score(predictions, "name")
    means = (scores.f1, scores.micro_f1, scores.exact, scores.rouge2, scores.rougeL)
    return [f"{scores.examples:,}", *(f"{figure:.1f}" for figure in means)]


def subsets(predictions):
    distinct = {(p.method.name, "".join(p.method.code.split())): p for p in predictions}
    unseen = [p for p in predictions if p.method.name not in re.findall(r"\w+", p.method.code)]
    return {
        "without duplicates": list(distinct.values()),
        "name not in the body": unseen,
        "not in Hamlet.java": [p for p in predictions if p.project != "Hamlet"],
    }


def right(prediction):
    return subtokens(prediction.text) == subtokens(prediction.method.name)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hadoop", type=Path, help="a checkout of apache/hadoop-common")
    parser.add_argument("projects", type=Path, nargs="+", help="checkouts of other projects")
    args = parser.parse_args()
    suggester = Suggester.load()

    header("Project", "Methods", "F1", "Micro F1", "Exact", "ROUGE-2", "ROUGE-L")
    hamlet = {method for _, method in methods_in(next(args.hadoop.rglob("Hamlet.java")))}
    methods = [("Hamlet" if m in hamlet else name, m) for name, m in methods_in(args.hadoop)]
    hadoop = predict(suggester, methods, "name")
    row("Hadoop", *figures(hadoop))
    for label, subset in subsets(hadoop).items():
        row(f"Hadoop, {label}", *figures(subset))

    predictions, means = {"name": [], "doc": []}, defaultdict(list)
    for project in args.projects:
        methods = list(methods_in(project))
        names = predict(suggester, methods, "name")
        row(project.name, *figures(names))
        means[names[0].method.language].append(score(names, "name").f1)
        predictions["name"] += names
        predictions["doc"] += predict(suggester, methods, "doc")
    for language, each in means.items():
        print(f"{language}: mean F1 {mean(each):.1f} over {len(each)} projects")

    header("Language", "Doc comments by", "Methods", "ROUGE-L", "F1", "BLEU")
    for language, system, s in scores_by_language({"gistgraph": predictions["doc"]}, "doc"):
        row(language, system, f"{s.examples:,}", *(f"{x:.1f}" for x in (s.rougeL, s.f1, s.bleu)))

    header("Scores from", "Share", "Mean score", "Right")
    each = predictions["name"]
    for low in BANDS:
        if band := [p for p in each if max(b for b in BANDS if b <= p.score) == low]:
            shares = mean(p.score for p in band), mean(map(right, band))
            row(low, f"{len(band) / len(each):.0%}", *(f"{x:.2f}" for x in shares))


if __name__ == "__main__":
    main()
