"""Timing variants side by side. Repeats are interleaved, so that a busy moment slows all of them alike."""

from __future__ import annotations

import statistics
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from spiaggia.engine.choosing import choose_engine
from spiaggia.engine.games import Dealer
from spiaggia.engine.outcome import PLAYS
from spiaggia.game.limits import MAX_THREADS
from spiaggia.game.parsing import split_list
from spiaggia.runs.counting import counts_field
from spiaggia.runs.shards import batch_games
from spiaggia.studies.comparisons import rivals
from spiaggia.studies.options import engine_for, measure, whole
from spiaggia.studies.recipe import Recipe

_REPEATS = 5


def spread(values: Sequence[float]) -> dict[str, float]:
    return {"median": statistics.median(values), "least": min(values), "most": max(values)}


def speed(dealer: Dealer, seconds: float) -> tuple[float, float]:
    """Games and moves a second, over whole batches."""
    size, games, moves, spent = batch_games(dealer.variant), 0, 0, 0.0
    while spent <= seconds:
        start = time.perf_counter()
        results = dealer.play(games, size)
        spent += time.perf_counter() - start
        games += size
        moves += int(counts_field(results.rounds.counts.sum(axis=1), PLAYS).sum())
    return games / spent, moves / spent


def time_variants(options: Mapping[str, Any]) -> dict[str, Any]:
    threads, seconds = whole(options, "threads", 1, 1, MAX_THREADS), measure(options, "seconds", 1, 0.01, 600)
    variants = [recipe.variant(name) for name, recipe in rivals(Recipe.from_options(options), options).items()]
    engines = [engine_for({"engine": name}, variants) for name in split_list(options["engine"]) or [""]]
    teams = [
        [Dealer(variant, seed, choose_engine(variant, engine)) for seed in range(threads)]
        for variant in variants
        for engine in engines
    ]
    for team in teams:
        team[0].play(0, 1)  # compile, or load, before the clock starts
    with ThreadPoolExecutor(threads) as pool:
        laps = [
            [list(pool.map(speed, team, [seconds / _REPEATS] * threads)) for team in teams] for _ in range(_REPEATS)
        ]
    rows = [
        {
            "name": team[0].variant.name,
            "engine": team[0].engine,
            "games_per_second": spread([sum(games for games, _ in lap[number]) for lap in laps]),
            "moves_per_second": spread([sum(moves for _, moves in lap[number]) for lap in laps]),
        }
        for number, team in enumerate(teams)
    ]
    return {"threads": threads, "repeats": _REPEATS, "variants": rows}
