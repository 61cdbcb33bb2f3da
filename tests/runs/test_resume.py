import json
import os
import resource
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from corpus_runs import COMMAND, hidden, summarize, under_way, until, write_corpus
from hypothesis import given
from hypothesis import strategies as st

from gistgraph import OptionError
from gistgraph.runs import identity
from gistgraph.runs.journal import claim, journal_path
from gistgraph.runs.shards import Result, ShardWork
from gistgraph.runtime.folder import BUNDLED

SMALL = ["small.jsonl", "--jobs", 1]  # Six shards.


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus("small.jsonl", 30)


@pytest.fixture
def run(monkeypatch):
    """Run in this process, with Ctrl-C after `stop` shards. Adds the number of shards done."""
    real = ShardWork.__call__

    def counted(*arguments, stop=None):
        done = []

        def work(self, shard):
            if len(done) == stop:
                raise KeyboardInterrupt
            done.append(shard)
            return real(self, shard)

        monkeypatch.setattr(ShardWork, "__call__", work)
        return *summarize(*arguments), len(done)

    return counted


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A corpus, and the messages and output of an unbroken run."""
    folder = tmp_path_factory.mktemp("large")
    corpus = write_corpus(folder / "large.jsonl", 600)
    _, messages = summarize(corpus, "--jobs", 1, "-o", folder / "out.jsonl")
    return corpus, messages, (folder / "out.jsonl").read_bytes()


@pytest.mark.parametrize("end", ["jsonl", "jsonl.gz", "txt", "html", "parquet"])
def test_a_resumed_run_does_the_rest_and_ends_like_an_unbroken_one(run, end):
    status, messages, shards = run(*SMALL, "-o", f"whole.{end}")
    assert (status, len(messages.splitlines()), shards) == (2, 2, 6)
    for _ in range(2):
        run(*SMALL, "-o", f"out.{end}", stop=2)
        assert not Path(f"out.{end}").exists()
    assert run(*SMALL, "-o", f"out.{end}") == (status, messages, 2)
    assert Path(f"out.{end}").read_bytes() == Path(f"whole.{end}").read_bytes()
    assert hidden() == []


def test_killed_again_and_again_with_no_worker_left_behind(cli, large):
    corpus, messages, expected = large
    for jobs, number in [(2, signal.SIGKILL), (1, signal.SIGKILL), (2, signal.SIGINT)]:
        with under_way(corpus, "--jobs", jobs, output="out.jsonl", preexec_fn=heed) as process:
            workers = psutil.Process(process.pid).children()
            assert len(workers) == (2 if jobs == 2 else 0)
            process.send_signal(number)
            assert "Traceback" not in process.communicate()[1]
        until(lambda workers=workers: not any(map(alive, workers)))
        assert not Path("out.jsonl").exists()
    assert cli("summarize", corpus, "-o", "out.jsonl", status=2).stderr == messages
    assert Path("out.jsonl").read_bytes() == expected
    assert hidden() == []


def heed():
    """A shell's background job inherits a deafness to Ctrl-C."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def test_a_second_run_is_refused_and_a_dead_worker_is_reported(large):
    with under_way(large[0], "--jobs", 2, output="out.jsonl") as process:
        process.send_signal(signal.SIGSTOP)
        Path("link.jsonl").symlink_to("out.jsonl")
        before = hidden()
        with pytest.raises(OptionError, match="another run is writing"):
            summarize(*SMALL, "-o", "link.jsonl")
        assert hidden() == before
        psutil.Process(process.pid).children()[0].kill()
        process.send_signal(signal.SIGCONT)
        assert "worker process died" in process.communicate()[1].splitlines()[-1]
        assert process.returncode == 2


