"""A process that holds the models and does the jobs that it is sent, seen from both ends.

`ProcessPoolExecutor` would fail every job in a pool when one process died, and cannot stop a job.
"""

import asyncio
import multiprocessing
import pickle
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any

from gistgraph.errors import GistgraphError
from gistgraph.parallel import follow_parent
from gistgraph.server.work import Models

Job = Callable[[Models], bytes]
Result = bytes | GistgraphError
_PREFIX = 8  # A message is its length in this many bytes, and then a pickle.


class WorkerDied(GistgraphError):
    """The process ended before it had answered."""


class Worker:
    """Its process starts when it is first needed, and again after it has ended."""

    def __init__(self, models: bytes) -> None:
        self._models = models
        self._process: BaseProcess | None = None

    async def start(self) -> None:
        ours, theirs = socket.socketpair()
        self._reader, self._writer = await asyncio.open_connection(sock=ours)
        with theirs:
            # A fork would keep the clients' sockets open, and is unsafe beside threads.
            process = multiprocessing.get_context("spawn").Process(target=_work, args=(theirs,))
            process.start()
        self._process = process
        await self._exchange(self._models)

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.join()
            self._writer.transport.abort()

    async def run(self, jobs: list[Job]) -> list[Result]:
        if self._process is None:
            await self.start()
        return await self._exchange(pickle.dumps(jobs))

    async def _exchange(self, message: bytes) -> Any:
        try:
            self._writer.write(_framed(message))
            size = int.from_bytes(await self._reader.readexactly(_PREFIX))
            return pickle.loads(await self._reader.readexactly(size))
        except (asyncio.IncompleteReadError, OSError):
            self.stop()
            raise WorkerDied(
                "a worker died, perhaps for lack of memory; see the server's messages"
            ) from None
        except asyncio.CancelledError:
            self.stop()  # Its answer must not reach the next job.
            raise


def _framed(message: bytes) -> bytes:
    return len(message).to_bytes(_PREFIX) + message


def _work(connection: socket.socket) -> None:
    # A terminal or a supervisor signals the whole group, and the work in flight must be finished.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    follow_parent()
    stream = connection.makefile("rb")

    def receive() -> Any:
        return pickle.loads(stream.read(int.from_bytes(stream.read(_PREFIX))))

    with suppress(EOFError, ConnectionError, pickle.UnpicklingError):  # The server has gone.
        models, jobs = receive(), list[Job]()
        while True:  # The first reply, to no jobs, says that the models are ready.
            connection.sendall(_framed(pickle.dumps([_result(job, models) for job in jobs])))
            jobs = receive()


def _result(job: Job, models: Models) -> Result:
    try:
        return job(models)
    except GistgraphError as error:
        return error
