"""Choosing a writer's tokens from its training data."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from gistgraph.encoding import encodable
from gistgraph.runtime.pointer import RESERVED
from gistgraph.text.examples import Dataset
from gistgraph.text.writing.lexicon import Words
from gistgraph.text.writing.reading import key_of, split_tokens


@dataclass(frozen=True)
class LexiconSettings:
    words: int = 2000
    targets: int = 1000
    vectors: bool = True  # Each word also has the extractor's pretrained vector.
    sample: int = 5000  # Records from each set.
    # A pretrained encoder-decoder, with its own pieces in place of all the above.
    backbone: str = ""
    prefix: str = "summarize:"  # What tells it the task.


def build_lexicon(datasets: Sequence[Dataset], settings: LexiconSettings) -> Words:
    read: Counter[str] = Counter()
    written: Counter[str] = Counter()
    for dataset in datasets:
        for source in islice(dataset.sources(), settings.sample):
            example = dataset.examples(source)[0]
            for counts, text in ((read, example.document.text[:2500]), (written, example.summary)):
                for line in encodable(text).splitlines():
                    counts.update(key_of(line[start:end]) for start, end in split_tokens(line))
    return Words(
        [word for word, _ in read.most_common(settings.words)],
        [*RESERVED, *(word for word, _ in written.most_common(settings.targets))],
    )
