"""What `check` flags in untouched projects, and how many planted names it catches.

A name is planted in the declaration alone, one method at a time: another name from the project's
own code that shares no subtoken, or the name with one word turned into its opposite.
"""

import argparse
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

from harness import header, row

from gistgraph import Suggester
from gistgraph.code.hierarchy import Hierarchy
from gistgraph.code.lexicon import FileWords
from gistgraph.code.project import CHECK_SCORE, Project
from gistgraph.code.roles import is_judged, lineages, role_of
from gistgraph.code.subtokens import split, subtokens

PAIRS = (("get", "set"), ("open", "close"), ("min", "max"))
SWAPS, OPPOSITES = 300, 60  # for each project; for each project and pair


def opposite(name, pair):
    for part in split(name):
        if part.lower() in pair:
            other = pair[pair[0] == part.lower()]
            return name.replace(part, other.capitalize() if part[0].isupper() else other, 1)
    return None


def measure(judge, path):
    """Counts of methods: in all, and for each trial those judged and those flagged."""
    project, hierarchy, counts, files = Project.around([path]), Hierarchy(), Counter(), []
    product = {file.real for file in project.files(False, tests=False)}
    for file in project.files(False, tests=True):
        if parsed := file.attempt().parsed:
            counts["methods"] += len(parsed.methods)
            if file.real in product:
                hierarchy.add(parsed.language.name, parsed.outlines)
                files.append(parsed.methods)

    def judged(methods):
        own = zip(methods, lineages(methods), strict=True)
        return [is_judged(method) and not hierarchy.inherits(lineage) for method, lineage in own]

    def trial(label, cases):
        counts[label] = len(cases)
        counts[label, "flagged"] = sum(map(bool, judge(cases, CHECK_SCORE)))

    def planted(changes):
        for methods, index, name in changes:
            methods = [*methods[:index], replace(methods[index], name=name), *methods[index + 1 :]]
            if judged(methods)[index]:
                yield methods[index], FileWords(methods)

    places = [(each, index) for each in files for index, yes in enumerate(judged(each)) if yes]
    words = {id(methods): FileWords(methods) for methods in files}
    trial("real", [(methods[index], words[id(methods)]) for methods, index in places])

    chance = random.Random(0)
    chance.shuffle(places)
    names = [method.name for each in files for method in each if role_of(method) != "test"]
    swaps = []
    for methods, index in places[:SWAPS]:
        own = set(subtokens(methods[index].name))
        others = (name for name in chance.choices(names, k=50) if own.isdisjoint(subtokens(name)))
        swaps.append((methods, index, next(others)))
    trial("swapped", [*planted(swaps)])
    for pair in PAIRS:
        turned = [(m, at, name) for m, at in places if (name := opposite(m[at].name, pair))]
        trial(pair, [*planted(turned[:OPPOSITES])])
    return counts


def cells(counts):
    flagged = f"{counts['real', 'flagged'] / counts['methods']:.2%}"
    caught = [
        f"{counts[trial, 'flagged'] / counts[trial]:.0%} of {counts[trial]:,}"
        if counts[trial]
        else ""
        for trial in ("swapped", *PAIRS)
    ]
    return f"{counts['methods']:,}", f"{counts['real']:,}", flagged, *caught


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path, nargs="+", help="checkouts that were not trained on")
    parser.add_argument("--model", default="code")
    args = parser.parse_args()
    judge, total = Suggester.load(args.model).judge, Counter()
    header("Project", "Methods", "Judged", "Flagged", "Swaps caught", *map("/".join, PAIRS))
    for path in args.projects:
        total += (counts := measure(judge, path))
        row(path.name, *cells(counts))
    row("All", *cells(total))


if __name__ == "__main__":
    main()
