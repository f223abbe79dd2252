"""Whole commands: their speed, their start-up and their memory."""

from __future__ import annotations

import functools
import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import spiaggia
from benchmarks.c_programs import c_speed
from benchmarks.measuring import Figure, figure, fresh_folder, interleaved, one_core, play, ratios, usage

_LAPS, _ROUNDS = 11, 3
_RANDOM = "run --bots random"
_GRID = {"prize_at": range(1, 11), "series_points": range(10)}


def games_a_second(options: str, games: int) -> float:
    """With the time of the same command for one game subtracted."""
    return games / (
        play(f"{_RANDOM} {options} --games {games}").seconds - play(f"{_RANDOM} {options} --games 1").seconds
    )


def _c_games_a_second() -> float:
    return c_speed(600_000)[0] / _ROUNDS


def whole() -> Iterator[Figure]:
    for keep, what, target in (("games", "with `--keep games`", 4), ("rounds", "with the rounds table too", 3)):
        ours: Callable[[], float] = functools.partial(games_a_second, f"--threads 1 --keep {keep}", 1_500_000)
        with one_core():
            laps = interleaved({"ours": ours, "c": _c_games_a_second}, _LAPS)
        yield figure(f"Whole command {what}", ratios(laps["ours"], laps["c"]), "× C", target)


def threads() -> Iterator[Figure]:
    one, two = (functools.partial(games_a_second, f"--threads {n} --keep games", n * 2**21) for n in (1, 2))

    def apart() -> float:
        with ThreadPoolExecutor(2) as pool:
            return sum(pool.map(lambda _: one(), range(2)))

    contenders: dict[str, Callable[[], float]] = {"1": one, "2": two, "apart": apart}
    laps = interleaved(contenders, _LAPS)
    yield figure("Two threads against one", ratios(laps["2"], laps["1"]), "×", 1.8)
    yield figure(
        "Two separate one-thread runs against one: the machine's ceiling", ratios(laps["apart"], laps["1"]), "×"
    )
    yield figure("`spiaggia run --games 1M`, start to end", [play("run --games 1M").seconds for _ in range(5)], "s")


def memory() -> Iterator[Figure]:
    peaks: dict[str, list[float]] = defaultdict(list)
    for games in ("1M", "10M"):
        with fresh_folder() as folder:
            peaks["`run`"].append(usage("run", "--games", games, "--out", folder).megabytes)
            peaks["`summary`"].append(usage("summary", folder).megabytes)
            for kind in ("csv", "jsonl", "parquet"):
                exported = usage("export", folder, "--table", "games", "--to", folder / f"all.{kind}")
                peaks[f"`export` to .{kind}"].append(exported.megabytes)
    for command, (small, large) in peaks.items():
        yield figure(f"Peak memory of {command}, 1M games", [small], "MB", most=500)
        yield figure(f"Peak memory of {command}, 10M games against 1M", [large / small], "×", most=1.2)


def hundred_million() -> Iterator[Figure]:
    with fresh_folder() as folder:
        run, summary = usage("run", "--games", "100M", "--keep", "games", "--out", folder), usage("summary", folder)
        size = sum(path.stat().st_size for path in folder.rglob("*"))
    yield figure("100M games with `--keep games`: time", [run.seconds], "s")
    yield figure("100M games: size on disk", [size / 1e6], "MB")
    yield figure("100M games: peak memory of `run`", [run.megabytes], "MB", most=500)
    yield figure("100M games: peak memory of `summary`", [summary.megabytes], "MB", most=500)


def sweep() -> Iterator[Figure]:
    """In one process, so that the plain runs do not pay a hundred start-ups."""

    def swept() -> float:
        with fresh_folder() as folder:
            start = time.perf_counter()
            spiaggia.sweep(_GRID, games=100_000, out=folder).summary()
            return time.perf_counter() - start

    def plain() -> float:
        with fresh_folder() as folder:
            start = time.perf_counter()
            for number, values in enumerate(itertools.product(*_GRID.values())):
                settings = dict(zip(_GRID, values, strict=True))
                spiaggia.run(settings=settings, games=100_000, keep="games", out=folder / str(number)).summary()
            return time.perf_counter() - start

    laps = interleaved({"sweep": swept, "plain": plain}, 3)
    shares = [100 * ratio for ratio in ratios(laps["plain"], laps["sweep"])]
    yield figure("A sweep of 100 variants × 100,000 games", shares, "% of plain runs", 80)
    small, large = (play(f"sweep prize_at=1..10 {more}").megabytes for more in ("", "series_points=0..9"))
    yield figure("Peak memory of a sweep, 100 variants against 10", [large / small], "×", most=1.2)


def wide_sweep() -> Iterator[Figure]:
    swept = play("sweep prize_at=1..10 series_points=0..19 photo_points=0..9 --games 1000").seconds
    yield figure("A sweep of 2,000 variants × 1,000 games", [swept], "s")
    yield figure("Its time against one run of as many games", [swept / play("run --games 2M").seconds], "×", most=2)


def race() -> Iterator[Figure]:
    grid = ["players=2..6", "hand_size=3..6", "table_size=2,3", "turn_limit=0..12..3"]
    with fresh_folder() as folder:
        whole, raced = (
            spiaggia.sweep(
                grid, rank="margin", race=racing, games=20_480, keep="none", out=folder / str(racing)
            ).summary()
            for racing in (False, True)
        )
    share = 100 * raced["games_stored"] / whole["games_stored"]
    differing = set(whole["best_group"]) ^ set(raced["best_group"])
    yield figure("Games that `--race` plays of 200 variants × 20,480, ranked by `margin`", [share], "%", most=20)
    yield figure("Variants in only one of the two best groups", [len(differing)], "")


def moves_table() -> Iterator[Figure]:
    with fresh_folder() as folder, one_core():
        rows = 3 * spiaggia.run(games=30_000, out=folder).summary()["metrics"]["moves"]["value"]

        def seconds(games: int) -> float:
            options = ("--table", "moves", "--games", games, "--threads", 1, "--overwrite")
            return usage("export", folder, "--to", folder / "moves.parquet", *options).seconds

        contenders = {"ours": lambda: 30_000 * rows / (seconds(30_000) - seconds(1)), "c": lambda: c_speed(100_000)[1]}
        laps = interleaved(contenders, 3)
    yield figure("The `moves` table to Parquet", [speed / 1e6 for speed in laps["ours"]], "M rows/s")
    yield figure("The same, against C's moves", ratios(laps["ours"], laps["c"]), "×", 0.14)
