"""The bytes of a document or corpus: bounded, and known to be text."""

import io
import re
from collections.abc import Iterator

from gistgraph.errors import InputError
from gistgraph.files import text_lines
from gistgraph.text.document import MAX_CHARACTERS

# The most that one document or one line of a corpus may hold, or expand to.
MAX_BYTES = 256_000_000

# What a file that is not text may be, by its first bytes, and the way out.
_NOT_TEXT = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0{4}|RIFF....WEBP|\0...ftyphei": (
        "a picture, not text; run OCR on it first"
    ),
    rb"ID3[\x02-\x04]|OggS\0|fLaC|RIFF....(WAVE|AVI )|\0...ftyp|\x1aE\xdf\xa3": (
        "sound or video, not text; transcribe it first"
    ),
    rb"\xd0\xcf\x11\xe0": (
        "an old Office file (such as .doc) or one with a password; "
        "save it as .docx without a password"
    ),
    rb"\{\\rtf": "Rich Text Format, which is not read; save it as .docx",
    rb"%!PS": "PostScript, which is not read; convert it to PDF",
    rb"PK\x03\x04": "a zip archive (as are .odt and .xlsx); unpack it, or save as .docx or .csv",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]": (
        "an archive other than plain gzip; unpack it first"
    ),
    rb"PAR1\x15": "a Parquet file, which is read only by name; save it as NAME.parquet",
}


def check_size(size: int) -> None:
    """Refuse a document that holds, or expands to, more than `MAX_BYTES`."""
    if size > MAX_BYTES:
        raise InputError(
            f"holds or expands to over {MAX_BYTES:,} bytes, the limit for one document; "
            "split it into parts"
        )


def check_length(characters: int) -> None:
    """Refuse a document that is too long before the slow work of parsing it."""
    if characters > MAX_CHARACTERS:
        raise InputError(
            f"holds over {MAX_CHARACTERS:,} characters, the limit for one document; "
            "split it into parts"
        )


def read_all(stream: io.BufferedReader) -> bytes:
    """The rest of a stream that holds one document."""
    data = io.BytesIO()
    while chunk := stream.read(1 << 20):
        data.write(chunk)
        check_size(data.tell())
    return data.getvalue()


def check_text(head: bytes) -> None:
    """Refuse a file whose first bytes show that it is something other than text."""
    for signature, message in _NOT_TEXT.items():
        if re.match(signature, head, re.DOTALL):
            raise InputError(f"the file is {message}")


def lines(stream: io.BufferedReader) -> Iterator[bytes]:
    """The lines of a corpus. One is cut just past `MAX_BYTES`, for the caller to refuse."""
    check_text(stream.peek(512))
    return text_lines(stream, MAX_BYTES)
