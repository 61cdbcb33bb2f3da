"""Plain text. Its layout is left for the segmenter to interpret."""

from gistgraph.files import decode
from gistgraph.text.document import Document


def parse(data: bytes) -> Document:
    return Document(decode(data))
