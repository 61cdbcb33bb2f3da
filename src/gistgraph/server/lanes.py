"""Queues and workers by size of request, so that a short one never waits for a book to end."""

import asyncio
import pickle
from bisect import bisect_left
from typing import NamedTuple

from starlette.exceptions import HTTPException

from gistgraph.errors import GistgraphError
from gistgraph.server.work import Models
from gistgraph.server.worker import Job, Result, Worker, WorkerDied

# A job's weight is the number of characters of plain text that would take about as long.
SHORT, MEDIUM = 50_000, 500_000
# How many waiting jobs a worker takes at once. Short ones in a row save a tenth of the CPU time in
# switches between processes. The others go alone, because they can be cancelled.
_TOGETHER = {"short": 4, "medium": 1, "long": 1}


class Lanes:
    """The lanes share the cores through the operating system, so none can starve another."""

    def __init__(self, models: Models, jobs: int, queue: int) -> None:
        # A worker that starts later gets the same weights, whatever has become of their folder.
        packed = pickle.dumps(models)
        self._lanes = [
            _Lane(name, [Worker(packed) for _ in range(jobs)], queue, together)
            for name, together in _TOGETHER.items()
        ]

    async def start(self) -> None:
        """Start the short lane's workers. The others cost nothing until they are needed."""
        await asyncio.gather(*(worker.start() for worker in self._lanes[0].workers))

    def stop(self) -> None:
        for lane in self._lanes:
            for worker in lane.workers:
                worker.stop()

    async def run(self, job: Job, weight: int) -> bytes:
        return await self._lanes[bisect_left((SHORT, MEDIUM), weight)].run(job)


class _Turn(NamedTuple):
    jobs: list[Job]
    results: asyncio.Task[list[Result]]


class _Lane:
    def __init__(self, name: str, workers: list[Worker], queue: int, together: int) -> None:
        self.name, self.workers, self.queue, self.together = name, workers, queue, together
        self._idle = workers.copy()  # A stack, so that one that has started is used again first.
        self._free = asyncio.Semaphore(len(workers))
        self._admitted = 0
        self._last: _Turn | None = None  # The newest turn, until it has a worker.

    async def run(self, job: Job) -> bytes:
        if self._admitted >= len(self.workers) + self.queue:
            raise HTTPException(
                503, f"the queue of {self.queue} {self.name} requests is full; try again shortly"
            )
        turn = self._last
        if not (turn and self._free.locked() and len(turn.jobs) < self.together):
            jobs: list[Job] = []
            turn = self._last = _Turn(jobs, asyncio.create_task(self._take_turn(jobs)))
        place = len(turn.jobs)
        turn.jobs.append(job)
        self._admitted += 1
        try:
            result = (await turn.results)[place]
        finally:
            self._admitted -= 1
        if isinstance(result, GistgraphError):
            raise result
        return result

    async def _take_turn(self, jobs: list[Job]) -> list[Result]:
        async with self._free:
            if self._last and self._last.jobs is jobs:
                self._last = None
            worker = self._idle.pop()
            try:
                return await worker.run(jobs)
            except WorkerDied:  # It may have been no job's fault, and was at most one's.
                return [await _retry(worker, job) for job in jobs]
            finally:
                self._idle.append(worker)


async def _retry(worker: Worker, job: Job) -> Result:
    try:
        return (await worker.run([job]))[0]
    except WorkerDied as error:
        return error
