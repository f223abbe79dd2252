"""tune: the fewest changes to the rules that meet some goals."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from spiaggia.engine.variant import Variant
from spiaggia.errors import InputError
from spiaggia.game.deck_files import deck_csv
from spiaggia.game.families import FAMILIES, family_name
from spiaggia.game.parsing import parse_values, split_list
from spiaggia.game.rules import setting_name
from spiaggia.game.rules_files import rules_toml
from spiaggia.game.settings import key_form
from spiaggia.runs.arm import Arm
from spiaggia.runs.lab import Lab
from spiaggia.runs.stored import Stored
from spiaggia.stats.estimates import Confidence
from spiaggia.stats.glossary import written
from spiaggia.stats.reading import Reading
from spiaggia.stats.seats import fairness
from spiaggia.story.words import counted
from spiaggia.studies.goals import MET, MISSED, TOO_CLOSE, Goal, parse_goal
from spiaggia.studies.kind import Kind, Plan, Summary
from spiaggia.studies.options import view_of, whole
from spiaggia.studies.recipe import Recipe, assignments, texts
from spiaggia.studies.tuner import BONUS, CORNERS, FIT, Trial, Tuner

GOALS = ("seats=1", "stalemates=0.1%")
ALLOWED = ("stalemate", "starter", "rounds=2..6", "prize_at=0,1", "order_bonus")
_DECKS_A_FAMILY = 4


def _axis(text: str, base: Variant, seed: int) -> tuple[str, list[Any]]:
    """A key and the values that it may change to: all of them, unless some are listed."""
    left, _, listed = text.partition("=")
    if key_form(left) == CORNERS:
        families = [family_name(name) for name in split_list(listed)] or FAMILIES
        return CORNERS, [f"{family}-{seed + n}" for family in families for n in range(_DECKS_A_FAMILY)]
    name = setting_name(left)
    if name == BONUS and not listed:
        return name, [FIT]
    return name, [value for value in parse_values(name, listed or "all") if value != getattr(base.rules, name)]


def _plan(options: Mapping[str, Any], seed: int) -> Plan:
    recipe = Recipe.from_options(options)
    base = recipe.variant("baseline")
    typed = texts(options.get("allow") or ALLOWED, "--allow")
    allow: dict[str, list[Any]] = {}
    for one in (one for text in typed for one in ([text] if "=" in text else split_list(text))):
        key, values = _axis(one, base, seed)
        allow[key] = list(dict.fromkeys([*allow.get(key, []), *values]))
    if allow.get("players") and recipe.file.for_players:
        raise InputError("These rules differ by the number of players. Tune each number on its own, with --players.")
    if not any(allow.values()):
        raise InputError("--allow leaves nothing to change. Name a setting, as in --allow stalemate.")
    players = min([base.rules.players, *allow.get("players", [])])
    design = {
        "goals": [parse_goal(text, players) for text in texts(options.get("goal") or GOALS, "--goal")],
        "allow": {key: values for key, values in allow.items() if values},
        "trials": whole(options, "trials", 100, 1, 2000),
        "seconds_per_move": view_of(options)["seconds_per_move"],
    }
    return Plan([Arm(base, seed, {"variant": base.name}, keep="none")], json.loads(json.dumps(design)))


def _conduct(lab: Lab, games: int) -> None:
    def note(trial: Trial) -> Summary:
        return {"arm": trial.arm, "changes": trial.changes}

    tuner = Tuner(lab)
    tuner.search()
    shortlist = list(filter(None, tuner.measure([t.changes for t in tuner.closest(tuner.trials.values(), 3)], 1)))
    best = min(shortlist, key=lambda trial: (trial.rank, not trial.sure))
    winner = tuner.measure([best.changes], 2)[0] or best
    lab.manifest.outcome = {
        "winner": note(winner),
        "trade_offs": [note(trial) for trial in tuner.closest(shortlist, 1)],
        "trials": [note(trial) for trial in tuner.trials.values()],
        "exhausted": tuner.exhausted,
    }
    variant = lab.manifest.arms[winner.arm].variant
    for name, text in (
        ("rules.toml", rules_toml(variant.rules, only_changes=True)),
        ("deck.csv", deck_csv(variant.deck)),
    ):
        lab.folder.write_once(name, text)


def _summarise(stored: Stored) -> Summary:
    manifest, outcome = stored.manifest, stored.manifest.outcome
    goals = [Goal(*goal) for goal in manifest.design["goals"]]
    if not outcome or not stored.has_games(outcome["winner"]["arm"]):
        return {"games": 0}

    def read(arm: int) -> Reading:
        return Reading(stored.tally(arm), manifest.arms[arm].variant, manifest.design["seconds_per_move"])

    def judge(note: Summary) -> Summary:
        reading = read(note["arm"])
        estimates = [goal.estimate(reading) for goal in goals]
        return {
            "name": assignments(note["changes"]) or "no change",
            "changes": note["changes"],
            "games": reading.tally.games,
            "miss": sum(goal.miss(e["value"]) for goal, e in zip(goals, estimates, strict=True)),
            "goals": [
                {"goal": str(goal), "metric": goal.name, "unit": goal.unit, "estimate": e, "status": goal.status(e)}
                for goal, e in zip(goals, estimates, strict=True)
            ],
        }

    winner, reading = judge(outcome["winner"]), read(outcome["winner"]["arm"])
    winner |= {
        "rules": reading.variant.rules.to_dict(),
        "metrics": reading.metrics(Confidence()),
        "fairness": fairness(reading.shares, Confidence(), manifest.view["tolerance"]),
        "histograms": reading.histograms(),
    }
    statuses = {goal["status"] for goal in winner["goals"]}
    status = MISSED if MISSED in statuses else TOO_CLOSE if TOO_CLOSE in statuses else MET
    lists = {
        key: [judge(note) for note in outcome[key] if stored.has_games(note["arm"])] for key in ("trade_offs", "trials")
    }
    summary = {"games": manifest.games, "met": status == MET, "status": status, "winner": winner, **lists}
    files = {"rules": "rules.toml", "deck": "deck.csv"}
    return summary | {
        "files": files,
        "findings": _findings(winner, status, len(outcome["trials"]), outcome["exhausted"]),
    }


def _findings(winner: Summary, status: str, trials: int, exhausted: int) -> list[str]:
    changes = len(winner["changes"])
    which = f"{winner['name']} ({counted(changes, 'change')})" if changes else "the starting rules, unchanged"
    opening = {
        MET: f"The goals are met by {which}.",
        TOO_CLOSE: f"The best found is {which}, but it is too close to a goal to call. More --games would tell.",
        MISSED: f"Nothing tried meets the goals. The closest is {which}. Allow more changes, or loosen a goal.",
    }[status]
    measured = [
        f"On {winner['games']:,} fresh games, “{goal['goal']}” is {goal['status']}: "
        f"{written(goal['estimate'], goal['unit'])}."
        for goal in winner["goals"]
    ]
    whole_sets = f", including every allowed set of up to {counted(exhausted, 'change')}" if exhausted > 0 else ""
    return [opening, *measured, f"The search tried {counted(trials, 'variant')}{whole_sets}."]


TUNE = Kind("tune", ("goal", "allow", "trials"), _plan, _summarise, _conduct, extends=False)
