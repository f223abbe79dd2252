"""Two one-thread Dask workers on loopback, against two local threads."""

from __future__ import annotations

import functools
from collections.abc import Iterator

from distributed import LocalCluster

from benchmarks.commands import games_a_second
from benchmarks.measuring import Figure, figure, interleaved, ratios


def dask() -> Iterator[Figure]:
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        for keep in ("games", "rounds"):
            ways = {"dask": f"--scheduler {cluster.scheduler_address}", "threads": "--threads 2"}
            laps = interleaved(
                {
                    name: functools.partial(games_a_second, f"{way} --keep {keep}", 3_000_000)
                    for name, way in ways.items()
                },
                5,
            )
            shares = [100 * ratio for ratio in ratios(laps["dask"], laps["threads"])]
            yield figure(f"Two one-thread Dask workers, `--keep {keep}`", shares, "% of two threads", 80)
