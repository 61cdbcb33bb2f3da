"""A run from end to end: take each shard's result from the journal or a worker, and write it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO

from gistgraph.parallel import ordered_map
from gistgraph.runs.journal import Journal
from gistgraph.runs.options import Options
from gistgraph.runs.shards import Compute, Result, Shard, ShardWork


def workers(
    work: ShardWork, jobs: int | None, scheduler: str | None
) -> AbstractContextManager[Compute]:
    """This machine's cores, or the workers of a Dask scheduler."""
    if scheduler is None:
        return nullcontext(partial(ordered_map, work, jobs=jobs))
    from gistgraph.runs.cluster import connected

    return connected(scheduler, work)


def results(
    work: ShardWork, shards: Iterator[Shard], compute: Compute, journal: Journal | None
) -> Iterator[tuple[Shard, Result]]:
    """Each shard with its result, in order, and the same whether or not an earlier run saved it."""
    head = list(islice(shards, 2 if journal else 0))
    shards = chain(head, shards)
    if journal is None or len(head) < 2:  # A run ends with its only shard, so none is saved.
        yield from _paired(shards, compute)
        return
    from gistgraph.runs.identity import shard_key

    for shard in shards:
        if (saved := journal.find(shard_key(work, shard))) is None:
            break
        yield shard, saved
    else:
        return
    for fresh, result in _paired(chain([shard], shards), compute):
        journal.add(shard_key(work, fresh), result)
        yield fresh, result


@contextmanager
def writer(
    file: IO[bytes], options: Options, scratch: Path | None
) -> Iterator[Callable[[Shard, Result], None]]:
    """Yield a function that writes a shard's result. Temporary files go in `scratch`."""
    if options.format == "parquet":
        from gistgraph.runs.table import table_writer

        with table_writer(file, options.keep, scratch) as add:
            yield add
        return
    if options.format == "html":
        from gistgraph.pages.page import opening

        file.write(opening("Summaries" if options.several else "Summary").encode())

    def write(shard: Shard, result: Result) -> None:
        file.write(result.output)
        file.flush()

    yield write


def _paired(shards: Iterable[Shard], compute: Compute) -> Iterator[tuple[Shard, Result]]:
    sent: deque[Shard] = deque()

    def sending() -> Iterator[Shard]:
        for shard in shards:
            sent.append(shard)
            yield shard

    return ((sent.popleft(), result) for result in compute(sending()))
