import json
import uuid
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from corpus_runs import summarize, write_corpus

from gistgraph import OptionError

OWN = ["id", "summary", "sentences", "error"]
COLUMNS = {
    "small": pa.array([1, None, 3], pa.int8()),
    "huge": pa.array([2**64 - 1, None, 0], pa.uint64()),
    "single": pa.array([0.1, None, float("inf")], pa.float32()),
    "flag": pa.array([True, None, False]),
    "price": pa.array([Decimal("1.10"), None, Decimal(2)], pa.decimal128(9, 2)),
    "day": pa.array([date(2020, 1, 2), None, date(1, 1, 1)]),
    "clock": pa.array([time(1, 2, 3), None, time(0)]),
    "span": pa.array([timedelta(1), None, timedelta(0)]),
    "zoned": pa.array([datetime(2020, 1, 2, tzinfo=UTC)] * 3, pa.timestamp("ms", "Asia/Tokyo")),
    "nanos": pa.array([1_600_000_000_123_456_789, None, 1000], pa.timestamp("ns", "UTC")),
    "blob": pa.array([b"\xff\0", None, b""]),
    "uuid": pa.array([uuid.UUID(int=7).bytes, None, bytes(16)], pa.uuid()),
    "tags": pa.array([["a"], None, []]),
    "meta": pa.array([{"a": 1, "b": None}, None, {"a": 2, "b": "x"}]),
    "pairs": pa.array([[("k", 1)], None, []], pa.map_(pa.string(), pa.int32())),
    "label": pa.array(["x", None, "x"]).dictionary_encode(),
    "large": pa.array(["x", None, ""], pa.large_string()),
    "empty": pa.array([None] * 3, pa.int32()),
    "a.b": pa.array([1, 2, 3]),
}
KEEP = [f"--keep={name}" for name in COLUMNS]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own = {"key": pa.array([7, 8, None], pa.int32()), "body": ["It rained.", None, ""]}
    pq.write_table(pa.table(own | COLUMNS), "in.parquet")


def from_json(records, *arguments):
    Path("in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    summarize("in.jsonl", *arguments, "--jobs", 1, "-o", "out.parquet")
    return pq.read_table("out.parquet")


def test_columns_keep_their_types_and_values():
    summarize("in.parquet", "--text-field=body", "--id-field=key", *KEEP, "-o", "out.parquet")
    given, table = pq.read_table("in.parquet"), pq.read_table("out.parquet")
    assert table.column_names == [*OWN, *COLUMNS]
    assert table["id"] == given["key"]
    assert [name for name in COLUMNS if table[name] != given[name]] == []
    assert table["summary"].to_pylist() == ["It rained.", None, ""]
    assert table["error"].is_null().to_pylist() == [True, False, True]
    assert table["error"][1].as_py().startswith("in.parquet:2: field 'body' is null")


def test_any_column_can_be_kept_in_json():
    summarize("in.parquet", "--text-field=body", *KEEP, "-o", "out.jsonl")
    first = json.loads(Path("out.jsonl").read_text().splitlines()[0])
    assert [first[name] for name in ("id", "price", "day", "blob", "meta")] == [
        "in.parquet:1",
        "1.10",
        "2020-01-02",
        "ff00",
        {"a": 1, "b": None},
    ]


def test_rows_say_what_json_lines_say():
    write_corpus("in.jsonl", 30)
    for output in ("out.jsonl", "out.parquet"):
        summarize("in.jsonl", "--keep=n", "--jobs", 1, "-o", output)
    lines = list(map(json.loads, Path("out.jsonl").read_text().splitlines()))
    lines[1]["id"] = None  # Its place cannot stand in a column of numbers.
    for row, line in zip(pq.read_table("out.parquet").to_pylist(), lines, strict=True):
        for sentence in line.get("sentences", []):
            sentence |= {"page": None, "time": None}
        assert row == dict.fromkeys([*OWN, "n"]) | line


@pytest.mark.parametrize(
    ("values", "kind", "stored"),
    [
        ([None, 1], pa.int64(), [None, 1]),
        ([1, 2.5], pa.float64(), [1, 2.5]),
        ([[], ["a"]], pa.list_(pa.string()), [[], ["a"]]),
        ([1, "b"], pa.string(), ["1", "b"]),
        ([2**60 + 1, 0.5], pa.string(), [str(2**60 + 1), "0.5"]),
        ([2**63, 1], pa.string(), [str(2**63), "1"]),
        ([True, 2.5], pa.string(), ["true", "2.5"]),
        ([2.5, True], pa.string(), ["2.5", "true"]),
        ([{}, {}], pa.string(), ["{}", "{}"]),
        ([None, None], pa.string(), [None, None]),
    ],
)
@pytest.mark.parametrize("padding", [0, 100_000], ids=["one shard", "two shards"])
def test_a_json_field_gets_a_type_that_holds_all_its_values(values, kind, stored, padding):
    records = [{"text": "Rain.", "summary": value, "pad": " " * padding} for value in values]
    table = from_json(records, "--keep=summary")
    assert (table["input_summary"].type, table["input_summary"].to_pylist()) == (kind, stored)
    assert table["id"].to_pylist() == ["in.jsonl:1", "in.jsonl:2"]


def test_the_schema_is_the_same_with_no_rows():
    assert from_json([]).schema == from_json([{"text": "Rain."}, {}]).schema


def test_parquet_is_not_gzipped():
    with pytest.raises(OptionError, match="compressed already"):
        summarize("in.parquet", "-o", "out.parquet.gz")
