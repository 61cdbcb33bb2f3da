"""Streaming work over several cores, in order and in constant memory."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from itertools import chain, islice
from threading import Thread, active_count
from typing import Any, TypeVar

from gistgraph.errors import GistgraphError, OptionError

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


def can_fork() -> bool:
    """Whether workers can start unnoticed by the program that called us.

    Forking is safe only on Linux and with no other thread, and a daemon may have no children. Any
    other way of starting a process runs the program's main module again.
    """
    from multiprocessing import current_process

    return sys.platform == "linux" and active_count() == 1 and not current_process().daemon


def ordered_map(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None
) -> Iterator[Result]:
    """`map`, in `jobs` processes (one a core by default), reading only a few items ahead.

    Each process is sent `work` once. None is started for a single item.
    """
    if jobs is not None and jobs < 1:
        raise OptionError(f"jobs is {jobs}; it must be at least 1")
    jobs = jobs or cores()
    items = iter(items)
    head = list(islice(items, min(jobs, 2)))
    if len(head) < 2:
        yield from map(work, chain(head, items))
        return
    pool = _start(work, jobs)
    pending: deque[Future[Result]] = deque()
    try:
        for item in chain(head, items):
            pending.append(pool.submit(_run, item))
            if len(pending) > 3 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        raise GistgraphError(
            "a worker process died, perhaps for lack of memory; try again with fewer jobs"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any], jobs: int) -> Executor:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    return ProcessPoolExecutor(jobs, get_context("fork" if can_fork() else None), _adopt, (work,))


def follow_parent() -> None:
    """End this worker process as soon as its parent ends, even if that was killed."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=wait, daemon=True).start()


def _adopt(work: Callable[[Any], Any]) -> None:
    import signal

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    follow_parent()


def _run(item: Any) -> Any:
    return _work(item)
