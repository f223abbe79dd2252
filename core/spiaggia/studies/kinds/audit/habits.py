"""Habits: things that a player could ignore. A habit's worth is the win share lost by one player who does."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from spiaggia.bots.weights import Weights


class Habit(NamedTuple):
    phrase: str  # what is ignored
    label: str  # short enough for the scorecard
    weights: tuple[str, ...]  # that are 0 for a player who ignores it


HABITS = {
    "series": Habit("series", "series", ("series_bonus", "series_near")),
    "beaches": Habit("beaches", "beaches", ("beach",)),
    "specials": Habit("specials", "specials", ("special",)),
    "powers": Habit("powers", "powers", ()),
    "prize": Habit("the prize", "prize", ("prize_in_reach",)),
    "next_player": Habit("what is left for the next player", "next seat", ("last_corner_left",)),
}


def habit_question(name: str) -> str:
    return f"one ignores {HABITS[name].phrase}"


def ignoring(name: str, weights: Weights) -> Weights:
    """To a player who ignores powers, a joker on its twin is like a joker on any other."""
    if name == "powers":
        return replace(weights, power_earned=weights.joker_on_joker)
    return replace(weights, **dict.fromkeys(HABITS[name].weights, 0))
