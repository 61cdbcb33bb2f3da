import gzip
import io
import json
import re
import shutil
import subprocess
import urllib.error
import urllib.request
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import docx
import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

import gistgraph

ROOT = Path(__file__).parent.parent.parent
JAVA = (ROOT / "examples" / "Reservoir.java").read_text(encoding="utf-8")
SUMMARIZE = "/v1/summarize"


def refused(response, status, cause):
    assert response.status_code == status, response.text
    assert list(response.json()) == ["error"]
    assert cause in response.json()["error"]
    assert len(response.text) < 400


def saved(kind, article):
    file = io.BytesIO()
    if kind == "docx":
        document = docx.Document()
        for paragraph in article.split("\n\n"):
            document.add_paragraph(paragraph)
        document.save(file)
    else:
        canvas = Canvas(file)
        for sentence in ("The pump was serviced in May.", "The valve still leaks at night."):
            canvas.drawString(72, 500, sentence)
            canvas.showPage()
        canvas.save()
    return file.getvalue()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sentences": 2},
        {"words": 40},
        {"ratio": 1},
        {"threshold": 0.2},
        {"query": "birds"},
        {"abstractive": True},
    ],
)
def test_text_and_forms_take_the_librarys_options(server, summarizer, article, options):
    expected = summarizer.summarize(article, **options).to_dict()
    assert server.summarize(text=article, **options).json() == {"id": None, **expected}
    assert server.upload("a.txt", article, **options).json() == {"id": "a.txt", **expected}


def test_a_record_gives_the_commands_line(server, cli, article):
    record = {"id": 7, "text": article}
    line = cli("summarize", "--format=json", stdin=json.dumps(record)).stdout
    assert server.summarize(**record).text + "\n" == line


@given(st.text(max_size=200))
def test_offsets_index_any_text(server, summarizer, text):
    reply = server.summarize(text=text, candidates=True).json()
    assert reply["text"] == text
    assert reply["candidates"] == [s.to_dict() for s in summarizer.summarize(text).candidates]
    assert all(text[s["start"] : s["end"]] == s["text"] for s in reply["sentences"])


def test_clients_at_once_get_their_own_answers(server, article):
    def ask(count):
        reply = server.summarize(text=article, sentences=count or 1, query="" if count else "?")
        return len(reply.json().get("sentences", ()))

    counts = list(range(13)) * 4  # Those for none are refused by a worker, among the others.
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(ask, counts)) == counts


def test_a_batch_keeps_its_order_and_goes_on_past_a_bad_file(server, summarizer, article):
    texts = [article, "", "One sentence."]
    expected = [
        {"id": place, **summarizer.summarize(text, sentences=1).to_dict()}
        for place, text in enumerate(texts)
    ]
    assert server.summarize(texts=texts, sentences=1).json() == {"results": expected}
    assert server.summarize(texts=[]).json() == {"results": []}
    files = [("files", ("scan.txt", b"\x89PNG")), ("files", ("b.txt", b"One sentence."))]
    bad, good = server.post(SUMMARIZE, files=files, data={"words": ""}).json()["results"]
    assert bad["id"] == "scan.txt" and "a picture" in bad["error"]
    assert good == expected[2] | {"id": "b.txt"}


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.md.gz", "utf16.txt", "a.srt", "empty"])
def test_an_upload_is_read_as_the_file_would_be(server, summarizer, article, tmp_path, name):
    data = {
        "a.md.gz": gzip.compress(f"# {article}".encode()),
        "utf16.txt": article.replace("\n", "\r\n").encode("utf-16"),
        "a.srt": b"1\n00:01:05,000 --> 00:01:07,000\nThe pump is loud.\n",
        "empty": b"",
    }.get(name)
    (path := tmp_path / name).write_bytes(saved(name[2:], article) if data is None else data)
    summary = summarizer.summarize(gistgraph.read(path))
    reply = server.upload(name, path.read_bytes(), candidates="true").json()
    assert reply["sentences"] == summary.to_dict()["sentences"]
    assert reply["text"] == summary.document.text


def test_no_name_in_a_request_is_a_path(server, tmp_path):
    (private := tmp_path / "private.txt").write_text("The safe is behind the clock.")
    assert server.upload(str(private), b"Only this.").json()["summary"] == "Only this."
    assert server.upload(str(private), b"").json()["summary"] == ""
    assert private.read_text() == "The safe is behind the clock."
    assert "clock" not in server.summarize(text=str(private)).text
    refused(server.post(SUMMARIZE, files={"file": (None, str(private))}), 422, "uploaded file")
    for field in ("path", "url", "model"):
        refused(server.summarize(**{field: str(private)}), 422, f"no field '{field}'")


