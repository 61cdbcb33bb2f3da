"""`doc --write --all --min-score 0` on copies of real files, held to checks of its own.

The code is compared by Python's `ast`, by javac's parser, and by tree-sitter's tokens for C#.
"""

import argparse
import ast
import random
import shutil
import subprocess
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import tree_sitter
import tree_sitter_c_sharp
from harness import GISTGRAPH, header, row

COMMAND = ["doc", "--write", "--all", "--min-score", "0"]


def python_code(paths):
    """Each file's tree without the docstrings of functions; None if it does not parse."""
    for path in paths:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(path.read_bytes())
        except (SyntaxError, ValueError):
            yield None
            continue
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                node.body = node.body[ast.get_docstring(node) is not None :]
        yield hash(ast.dump(tree))


def java_code(paths):
    command = ["java", "-XX:TieredStopAtLevel=1", Path(__file__).with_name("JavaTrees.java")]
    listed = "".join(f"{path}\n" for path in paths)
    lines = subprocess.run(command, input=listed, text=True, capture_output=True, check=True).stdout
    return [None if line == "error" else line for line in lines.splitlines()]


def csharp_code(paths):
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_c_sharp.language()))
    for path in paths:
        data = path.read_bytes()
        if data.startswith((b"\xff\xfe", b"\xfe\xff")):
            data = data.decode("utf-16").encode()
        root = parser.parse(data.decode(errors="replace").encode() + b"\n").root_node
        stack, tokens = [root], []
        while stack:
            if not (node := stack.pop()).type.endswith("comment"):
                tokens.append((node.type, None if node.child_count else node.text))
                stack += node.children
        yield None if root.has_error else hash(tuple(tokens))


def keeps_every_line(old, new):
    lines = iter(new.splitlines(keepends=True))
    return all(line in lines for line in old.splitlines(keepends=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+", help="checkouts, which are only read")
    parser.add_argument("--files", type=int, default=3400, help="how many of each language")
    parser.add_argument("--model", default="code")
    parser.add_argument("--jobs", default="2")
    args = parser.parse_args()
    outcomes = "Edited", "Comments", "Code or lines changed", "No longer parse", "Edited again"
    header("Files", "Copied", *outcomes)
    for suffix, code_of in {".java": java_code, ".cs": csharp_code, ".py": python_code}.items():
        found = sorted(p for root in args.sources for p in root.rglob(f"*{suffix}") if p.is_file())
        originals = random.Random(0).sample(found, args.files)
        with TemporaryDirectory() as folder:
            copies = [Path(folder, f"{number}{suffix}") for number in range(len(originals))]
            for original, copy in zip(originals, copies, strict=True):
                shutil.copyfile(original, copy)
            command = [*GISTGRAPH, *COMMAND, folder, "--model", args.model, "--jobs", args.jobs]
            messages = subprocess.run(command, capture_output=True, text=True).stderr
            assert "Traceback" not in messages, messages
            once = {copy: copy.read_bytes() for copy in copies}
            subprocess.run(command, capture_output=True)
            again = sum(copy.read_bytes() != data for copy, data in once.items())
            edited = {
                a: b for a, b in zip(originals, copies, strict=True) if a.read_bytes() != once[b]
            }
            changed = broken = 0
            codes = zip(edited.items(), code_of(edited), code_of(edited.values()), strict=True)
            for (original, copy), before, after in codes:
                broken += before is not None and after is None
                changed += before != after or not keeps_every_line(
                    original.read_bytes(), once[copy]
                )
        added = [line.split()[-3] for line in messages.splitlines() if ": added " in line]
        counts = len(copies), len(edited), sum(map(int, added)), changed, broken, again
        row(suffix, *(f"{count:,}" for count in counts))


if __name__ == "__main__":
    main()
