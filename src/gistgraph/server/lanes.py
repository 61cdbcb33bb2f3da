"""Queues and workers by size of request, so that a short one never waits for a book to end."""

import asyncio
import pickle
from bisect import bisect_left

from starlette.exceptions import HTTPException

from gistgraph.server.work import Models
from gistgraph.server.worker import Job, Worker, WorkerDied

# A job's weight is the number of characters of plain text that would take about as long.
SHORT, MEDIUM = 50_000, 500_000


class Lanes:
    """The lanes share the cores through the operating system, so none can starve another."""

    def __init__(self, models: Models, jobs: int, queue: int) -> None:
        # A worker that starts later gets the same weights, whatever has become of their folder.
        packed = pickle.dumps(models)
        self._lanes = [
            _Lane(name, [Worker(packed) for _ in range(jobs)], queue)
            for name in ("short", "medium", "long")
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


class _Lane:
    def __init__(self, name: str, workers: list[Worker], queue: int) -> None:
        self.name, self.workers, self.queue = name, workers, queue
        self._idle = workers.copy()  # A stack, so that one that has started is used again first.
        self._turns = asyncio.Semaphore(len(workers))
        self._admitted = 0

    async def run(self, job: Job) -> bytes:
        if self._admitted >= len(self.workers) + self.queue:
            raise HTTPException(
                503, f"the queue of {self.queue} {self.name} requests is full; try again shortly"
            )
        self._admitted += 1
        try:
            async with self._turns:
                worker = self._idle.pop()
                try:
                    return await worker.run(job)
                except WorkerDied:  # It may have been no fault of this job's.
                    return await worker.run(job)
                finally:
                    self._idle.append(worker)
        finally:
            self._admitted -= 1
