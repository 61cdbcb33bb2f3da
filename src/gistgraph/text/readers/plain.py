"""Plain text. Its layout is left for the segmenter to interpret."""

import re

from gistgraph.files import decode
from gistgraph.text.document import Document

# What a saved terminal session holds: colours and cursor moves, titles and links, character sets.
_TERMINAL_CODES = r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[()][0-B])"


def parse(data: bytes) -> Document:
    text = decode(data)
    return Document(re.sub(_TERMINAL_CODES, "", text) if "\x1b" in text else text)
