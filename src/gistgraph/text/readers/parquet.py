"""Parquet, a few rows at a time and only the columns that were asked for."""

import gzip
import io
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from gistgraph.errors import InputError
from gistgraph.files import decode
from gistgraph.text.readers.records import Fields, Source, failure, missing_field

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ModuleNotFoundError:
    raise InputError("Parquet needs pyarrow; install gistgraph with its 'parquet' extra") from None

_ROWS = 64
_STRINGS = (pa.string(), pa.large_string(), pa.string_view())
_BYTES = (pa.binary(), pa.large_binary())  # Some writers do not mark their text as text.


def split(name: str, stream: io.BufferedReader, fields: Fields) -> Iterator[Source]:
    if isinstance(stream, gzip.GzipFile) or not stream.seekable():
        raise InputError("Parquet cannot be read from a pipe or through gzip; unpack it to a file")
    number = 0
    try:
        # With no buffer size, a column's whole row group would be read at once.
        file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        schema = _wanted(file.schema_arrow, fields)
        fields = fields._replace(schema=schema.serialize().to_pybytes())
        for batch in file.iter_batches(_ROWS, columns=schema.names, use_threads=False):
            for cells in zip(*(batch[column] for column in schema.names), strict=True):
                number += 1
                yield _source(f"{name}:{number}", zip(schema.names, cells, strict=True), fields)
    except (pa.ArrowException, OSError) as error:
        rest = f" from row {number + 1} on" if number else ""
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(f"cannot be read as Parquet{rest} ({cause}); get a fresh copy") from None


def _wanted(schema: pa.Schema, fields: Fields) -> pa.Schema:
    """The wanted columns that the file has. A wrong text column is one error, not one a row."""
    wanted = [name for name in (fields.text, fields.id, *fields.keep) if name in schema.names]
    if fields.text not in wanted:
        raise missing_field(fields.text, schema.names)
    for name in wanted:
        if schema.names.count(name) > 1:
            raise InputError(f"several columns are named {name!r}; rename all but one")
    kind = schema.field(fields.text).type
    # A list of sentences will do, as will a dictionary of strings or a column of nothing but nulls.
    if kind not in _BYTES and getattr(kind, "value_type", kind) not in (*_STRINGS, pa.null()):
        raise InputError(
            f"column {fields.text!r} is of type {kind}, not text; name the text with --text-field"
        )
    return pa.schema({name: schema.field(name).type for name in wanted})


def _source(id_: str, cells: Iterable[tuple[str, pa.Scalar]], fields: Fields) -> Source:
    values = {}
    for name, cell in cells:
        try:
            values[name] = _value(cell)
            if name == fields.text and isinstance(values[name], bytes):
                values[name] = decode(values[name])
        except (ValueError, OverflowError) as error:
            return failure(id_, f"column {name!r} has a value that cannot be read ({error})")
    text = values[fields.text]
    size = sum(len(part or "") for part in (text if isinstance(text, list) else [text]))
    return Source(id_, size, partial(dict, values), fields)


def _value(cell: pa.Scalar) -> Any:
    try:
        return cell.as_py()
    except (ValueError, OverflowError):
        if not pa.types.is_timestamp(cell.type):
            raise
        return cell.cast(pa.string()).as_py()  # `datetime` has no nanoseconds.
