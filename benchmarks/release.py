"""The present code against the release, each in a process of its own, taking turns with C."""

from __future__ import annotations

import contextlib
import functools
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from benchmarks.c_programs import c_speed
from benchmarks.kernels import AVX2
from benchmarks.measuring import ROOT, Figure, figure, fresh_folder, interleaved, one_core, play, ratios, scratch_file
from spiaggia.engine.compiling import FEATURES

RELEASE = "d8a5758"
# Both trees have these two functions.
_PLAYER = """
import functools, sys
from benchmarks.kernels import dealer, speed
dealer = functools.cache(dealer)
for line in sys.stdin:
    print(speed(dealer(*line.split()), 0.05)[0], flush=True)
"""


@functools.cache
def _trees() -> dict[str, Path]:
    (tree := scratch_file("release")).mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE, "core", "cli", "benchmarks"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
    return {"now": ROOT, "release": tree}


def _path(tree: Path) -> dict[str, str]:
    return {"PYTHONPATH": os.pathsep.join(map(str, (tree / "core", tree / "cli", tree)))}


@contextlib.contextmanager
def _player(tree: Path, env: Mapping[str, str]) -> Iterator[Callable[[str], float]]:
    """Gives the games a second of a bot and an engine."""
    command, env = [sys.executable, "-c", _PLAYER], {**os.environ, **_path(tree), **env}
    with subprocess.Popen(
        command, cwd=tree, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:

        def ask(words: str) -> float:
            assert child.stdin is not None
            assert child.stdout is not None
            print(words, file=child.stdin, flush=True)
            return float(child.stdout.readline())

        yield ask


def _speeds(what: str, laps: Mapping[str, list[float]], target: float) -> Iterator[Figure]:
    yield figure(what, [games / 1000 for games in laps["now"]], "k games/s")
    yield figure(f"{what}, against the release", ratios(laps["now"], laps["release"]), "×", target)
    yield figure(f"{what}, against C's random games", ratios(laps["now"], laps["c"]), "× C")


def _engines(cases: list[tuple[str, str, float]], env: Mapping[str, str], cpu: str) -> Iterator[Figure]:
    with one_core(), _player(ROOT, env) as now, _player(_trees()["release"], env) as release:
        for engine, bot, target in cases:
            words = f"bots={bot} {engine}"
            contenders: dict[str, Callable[[], float]] = {
                "now": functools.partial(now, words),
                "release": functools.partial(release, words),
                "c": lambda: c_speed(12_000, cpu)[0] / 3,
            }
            what = f"{engine.capitalize()} engine{' compiled for AVX2' * bool(env)}, `{bot}`"
            yield from _speeds(what, interleaved(contenders, 25), target)


def engines() -> Iterator[Figure]:
    has_avx512 = "avx512bw" in FEATURES
    lanes = [("lanes", "greedy", 1.3), ("lanes", "careful", 1.3), ("lanes", "random", 1.25 if has_avx512 else 1.3)]
    yield from _engines([*lanes, ("scalar", "greedy", 1.5)], {}, "native")
    if has_avx512:
        yield from _engines([("lanes", "random", 1.3)], AVX2, "haswell")


def _in_turn(measure: Callable[[dict[str, str]], float]) -> dict[str, Callable[[], float]]:
    return {name: functools.partial(measure, _path(tree)) for name, tree in _trees().items()}


def _games_a_second(options: str, env: Mapping[str, str], games: int = 400_000) -> float:
    whole, start_up = (play(f"run --threads 1 {options} --games {number}", env).seconds for number in (games, 1))
    return games / (whole - start_up)


def commands() -> Iterator[Figure]:
    for what, options, target in (
        ("The default command", "", 1.4),
        ("The command with random bots and `--keep games`", "--bots random --keep games", 1.25),
    ):
        contenders = _in_turn(functools.partial(_games_a_second, options)) | {"c": lambda: c_speed(100_000)[0] / 3}
        with one_core():
            yield from _speeds(what, interleaved(contenders, 5), target)


def waits() -> Iterator[Figure]:
    def warm(env: dict[str, str]) -> float:
        return play("run --games 1000", env).seconds

    def cold(env: dict[str, str]) -> float:
        with fresh_folder() as cache:
            return warm(env | {"NUMBA_CACHE_DIR": str(cache)})

    for what, laps in (
        ("A warm run of 1,000 games", interleaved(_in_turn(warm), 7)),
        ("The first run, which compiles", {name: [timed()] for name, timed in _in_turn(cold).items()}),
    ):
        yield figure(what, laps["now"], "s")
        yield figure(f"{what}: speed against the release", ratios(laps["release"], laps["now"]), "×", 1.5)
