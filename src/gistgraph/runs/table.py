"""Results as a Parquet file.

A column's type must be known before its first row is written, and JSON records declare none. So
rows wait in a temporary file until the last one has been seen.
"""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from gistgraph.encoding import json_line
from gistgraph.parallel import chunks
from gistgraph.runs.options import kept_name
from gistgraph.runs.shards import Result, Shard

_SENTENCE = pa.struct(
    {
        "text": pa.string(),
        "start": pa.int64(),
        "end": pa.int64(),
        "score": pa.float64(),
        "page": pa.int64(),
        "time": pa.float64(),
    }
)
_OWN = {"summary": pa.string(), "sentences": pa.list_(_SENTENCE), "error": pa.string()}
_ROW_GROUP_BYTES = 2_000_000  # As JSON. Writing a group takes several times as much memory.
_MISFIT = (pa.ArrowException, OverflowError, TypeError, ValueError)


class _Part(NamedTuple):
    """One shard's rows."""

    passed: dict[str, list[Any]]  # The columns that come from the input: the id and kept fields.
    places: list[str]  # The ids of rows that have none of their own.
    lines: bytes


@contextmanager
def table_writer(
    file: IO[bytes], keep: tuple[str, ...], scratch: Path | None
) -> Iterator[Callable[[Shard, Result], None]]:
    with TemporaryFile(dir=scratch) as spool:
        table = _Table(spool, keep)
        yield table.add
        table.write(file)


class _Table:
    def __init__(self, spool: IO[bytes], keep: tuple[str, ...]) -> None:
        self.spool, self.count = spool, 0
        self.last_schema = b""
        # None stands for values that have no type in common.
        self.types = dict.fromkeys(["id", *map(kept_name, keep)], pa.null())

    def add(self, shard: Shard, result: Result) -> None:
        rows = []
        for source, line in zip(shard, result.output.splitlines(), strict=True):
            row = orjson.loads(line)
            if (fields := source.fields) and fields.schema:  # Parquet has more types than JSON.
                names = {"id": fields.id} | {kept_name(name): name for name in fields.keep}
                values = source.parse()
                row = {ours: values.get(theirs) for ours, theirs in names.items()}
                if fields.schema != self.last_schema:
                    self._declare(fields.schema, names)
            else:
                if row["id"] == source.id:
                    row["id"] = None
                self._infer(row)
            rows.append(row)
        passed = {name: [row.get(name) for row in rows] for name in self.types}
        pickle.dump(_Part(passed, [source.id for source in shard], result.output), self.spool)
        self.count += 1

    def write(self, file: IO[bytes]) -> None:
        types = {name: self._settled(name) for name in self.types}
        schema = pa.schema({"id": types["id"], **_OWN, **types})
        with pq.ParquetWriter(file, schema, compression="zstd") as writer:
            for group in chunks(self._parts(), lambda part: len(part.lines), _ROW_GROUP_BYTES):
                writer.write_table(pa.concat_tables(_table(part, schema) for part in group))

    def _declare(self, serialized: bytes, names: dict[str, str]) -> None:
        self.last_schema = serialized
        schema = pa.ipc.read_schema(pa.py_buffer(serialized))
        for ours, theirs in names.items():
            if theirs in schema.names:
                self._widen(ours, schema.field(theirs).type)

    def _infer(self, row: dict[str, Any]) -> None:
        for name in self.types:
            try:
                self._widen(name, pa.infer_type([row.get(name)]))
            except _MISFIT:
                self.types[name] = None

    def _widen(self, name: str, other: pa.DataType) -> None:
        if (known := self.types[name]) is not None and other not in (known, pa.null()):
            try:
                schemas = [pa.schema({name: kind}) for kind in (known, other)]
                self.types[name] = pa.unify_schemas(schemas, promote_options="permissive").types[0]
            except _MISFIT:
                self.types[name] = None

    def _settled(self, name: str) -> pa.DataType:
        """The column's type if Parquet has it and it holds every value, and otherwise text."""
        if (kind := self.types[name]) is None or kind == pa.null():
            return pa.string()
        try:
            pq.write_table(pa.schema({name: kind}).empty_table(), pa.BufferOutputStream())
            for part in self._parts():
                _column(part.passed[name], kind)
        except _MISFIT:
            return pa.string()
        return kind

    def _parts(self) -> Iterator[_Part]:
        self.spool.seek(0)
        return (pickle.load(self.spool) for _ in range(self.count))


def _table(part: _Part, schema: pa.Schema) -> pa.Table:
    rows = [orjson.loads(line) for line in part.lines.splitlines()]
    columns = {name: [row.get(name) for row in rows] for name in _OWN} | part.passed
    if schema.field("id").type in (pa.string(), pa.large_string()):
        ids = zip(columns["id"], part.places, strict=True)
        columns["id"] = [place if own in (None, "") else own for own, place in ids]
    return pa.table([_column(columns[field.name], field.type) for field in schema], schema=schema)


def _column(values: list[Any], kind: pa.DataType) -> pa.Array:
    if kind == pa.string():
        values = [_as_text(value) for value in values]
    elif pa.types.is_timestamp(kind) and any(isinstance(value, str) for value in values):
        # The reader gives a time as text if `datetime` cannot hold it.
        texts = [pa.scalar(v).cast(kind) if isinstance(v, str) else v for v in values]
        values = [pa.scalar(value, kind) for value in texts]
    return pa.array(values, kind)


def _as_text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    return json_line(value).decode().rstrip().strip('"')
