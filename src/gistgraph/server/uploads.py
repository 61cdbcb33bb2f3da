"""A file that came in a request. Its name only hints at its format, and is never a path."""

import gzip
import io
import zipfile
import zlib
from contextlib import suppress
from typing import NamedTuple

from gistgraph.errors import InputError
from gistgraph.text.document import Document
from gistgraph.text.readers.formats import CORPORA, format_of, parse_bytes


class Upload(NamedTuple):
    name: str
    data: bytes

    def unpacked_size(self, limit: int) -> int:
        """The bytes that a reader would face, or a number over `limit` as soon as that is known."""
        data = self.data
        # Most files are not zips, and a damaged one is left for `read`, which says so.
        with suppress(Exception):
            data = self._gunzipped(limit + 1)
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            return max(len(data), sum(part.file_size for part in parts))
        return len(data)

    def read(self) -> Document:
        """The document, once `unpacked_size` has been found small enough."""
        try:
            if (kind := format_of(self.name)) in CORPORA:
                raise InputError("a corpus, not one document; send its records as `texts`")
            return parse_bytes(self._gunzipped(), kind)
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None

    def _gunzipped(self, most: int = -1) -> bytes:
        if not self.data.startswith(b"\x1f\x8b"):
            return self.data
        try:
            return gzip.GzipFile(fileobj=io.BytesIO(self.data)).read(most)
        except (OSError, EOFError, zlib.error):
            raise InputError("the gzip data is cut short or damaged; get a fresh copy") from None