def test_names_and_docs_are_the_librarys(server):
    request = {"source": JAVA, "language": "java"}
    names = server.post("/v1/names", json=request).json()["methods"]
    assert [m["name"] for m in names] == ["level", "register", "setWaterLevel"]
    assert [(m["line"], [(s["name"], s["score"]) for s in m["suggestions"]]) for m in names] == [
        (m.line, [(s.name, s.score) for s in m.suggestions])
        for m in gistgraph.suggest_names(**request)
    ]
    assert server.post("/v1/docs", json=request).json()["methods"] == [
        {"line": m.line, "name": m.name, "doc": m.doc, "score": m.score}
        for m in gistgraph.suggest_docs(**request)
    ]


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("summarize", b"", 400, "not valid JSON"),
        ("summarize", b'{"text": "caf\xe9"}', 400, "UTF-8"),
        ("summarize", rb'{"text": "half \ud83d"}', 400, "surrogate"),
        ("summarize", b'{"text": "a", "ratio": NaN}', 400, "column 24"),
        pytest.param("summarize", b"[" * 9999 + b"]" * 9999, 400, "not valid JSON", id="deep"),
        ("summarize", b'["a"]', 422, "must be a JSON object"),
        ("summarize", b"{}", 422, "text is missing"),
        ("summarize", b'{"text": "a", "texts": []}', 422, "text and texts conflict"),
        ("summarize", b'{"texts": ["a", 5]}', 422, "texts[1] is 5"),
        ("summarize", b'{"texts": ["a"], "id": 5}', 422, "id names one document"),
        pytest.param("summarize", json.dumps({"texts": [""] * 1001}), 422, "1000", id="batch"),
        ("summarize", b'{"text": "a", "sentence": 2}', 422, "choose from sentences, words"),
        ("summarize", b'{"text": "a", "sentences": true}', 422, "sentences is True"),
        ("summarize", b'{"text": "a", "words": 0}', 422, "words is 0"),
        ("summarize", b'{"texts": ["a"], "words": 9, "ratio": 1}', 422, "words and ratio conflict"),
        ("summarize", b'{"text": "a", "query": "?"}', 422, "has no words"),
        ("names", b'{"source": "x"}', 422, "language is missing"),
        ("names", b'{"source": "x", "language": "cobol"}', 422, "choose from java"),
        ("docs", b'{"source": "def (", "language": "python"}', 422, "does not parse at line 1"),
        ("summarise", b"{}", 404, "no POST /v1/summarise"),
    ],
)
def test_a_bad_request_is_told_its_cause(server, route, body, status, cause):
    refused(server.post(f"/v1/{route}", content=body), status, cause)


def test_a_bad_upload_is_told_its_cause(server):
    refused(server.upload("a.txt", b"Text.", ratio="nan"), 422, "ratio is 'nan'")
    refused(server.upload("a.txt", b"Text.", words="9" * 400), 422, "words is")
    refused(server.upload("a.pdf", b"%PDF-1.7 and no more"), 422, "a.pdf: not a PDF")
    refused(server.upload("a.docx", b"PK\x03\x04word/document"), 422, "not a Word document")
    refused(server.upload("a.gz", gzip.compress(b"Text.")[:-5]), 422, "cut short")
    refused(server.upload("a.jsonl", b'{"text": "Text."}'), 422, "a corpus")
    refused(server.post(SUMMARIZE, files=[("file", ("a", b"A."))] * 2), 422, "given twice")
    refused(server.post(SUMMARIZE, headers={"Content-Type": "multipart/form-data"}), 400, "bound")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=3,
)
FIELDS = st.sampled_from(["text", "texts", "id", "sentences", "words", "ratio", "query"])


@given(st.dictionaries(FIELDS, JSON, max_size=2))
def test_no_value_is_a_server_error(server, fields):
    response = server.post(SUMMARIZE, content=json.dumps({"text": "It rains."} | fields))
    assert (response.status_code, "error" in response.json()) in {
        (200, False),
        (400, True),
        (422, True),
    }


