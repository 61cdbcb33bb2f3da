"""Streaming work over several cores, in order and in constant memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from itertools import chain, islice
from typing import Any, TypeVar

from gistgraph.errors import OptionError

Item = TypeVar("Item")
Result = TypeVar("Result")

_work: Callable[[Any], Any]  # Set once in each worker process.


def cores() -> int:
    """The number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def chunks(items: Iterable[Item], size: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    """Consecutive items in lists, each closed once its sizes add up to `limit`."""
    chunk: list[Item] = []
    total = 0
    for item in items:
        chunk.append(item)
        total += size(item)
        if total >= limit:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def ordered_map(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None = None,
    *,
    threads: bool = False,
) -> Iterator[Result]:
    """`map`, on `jobs` workers (all cores by default), reading only a few items ahead.

    Workers are processes, each of which is sent `work` once, unless `threads` is set. None is
    started for a single item.
    """
    if jobs is not None and jobs < 1:
        raise OptionError(f"jobs is {jobs}; it must be at least 1")
    jobs = jobs or cores()
    items = iter(items)
    head = list(islice(items, min(jobs, 2)))
    if len(head) < 2:
        yield from map(work, chain(head, items))
        return
    pool = _start(work, jobs, threads)
    pending: deque[Future[Result]] = deque()
    try:
        for item in chain(head, items):
            pending.append(pool.submit(work if threads else _run, item))
            if len(pending) > 3 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any], jobs: int, threads: bool) -> Executor:
    from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

    if threads:
        return ThreadPoolExecutor(jobs)
    return ProcessPoolExecutor(jobs, initializer=_adopt, initargs=(work,))


def _adopt(work: Callable[[Any], Any]) -> None:
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    global _work
    _work = work
    # Ctrl-C is the parent's to handle, and a parent that is killed must leave no worker behind.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow_parent, daemon=True).start()


def _run(item: Any) -> Any:
    return _work(item)
