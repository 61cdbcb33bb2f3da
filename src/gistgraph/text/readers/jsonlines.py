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
from gistgraph.files import decode
from gistgraph.text.readers.records import Fields, Source, failure
from gistgraph.text.readers.streams import check_size, lines

# A first line that opens an array of objects, or an object that goes on below.
_ONE_VALUE = re.compile(rb"\s*(\[\s*(\{|\]?\s*$)|\{\s*$)")


def split(name: str, stream: io.BufferedReader, fields: Fields) -> Iterator[Source]:
    rest = enumerate(lines(stream), 1)
    first = next((entry for entry in rest if not entry[1].isspace()), None)
    if first is None:
        return
    numbered: Iterator[tuple[int, bytes]] = chain([first], rest)
    is_json = name.lower().removesuffix(".gz").endswith(".json")
    if _ONE_VALUE.match(first[1]) or (is_json and not first[1].rstrip().endswith(b"}")):
        numbered = enumerate(_items(line for _, line in numbered), 1)
    for number, line in numbered:
        try:
            check_size(len(line))
        except InputError as error:
            yield failure(f"{name}:{number}", error)
        else:
            if not line.isspace():
                yield Source(f"{name}:{number}", len(line), partial(_parse, line), fields)


def _items(parts: Iterator[bytes]) -> Iterator[bytes]:
    """A file that is one JSON value, as the lines that JSON Lines would have."""
    data = bytearray()
    for part in parts:
        data += part
        check_size(len(data))
    value = _parse(bytes(data))
    return map(orjson.dumps, value if isinstance(value, list) else [value])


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
