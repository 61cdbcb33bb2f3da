"""Code models of each released format still open, and mean the same."""

import json
from pathlib import Path

import pytest

from gistgraph import Suggester

FOLDERS = sorted((Path(__file__).parent.parent / "stored").glob("code-*"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_stored_model_gives_the_names_that_it_gave(folder):
    expected = json.loads((folder / "expected.json").read_text())
    methods = Suggester.load(folder).suggest_names(expected["source"], "java")
    found = {method.suggestions[0].name: method.suggestions[0].score for method in methods}
    assert found == pytest.approx(expected["names"], abs=0.05)  # 8-bit sums differ by processor.
