import gzip
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from reportlab.platypus import Paragraph, SimpleDocTemplate

from gistgraph.cli import app

ROOT = Path(__file__).parent.parent
SCORE = re.compile(r" \([01]\.\d+\).*")  # From the first score on, processors may differ.
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("src/gistgraph/models/*/*.md")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("page", ["README.md", "docs/code.md", "docs/abstracts.md"])
def test_commands_show_their_real_output(cli, page):
    text = (ROOT / page).read_text(encoding="utf-8")
    shown = re.findall(r"^\$ gistgraph (.*)\n((?:[^$`\n].*\n)+)", text, re.MULTILINE)
    assert shown
    for command, output in shown:
        printed = cli(
            *shlex.split(command), cwd=ROOT, status=int(command.startswith("check"))
        ).stdout
        assert SCORE.sub("", printed) == SCORE.sub("", output)


@pytest.fixture
def desk(tmp_path, monkeypatch, article):
    """A working folder with the files that the docs speak of."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copytree(ROOT / "examples", "notes")
    shutil.copytree(ROOT / "tests/stored/extract-1", "my-model")
    SimpleDocTemplate("report.pdf").build([*map(Paragraph, article.split("\n\n"))])
    Path("meeting.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:04.000\nWe cut the budget.\n")
    record = {"id": 1, "text": article, "body": article, "url": "/", "summary": article[:99]}
    line = json.dumps(record | {"queries": [{"query": "cost", "summary": "It costs millions."}]})
    Path("test.jsonl").write_text(line)
    Path("summaries.jsonl").write_text(line)
    Path("news.jsonl.gz").write_bytes(gzip.compress(line.encode()))


@pytest.mark.parametrize("page", ["docs/summarizing.md", "docs/training.md"])
def test_shell_examples_run(page, desk):
    text = (ROOT / page).read_text("utf-8")
    commands = re.findall(r"^gistgraph ((?:summarize|graph|evaluate) .*)", text, re.MULTILINE)
    assert len(commands) > 3
    for command in commands:
        words = shlex.split(command, comments=True)
        done = CliRunner().invoke(app, words, catch_exceptions=False)
        assert done.exit_code == 0, command
        assert Path(words[-1]).stat().st_size if "-o" in words else done.stdout


@pytest.mark.parametrize(
    "page",
    ["README.md", *(f"docs/{n}.md" for n in ("summarizing", "code", "abstracts", "formats"))],
)
def test_python_examples_run(page, desk, capsys):
    names = {}
    for code in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL):
        exec(code, names)
    assert capsys.readouterr().out