def test_a_full_disk_is_one_line_and_the_run_resumes_once_there_is_room(large, run):
    corpus, messages, expected = large
    done = subprocess.run(
        [*COMMAND, corpus, "--jobs=1", "-o", "out.jsonl"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(expected) // 2,) * 2),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert done.stderr.splitlines()[1].startswith("gistgraph: out.jsonl was not written: File too")
    assert not Path("out.jsonl").exists()
    status, again, shards = run(corpus, "--jobs", 1, "-o", "out.jsonl")
    assert (status, again, Path("out.jsonl").read_bytes()) == (2, messages, expected)
    assert shards < 70  # Of 120.


@pytest.mark.parametrize(
    "other",
    [
        ["--sentences", 2],
        ["--query", "lake"],
        ["--keep", "n"],
        ["--id-field", "n"],
        ["--format=text"],
    ],
)
def test_other_options_neither_use_nor_destroy_saved_results(run, other):
    run(*SMALL, "-o", "out.jsonl", stop=4)
    assert run(*SMALL, *other, "-o", "out.jsonl", stop=3)[2] == 3
    assert run(*SMALL, "-o", "out.jsonl")[2] == 2
    assert hidden() == []


def test_another_model_or_version_starts_again(run, monkeypatch):
    config = shutil.copytree(BUNDLED / "default", Path("model")) / "config.json"
    command = [*SMALL, "--model", "model", "-o", "out.jsonl"]
    run(*command, stop=5)
    changed = json.loads(config.read_text())
    changed["recipe"]["graph"]["passage_sentences"] = 1
    config.write_text(json.dumps(changed))
    assert run(*command, stop=5)[2] == 5
    monkeypatch.setitem(identity._software(), "gistgraph", "another")
    assert run(*command)[2] == 6


@pytest.mark.parametrize("folder", [False, True])
def test_an_input_changed_with_its_size_and_date_kept_is_read_again(run, folder):
    source = edited = Path("small.jsonl")
    if folder:
        (source := Path("notes")).mkdir()
        for n in range(6):
            (source / f"{n}.txt").write_text(f"Gate {n * 6} is shut." + " " * 100_000)
        edited = source / "2.txt"
    run(source, "--jobs", 1, "--sentences", 2, "-o", "out.jsonl", stop=5)
    status = edited.stat()
    edited.write_text(edited.read_text().replace("12 is shut", "12 is open"))
    os.utime(edited, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert run(source, "--jobs", 1, "--sentences", 2, "-o", "out.jsonl")[2] == 4
    assert "Gate 12 is open" in Path("out.jsonl").read_text()


def test_a_run_that_summarizes_nothing_leaves_things_as_they_were(run):
    assert run(*SMALL, "--text-field", "slip", "-o", "out.jsonl")[0] == 2
    assert hidden() == []
    run(*SMALL, "-o", "out.jsonl", stop=4)
    run(*SMALL, "--text-field", "slip", "-o", "out.jsonl")
    assert run(*SMALL, "-o", "out.jsonl")[2] == 2


def test_a_pipe_is_summarized_but_never_saved(run):
    for stop in (2, None):
        with subprocess.Popen(["cat", "small.jsonl"], stdout=subprocess.PIPE) as cat:
            pipe = f"/dev/fd/{cat.stdout.fileno()}"
            assert run(pipe, "--jobs", 1, "-o", "out.jsonl", stop=stop)[2] == (stop or 6)
            cat.kill()
        assert hidden() == []


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_not_overwritten_through_a_link(link):
    corpus = Path("small.jsonl").absolute()
    before = corpus.read_bytes()
    Path("notes").mkdir()
    link(Path("notes/a.jsonl"), corpus)
    link(Path("out.jsonl"), corpus)
    for source, output in [(corpus, "out.jsonl"), ("out.jsonl", corpus), ("notes", corpus)]:
        with pytest.raises(OptionError, match="also an input"):
            summarize(source, "-o", output)
    assert corpus.read_bytes() == before


def test_an_input_is_not_overwritten_through_standard_input():
    with Path("small.jsonl").open() as corpus:
        done = subprocess.run([*COMMAND, "-o", "small.jsonl"], stdin=corpus, capture_output=True)
    assert (done.returncode, b"also an input" in done.stderr) == (2, True)


@given(st.lists(st.binary(max_size=30), min_size=1, max_size=5), st.data())
def test_a_damaged_journal_gives_only_right_results_and_mends(tmp_path_factory, outputs, data):
    output = tmp_path_factory.mktemp("journal") / "out"
    entries = {bytes([n]) * 32: Result(one, [f"line\n{n}"], n) for n, one in enumerate(outputs)}

    def session():
        found = []
        with suppress(KeyboardInterrupt), claim(output) as journal:
            for key in entries:
                if (result := journal.find(key)) is None:
                    break
                found.append(result)
            for key in list(entries)[len(found) :]:
                journal.add(key, entries[key])
            raise KeyboardInterrupt
        return found

    session()
    whole = journal_path(output).read_bytes()
    start = data.draw(st.integers(0, len(whole)))
    end = data.draw(st.integers(start, len(whole)))
    journal_path(output).write_bytes(whole[:start] + data.draw(st.binary()) + whole[end:])
    found = session()
    assert found == list(entries.values())[: len(found)]
    assert session() == list(entries.values())
