"""The engines, bots, settings and mods on one core. Dealing and scoring are included, and storage is not."""

from __future__ import annotations

import functools
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator

from benchmarks.c_programs import c_games_a_second, c_speed
from benchmarks.measuring import COSTLY, ROOT, Figure, figure, interleaved, one_core, play, ratios, scratch_file
from benchmarks.playing import LAP_SECONDS, dealer, lap, timed
from spiaggia.commands.bench import speed
from spiaggia.engine.output.round_arrays import PLAYS, TURNS
from spiaggia.measure.batch import counts_field
from spiaggia.measure.formulas import SAMPLE
from spiaggia.mods.calls import ASKING
from spiaggia.mods.loading import load_mod, shipped_names

_LAPS, _C_ROUNDS = 15, 12_000
_AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+sse2,+ssse3,+sse4.1,+sse4.2,+popcnt,+avx,+avx2,+fma,+bmi,+bmi2,+lzcnt",
}
# Each choice, and the ends of each range. Points and series sizes change no play, so one stands for all.
SETTINGS = (
    "players=2", "players=3", "players=6", "players=8", "rounds=1", "rounds=20", "hand_size=2", "hand_size=7",
    "table_size=1", "table_size=2", "table_size=6", "starter=rotate", "starter=trailing", "play=optional",
    "draw=after_card", "replace=at_once", "replace=end_of_turn", "recycle=false", "joker_power=false", "prize_at=0",
    "prize_at=1", "prize_to=pile", "deck_out=finish_turn", "stalemate=redeal_table", "stalemate=swap_hands",
    "series_size=1", "order_bonus=[0,1,2,3]", "turn_limit=1", "turn_limit=6", "wave_limit=1", "wave_limit=2",
    "stuck=swap_hand", "patience=5", "deck_out=equal_turns", "target_score=40,rounds=10", "teams=2",
    "seat_bonus=[0,1,2,3]",
)  # fmt: skip
# Each other bot, and the plain one that it is set against.
BOTS = {
    "greedy": "random",
    "careful": "greedy",
    **{f"{bot}+miss=0.2+slip=0.1": bot for bot in ("random", "greedy", "careful")},
    "child": "greedy",
    "casual": "careful",
    "sharp": "careful",
}
_OFFER = """
def after_capture(game, card):
    if game.is_special(card) and game.hand_size(game.seat) < 8 and game.may(game.seat, "take it"):
        {}
"""
_OFFERS = {"You may take a point": "game.add_points(game.seat, 1)", "You may draw a card": "game.draw(game.seat)"}


def moves_a_second(change: str = "bots=random", engine: str = "lanes") -> Callable[[], float]:
    return functools.partial(lambda playing: speed(playing, LAP_SECONDS)[1], dealer(change, engine))


def _games_a_second(change: str, engine: str = "lanes") -> Callable[[], float]:
    return functools.partial(lap, dealer(change, engine))


