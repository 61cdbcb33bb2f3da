"""Plain text. Its layout is left for the segmenter to interpret."""

from gistgraph.text.document import Document
from gistgraph.text.readers.streams import decode


def parse(data: bytes) -> Document:
    return Document(decode(data))
