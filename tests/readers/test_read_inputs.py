"""Files, folders, pipes and corpora: what is found, in what order, and how failures read."""

import csv
import gzip
import io
import json
import os
import pickle
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistgraph.errors import InputError
from gistgraph.files import decode
from gistgraph.text.document import MAX_CHARACTERS
from gistgraph.text.readers import SourceError, read, read_many, sources, streams
from gistgraph.text.readers.formats import CORPORA, DOCUMENTS

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
SUFFIXES = [suffix for suffixes in (DOCUMENTS | CORPORA).values() for suffix in suffixes]
quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, data):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    return name


def outcomes(paths, **options):
    """Each source's id and its text or error, as a worker process would report them."""
    results = []
    for source in sources(paths, **options):
        try:
            record = pickle.loads(pickle.dumps(source)).load()
            results.append((record.id, record.document.text))
        except SourceError as error:
            assert "\n" not in str(error)
            results.append((pickle.loads(pickle.dumps(error)).id, f"! {error}"))
    return results


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_give_the_same_text(encoding, line_end):
    for text in [
        "É",
        "“Hi”",
        "The naïve plan cost £5.\nSo it goes.\n",
        "Dr. Müller paid €20 at the café.",
        "½ cup × 2 © 2020\n\n  indented",
        "plain " * 20_000 + "café",
    ]:
        assert read(write("a.txt", text.replace("\n", line_end).encode(encoding))).text == text


@quick
@given(
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r\ufeff")),
    st.sampled_from(ENCODINGS[:4]),
)
def test_any_unicode_text_is_decoded_verbatim(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("suffix", [s for suffixes in DOCUMENTS.values() for s in suffixes])
def test_an_empty_file_is_an_empty_document(suffix):
    assert read(write(f"a{suffix}", b"")).text == ""
    assert read(write(f"a{suffix}.gz", gzip.compress(b""))).text == ""


@pytest.mark.parametrize("suffix", [".txt", ".md", ".pdf", ".docx", ".csv", ".jsonl"])
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "picture"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", r"old Office file \(such as .doc\)"),
        (b"{\\rtf1\\ansi Hello}", "Rich Text"),
        (b"ID3\x03\0\0", "sound or video"),
        (gzip.compress(b"Some words.")[:-9], "cut short"),
    ],
)
def test_a_file_that_is_not_what_it_says_is_named_for_what_it_is(suffix, data, cause):
    with pytest.raises(InputError, match=rf"^a\{suffix}: .*{cause}"):
        read(write(f"a{suffix}", data))


@pytest.mark.parametrize(
    "data",
    [
        "Водохранилище начало сброс воды.".encode("cp1251"),
        "水库昨天开始放水。".encode("gb18030"),
        "The café is “open”.".encode() + b"\xe9",
    ],
)
def test_text_that_would_be_garbled_is_refused(tmp_path, data):
    (tmp_path / "notes.txt").write_bytes(data)
    with pytest.raises(InputError, match="save it as UTF-8"):
        read(tmp_path / "notes.txt")


def test_other_binary_data_is_refused():
    with pytest.raises(InputError, match="not text"):
        read(write("a.txt", b"\x7fELF\2\1\1\0\0\0"))


@quick
@given(st.sampled_from(SUFFIXES), st.sampled_from([b"", b"\xff\xfe", b"\x1f\x8b"]), st.binary())
def test_any_bytes_give_a_document_or_an_input_error(suffix, start, data):
    outcomes(write(f"a{suffix}", start + data))


def test_a_folder_is_walked_in_order_without_clutter_or_loops():
    for name in ["b.txt", "a/z.MD", "a/.hidden.txt", ".git/x.txt", "c.png", "~$lock.docx"]:
        write(f"docs/{name}", "Words.")
    write("docs/d.txt.gz", gzip.compress(b"Words."))
    Path("docs/a/loop").symlink_to("..")
    assert outcomes(["docs"]) == [(f"docs/{n}", "Words.") for n in ["a/z.MD", "b.txt", "d.txt.gz"]]


