import re
import shlex
from pathlib import Path

import pytest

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


@pytest.mark.parametrize(
    "page", ["README.md", "docs/summarizing.md", "docs/code.md", "docs/abstracts.md"]
)
def test_python_examples_run(page, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    names = {}
    for code in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL):
        exec(code, names)
    assert capsys.readouterr().out