def bots() -> Iterator[Figure]:
    ours = {f"`{bot}`": _games_a_second(f"bots={bot}") for bot in ("greedy", "random", "child", "careful", "casual")}
    ours |= {f"`{bot}` on the scalar engine": _games_a_second(f"bots={bot}", "scalar") for bot in ("greedy", "random")}
    with one_core():
        laps = interleaved(ours | {"C": lambda: c_games_a_second(_C_ROUNDS // 3)}, 2 * _LAPS)
    for what in ours:
        yield figure(what, laps[what], "", column="Games a second")
        yield figure(what, ratios(laps[what], laps["C"]), "×", column="Against C")


def costs() -> Iterator[Figure]:
    """What slows `greedy` bots down."""
    changed: dict[str, Callable[[], float]] = {
        **{f"`{one}`": _games_a_second(f"bots=greedy,{one}") for one in ("table_size=1", "rules=second-edition")},
        "Tracing every move": functools.partial(timed, dealer("bots=greedy"), SAMPLE, detailed=True),
        **{f"The mod `{mod}`": _games_a_second(f"bots=greedy,mod={mod}") for mod in ("catch_up", "specials_first")},
        **{
            f"`{bot}` in one seat": _games_a_second(f"bots={bot},greedy,greedy,greedy")
            for bot in ("search:16", "search:1000")
        },
    }
    with one_core():
        laps = interleaved(changed | {"plain": _games_a_second("bots=greedy")}, _LAPS)
    for what in changed:
        yield figure(what, laps[what], "", column="Games a second")
        yield figure(what, ratios(laps["plain"], laps[what]), "×", column="Time a game")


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
    yield json.loads(subprocess.check_output([sys.executable, "-c", script], env=os.environ | _AVX2))


def variants() -> Iterator[Figure]:
    pairs = [(f"bots={bot}", f"bots={usual}", 70 if bot == "greedy" else 50) for bot, usual in BOTS.items()]
    for change, usual, target in (*pairs, *((change, "bots=random", 70) for change in SETTINGS)):
        with one_core():
            laps = interleaved({change: moves_a_second(change), usual: moves_a_second(usual)}, _LAPS)
        unit = f"% of {usual.removeprefix('bots=')}"
        yield figure(f"`{change}`", [100 * ratio for ratio in ratios(laps[change], laps[usual])], unit, target)


def mods() -> Iterator[Figure]:
    for name in (name for name in shipped_names() if load_mod(name).calls.names.isdisjoint(ASKING)):
        modded, plain = (moves_a_second(f"bots=greedy,mod={mod}", "scalar") for mod in (name, "none"))
        with one_core():
            laps = interleaved({"modded": modded, "plain": plain}, _LAPS)
        yield figure(f"`{name}`", [100 * ratio for ratio in ratios(laps["modded"], laps["plain"])], "% of no mod", 50)
    file, seconds = scratch_file("edited.py"), []
    for edit, name in enumerate(["thief", *shipped_names()]):
        file.write_text(f"{load_mod(name).source}# {edit}", encoding="utf-8")
        seconds.append(play(f"run --games 1000 --mod {file}").seconds)
    yield figure("From saving an edit to the answer for 1,000 games", seconds[1:], "s", most=5)
    yield figure("The same, for the slowest shipped mod", [max(seconds[1:])], "s", most=5)


def expansions() -> Iterator[Figure]:
    """In moves a second. The mods with a target ask at each special's capture."""
    cases: dict[str, tuple[str, float | None]] = {"`thief`": ("mod=thief", 50)}
    for number, (what, action) in enumerate(_OFFERS.items()):
        file = scratch_file(f"offer{number}.py")
        file.write_text(_OFFER.format(action), encoding="utf-8")
        cases[what] = f"mod={file}", 50
    cases |= {f"`{name}`": (f"mod={name}", None) for name in ("pass_left", "swap_when_stuck", "wash_away")}
    cases["A deck of 68 cards"] = f"deck={ROOT / 'tests/data/five-series.csv'}", 70
    for what, (change, target) in cases.items():
        changed, plain = (moves_a_second(f"bots=careful,{one}", "scalar") for one in (change, "mod=none"))
        with one_core():
            laps = interleaved({"changed": changed, "plain": plain}, 2 * _LAPS)
        yield figure(what, [100 * ratio for ratio in ratios(laps["changed"], laps["plain"])], "% of plain", target)


def aware() -> Iterator[Figure]:
    """In games a second, with the same mod on both sides."""
    cases: dict[str, tuple[str, float | None]] = {"No mod": ("none", 33), "Specials cost 7 points": (str(COSTLY), 33)}
    cases |= {f"`{name}`": (name, None) for name in ("thief", "secret_series", "hand_penalty")}
    for what, (mod, target) in cases.items():
        ours, plain = (_games_a_second(f"bots={bot},mod={mod}", "scalar") for bot in ("careful+aware", "careful"))
        with one_core():
            laps = interleaved({"aware": ours, "plain": plain}, _LAPS)
        yield figure(what, [100 * ratio for ratio in ratios(laps["aware"], laps["plain"])], "% of `careful`", target)


def one_slot() -> Iterator[Figure]:
    """Why a table of one card makes few moves a second: its rounds have few moves for their turns and their deals."""
    dealers = {change: dealer(change) for change in ("bots=random", "table_size=1")}
    with one_core():
        laps = interleaved({name: functools.partial(speed, d, LAP_SECONDS) for name, d in dealers.items()}, _LAPS)
    for (change, playing), name in zip(dealers.items(), ("Default", "`table_size=1`"), strict=True):
        counts = playing.play(0, 8192).rounds.counts.sum(axis=1)
        for what, field in (("moves", PLAYS), ("turns", TURNS)):
            yield figure(f"{name}: {what} a round", [float(counts_field(counts, field).mean())], "")
        yield figure(f"{name}: time a round", [1e9 / (3 * games) for games, _ in laps[change]], "ns")