def test_bad_inputs_do_not_stop_the_rest():
    Path("empty").mkdir()
    missing, empty, good = outcomes(["gone.txt", "empty", write("NOTES", "Fine.")])
    assert missing == ("gone.txt", "! gone.txt: no such file or folder; check the path")
    assert "no documents" in empty[1]
    assert good == ("NOTES", "Fine.")


def test_read_wants_exactly_one_document():
    assert read(Path(write("one/a.jsonl", '{"text": "Alone."}')).parent).text == "Alone."
    for name, data in [("two.jsonl", '{"text": "A"}\n{"text": "B"}'), ("none.csv", "text\n")]:
        with pytest.raises(InputError, match="read_many"):
            read(write(name, data))


def test_json_lines_report_each_bad_line_by_number():
    lines = [
        '{"id": 7, "text": "First."}',
        "",
        '{"id": 8, "text": "Cut of',
        '{"id": "nine", "body": "Elsewhere."}',
        '{"text": null}',
        "[1, 2]",
        '{"text": ["One.", "Two."]}',
        '{"text": "Half an emoji \\ud83d", "score": NaN}',
    ]
    results = outcomes(write("a.jsonl", "\n".join(lines)))
    assert [id_ for id_, _ in results] == [
        7,
        "a.jsonl:3",
        "nine",
        *(f"a.jsonl:{n}" for n in "5678"),
    ]
    starts = [
        "First.",
        "! a.jsonl:3: not valid JSON (unterminated string",
        "! a.jsonl:4: no field 'text' (found 'id', 'body')",
        "! a.jsonl:5: field 'text' is null",
        "! a.jsonl:6: not an object",
        "One.\n\nTwo.",
        "Half an emoji ?",
    ]
    assert [text[: len(start)] for (_, text), start in zip(results, starts, strict=True)] == starts


def test_fields_are_chosen_and_kept_unchanged():
    write("a.ndjson", '{"key": 0, "body": "A.\\r\\nB.", "tags": [1, {"x": null}], "other": 1}')
    [record] = read_many("a.ndjson", text_field="body", id_field="key", keep=["tags", "absent"])
    assert (record.id, record.document.text) == (0, "A.\r\nB.")
    assert record.kept == {"tags": [1, {"x": None}]}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_corpora_are_read_in_every_encoding(encoding):
    write("a.jsonl", '{"id": "1", "text": "Zoë’s café"}\r\n'.encode(encoding))
    write("a.csv.gz", gzip.compress("id,text\r\n1,Zoë’s café\r\n".encode(encoding)))
    assert outcomes(["a.jsonl", "a.csv.gz"]) == [("1", "Zoë’s café")] * 2


@pytest.mark.parametrize("indent", [None, 2])
def test_json_may_be_an_array_an_object_or_lines(indent):
    first, second = {"id": 1, "text": "A."}, {"id": 2, "text": "B."}
    write("array.json", json.dumps([first, second], indent=indent))
    write("object.json", json.dumps(first, indent=indent))
    write("lines.json", f"{json.dumps(first)}\n{json.dumps(second)}\n")
    write("wrapped.json", '{"id": 1,\n "text": "A."}\n')
    assert outcomes("array.json") == outcomes("lines.json") == [(1, "A."), (2, "B.")]
    assert outcomes("object.json") == outcomes("wrapped.json") == [(1, "A.")]


def test_a_truncated_corpus_gives_its_whole_lines_and_then_an_error():
    data = "".join(json.dumps({"text": f"Line {n * 7919}."}) + "\n" for n in range(5000))
    *good, (_, error), after = outcomes(
        [write("a.jsonl.gz", gzip.compress(data.encode())[:-2000]), write("b.txt", "Next.")]
    )
    assert len(good) > 3000
    assert all(text.startswith("Line") for _, text in good)
    assert "cut short" in error
    assert after == ("b.txt", "Next.")


@pytest.mark.parametrize(
    "table",
    [
        'id,text\n1,"Yes, =SUM(A1) is ""text""."\n',
        'sep=;\nid;text\n1;"Yes, =SUM(A1) is ""text""."\n;\n',
        'Export of May\n\n ID , Text ,\n\n1, "Yes, =SUM(A1) is ""text"".",\n,,\n',
        'id\ttext\r1\tYes, =SUM(A1) is "text".\r',
    ],
)
def test_tables_are_read_as_spreadsheets_save_them(table):
    assert outcomes(write("a.csv", table)) == [("1", 'Yes, =SUM(A1) is "text".')]


