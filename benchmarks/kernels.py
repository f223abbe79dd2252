"""The engines against the C baseline, on one core. Dealing and scoring are included, and storage is not."""

from __future__ import annotations

import functools
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator

from benchmarks.c_programs import build, c_speed
from benchmarks.measuring import Figure, figure, interleaved, one_core, play, ratios, scratch_file
from spiaggia.commands.bench import speed
from spiaggia.engine.compiling import FEATURES
from spiaggia.engine.dealer import Dealer
from spiaggia.engine.outcome import PLAYS, TURNS
from spiaggia.engine.selection import select_engine
from spiaggia.engine.support import Engine
from spiaggia.measure.batch import counts_field
from spiaggia.mods.loading import load_mod, shipped_names
from spiaggia.studies.draft import VariantDraft
from spiaggia.studies.options import GivenOptions
from spiaggia.studies.rivals import read_rivals

_LAPS, _LAP_SECONDS, _C_ROUNDS = 15, 0.03, 12_000
AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+sse2,+ssse3,+sse4.1,+sse4.2,+popcnt,+avx,+avx2,+fma,+bmi,+bmi2,+lzcnt",
}
# Each choice, and the ends of each range. Points and series sizes change no play, so one stands for all.
_CHANGES = (
    "players=2", "players=3", "players=6", "players=8", "rounds=1", "rounds=20", "hand_size=2", "hand_size=7",
    "table_size=1", "table_size=2", "table_size=6", "starter=rotate", "starter=trailing", "play=optional",
    "draw=after_card", "replace=at_once", "replace=end_of_turn", "recycle=false", "joker_power=false", "prize_at=0",
    "prize_at=1", "prize_to=pile", "deck_out=finish_turn", "stalemate=redeal_table", "stalemate=swap_hands",
    "series_size=1", "order_bonus=[0,1,2,3]", "turn_limit=1", "turn_limit=6", "wave_limit=1", "wave_limit=2",
    "stuck=swap_hand", "patience=5", "deck_out=equal_turns", "target_score=40,rounds=10", "teams=2",
    "seat_bonus=[0,1,2,3]",
)  # fmt: skip


def dealer(change: str = "bots=random", engine: str = "lanes") -> Dealer:
    options = GivenOptions({"bots": "random", "vs": change})
    variant = read_rivals(VariantDraft.read(options), options)[change].variant(change)
    return Dealer(variant, 1, select_engine(variant, Engine(engine)))


def moves_a_second(change: str = "bots=random", engine: str = "lanes") -> Callable[[], float]:
    return functools.partial(lambda playing: speed(playing, _LAP_SECONDS)[1], dealer(change, engine))


def against_c() -> Iterator[Figure]:
    contenders = {
        "c": lambda: c_speed(_C_ROUNDS)[1],
        "lanes": moves_a_second(),
        "scalar": moves_a_second(engine="scalar"),
    }
    with one_core():
        laps = interleaved(contenders, 5 * _LAPS)
    target = 6 if "avx512bw" in FEATURES else None
    yield figure("Lanes kernel", ratios(laps["lanes"], laps["c"]), "× C", target)
    yield figure("Scalar engine", ratios(laps["scalar"], laps["c"]), "× C", 0.7)
    yield figure("Lanes kernel, absolute", [moves / 1e6 for moves in laps["lanes"]], "M moves/s")
    yield figure("C baseline, absolute", [moves / 1e6 for moves in laps["c"]], "M moves/s")


def _on_avx2() -> Figure:
    with one_core():
        laps = interleaved(
            {"c": lambda: c_speed(_C_ROUNDS, "haswell")[1], "auto": moves_a_second(engine="auto")}, _LAPS
        )
    return figure(
        "Fastest engine compiled for AVX2, against C built for AVX2", ratios(laps["auto"], laps["c"]), "× C", 1.5
    )


def avx2() -> Iterator[Figure]:
    script = "import json, benchmarks.kernels as kernels; print(json.dumps(kernels._on_avx2()))"
    yield json.loads(subprocess.check_output([sys.executable, "-c", script], env=os.environ | AVX2))


