"""Values as JSON, and text that is safe to show or to encode."""

import re
from typing import Any

import orjson

# A document must not be able to drive the terminal that shows its summary.
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "\ufffd")


def encodable(text: str) -> str:
    """The same length, without the lone surrogates that UTF-8 cannot hold."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def json_line(value: Any) -> bytes:
    return orjson.dumps(value, _as_text, orjson.OPT_APPEND_NEWLINE)


def _as_text(value: object) -> str:
    """For what Parquet has and JSON lacks, such as decimals and bytes."""
    return value.hex() if isinstance(value, bytes) else str(value)
