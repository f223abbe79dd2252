"""Whole commands: their speed, their start-up and their memory."""

from __future__ import annotations

import functools
import itertools
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import spiaggia
from benchmarks.c_programs import c_games_a_second, c_speed
from benchmarks.measuring import COSTLY, Figure, figure, fresh_folder, interleaved, one_core, play, ratios, usage

_LAPS = 11
_RANDOM = "run --bots random"
_GRID = {"prize_at": range(1, 11), "series_points": range(10)}
# Each with the variants that it plays.
_USUAL = {"run": 1, "run --bots casual": 1, "run --bots random --keep games": 1, "compare --vs turn_limit=5": 2}


def _net_speed(command: str, games: int, variants: int = 1) -> float:
    """Games a second, with the time of the same command for one game subtracted."""
    return games / (play(f"{command} --games {games // variants}").seconds - play(f"{command} --games 1").seconds)


def games_a_second(options: str, games: int) -> float:
    return _net_speed(f"{_RANDOM} {options}", games)


def commands() -> Iterator[Figure]:
    ours: dict[str, Callable[[], float]] = {
        f"`{command}`": functools.partial(_net_speed, f"{command} --threads 1", 400_000, variants)
        for command, variants in _USUAL.items()
    }
    with one_core():
        laps = interleaved(ours | {"C": lambda: c_games_a_second(50_000)}, 5)
    for what in ours:
        yield figure(what, laps[what], "", column="Games a second")
        yield figure(what, ratios(laps[what], laps["C"]), "×", column="Against C")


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


def _peaks(games: str) -> dict[str, float]:
    with fresh_folder() as folder:
        used = {"`run`": usage("run", "--games", games, "--out", folder), "`summary`": usage("summary", folder)}
        for kind in ("csv", "jsonl", "parquet"):
            used[f"`export` to .{kind}"] = usage("export", folder, "--table", "games", "--to", folder / f"all.{kind}")
    return {what: one.megabytes for what, one in used.items()}


def memory() -> Iterator[Figure]:
    small, large = _peaks("1M"), _peaks("10M")
    for what, peak in small.items():
        yield figure(what, [peak], "MB", most=500, column="Peak, 1M games")
        yield figure(what, [large[what]], "MB", most=round(1.2 * peak), column="Peak, 10M games")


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


def training() -> Iterator[Figure]:
    """Each is timed once, from start to end, since each takes minutes."""
    cases = {"As printed": ("", 60), "Specials cost 7 points": (f"--mod {COSTLY}", 180)}
    cases |= {f"`{mod}`": (f"--mod {mod}", 180) for mod in ("thief", "hand_penalty")}
    for what, (flags, limit) in cases.items():
        adapted, plain = (play(f"run --bots casual --games 100k {flags} {adapt}").seconds for adapt in ("--adapt", ""))
        yield figure(f"{what}: what `--adapt` adds to 100,000 games", [adapted - plain], "s", most=limit)
    yield figure("`audit`", [play("audit").seconds], "s", most=300)
    yield figure("`audit` where specials cost 7 points", [play(f"audit --mod {COSTLY}").seconds], "s")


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