def variants() -> Iterator[Figure]:
    pairs = [("bots=greedy", "bots=random", 70), ("bots=careful", "bots=greedy", 50)]
    pairs += [(f"bots={bot}+miss=0.2+slip=0.1", f"bots={bot}", 50) for bot in ("random", "greedy", "careful")]
    pairs += [
        ("bots=child", "bots=greedy", 50),
        ("bots=casual", "bots=careful", 50),
        ("bots=sharp", "bots=careful", 50),
    ]
    for change, usual, target in (*pairs, *((change, "bots=random", 70) for change in _CHANGES)):
        with one_core():
            laps = interleaved({change: moves_a_second(change), usual: moves_a_second(usual)}, _LAPS)
        unit = f"% of {usual.removeprefix('bots=')}"
        yield figure(f"`{change}`", [100 * ratio for ratio in ratios(laps[change], laps[usual])], unit, target)


def mods() -> Iterator[Figure]:
    for name in shipped_names():
        modded, plain = (moves_a_second(f"bots=greedy,mod={mod}", "scalar") for mod in (name, "none"))
        with one_core():
            laps = interleaved({"modded": modded, "plain": plain}, _LAPS)
        yield figure(f"`{name}`", [100 * ratio for ratio in ratios(laps["modded"], laps["plain"])], "% of no mod", 50)
    file, seconds = scratch_file("edited.py"), []
    for edit, name in enumerate(["few_captures", *shipped_names()]):
        file.write_text(f"{load_mod(name).source}# {edit}", encoding="utf-8")
        seconds.append(play(f"run --games 1000 --mod {file}").seconds)
    yield figure("From saving an edit to the answer for 1,000 games", seconds[1:], "s", most=5)
    yield figure("The same, for the slowest shipped mod", [max(seconds[1:])], "s", most=5)


def one_slot() -> Iterator[Figure]:
    """Why a table of one card makes few moves a second: its rounds have few moves for their turns and their deals."""
    dealers = {change: dealer(change) for change in ("bots=random", "table_size=1")}
    with one_core():
        laps = interleaved({name: functools.partial(speed, d, _LAP_SECONDS) for name, d in dealers.items()}, _LAPS)
    for (change, playing), name in zip(dealers.items(), ("Default", "`table_size=1`"), strict=True):
        counts = playing.play(0, 8192).rounds.counts.sum(axis=1)
        for what, field in (("moves", PLAYS), ("turns", TURNS)):
            yield figure(f"{name}: {what} a round", [float(counts_field(counts, field).mean())], "")
        yield figure(f"{name}: time a round", [1e9 / (3 * games) for games, _ in laps[change]], "ns")


def _count(games: int) -> dict[str, float]:
    script = (
        "import os, signal, benchmarks.kernels as kernels; playing = kernels.dealer(); playing.play(0, 1); "
        f"os.kill(os.getpid(), signal.SIGUSR1); playing.play(0, {games}); os.kill(os.getpid(), signal.SIGUSR1)"
    )
    return json.loads(subprocess.check_output([build("count_instructions"), sys.executable, "-c", script]))


def instructions() -> Iterator[Figure]:
    """From the difference between two batches, which cancels the call's overhead and the batch's thin tail."""
    with one_core():
        small, large = _count(256), _count(768)
        playing = dealer()
        rounds = [3 * games for games, _ in interleaved({"": lambda: speed(playing, _LAP_SECONDS)}, _LAPS)[""]]
    every, vector = ((large[key] - small[key]) / (3 * 512) for key in ("all", "vector"))
    hertz = max(small["hertz"], large["hertz"])
    yield figure("Instructions a round", [every], "")
    yield figure("AVX-512 instructions among them", [vector], "")
    yield figure("Clock", [hertz / 1e9], "GHz")
    yield figure("Cycles a round", [hertz / speed for speed in rounds], "")
    yield figure("Cycles a round at the hardware's limit", [max(every / 8, vector / 4)], "")
