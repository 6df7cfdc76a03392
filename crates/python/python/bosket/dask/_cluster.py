"""Waits for a cluster, but not for workers that are gone."""

import asyncio
import concurrent.futures
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import dask
from dask.utils import parse_timedelta
from distributed import wait

# Seconds between looks at which workers are left.
_PATIENCE = 1.0


class WorkerLostError(RuntimeError):
    """The fit needed a worker that is gone. The estimator is as it was before."""


def workers(client: Any) -> dict[str, int]:
    """The threads of each worker. If there is none, waits as long as Dask does to connect."""
    limit = parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
    deadline = time.monotonic() + limit
    while not (threads := client.nthreads()):
        if time.monotonic() > deadline:
            raise WorkerLostError(f"the Dask cluster has had no worker for {limit:g} s")
        time.sleep(_PATIENCE / 10)
    return dict(threads)


def finish(client: Any, futures: list[Any]) -> None:
    """Wait for tasks. Dask reruns those of a lost worker, as long as another is left."""
    _watch(client, lambda: wait(futures), lambda: workers(client))
    for future in futures:
        if future.status == "error":
            raise future.exception()


def results(client: Any, futures: list[Any]) -> Any:
    """Wait for tasks as `finish` does, and fetch what they return."""
    return _watch(client, lambda: client.gather(futures), lambda: workers(client))


def replies(client: Any, calls: Sequence[Callable[[], Any]], needed: set[str]) -> Any:
    """Make calls to actors at once. Their state dies with the `needed` workers."""

    async def all_replies() -> list[Any]:
        started = [call() for call in calls]
        return [await reply for reply in started]

    def check() -> None:
        if lost := needed - set(client.nthreads()):
            raise OSError(f"{min(lost)} has left the cluster")

    return _watch(client, all_replies, check)


def _watch(client: Any, work: Callable[[], Awaitable[Any]], check: Callable[[], object]) -> Any:
    """Run work on the client's event loop, until it ends or a check raises."""

    async def run() -> Any:
        return await work()

    running = asyncio.run_coroutine_threadsafe(run(), client.loop.asyncio_loop)
    try:
        while not concurrent.futures.wait([running], _PATIENCE).done:
            check()
        return running.result()
    finally:
        running.cancel()
