"""Shards on the workers of a Dask scheduler.

A task holds a few shards and the name of the model. It depends on nothing in the cluster, so a
worker may join or die at any time, and a client that is killed leaves nothing behind.
"""

import logging
import os
import pickle
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import dask.config
from dask.utils import parse_timedelta
from distributed import Client, Future, KilledWorker
from distributed.comm.addressing import get_address_host_port

from gistgraph.errors import GistgraphError, InputError, ModelError, OptionError
from gistgraph.parallel import chunks
from gistgraph.runs.identity import identity
from gistgraph.runs.options import Options
from gistgraph.runs.shards import Compute, Result, Shard, ShardWork
from gistgraph.text.readers.records import Stamp

_SHARDS_A_TASK = 4  # Enough work to hide the scheduler's own, and little to lose.
_TASKS_A_THREAD = 3
_AGAIN = "and run the same command again"


@contextmanager
def connected(address: str, work: ShardWork) -> Iterator[Compute]:
    _check_address(address)
    # Each failure gets a line of our own, in place of Dask's tracebacks.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, set_as_default=False)
    except OSError as error:
        raise OptionError(
            f"no Dask scheduler answers at {address} ({error}); "
            "give the address that `dask scheduler` printed"
        ) from None
    with client:
        yield _Cluster(client, address, work).compute


def _check_address(address: str) -> None:
    """A client that is given a malformed address takes a minute to close."""
    if address.startswith(("tls:", "wss:")) and not dask.config.get("distributed.comm.tls.ca-file"):
        raise OptionError(f"{address} needs certificates; set distributed.comm.tls for Dask")
    with suppress(ValueError):
        if 0 < get_address_host_port(address)[1] < 65536:
            return
    raise OptionError(f"{address!r} is not a scheduler's address; give one like tcp://host:8786")


class _Cluster:
    def __init__(self, client: Client, address: str, work: ShardWork) -> None:
        self.client, self.address = client, address
        options = work.options
        if work.folder.path == Path(options.model).expanduser():  # Workers start somewhere else.
            options = replace(options, model=str(work.folder.path.absolute()))
        self.task = partial(_Task, options, tuple(identity(work).items()))

    def compute(self, shards: Iterable[Shard]) -> Iterator[Result]:
        pending: deque[Future[list[Result]]] = deque()
        threads, counted = 0, 0.0
        for group in chunks(shards, lambda shard: 1, _SHARDS_A_TASK):
            with self._explained():
                if not threads or time.monotonic() > counted + 1:  # Workers come and go.
                    threads, counted = self._threads(), time.monotonic()
                task = pickle.dumps(self.task(group))
                key = f"gistgraph-{os.urandom(16).hex()}"
                pending.append(self.client.submit(pickle.loads, task, key=key, fifo_timeout="0ms"))
            while pending and (len(pending) >= _TASKS_A_THREAD * threads or pending[0].done()):
                yield from self._result(pending.popleft())
        while pending:
            yield from self._result(pending.popleft())

    def _result(self, future: "Future[list[Result]]") -> list[Result]:
        with self._explained():
            while True:
                with suppress(TimeoutError):
                    return future.result(timeout=1)
                self._threads()

    def _threads(self) -> int:
        """How many tasks can run at once. Wait for a worker as long as Dask waits to connect."""
        patience = parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
        deadline = time.monotonic() + patience
        while not (threads := sum(self.client.nthreads().values())):
            if time.monotonic() > deadline:
                raise GistgraphError(
                    f"the scheduler at {self.address} has had no workers for {patience:g} seconds; "
                    f"start some with `dask worker {self.address}` {_AGAIN}"
                )
            time.sleep(0.2)
        return threads

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except ModuleNotFoundError as error:
            raise GistgraphError(
                f"a worker lacks {error.name}; install the same gistgraph on every worker {_AGAIN}"
            ) from None
        except KilledWorker:
            raise GistgraphError(
                f"several workers died on the same documents; give workers more memory {_AGAIN}"
            ) from None
        except Exception as error:  # A closed client raises several types, `Exception` among them.
            if self.client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise GistgraphError(
                f"the connection to the scheduler at {self.address} was lost; restart it {_AGAIN}"
            ) from None


@dataclass(frozen=True)
class _Task:
    """Unpickling this runs it. So the scheduler, which sees only bytes, needs no gistgraph."""

    options: Options
    expected: tuple[tuple[str, str], ...]
    shards: list[Shard]

    def __reduce__(self) -> tuple[Any, ...]:
        return _run, (self.options, self.expected, self.shards)


def _run(
    options: Options, expected: tuple[tuple[str, str], ...], shards: list[Shard]
) -> list[Result]:
    work = _work(options, expected)
    for shard in shards:
        for source in shard:
            if source.stamp:
                _check_shared(source.stamp)
    return [work(shard) for shard in shards]


@lru_cache(maxsize=2)
def _work(options: Options, expected: tuple[tuple[str, str], ...]) -> ShardWork:
    """The model, loaded once in each worker process."""
    try:
        work = ShardWork.load(options)
    except ModelError as error:
        raise ModelError(
            f"on a worker, {error}; a model folder must be on storage that all workers share"
        ) from None
    found = identity(work)
    if other := [name for name, version in expected if found.get(name) != version]:
        raise GistgraphError(
            f"a worker has another version of {' and '.join(other)}; "
            f"install the same everywhere, restart the workers {_AGAIN}"
        )
    return work


def _check_shared(stamp: Stamp) -> None:
    with suppress(OSError):
        here = Stamp.of(stamp.path)
        if (here.size, here.modified) == (stamp.size, stamp.modified):
            return
    raise InputError(
        f"a worker finds no file, or another one, at {stamp.path}; "
        "put the inputs on storage that all workers share, under the same path"
    )
