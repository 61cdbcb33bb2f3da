"""`doc --write --all --min-score 0` on copies of real files, held to checks of its own.

The code is compared by Python's `ast`, by javac's parser, and by tree-sitter's tokens for C#.
"""

import argparse
import ast
import random
import shutil
import subprocess
import warnings
from codecs import BOM_UTF8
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
    if old.startswith(BOM_UTF8) and new.startswith(BOM_UTF8):  # It stays before a new first line.
        old, new = old.removeprefix(BOM_UTF8), new.removeprefix(BOM_UTF8)
    lines = iter(new.splitlines(keepends=True))
    return all(line in lines for line in old.splitlines(keepends=True))


def outcome(originals, code_of, options):
    """Files copied and edited, comments added, and the files with each kind of fault."""
    with TemporaryDirectory() as folder:
        copies = {path: Path(folder, f"{n}{path.suffix}") for n, path in enumerate(originals)}
        for original, copy in copies.items():
            shutil.copyfile(original, copy)
        command = [*GISTGRAPH, *COMMAND, folder, *options]
        messages = subprocess.run(command, capture_output=True, text=True).stderr
        assert "Traceback" not in messages, messages
        once = {path: copy.read_bytes() for path, copy in copies.items()}
        edited = [path for path in originals if path.read_bytes() != once[path]]
        codes = [*code_of([*edited, *map(copies.get, edited)])]
        changed = broken = 0
        for path, before, after in zip(edited, codes, codes[len(edited) :], strict=False):
            broken += before is not None and after is None
            changed += before != after or not keeps_every_line(path.read_bytes(), once[path])
        subprocess.run(command, capture_output=True)
        again = sum(copy.read_bytes() != once[path] for path, copy in copies.items())
    added = sum(int(line.split()[-3]) for line in messages.splitlines() if ": added " in line)
    return len(copies), len(edited), added, changed, broken, again


LANGUAGES = {".java": (4000, java_code), ".cs": (4000, csharp_code), ".py": (2200, python_code)}


def drawn(sources, suffix, count):
    found = sorted(path for root in sources for path in root.rglob(f"*{suffix}") if path.is_file())
    return random.Random(0).sample(found, min(count, len(found)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+", help="checkouts, which are only read")
    parser.add_argument("--model", default="code")
    args = parser.parse_args()
    faults = "Code or lines changed", "No longer parse", "Changed by a second run"
    header("Language", "Files", "Edited", "Comments", *faults)
    for suffix, (count, code_of) in LANGUAGES.items():
        counts = outcome(drawn(args.sources, suffix, count), code_of, ["--model", args.model])
        row(suffix, *(f"{count:,}" for count in counts))


if __name__ == "__main__":
    main()
