import gzip
import os
import pickle
import sys
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gistgraph.text.readers import SourceError, read_many, sources


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name="a.parquet", **columns):
    pq.write_table(pa.table(columns), name, row_group_size=2)
    return name


def outcomes(path):
    results = []
    for source in sources(path):
        try:
            results.append(pickle.loads(pickle.dumps(source)).load().document.text)
        except SourceError as error:
            assert "\n" not in str(error)
            results.append(f"! {error}")
    return results


def test_a_folder_of_parts_with_ids_and_kept_values():
    Path("parts").mkdir()
    write("parts/part-1.parquet", body=["C"], key=[3])
    write("parts/part-0.parquet", body=["A", "B"], key=[1, None], cost=[Decimal("1.5"), None])
    for litter in ("_SUCCESS", "_metadata", ".part-0.parquet.crc"):
        Path("parts", litter).touch()
    records = read_many("parts", text_field="body", id_field="key", keep=["cost"])
    assert [(one.id, one.document.text, one.kept) for one in records] == [
        (1, "A", {"cost": Decimal("1.5")}),
        ("parts/part-0.parquet:2", "B", {"cost": None}),
        (3, "C", {}),
    ]


@pytest.mark.parametrize(
    "column",
    [
        *(pa.array(["Café.\n\nTea.", None], kind) for kind in ("string", "large_string", "binary")),
        pa.array(["Café.\n\nTea.", None]).dictionary_encode(),
        pa.array([["Café.", "Tea."], None]),
    ],
    ids=lambda column: str(column.type),
)
def test_each_way_to_store_text(column):
    text, null = outcomes(write(text=column))
    assert text == "Café.\n\nTea."
    assert null.startswith("! a.parquet:2: field 'text' is null")


def test_a_bad_value_spoils_only_its_row():
    bad, good = outcomes(write(text=pa.array([b"\xff", b"Fine."]).view(pa.string())))
    assert (bad.startswith("! a.parquet:1: column 'text' has a value"), good) == (True, "Fine.")


def test_a_bad_file_is_one_error_that_names_the_cause():
    whole = Path(write(text=["One.", "Two.", "Three."])).read_bytes()
    Path("cut.parquet").write_bytes(whole[:-20])
    Path("zipped.parquet.gz").write_bytes(gzip.compress(whole))
    Path("unnamed").write_bytes(whole)
    pq.write_table(pa.table([["a"], ["b"]], names=["text", "text"]), "twice.parquet")
    for path, cause in [
        (write("numbers.parquet", text=[1, 2, 3]), "column 'text' is of type int64"),
        (write("lists.parquet", text=[[1], [2]]), "is of type list"),
        (write("other.parquet", body=["a", "b"]), "no field 'text' (found 'body')"),
        ("twice.parquet", "several columns"),
        ("cut.parquet", "cannot be read as Parquet"),
        ("zipped.parquet.gz", "unpack it"),
        ("unnamed", "NAME.parquet"),
    ]:
        (outcome,) = outcomes(path)
        assert cause in outcome


def test_without_pyarrow_the_extra_is_named(monkeypatch):
    write(text=["One."])
    monkeypatch.delitem(sys.modules, "gistgraph.text.readers.parquet", raising=False)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "'parquet' extra" in outcomes("a.parquet")[0]


def test_a_huge_row_group_is_not_held_in_memory():
    table = pa.table({"text": [os.urandom(2000).hex() for _ in range(10_000)]})
    pq.write_table(table, "a.parquet", use_dictionary=False, write_batch_size=100)
    before = pa.total_allocated_bytes()
    held = [pa.total_allocated_bytes() - before for _ in sources("a.parquet")]
    assert len(held) == 10_000
    assert max(held) < table.nbytes / 5
