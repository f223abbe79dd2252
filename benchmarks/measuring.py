"""What every part of the benchmark shares: interleaving, spreads, and timing whole commands."""

from __future__ import annotations

import contextlib
import functools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
Figure = dict[str, Any]
ROOT = Path(__file__).parents[1]
COSTLY = ROOT / "tests/data/costly_specials.py"  # a mod that bots gain much by knowing
SPIAGGIA = [sys.executable, "-m", "spiaggia_cli"]
MEASURED, AGAINST_RELEASE = "Measured", "Against the release"  # columns


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="spiaggia-benchmark-")


def scratch_file(name: str) -> Path:
    return Path(_scratch().name, name)


def figure(
    what: str,
    values: Sequence[float],
    unit: str,
    least: float | None = None,
    most: float | None = None,
    column: str = MEASURED,
) -> Figure:
    """The median, with the middle half of the repeats. `least` or `most` is its target, and `what` names its row."""
    low, median, high = statistics.quantiles(values, method="inclusive") if len(values) > 1 else [values[0]] * 3
    met = None if least is None and most is None else (least or 0) <= median <= (most or median)
    numbers = {name: float(f"{value:.5g}") for name, value in (("median", median), ("low", low), ("high", high))}
    target = {"least": least, "most": most, "met": met}
    return {"what": what, "column": column, "unit": unit, **numbers, "repeats": len(values), **target}


def interleaved(contenders: Mapping[str, Callable[[], T]], repeats: int, warm_ups: int = 1) -> dict[str, list[T]]:
    """Each contender in turn, again and again."""
    laps = [[timed() for timed in contenders.values()] for _ in range(warm_ups + repeats)][warm_ups:]
    return {name: [lap[number] for lap in laps] for number, name in enumerate(contenders)}


def ratios(tops: Sequence[float], bottoms: Sequence[float]) -> list[float]:
    """Lap by lap, so that a slow spell on the machine falls on both sides."""
    return [top / bottom for top, bottom in zip(tops, bottoms, strict=True)]


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """For this process and those that it starts."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def usage(*words: object, env: Mapping[str, str] | None = None) -> Usage:
    """The wall time and peak memory of a `spiaggia` command.

    A child inherits its parent's peak, so a small launcher stands between this large process and the command.
    """
    launcher = (
        "import os, subprocess, sys, time; start = time.perf_counter(); "
        "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL); _, status, used = os.wait4(child.pid, 0); "
        "print(time.perf_counter() - start, used.ru_maxrss / 1024); sys.exit(status != 0)"
    )
    arguments = [sys.executable, "-S", "-c", launcher, *SPIAGGIA, *map(str, words)]
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(env or {})}  # a warm start has its bytecode
    done = subprocess.run(arguments, env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"spiaggia {words} failed: {done.stderr}")
    return Usage(*map(float, done.stdout.split()))


@contextlib.contextmanager
def fresh_folder() -> Iterator[Path]:
    folder = scratch_file(f"out-{time.monotonic_ns()}")
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def play(words: str, env: Mapping[str, str] | None = None) -> Usage:
    with fresh_folder() as folder:
        return usage(*words.split(), "--out", folder, env=env)
