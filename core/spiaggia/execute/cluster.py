"""Playing shards on a Dask cluster. Finished files come back over the network, so workers need no shared disk."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from spiaggia.engine.variant import RULES_VERSION
from spiaggia.errors import InputError, SpiaggiaError
from spiaggia.execute.dispatch import dispatch
from spiaggia.execute.shards import Task, play_shard
from spiaggia.store.writer import Shard

_CONNECT_SECONDS = 10
WORKER_SECONDS = 15  # how long a cluster may have no workers
_CARRY_ON = "then run the same command: it carries on from the games that are stored."


@contextlib.contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """A checked client, from an address or a `Client`. A client that the caller made stays open."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask. Install the extra, in a clone: pip install '.[dask]'") from None
    with contextlib.ExitStack() as stack:
        if isinstance(scheduler, str):
            try:
                scheduler = stack.enter_context(Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False))
            except (OSError, ValueError) as error:
                raise InputError(
                    f"No Dask scheduler answers at '{scheduler}' ({str(error)[:100]}). "
                    "Start one with `dask scheduler`, and give the address that it prints."
                ) from None
        _worker_threads(scheduler)
        _check_workers(scheduler)
        yield scheduler


def _worker_threads(client: Any) -> int:
    """Waits a while for a worker, since one may be starting."""
    deadline = time.monotonic() + WORKER_SECONDS
    while not (threads := sum(client.nthreads().values())):
        if time.monotonic() > deadline:
            raise SpiaggiaError(
                f"The cluster has had no workers for {WORKER_SECONDS} seconds. "
                f"Start one with `dask worker {client.scheduler.address}`, {_CARRY_ON}"
            )
        time.sleep(0.2)
    return threads


def _check_workers(client: Any) -> None:
    def rules_version() -> int | None:  # a local function travels whole, so it runs where spiaggia is missing
        try:
            from spiaggia.engine import variant
        except ImportError:
            return None
        return variant.RULES_VERSION

    for worker, version in client.run(rules_version, on_error="ignore").items():
        if version != RULES_VERSION:
            has = "no spiaggia" if version is None else f"rules version {version}"
            raise InputError(
                f"The worker at {worker} has {has}, and this machine has rules version {RULES_VERSION}. "
                "Install the same spiaggia on every machine."
            )


class _Workers:
    def __init__(self, client: Any) -> None:
        self._client = client

    def capacity(self) -> int:
        return 2 * _worker_threads(self._client) + 1

    def submit(self, task: Task) -> Any:
        return self._client.submit(play_shard, task, pure=False)

    def wait(self, futures: Sequence[Any]) -> set[Any]:
        from distributed import wait

        with contextlib.suppress(TimeoutError), self._client.as_current():
            return wait(futures, timeout=1, return_when="FIRST_COMPLETED").done
        return set()

    def fetch(self, future: Any) -> Shard:
        """With a time limit: if the last worker dies holding the shard, an ordinary fetch waits for ever."""

        async def gather() -> Shard:
            return await self._client.gather(future, asynchronous=True)

        return self._client.sync(gather, callback_timeout=4 * WORKER_SECONDS)

    def drop(self, future: Any) -> None:
        future.release()


def on_cluster(client: Any, tasks: Iterable[Task], save: Callable[[Shard], None]) -> None:
    """Dask plays a lost worker's shards again elsewhere. Each worker thread has about two shards in flight."""
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    try:
        dispatch(_Workers(client), tasks, save)
    except (KilledWorker, CancelledError, OSError) as error:
        raise SpiaggiaError(
            f"The cluster failed ({type(error).__name__}: {str(error)[:200]}). See its logs, {_CARRY_ON}"
        ) from None
