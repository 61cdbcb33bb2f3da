"""The server beside the library on the same cores, on `cnndm` val. Needs Linux.

The clients are plain sockets in this process, and run on the server's cores. To measure on fewer
cores, use `taskset`.
"""

import asyncio
import re
import statistics
import subprocess
import time
from contextlib import contextmanager
from itertools import cycle, islice

import orjson
import psutil
from harness import GISTGRAPH, header, options, processor, row

import gistgraph
from gistgraph.parallel import cores

CLIENTS = 16
ARTICLES = 2000
ROUNDS = 3
BOOKS, BOOK_CHARACTERS = 4, 1_500_000


@contextmanager
def serving():
    command = [*GISTGRAPH, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield int(re.search(r":(\d+)/", process.stderr.readline())[1]), process.pid
        finally:
            process.terminate()


def request(text):
    body = orjson.dumps({"text": text})
    head = "POST /v1/summarize HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


async def client(port, requests):
    """The seconds that each request took. One that fails ends the benchmark."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    seconds = []
    for message in requests:
        start = time.perf_counter()
        writer.write(message)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        if not head.startswith(b"HTTP/1.1 200") or b'"sentences":[{' not in body:
            raise RuntimeError(head + body)
        seconds.append(time.perf_counter() - start)
    writer.close()
    return seconds


async def clients(port, requests, count):
    shared = iter(requests)
    parts = await asyncio.gather(*(client(port, shared) for _ in range(count)))
    return [seconds for part in parts for seconds in part]


async def beside_books(port, requests, book):
    books = asyncio.create_task(clients(port, [book] * BOOKS, BOOKS))
    return await client(port, iter(lambda: None if books.done() else next(requests), None))


def rate(work):
    start = time.perf_counter()
    return len(work()) / (time.perf_counter() - start)


def megabytes(pid):
    server = psutil.Process(pid)
    return sum(one.memory_full_info().pss for one in (server, *server.children())) / 1e6


def main():
    val = options(__doc__).corpora / "cnndm" / "val.jsonl.gz"
    texts = [record.document.text for record in islice(cycle(gistgraph.read_many(val)), ARTICLES)]
    requests, book = list(map(request, texts)), request("\n\n".join(texts)[:BOOK_CHARACTERS])
    summarizer = gistgraph.Summarizer.load()

    def library():
        return [summary.to_dict() for summary in summarizer.summarize_many(texts, jobs=cores())]

    with serving() as (port, pid):
        asyncio.run(clients(port, requests[:100], CLIENTS))
        rounds = [
            (rate(library), rate(lambda: asyncio.run(clients(port, requests, CLIENTS))))
            for _ in range(ROUNDS)
        ]
        ours, served = map(statistics.median, zip(*rounds, strict=True))
        shares = ", ".join(f"{http / direct:.0%}" for direct, http in rounds)
        print(f"{len(texts):,} articles, {cores()} cores; {processor()}; rounds: {shares}")
        header("Path", "Articles a second", "Share")
        row("`summarize_many`", f"{ours:.0f}", "")
        row(f"HTTP, {CLIENTS} clients", f"{served:.0f}", f"{served / ours:.0%}")

        loads = {
            "Alone": lambda: client(port, requests[:300]),
            f"One of {CLIENTS} clients": lambda: clients(port, requests[:600], CLIENTS),
            f"Beside {BOOKS} books": lambda: beside_books(port, cycle(requests), book),
        }
        header("One article", "Median", "99th percentile", "Server's memory afterwards")
        for name, load in loads.items():
            cuts = statistics.quantiles(asyncio.run(load()), n=100, method="inclusive")
            times = (f"{1000 * cuts[place]:.0f} ms" for place in (49, 98))
            row(name, *times, f"{megabytes(pid):.0f} MB")


if __name__ == "__main__":
    main()
