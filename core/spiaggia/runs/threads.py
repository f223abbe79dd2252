"""Playing shards on this machine's cores."""

from __future__ import annotations

import itertools
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from typing import TypeAlias

from spiaggia.runs.shards import Shard, Task, play_shard

Executor: TypeAlias = Callable[[Iterable[Task], Callable[[Shard], None]], None]  # plays tasks, and saves each shard


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_threads(threads: int, tasks: Iterable[Task], save: Callable[[Shard], None]) -> None:
    """The calling thread saves while the others play. Few shards are in memory at once, however long the run."""
    stopping = threading.Event()

    def check() -> None:
        if stopping.is_set():
            raise CancelledError

    waiting = iter(tasks)
    playing: set[Future[Shard]] = set()
    pool = ThreadPoolExecutor(threads, thread_name_prefix="spiaggia")
    try:
        while True:
            playing |= {
                pool.submit(play_shard, task, check) for task in itertools.islice(waiting, threads + 2 - len(playing))
            }
            if not playing:
                return
            done, playing = wait(playing, 0.2, FIRST_COMPLETED)  # on Windows, Ctrl-C does not end an endless wait
            while done:
                save(done.pop().result())
    finally:
        stopping.set()
        pool.shutdown(wait=False, cancel_futures=True)
