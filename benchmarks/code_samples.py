"""A seeded sample of `doc`'s comments or `check`'s findings, with their code, for labelling.

Both run at their default settings. Every project gives an equal share of the comments' methods.
"""

import argparse
import random
from pathlib import Path

from gistgraph import Suggester
from gistgraph.code.checking import check_files
from gistgraph.code.documenting import wanted_methods
from gistgraph.code.hierarchy import Hierarchy
from gistgraph.code.methods import OWN_NAME
from gistgraph.code.project import CHECK_SCORE, DOC_SCORE, Project

METHODS = 200  # for each project
LINES = 25  # of each method


def comments(projects, model, chance):
    suggester, samples, undocumented, eligible, covered = Suggester.load(model), [], 0, 0, 0
    for project in projects:
        hierarchy, methods = Hierarchy(project.surroundings), []
        product = {file.real for file in project.files(False, tests=False)}
        for file in project.files(False, tests=True):
            if parsed := file.attempt().parsed:
                undocumented += sum(method.doc is None for method in parsed.methods)
                wanted = wanted_methods(parsed, hierarchy) if file.real in product else []
                methods += [(file, parsed.methods[index]) for index in wanted]
        drawn = chance.sample(methods, min(METHODS, len(methods)))
        docs = suggester.document([method for _, method in drawn])
        kept = [
            (*pair, f"{doc.doc} ({doc.score:.2f})")
            for pair, doc in zip(drawn, docs, strict=True)
            if doc.score >= DOC_SCORE
        ]
        samples += kept
        eligible += len(methods)
        covered += len(methods) * len(kept) / max(1, len(drawn))
    print(
        f"About {covered / eligible:.0%} of the {eligible:,} methods that doc considers get a "
        f"comment, which is {covered / undocumented:.0%} of all {undocumented:,} that have none."
    )
    return chance.sample(samples, min(100, len(samples)))


def findings(projects, model, chance):
    found = [
        (checked.file, finding)
        for project in projects
        for checked in check_files(project, project.files(False, tests=False), model, CHECK_SCORE)
        for finding in checked.findings
    ]
    print(f"{len(found):,} findings.")
    for file, f in chance.sample(found, min(50, len(found))):
        method = next(m for m in file.parse().methods if (m.line, m.name) == (f.line, f.name))
        yield file, method, f"{f.reason}; consider {f.suggestion} ({f.score:.2f})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["doc", "check"])
    parser.add_argument("projects", type=Path, nargs="+", help="checkouts that were not trained on")
    parser.add_argument("--model", default="code")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    projects = [Project.around([path]) for path in args.projects]
    draw = comments if args.command == "doc" else findings
    samples = draw(projects, args.model, random.Random(args.seed))
    for number, (file, method, text) in enumerate(samples, 1):
        code = method.code.replace(OWN_NAME, method.name).splitlines()
        print(f"\n{number}. {file.path}:{method.line}\n>>> {method.name}: {text}")
        print(*code[:LINES], *["..."] * (len(code) > LINES), sep="\n")


if __name__ == "__main__":
    main()
