"""train: weights for `careful`, by the cross-entropy method.

Each generation scatters candidates round the current weights, seats each against a table of the current weights
(or of `--against`), all on the same deals, and moves to the mean of the best quarter.
"""

from __future__ import annotations

import dataclasses
import statistics
from collections.abc import Mapping
from dataclasses import replace
from random import Random
from typing import Any

from spiaggia.bots import Bot, make_bot
from spiaggia.bots.ranking import WEIGHTS, Weights
from spiaggia.bots.weight_files import weights_toml
from spiaggia.engine.variant import Variant
from spiaggia.errors import InputError
from spiaggia.runs.arm import Arm
from spiaggia.runs.lab import Lab
from spiaggia.runs.stored import Stored
from spiaggia.runs.tally import WIN
from spiaggia.stats.estimates import Confidence, ratio
from spiaggia.stats.glossary import written
from spiaggia.studies.kind import Kind, Plan, Summary
from spiaggia.studies.options import whole
from spiaggia.studies.recipe import Recipe

_CANDIDATES, _BEST, _FINAL_GAMES = 32, 8, 10
_FIRST_SCATTER, _LEAST_SCATTER = 0.15, 0.02  # of a weight's range


def _plan(options: Mapping[str, Any], seed: int) -> Plan:
    start = Recipe.from_options(options, bots="careful").variant("start")
    if len(set(start.bots)) > 1 or start.bots[0].method != "ranking" or not start.bots[0].weights:
        raise InputError("train starts from one set of weights. Give --bots careful, or careful:WEIGHTS.toml.")
    rival = make_bot(options["against"]) if "against" in options else None
    if rival and rival.method == "python":
        raise InputError("Training takes too many games for a Python bot. Give --against a built-in bot.")
    design = {"generations": whole(options, "generations", 24, 1, 500), "against": rival and rival.to_dict()}
    return Plan([Arm(start, seed, {"variant": start.name}, keep="none")], design)


def _bot(weights: Mapping[str, float]) -> Bot:
    within = {
        name: min(max(round(value), WEIGHTS[name]["low"]), WEIGHTS[name]["high"]) for name, value in weights.items()
    }
    return Bot("trained", "ranking", Weights(**within))


def _seated(start: Variant, name: str, bot: Bot, seat: int, rival: Bot) -> Variant:
    return replace(start, name=name, bots=tuple(bot if place == seat else rival for place in range(len(start.bots))))


def _conduct(lab: Lab, games: int) -> None:
    manifest = lab.manifest
    start, design, luck = manifest.arms[0].variant, manifest.design, Random(manifest.seed)
    lab.play([0])
    centre: dict[str, float] = dataclasses.asdict(start.bots[0].weights or Weights())
    spans = {
        name: about["high"] - about["low"]
        for name, about in WEIGHTS.items()
        if name != "stop" or start.rules.play == "optional"
    }
    scatter = {name: _FIRST_SCATTER * span for name, span in spans.items()}
    for generation in range(1, design["generations"] + 1):
        rival, seat = (
            Bot.from_dict(design["against"]) if design["against"] else _bot(centre),
            generation % len(start.bots),
        )
        bots = [
            _bot(centre | {name: luck.gauss(centre[name], scatter[name]) for name in spans}) for _ in range(_CANDIDATES)
        ]
        variants = (
            _seated(start, f"generation {generation}, candidate {n}", bot, seat, rival) for n, bot in enumerate(bots, 1)
        )
        arms = lab.add(Arm(variant, manifest.seed + generation, keep="none") for variant in variants)
        lab.play(arms)
        wins = [int(lab.tally(arm).sums["wins"][seat].sum()) for arm in arms]
        best = [bots[n].weights for n in sorted(range(_CANDIDATES), key=lambda n: -wins[n])[:_BEST]]
        for name, span in spans.items():
            values = [getattr(weights, name) for weights in best]
            centre[name] = statistics.fmean(values)
            scatter[name] = max(0.6 * scatter[name] + 0.4 * statistics.stdev(values), _LEAST_SCATTER * span)

    trained, tests = _bot(centre), {}
    for title, rival in (("greedy", make_bot("greedy")), ("the starting weights", start.bots[0])):
        variants = (
            _seated(start, f"seat {seat + 1} against {title}", trained, seat, rival) for seat in range(len(start.bots))
        )
        fresh = manifest.seed + design["generations"] + 1
        tests[title] = lab.add(Arm(v, fresh, {"variant": v.name}, games=_FINAL_GAMES * games) for v in variants)
        lab.play(tests[title])
    manifest.outcome = {"weights": trained.to_dict()["weights"], "tests": tests}
    lab.folder.write_once("weights.toml", weights_toml(Weights(**manifest.outcome["weights"])))


def _summarise(stored: Stored) -> Summary:
    manifest, results = stored.manifest, []
    for rival, arms in manifest.outcome.get("tests", {}).items():
        if shards := stored.common_shards(arms):
            tallies = [stored.tally(arm, shards) for arm in arms]
            wins = sum((tally["wins"][seat] / WIN for seat, tally in enumerate(tallies)), 0 * tallies[0]["games"])
            share = ratio(wins, tallies[0]["games"] * len(arms), tallies[0].games, 1, is_share=True)
            results.append({"against": rival, "games": share.games, "win_share": Confidence().estimate(share)})
    if not results:
        return {"games": 0}
    fair = 1 / manifest.arms[0].variant.rules.players
    return {
        "games": manifest.games,
        "fair_share": fair,
        "weights": manifest.outcome["weights"],
        "starting_weights": manifest.arms[0].variant.bots[0].to_dict()["weights"],
        "results": results,
        "files": {"weights": "weights.toml"},
        "findings": [
            f"On fresh deals, in every seat in turn, the trained weights win {written(result['win_share'], '%')} "
            f"against {result['against']}, where {fair:.1%} is a fair share."
            for result in results
        ],
    }


TRAIN = Kind("train", ("generations", "against"), _plan, _summarise, _conduct, games=20_000, extends=False)