def test_table_errors_name_the_line():
    table = 'id,text\n1,"Two\nlines."\n2,Stray, comma.\n3,"Odd" quote.\n4,' + "long " * 50_000
    first, comma, quote, long = (text for _, text in outcomes(write("a.csv", table)))
    assert first == "Two\nlines."
    assert comma.startswith("! a.csv:4: the row has 3 cells and the header 2")
    assert quote.startswith("! a.csv:5: the quotation marks")
    assert len(long) == 250_000
    [(_, error)] = outcomes(write("b.csv", "id;body\n1;Hello, you, there\n"))
    assert "no field 'text' (found 'id', 'body')" in error


@quick
@given(st.lists(st.text('ab é水,;"\t\n', min_size=1), max_size=5), st.sampled_from(",;\t"))
def test_any_cells_survive_a_table(cells, delimiter):
    cells = [cell.lstrip(" ") for cell in cells]
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([("id", "text"), *enumerate(cells)])
    assert [record.document.text for record in read_many(write("a.csv", table.getvalue()))] == cells


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"{Braces} open this text.\r\n", [("-", "{Braces} open this text.\n")]),
        (b'{"text": "A."}\n{"text": "B."}\n', [("-:1", "A."), ("-:2", "B.")]),
        (b"<!DOCTYPE html><p>A page.</p>", [("-", "A page.")]),
        (b"", [("-", "")]),
    ],
)
def test_standard_input_is_text_unless_plainly_something_else(monkeypatch, pack, data, expected):
    with Path(write("piped", pack(data))).open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert outcomes("-") == expected
        assert not stdin.closed


def test_a_pipe_is_read_before_it_reaches_a_worker():
    reading, writing = os.pipe()
    os.write(writing, b"Through a pipe.")
    os.close(writing)
    [source] = sources(f"/dev/fd/{reading}")
    os.close(reading)
    assert source.load().document.text == "Through a pipe."


def test_limits_apply_to_a_document_and_not_to_a_corpus(monkeypatch):
    monkeypatch.setattr(streams, "MAX_BYTES", 1000)
    line = b'{"text": "%s"}\n'
    assert "1,000 bytes" in outcomes(write("a.txt.gz", gzip.compress(b"a" * 1001)))[0][1]
    write("a.jsonl.gz", gzip.compress(line % b"A." * 500 + line % (b"a" * 3000) + line % b"B."))
    *good, long, after = outcomes("a.jsonl.gz")
    assert len(good) == 500
    assert long[1].startswith("! a.jsonl.gz:501: holds or expands to over 1,000 bytes")
    assert after == ("a.jsonl.gz:502", "B.")


@pytest.mark.parametrize("suffix", [".txt", ".md", ".html"])
def test_too_many_characters_are_refused(suffix):
    with pytest.raises(InputError, match="20,000,000"):
        read(write(f"a{suffix}", b"a" * (MAX_CHARACTERS + 1)))


def test_a_corpus_streams_in_constant_memory():
    write("a.jsonl.gz", gzip.compress((b'{"text": "%s"}\n' % (b"word " * 2000)) * 2000, 1))
    next(read_many("a.jsonl.gz"))
    tracemalloc.start()
    assert sum(1 for _ in read_many("a.jsonl.gz")) == 2000
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2_000_000


def test_plain_files_import_no_format_library():
    code = (
        "import sys; from gistgraph.text.readers import read_many;"
        f"list(read_many({[write('a.txt', 'A.'), write('a.jsonl', json.dumps({'text': 'B.'}))]}));"
        "print({'lxml', 'trafilatura', 'pypdfium2', 'docx', 'markdown_it'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_saved_terminal_session_loses_its_codes():
    link = "\x1b]8;;file:///log\x1b\\the log\x1b]8;;\x07"
    session = f"\x1b[1;31mThe build failed.\x1b(B\x1b[m\x1b[K See {link} [1m]."
    assert read(write("build.log", session)).text == "The build failed. See the log [1m]."
