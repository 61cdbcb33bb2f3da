import gzip
import json
import os
import pty
import shutil
import subprocess
import sys

import pytest

from gistgraph.runtime.folder import BUNDLED


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.fixture
def story(tmp_path, article):
    path = tmp_path / "story.txt"
    path.write_text(article, encoding="utf-8")
    return path


@pytest.fixture
def corpus(tmp_path, article):
    records = [
        {
            "key": n,
            "body": article.replace("fourteen", str(n)),
            "url": f"/{n}",
            "summary": "Theirs.",
        }
        for n in range(120)
    ]
    path = tmp_path / "corpus.jsonl.gz"
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))
    return [path, "--text-field", "body", "--id-field", "key"]


def test_a_file_and_standard_input_give_the_librarys_summary(cli, story, article, summarizer):
    expected = summarizer.summarize(article, words=40, query="cost").text + "\n"
    assert cli("summarize", story, "--words", 40, "--query", "cost").stdout == expected
    assert cli("summarize", "--words", 40, "--query", "cost", stdin=article).stdout == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_offsets_refer_to_what_read_prints(cli, story, article, summarizer, encoding):
    story.write_text(article, encoding=encoding, newline="\r\n")
    (result,) = lines(cli("summarize", story, "--format", "json").stdout)
    assert result == {"id": str(story), **summarizer.summarize(article).to_dict()}
    assert list(result["sentences"][0]) == ["text", "start", "end", "score"]
    assert cli("read", story).stdout == article


def test_a_corpus_comes_out_in_order_on_any_number_of_cores(cli, corpus):
    command = ["summarize", *corpus, "--keep", "url", "--keep", "summary"]
    output = cli(*command, "--jobs", 1).stdout
    assert cli(*command, "--jobs", 3).stdout == output
    results = lines(output)
    assert [(one["id"], one["url"]) for one in results] == [(n, f"/{n}") for n in range(120)]
    assert results[0]["input_summary"] == "Theirs." != results[0]["summary"]


def test_bad_inputs_are_reported_and_the_rest_are_done(cli, tmp_path, story):
    corpus = tmp_path / "some.jsonl"
    corpus.write_text('{"text": "One."}\n{"text": \n{"id": "x"}\n{"text": ""}\n')
    done = cli("summarize", "absent.txt", corpus, story, "--format", "json", status=2)
    results = lines(done.stdout)
    assert ["error" in one for one in results] == [True, False, True, True, False, False]
    assert results[3]["id"] == "x"
    assert results[4]["summary"] == ""
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == [
        "absent.txt",
        f"{corpus}:2",
        f"{corpus}:3",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--words", "9", "--ratio", "0.2"], "conflict"),
        (["--model", "."], "not a model folder"),
        (["-o", "story.txt"], "also an input"),
        ([".", "-o", "out.txt"], "inside the input"),
        (["-o", "absent/out.txt"], "no folder"),
        (["-o", "."], "is a folder"),
        (["--keep", "url", "--format", "text"], "--format json"),
    ],
)
def test_bad_usage_is_one_line_and_harms_nothing(cli, story, article, arguments, message):
    done = cli("summarize", story, *arguments, status=2, cwd=story.parent)
    (line,) = done.stderr.splitlines()
    assert message in line
    assert [path.read_text(encoding="utf-8") for path in story.parent.iterdir()] == [article]


def test_an_earlier_output_survives_a_run_that_summarizes_nothing(cli, story, article):
    cli("summarize", "absent.txt", "-o", story, status=2)
    assert story.read_text(encoding="utf-8") == article


def test_the_outputs_name_picks_its_format(cli, story):
    out = story.with_name("out.jsonl.gz")
    assert cli("summarize", story, "-o", out).stdout == ""
    assert lines(gzip.decompress(out.read_bytes()))[0]["id"] == str(story)


def test_a_folder_is_summarized_under_its_files_names(cli, story):
    story.with_name("a.md").write_text("# Title\n\nOnly *this* one.\n")
    output = cli("summarize", ".", cwd=story.parent).stdout
    assert output.startswith("==> a.md <==\nOnly this one.\n\n==> story.txt <==\n")


def test_a_model_loads_by_its_hugging_face_name(cli, story, tmp_path, monkeypatch):
    repository, commit = tmp_path / "hub" / "models--acme--summarizer", "0" * 40
    shutil.copytree(BUNDLED / "default", repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    monkeypatch.setenv("HF_HUB_CACHE", str(repository.parent))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "reservoir" in cli("summarize", story, "--model", "acme/summarizer").stdout
    assert "acme/other" in cli("summarize", story, "--model", "acme/other", status=2).stderr


def test_control_characters_do_not_reach_the_terminal(cli):
    assert "\x1b" not in cli("summarize", stdin="The gate \x1b]0;owned\x07 is shut.").stdout


def test_a_closed_pipe_ends_quietly(corpus):
    command = [sys.executable, "-m", "gistgraph", "summarize", *corpus, "--ratio", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_terminal_shows_progress(corpus, tmp_path):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "gistgraph", "summarize", *corpus, "-o", tmp_path / "out.txt"]
    with subprocess.Popen(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        shown = b""
        with pytest.raises(OSError, match="Input/output"):  # A terminal's end of file.
            while True:
                shown += os.read(ours, 4096)
    assert b"Summarizing" in shown
    assert b"120" in shown


def test_the_graph_as_json(cli, story, article):
    (graph,) = lines(cli("graph", story, "--format", "json").stdout)
    assert {edge["type"] for edge in graph["edges"]} == {"Next", "Same", "In", "Similar"}
    assert {node["kind"] for node in graph["nodes"]} == {"word", "term", "entity", "sentence"}
    assert all(article[node["start"] : node["end"]] == node["text"] for node in graph["nodes"])