def test_an_oversized_body_gets_413_however_it_is_sent(server):
    whole = b'{"text": "It rains."}'.ljust(2_000_000)
    assert server.post(SUMMARIZE, content=whole).json()["summary"] == "It rains."
    refused(server.post(SUMMARIZE, content=whole + b" "), 413, "2,000,000 bytes")
    refused(server.post(SUMMARIZE, content=iter([whole, b" "])), 413, "2,000,000 bytes")
    form = server.build_request("POST", SUMMARIZE, files={"file": ("a.txt", whole)})
    headers = {"Content-Type": form.headers["Content-Type"]}
    refused(server.post(SUMMARIZE, content=iter([form.read()]), headers=headers), 413, "the body")
    # This client reads nothing until it has sent everything, and asks for the connection to close.
    with pytest.raises(urllib.error.HTTPError, match="413"):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        opener.open(str(server.base_url.join(SUMMARIZE)), whole * 20)


def test_the_limit_holds_for_what_uploads_unpack_to(server):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 3_000_000)
    half = gzip.compress(b" " * 1_100_000)
    for data in (file.getvalue(), b"x" + file.getvalue(), gzip.compress(file.getvalue()), half * 2):
        refused(server.upload("small", data), 413, "small unpacked")
    refused(server.post(SUMMARIZE, files=[("files", ("half", half))] * 2), 413, "half unpacked")


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_zip_that_understates_its_size_is_not_unpacked(server, method):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        archive.writestr("word/document.xml", b" " * 3_000_000)
        archive.filelist[0].file_size = 10
    refused(server.upload("a.docx", file.getvalue()), 422, "a damaged one")


def test_without_a_token_other_sites_are_kept_out(server):
    def ask(**headers):
        return server.post(SUMMARIZE, json={"text": "It rains."}, headers=headers)

    for host in ("localhost:8000", "127.0.0.1", "[::1]:80"):
        assert ask(Host=host, Origin=f"http://{host}").status_code == 200
    for host in ("other.example", "127.0.0.1.example", "localhost.example:80", "[::1"):
        refused(ask(Host=host), 403, "not loopback")
    for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
        refused(ask(Origin=origin), 403, origin)


def test_a_token_guards_the_api_but_not_the_health_check(locked, token):
    for route in (SUMMARIZE, "/v1/names", "/v1/docs"):
        refused(response := locked.post(route, json={}), 401, "needs its token")
        assert response.headers["WWW-Authenticate"] == "Bearer"
    for wrong in (token[:-1], f"{token}x", "é"):
        headers = {"Authorization": f"Bearer {wrong}".encode()}
        refused(locked.post(SUMMARIZE, json={}, headers=headers), 401, "wrong")
    headers = {"Authorization": f"bearer {token}", "Host": "behind-a-proxy.example"}
    assert locked.post(SUMMARIZE, json={"text": "It rains."}, headers=headers).status_code == 200
    assert locked.get("/health").json()["status"] == "ok"
    assert locked.get("/openapi.json").json()["security"] == [{"token": []}]


def test_openapi_describes_real_requests_and_replies(server, article):
    document = server.get("/openapi.json").json()
    assert set(document["paths"]) == {SUMMARIZE, "/v1/names", "/v1/docs", "/health"}
    code = {"source": JAVA, "language": "java"}
    for route, body, status in [
        (SUMMARIZE, {"text": article, "candidates": True, "ratio": 0.5}, "200"),
        (SUMMARIZE, {"texts": [article]}, "200"),
        (SUMMARIZE, {}, "4XX"),
        ("/v1/names", code, "200"),
        ("/v1/docs", code, "200"),
    ]:
        operation = document["paths"][route]["post"]
        for value, part in (
            (body, operation["requestBody"]),
            (server.post(route, json=body).json(), operation["responses"][status]),
        ):
            schema = part["content"]["application/json"]["schema"]
            validator = jsonschema.Draft202012Validator(
                schema | {"components": document["components"]}
            )
            validator.validate(value)
            assert not validator.is_valid({"other": 1})
    assert server.get("/docs").status_code == server.get("/redoc").status_code == 404


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_manuals_requests_work(locked, token):
    page = (ROOT / "docs" / "server.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\$ (curl (?:.*\\\n)*.*)\n(.*)", page, re.MULTILINE)
    assert len(examples) > 3
    for command, shown in examples:
        command = command.replace("localhost:8000/", str(locked.base_url))
        command += f" --noproxy '*' --oauth2-bearer {token}"
        printed = subprocess.check_output(["sh", "-c", command], cwd=ROOT, text=True)
        assert re.fullmatch(".*".join(map(re.escape, shown.split("…"))), printed)
