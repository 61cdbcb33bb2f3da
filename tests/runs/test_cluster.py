"""A real Dask scheduler and workers, on loopback."""

import gzip
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path

import dask.config
import pyarrow.parquet as pq
import pytest
from corpus_runs import hidden, summarize, under_way, until, write_corpus
from distributed import Client

from gistgraph import GistgraphError, Summarizer
from gistgraph.runs import identity
from gistgraph.runs.cluster import connected
from gistgraph.runs.options import Options
from gistgraph.runs.shards import ShardWork
from gistgraph.runtime.folder import BUNDLED
from gistgraph.text.length import Length
from gistgraph.text.readers import sources

LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
IMPATIENT = {"distributed.comm.timeouts.connect": "0.5s"}


@contextmanager
def started(folder, *arguments):
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    settings = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(folder)}
    with subprocess.Popen(command, cwd=folder, env=settings, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.processes = folder, stack, []
        self.scheduler = self._start("scheduler", "--port=0", "--scheduler-file=address.json")
        file = folder / "address.json"
        until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(Client(self.address, set_as_default=False))

    def _start(self, *arguments):
        return self.stack.enter_context(started(self.folder, *arguments))

    def scale(self, count):
        while len(self.processes) > count:
            self.processes.pop().kill()
        while len(self.processes) < count:
            self.processes.append(self._start("worker", self.address, "--nthreads=1", "--no-nanny"))
        until(lambda: len(self.client.nthreads()) == count)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("note.txt").write_text("The gate is shut. The lake is full.")


def test_no_workers_and_no_scheduler(cluster):
    cluster.scale(0)
    with socket.socket() as silent, dask.config.set(IMPATIENT):
        silent.bind(("127.0.0.1", 0))
        for address, cause in [
            (cluster.address, "has had no workers"),
            (f"tcp://127.0.0.1:{silent.getsockname()[1]}", "no Dask scheduler answers"),
            (cluster.address.replace("tcp", "tls"), "needs certificates"),
            *((bad, "not a scheduler's address") for bad in ("", "127.0.0.1", "x://127.0.0.1:1")),
        ]:
            with pytest.raises(GistgraphError, match=cause):
                summarize("note.txt", "--scheduler", address, "-o", "out.txt")
    assert [path.name for path in Path().iterdir()] == ["note.txt"]


def test_nothing_is_lost_or_doubled_when_a_client_and_a_worker_are_killed(cluster):
    inputs = [write_corpus("corpus.jsonl", 600), "note.txt"]
    status, messages = summarize(*inputs, "--jobs", 1, "-o", "local.jsonl.gz")
    cluster.scale(2)
    with under_way(*inputs, "--jobs", 1, output="out.jsonl.gz"):
        pass
    with under_way(*inputs, "--scheduler", cluster.address, output="out.jsonl.gz") as process:
        until(lambda: all(cluster.client.processing().values()))
        cluster.scale(1)
        assert (process.communicate()[1], process.returncode) == (messages, status)
    assert Path("out.jsonl.gz").read_bytes() == Path("local.jsonl.gz").read_bytes()
    assert hidden() == []


def test_work_in_flight_is_bounded_and_the_model_is_not_sent(cluster, monkeypatch):
    cluster.scale(1)
    monkeypatch.setattr(Summarizer, "__reduce_ex__", None)
    work = ShardWork.load(Options("default", Length(), None, (), "json", several=True))
    shard = list(sources("note.txt"))
    waiting = iter([shard] * 1000)
    with connected(cluster.address, work) as compute:
        assert list(islice(compute(waiting), 10)) == [work(shard)] * 10
    assert len(list(waiting)) > 970


def test_a_worker_must_see_the_same_files_model_and_version(cluster, monkeypatch):
    cluster.scale(1)
    remote = ["--scheduler", cluster.address]
    shutil.copytree(BUNDLED / "default", "model")
    assert summarize("note.txt", "--model", "model", *remote) == (0, "")
    # This path leads each process to its own folder, like a path on each machine's own disk.
    with pytest.raises(GistgraphError, match="inputs on storage that all workers share"):
        summarize("/proc/self/cwd/note.txt", *remote)
    with pytest.raises(GistgraphError, match="model folder must be on storage"):
        summarize("note.txt", "--model", "/proc/self/cwd/model", *remote)
    monkeypatch.setitem(identity._software(), "numpy", "0.1")
    with pytest.raises(GistgraphError, match="another version of numpy"):
        summarize("note.txt", *remote)


def test_the_manuals_examples_run(cluster, article, capsys):
    cluster.scale(1)
    page = (Path(__file__).parents[2] / "docs" / "scaling.md").read_text(encoding="utf-8")
    record = json.dumps({"id": 1, "text": article, "url": "/"}).encode()
    Path("news.jsonl.gz").write_bytes(gzip.compress(record))
    commands = re.findall(r"^gistgraph summarize (.*)", page, re.MULTILINE)
    for command in commands:
        words = shlex.split(command.replace("tcp://10.0.0.1:8786", cluster.address))
        assert summarize(*words) == (0, "")
    assert pq.read_table("summaries.parquet")["url"].to_pylist() == ["/"]
    (code,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(code, {})
    assert "The gate is shut." in capsys.readouterr().out


def test_a_summarizer_works_in_the_threads_of_another_process(cluster, summarizer, article):
    cluster.scale(1)
    queries = [None, "cost", "birds", "who pays for the water?"] * 10

    def in_threads(summarizer, article):
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(8) as pool:
            return list(pool.map(lambda query: summarizer.summarize(article, query=query), queries))

    remote = cluster.client.run(in_threads, summarizer, article)
    assert list(remote.values()) == [[summarizer.summarize(article, query=q) for q in queries]]


def test_a_lost_scheduler_is_one_line(cluster):
    cluster.scale(1)
    settings = os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "2s"}
    command = [write_corpus("corpus.jsonl", 600), "--scheduler", cluster.address]
    with under_way(*command, output="out.jsonl", env=settings) as process:
        cluster.client.close()
        cluster.scheduler.kill()
        _bad_input, line = process.communicate()[1].splitlines()
    assert ("was lost" in line, process.returncode) == (True, 2)
    assert hidden() == [".out.jsonl.resume"]
