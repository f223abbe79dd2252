"""ladder: how much does skill pay? Each rung plays, in every seat in turn, against a table of the rung below."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from spiaggia.errors import InputError
from spiaggia.runs.arm import Arm
from spiaggia.runs.stored import Stored
from spiaggia.runs.tally import WIN, Tally
from spiaggia.stats.estimates import Confidence, Measure, ratio
from spiaggia.stats.glossary import written
from spiaggia.stats.sources import sources
from spiaggia.studies.comparisons import rivals
from spiaggia.studies.kind import Kind, Plan, Summary, check_size
from spiaggia.studies.recipe import Recipe

RUNGS = "random,greedy,search:4,search:16,search:64,search:256"
_DEEPEST = 30.0  # doublings in one step


def _plan(options: Mapping[str, Any], seed: int) -> Plan:
    base = Recipe.from_options(options, bots=RUNGS)
    if len(base.bots) < 2:
        raise InputError("A ladder needs two rungs or more, weakest first, as in --bots greedy,search:16,search:64.")
    arms: list[Arm] = []
    ladders = []
    for title, recipe in rivals(base, options).items():
        if recipe.bots != base.bots:
            raise InputError(f"--vs {title} changes the bots, but a ladder's rungs are the same for every variant.")
        players, steps = recipe.rules().players, []
        for lower, upper in itertools.pairwise(base.bots):
            steps.append(len(arms))  # the lower rung alone, and then the upper one in each seat
            for seat in range(-1, players):
                name = f"{title}: {f'{upper.name} in seat {seat + 1} against' if seat >= 0 else 'only'} {lower.name}"
                seated = tuple(upper if place == seat else lower for place in range(players))
                arms.append(Arm(replace(recipe, bots=seated).variant(name), seed, {"variant": name}))
        ladders.append({"name": title, "players": players, "steps": steps})
        check_size(len(arms), "Use fewer rungs or variants.")
    return Plan(arms, {"rungs": [bot.name for bot in base.bots], "ladders": ladders})


def _doublings(share: Measure, players: int) -> Measure:
    """log₂ of how many times likelier the one bot is to win than each of its rivals."""
    edge = 0.5 / (share.games * players + 1)
    won = min(max(share.value, edge), 1 - edge)
    value, slope = math.log2(won * (players - 1) / (1 - won)), 1 / (won * (1 - won) * math.log(2))
    return Measure(value, share.errors * slope, share.games, -_DEEPEST, _DEEPEST)


def _step(alone: Tally, mixed: Sequence[Tally]) -> tuple[Measure, Summary]:
    def own(name: str) -> Any:
        return np.stack([alone[name], [tally[name][seat] for seat, tally in enumerate(mixed)]])

    wins = own("wins") / WIN
    share = ratio(wins[1].sum(axis=0), alone["games"] * len(mixed), alone.games, 1, is_share=True)
    return share, sources(wins, own("wins_squared") / WIN**2, alone["games"])


def _summarise(stored: Stored) -> Summary:
    design, confidence = stored.manifest.design, Confidence()
    shards = stored.common_shards(range(len(stored.manifest.arms)))
    if not shards:
        return {"games": 0, "ladders": []}
    ladders: list[Summary] = []
    depths: list[Measure] = []
    for ladder in design["ladders"]:
        players, steps, gains = ladder["players"], [], []
        for first, (lower, upper) in zip(ladder["steps"], itertools.pairwise(design["rungs"]), strict=True):
            alone, *mixed = (stored.tally(arm, shards) for arm in range(first, first + players + 1))
            share, parts = _step(alone, mixed)
            gains.append(_doublings(share, players))
            estimates = {"win_share": confidence.estimate(share), "doublings": confidence.estimate(gains[-1])}
            steps.append({"bot": upper, "against": lower, **estimates, "sources": parts})
        most, errors = _DEEPEST * len(gains), np.sum([gain.errors for gain in gains], axis=0)
        depths.append(Measure(sum(gain.value for gain in gains), errors, alone.games, -most, most))
        ladders.append(
            {
                "name": ladder["name"],
                "fair_share": 1 / players,
                "steps": steps,
                "depth": confidence.estimate(depths[-1]),
            }
        )
        if len(depths) > 1:
            ladders[-1]["depth_difference"] = confidence.among(len(design["ladders"]) - 1).estimate(
                depths[-1] - depths[0]
            )
    for rank, ladder in enumerate(sorted(ladders, key=lambda ladder: -ladder["depth"]["value"]), 1):
        ladder["rank"] = rank
    return {"games": alone.games, "rungs": design["rungs"], "ladders": ladders, "findings": _findings(ladders)}


def _findings(ladders: list[Summary]) -> list[str]:
    steps, fair = ladders[0]["steps"], ladders[0]["fair_share"]
    paying = sum(step["win_share"]["low"] > fair for step in steps)
    top = steps[-1]
    parts = {name: f"{estimate['value']:.0%}" for name, estimate in top["sources"].items()}
    findings = [
        f"Skill clearly pays on {paying} of {len(steps)} steps. From {steps[0]['against']} up to {top['bot']}, "
        f"a player's odds double {written(ladders[0]['depth'])} times: that is the game's depth.",
        f"At the top, {top['bot']} wins {written(top['win_share'], '%')} against {top['against']}, "
        f"where {fair:.1%} is a fair share.",
        f"Between those two, the deal explains {parts['deal']} of who wins, the seat {parts['seat']} and the player "
        f"{parts['player']}. The other {parts['play']} lies in how the play happens to go.",
    ]
    findings += (
        f"{step['bot']} is weaker than {step['against']}, which lowers the depth. List the rungs weakest first."
        for step in steps
        if step["win_share"]["high"] < fair
    )
    return findings + [
        f"{ladder['name']} changes the depth by {written(ladder['depth_difference'], signed=True)} doublings."
        for ladder in ladders[1:]
    ]


LADDER = Kind("ladder", ("vs",), _plan, _summarise)
