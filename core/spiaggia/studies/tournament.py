"""tournament: every seating of some bots, on the same deals.

All the seatings of a deal fall in one group of the tally, so the intervals treat them as one unit.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from spiaggia.errors import InputError
from spiaggia.runs.arm import Arm
from spiaggia.runs.stored import Stored
from spiaggia.runs.tally import GROUPS, WIN
from spiaggia.stats.estimates import Confidence, direction, ratio
from spiaggia.stats.glossary import written
from spiaggia.stats.metrics import highest_score
from spiaggia.studies.kind import Kind, Plan, Summary, check_size
from spiaggia.studies.recipe import Recipe


def _orders(seats: Counter[int]) -> Iterator[tuple[int, ...]]:
    if not seats:
        yield ()
    for entrant in sorted(seats):
        yield from ((entrant, *rest) for rest in _orders(seats - Counter([entrant])))


def seatings(entrants: int, players: int) -> Iterator[tuple[int, ...]]:
    """Every way to fill the seats as evenly as can be: each entrant has as many as any other, or one fewer."""
    each, extra = divmod(players, entrants)
    orders = math.factorial(players) // (math.factorial(each) ** (entrants - extra) * math.factorial(each + 1) ** extra)
    check_size(math.comb(entrants, extra) * orders, "Name fewer bots, or seat fewer players.")
    for favoured in itertools.combinations(range(entrants), extra):
        yield from _orders(Counter([*range(entrants)] * each + [*favoured]))


def _plan(options: Mapping[str, Any], seed: int) -> Plan:
    recipe = Recipe.from_options(options, bots="random,greedy,careful")
    bots, names = recipe.bots, [bot.name for bot in recipe.bots]
    if len(bots) < 2:
        raise InputError("A tournament needs two bots or more, as in --bots greedy,careful.")
    arms: list[Arm] = []
    numbers: dict[Any, int] = {}  # seatings that differ only between copies of a bot are played once
    tables = []
    for seating in seatings(len(bots), recipe.rules().players):
        seated = tuple(bots[entrant] for entrant in seating)
        if numbers.setdefault(seated, len(arms)) == len(arms):
            name = ",".join(bot.name for bot in seated)
            arms.append(Arm(replace(recipe, bots=seated).variant(name), seed, {"variant": name}, "duels"))
        tables.append([numbers[seated], *seating])
    labels = [
        f"{name} #{names[: n + 1].count(name)}" if names.count(name) > 1 else name for n, name in enumerate(names)
    ]
    return Plan(arms, {"entrants": labels, "seatings": tables})


def _summarise(stored: Stored) -> Summary:
    manifest = stored.manifest
    names, shards = manifest.design["entrants"], stored.common_shards(range(len(manifest.arms)))
    if not shards:
        return {"games": 0, "bots": []}
    wins, scores, seats = np.zeros((3, len(names), GROUPS))
    ahead, meetings = np.zeros((2, len(names), len(names), GROUPS))
    for arm, same in itertools.groupby(sorted(manifest.design["seatings"]), key=lambda table: table[0]):
        tally = stored.tally(arm, shards)
        counts, won, scored, duels = tally["games"], tally["wins"], tally["scores"], tally["duels"]
        for _, *seating in same:
            for seat, entrant in enumerate(seating):
                wins[entrant] += won[seat]
                scores[entrant] += scored[seat]
                seats[entrant] += counts
                np.add.at(ahead[entrant], seating, duels[seat] / 2)
                np.add.at(meetings[entrant], seating, counts)
    deals, confidence, players = tally.games, Confidence(), manifest.arms[0].variant.rules.players
    highest = highest_score(manifest.arms[0].variant)
    shares = [ratio(won / WIN, held, deals, 1, is_share=True) for won, held in zip(wins, seats, strict=True)]
    order = sorted(range(len(names)), key=lambda entrant: -shares[entrant].value)
    bots: list[Summary] = [
        {
            "name": name,
            "rank": order.index(n) + 1,
            "win_share": confidence.estimate(shares[n]),
            "share_of_all_wins": float(wins[n].sum() / wins.sum()),
            "score": confidence.estimate(ratio(scores[n], seats[n], deals, highest)),
            "head_to_head": {
                rival: confidence.estimate(ratio(ahead[n, r], meetings[n, r], deals, 1, is_share=True))
                for r, rival in enumerate(names)
                if r != n
            },
        }
        for n, name in enumerate(names)
    ]
    best, second = order[:2]
    lead = confidence.among(math.comb(len(names), 2)).estimate(shares[best] - shares[second])
    findings = [
        f"{names[best]} wins {written(bots[best]['win_share'], '%')} of its games, against a fair share "
        f"of {1 / players:.1%}.",
        f"Its lead over {names[second]} is {written(lead, 'pp', signed=True)}"
        + ("." if direction(lead) else ", so neither is shown to be the stronger."),
    ]
    return {
        "games": deals,
        "seatings": len(manifest.design["seatings"]),
        "fair_share": 1 / players,
        "bots": bots,
        "findings": findings,
    }


TOURNAMENT = Kind("tournament", (), _plan, _summarise, slow_games=100)
