"""JSON Lines, and JSON files that hold one object or an array of them."""

import io
import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

import orjson

from gistgraph.errors import InputError
from gistgraph.text.readers.records import Fields, Source
from gistgraph.text.readers.streams import check_size, decode, lines

# A first line that opens an array of objects, or an object that goes on below.
_ONE_VALUE = re.compile(rb"\s*(\[\s*(\{|\]?\s*$)|\{\s*$)")


def split(name: str, stream: io.BufferedReader, fields: Fields) -> Iterator[Source]:
    numbered = (entry for entry in enumerate(lines(stream), 1) if not entry[1].isspace())
    first = next(numbered, None)
    if first is None:
        return
    numbered_all = chain([first], numbered)
    if not _ONE_VALUE.match(first[1]):
        for number, line in numbered_all:
            yield Source(f"{name}:{number}", len(line), partial(_parse, line), fields)
        return
    data = bytearray()
    for _, line in numbered_all:
        data += line
        check_size(len(data))
    value = _parse(bytes(data))
    items = value if isinstance(value, list) else [value]
    for number, item in enumerate(items, 1):
        line = orjson.dumps(item)
        yield Source(f"{name}:{number}", len(line), partial(_parse, line), fields)


def _parse(data: bytes) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        pass
    # Python and pandas write NaN and halves of emoji, which strict JSON forbids. They become null
    # and "?", so that a record can always be written out again.
    try:
        value = json.loads(decode(data).rstrip(), parse_constant=lambda _: None, strict=False)
        return orjson.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, " * (error.lineno > 1) + f"column {error.colno}"
        cause = f"{error.msg.removesuffix(' at').lower()} at {place}"
    except RecursionError:
        cause = "nested too deeply"
    raise InputError(f"not valid JSON ({cause}); write one JSON object a line")
