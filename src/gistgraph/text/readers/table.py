"""CSV and TSV, as programs and spreadsheets save them."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from gistgraph.errors import InputError
from gistgraph.files import decode
from gistgraph.text.readers.records import Fields, Source, failure, missing_field
from gistgraph.text.readers.streams import MAX_BYTES, check_size, lines

_DELIMITERS = ",\t;|"
# Exports often put a title, a date or `sep=;` above the header.
_HEADER_WITHIN = 20


def split(name: str, stream: io.BufferedReader, fields: Fields) -> Iterator[Source]:
    # The limit is global and 131,072 characters by default.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    rest = map(_carry, lines(stream))
    top = list(islice(rest, _HEADER_WITHIN))
    if not any(map(str.strip, top)):
        return
    delimiters = "\t" + _DELIMITERS if ".tsv" in name.lower() else _DELIMITERS
    above, delimiter, header = _header(top, delimiters, fields)
    body = chain(top[above:], rest)
    rows = csv.reader(body, delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        id_ = f"{name}:{above + rows.line_num + 1}"
        try:
            row = next(rows)
        except StopIteration:
            return
        except csv.Error:
            yield failure(
                id_,
                f"the quotation marks from here to line {above + rows.line_num} do not pair up; "
                "quote the whole cell and double each mark inside it",
            )
        else:
            if any(map(str.strip, row)):
                yield Source(id_, sum(map(len, row)), partial(_parse, header, row), fields)


def _header(top: list[str], delimiters: str, fields: Fields) -> tuple[int, str, list[str]]:
    """The line number, delimiter and names of the first row that names the text field."""
    asked = {name.casefold(): name for name in (*fields.keep, fields.id, fields.text)}
    likeliest: list[str] = []
    for number, line in enumerate(map(_decode, top), 1):
        splits = {
            mark: [
                c.strip() for c in next(csv.reader([line], delimiter=mark, skipinitialspace=True))
            ]
            for mark in delimiters
        }
        for delimiter, cells in splits.items():
            # "Text" will do for "text", unless both are there.
            loose = {key: name for key, name in asked.items() if name not in cells}
            names = [loose.get(cell.casefold(), cell) for cell in cells]
            if names.count(fields.text) > 1:
                raise InputError(f"several columns are named {fields.text!r}; rename all but one")
            if fields.text in names:
                return number, delimiter, names
        if len(likeliest) < 2:
            likeliest = max(likeliest, *splits.values(), key=len)
    raise missing_field(fields.text, likeliest)


def _carry(line: bytes) -> str:
    """Latin-1 carries each byte through the parser unchanged, for the worker to decode."""
    check_size(len(line))
    return line.decode("latin-1")


def _decode(carried: str) -> str:
    return decode(carried.encode("latin-1"))


def _parse(header: list[str], row: list[str]) -> dict[str, str]:
    if any(map(str.strip, row[len(header) :])):
        raise InputError(
            f"the row has {len(row)} cells and the header {len(header)}; "
            "put quotation marks around a cell that holds the delimiter"
        )
    return dict(zip(header, map(_decode, row), strict=False))
