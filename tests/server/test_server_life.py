"""Starting, queueing and stopping. A suspended worker stands for work that takes long."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest

from gistgraph.server import guard
from gistgraph.server.app import create_app
from gistgraph.server.lanes import Lanes
from gistgraph.server.worker import WorkerDied


@pytest.fixture(scope="module")
def book(article):
    return article * 280


@pytest.fixture(scope="module")
def narrow(serving):
    with serving("--queue=1", "--max-megabytes=1") as server:
        yield server


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


def ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def full(server, text, workers):
    """Yields two requests that have been let in: one that a worker holds, and one that waits."""
    with ThreadPoolExecutor(3) as pool:
        for worker in workers:
            worker.suspend()
        try:
            asked = [pool.submit(server.summarize, text=text) for _ in range(3)]
            (third,), admitted = wait(asked, return_when=FIRST_COMPLETED)
            assert third.result().status_code == 503
            assert third.result().headers["Retry-After"] == "1"
            assert "queue of 1" in third.result().json()["error"]
            yield admitted
        finally:
            for worker in workers:
                with suppress(psutil.NoSuchProcess):
                    worker.resume()


def statuses(requests):
    return [request.result().status_code for request in requests]


def half_sent(server, size):
    connection = socket.create_connection((server.base_url.host, server.base_url.port))
    head = f"POST /v1/summarize HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n\r\n"
    connection.sendall(head.encode() + b" " * (size - 1))
    return connection


def test_books_hold_up_only_books(narrow, book, article):
    before = narrow.workers()
    assert narrow.summarize(text=book).status_code == 200
    (reader,) = narrow.workers() - before
    with full(narrow, book, [reader]) as books:
        assert narrow.summarize(text=article).status_code == 200
        assert narrow.upload("a.txt", article).status_code == 200
        assert narrow.summarize(texts=[article] * 200).status_code == 503
        assert narrow.get("/health").status_code == 200
        assert not any(request.done() for request in books)
    assert statuses(books) == [200, 200]

    # A client that gives up takes its work with it.
    reader.suspend()
    with pytest.raises(httpx.ReadTimeout):
        narrow.post("/v1/summarize", json={"text": book}, timeout=httpx.Timeout(60, read=0.3))
    until(lambda: ended(reader))
    assert len(narrow.summarize(text=book, sentences=1).json()["sentences"]) == 1


def test_a_dead_worker_costs_no_request(narrow, article):
    workers = narrow.workers()
    with full(narrow, article, workers) as requests:
        for worker in workers:
            worker.kill()
    assert statuses(requests) == [200, 200]
    assert narrow.upload("a.txt", article).status_code == 200  # Its worker died while idle.


def test_a_request_that_kills_every_worker_fails_alone(narrow, article):
    for worker in narrow.workers():
        worker.kill()
    with ThreadPoolExecutor(1) as pool:
        request = pool.submit(narrow.summarize, text=article)
        while not wait([request], 0.02).done:
            with suppress(psutil.NoSuchProcess):
                for worker in narrow.workers():
                    worker.kill()
    assert request.result().status_code == 500
    assert "a worker died" in request.result().json()["error"]
    assert narrow.summarize(text=article).status_code == 200


def test_a_fatal_job_spares_those_that_share_its_turn():
    async def results():
        lanes = Lanes(7, jobs=1, queue=4)  # A job is called with the models, here a number.
        try:
            first = asyncio.create_task(lanes.run(str, 0))
            await asyncio.sleep(0.001)
            waiting = (lanes.run(job, 0) for job in (hex, os._exit, bin))
            return await asyncio.gather(first, *waiting, return_exceptions=True)
        finally:
            lanes.stop()

    first, before, fatal, after = asyncio.run(results())
    assert (first, before, after) == ("7", "0x7", "0b111")
    assert isinstance(fatal, WorkerDied)


def test_bodies_in_memory_are_bounded(narrow, article):
    def status():
        return narrow.post("/v1/summarize", content=b" " * 200_000).status_code

    connections = [half_sent(narrow, 1_000_000) for _ in range(16)]
    until(lambda: status() == 503)
    assert narrow.summarize(text=article).status_code == 200
    for connection in connections:
        connection.close()
    until(lambda: status() == 400)


def listening(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    return any(one.status == psutil.CONN_LISTEN for one in sockets)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_shutdown_finishes_the_work_in_flight(serving, article, number):
    with serving("--queue=1") as server:
        with full(server, article, workers := server.workers()) as requests:
            os.killpg(server.process.pid, number)
            until(lambda: not listening(server))
        assert statuses(requests) == [200, 200]
        assert server.process.wait(60) == 0
        assert all(map(ended, workers))


def test_a_second_interrupt_stops_at_once(serving, article):
    with serving("--queue=1") as server, full(server, article, server.workers()):
        server.process.send_signal(signal.SIGINT)
        until(lambda: not listening(server))
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 130


def test_no_worker_outlives_a_killed_server(serving):
    with serving() as server:
        children = psutil.Process(server.process.pid).children()
        assert children
        server.process.kill()
        until(lambda: all(map(ended, children)))


ABANDON = """
import asyncio, os, pickle, time
from gistgraph.server.worker import Worker
async def main():
    await (worker := Worker(pickle.dumps(120))).start()
    await asyncio.wait([asyncio.create_task(worker.run([time.sleep]))], timeout=0.05)
    os._exit(0)
asyncio.run(main())
"""


def test_nor_does_a_busy_one():
    # This returns once every process that holds the pipes has ended.
    subprocess.run([sys.executable, "-c", ABANDON], capture_output=True, timeout=60, check=True)


def test_a_bad_start_is_one_line(cli, narrow, monkeypatch):
    def refusal(*options):
        return cli("serve", *options, status=2).stderr

    # With no such model, these would not listen even if their guard were broken.
    monkeypatch.delenv("GISTGRAPH_TOKEN", raising=False)
    assert "needs a token; set GISTGRAPH_TOKEN" in refusal("--host=0.0.0.0", "--model=absent")
    assert "already in use" in refusal(f"--port={narrow.base_url.port}")
    monkeypatch.setenv("GISTGRAPH_TOKEN", "")
    assert "at least 16" in refusal("--host=0.0.0.0", "--model=absent")


def test_a_body_that_stops_arriving_is_given_up(monkeypatch):
    monkeypatch.setattr(guard, "_SILENCE_SECONDS", 0.01)
    app = create_app(None, None, 1000, abstractive=False)

    async def unheard(scope, receive, send):
        await app(scope, asyncio.Event().wait, send)

    async def ask():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(unheard)) as client:
            return await client.post("http://localhost/v1/summarize")

    assert asyncio.run(ask()).status_code == 408
