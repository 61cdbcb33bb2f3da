import ast
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "src" / "gistgraph"

# A part of the package may import the parts on lower rows, and nothing on its own.
LAYERS = [
    {"encoding", "errors", "fingerprints", "graph", "progress"},
    {"files", "parallel", "settings"},
    {"runtime"},
    {"text", "code"},
    {"nn", "evaluation", "pages"},
    {"training", "runs"},
    {"server"},
    {"cli"},
    {"__init__", "__main__"},
]

# Runs the command with the training packages and the network out of reach.
BARE = """
import sys
sys.path.insert(0, sys.argv.pop(1))
sys.modules.update(dict.fromkeys(["torch", "transformers", "accelerate", "onnx", "rouge_score_rs"]))
def refuse(event, arguments):
    assert not event.startswith("socket."), event
sys.addaudithook(refuse)
import gistgraph.cli
assert gistgraph.__file__.startswith(sys.path[0])
gistgraph.cli.main()
"""


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")


def test_imports_run_one_way():
    level = {part: number for number, parts in enumerate(LAYERS) for part in parts}
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for package, *rest in imports(path):
            assert package != "torch" or own in ("nn", "training"), path
            if package == "gistgraph" and rest and rest[0] != own:
                assert level[rest[0]] < level[own], (path, rest)


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")

    def run(*arguments):
        command = [sys.executable, "-c", BARE, folder / "site", *arguments]
        return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")

    return run


def test_the_wheel_summarizes_offline_and_without_pytorch(bare, summarizer, article):
    example = ROOT / "examples" / "reservoir.txt"
    assert bare("summarize", example).stdout == summarizer.summarize(article).text + "\n"
    assert "<style>" in bare("summarize", example, "--format", "html").stdout


def test_the_wheel_writes_abstracts_offline_and_without_pytorch(bare, summarizer, article):
    printed = bare("summarize", ROOT / "examples" / "reservoir.txt", "--abstractive").stdout
    assert printed == summarizer.summarize(article, abstractive=True).text + "\n"


def test_the_wheel_names_methods_offline_and_without_pytorch(bare, tmp_path):
    (tmp_path / "Tank.java").write_text("class Tank { int f() { return waterLevel; } }")
    assert ":1: f: getWaterLevel (" in bare("name", tmp_path / "Tank.java").stdout


def test_a_missing_extra_is_named(bare):
    done = bare("train", "default", "--data", ".", "--out", "model")
    assert done.returncode == 2
    assert "'train' extra" in done.stderr


def test_the_default_model_is_small():
    assert sum(path.stat().st_size for path in (PACKAGE / "models/default").iterdir()) < 12e6
