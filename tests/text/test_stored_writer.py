"""Abstractive models of each released format still open, and mean the same."""

import json
from pathlib import Path

import numpy as np
import pytest

from gistgraph import Document, Summarizer
from gistgraph.text.sentences import find_sentences
from gistgraph.text.writing.builder import Extracted

FOLDERS = sorted((Path(__file__).parent.parent / "stored").glob("abstract-*"))


def log_chances(folder, text, target):
    summarizer, spans = Summarizer.load(folder), find_sentences(Document(text))
    builder, writer = summarizer.abstractor.builder, summarizer.abstractor.writer
    reading = builder.sentence(Extracted(text, spans, summarizer.predict(text, spans, None)), 1)
    encoded = writer.encode([builder.with_vectors(builder.graph(reading))])
    return writer.score(encoded, [np.array(builder.lexicon.target(reading, target))])[0].tolist()


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_stored_writer_gives_the_chances_that_it_gave(folder):
    expected = json.loads((folder / "expected.json").read_text())
    found = log_chances(folder, expected["text"], expected["target"])
    assert found == pytest.approx(expected["log_chances"], abs=0.02)
    assert Summarizer.load(folder).summarize(expected["text"]).sentences
