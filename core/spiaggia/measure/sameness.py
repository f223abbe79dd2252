"""Which differences between two variants are exactly zero because of their rules, and not by the luck of a sample."""

from __future__ import annotations

from spiaggia.bots.greedy import GreedyBot
from spiaggia.bots.random import RandomBot
from spiaggia.engine.variant import Variant
from spiaggia.game.rules import Value
from spiaggia.measure.metric import SCORING


def _in_force(variant: Variant) -> dict[str, Value | None]:
    """The settings, with None for each that the others leave nothing to do."""
    rules = variant.rules
    if variant.uses_python:  # which can read any of them
        return dict(variant.settings)
    no_rescues, one_card_waves = rules.stalemate == "end_round" or not rules.max_rescues, rules.draw == "after_card"
    idle = {
        "stalemate": no_rescues,
        "max_rescues": no_rescues,
        "prize_to": not rules.prize_at,
        "starter": rules.rounds == 1,
        "target_score": rules.rounds == 1 or not rules.target_score,
        "reshuffle": not rules.recycle,
        "wave_limit": not rules.wave_limit or 0 < rules.turn_limit <= rules.wave_limit,
        "turn_limit": not rules.turn_limit or (one_card_waves and 0 < rules.wave_limit < rules.turn_limit),
        "order_bonus": not any(rules.order_bonus),
        "seat_bonus": not any(rules.seat_bonus),
    }
    return {name: None if idle.get(name) else value for name, value in variant.settings.items()}


def rescored(variant: Variant, other: Variant) -> set[str] | None:
    """If both must make the same moves on the same deals, the scoring settings in which they differ. Else None."""
    bots = [[bot.to_json() | {"name": ""} for bot in one.bots] for one in (variant, other)]
    mods = [[(mod.code, mod.parameters) for mod in one.mods] for one in (variant, other)]
    if variant.deck.cards != other.deck.cards or bots[0] != bots[1] or mods[0] != mods[1]:
        return None
    if variant.uses_python and variant.bots != other.bots:
        return None
    ours, theirs = _in_force(variant), _in_force(other)
    differing = {name for name in ours if ours[name] != theirs.get(name, ours[name])}
    if not differing:
        return differing
    sees_no_points = all(isinstance(bot, RandomBot | GreedyBot) for bot in variant.bots)
    unseen = SCORING if sees_no_points else set(SCORING) - {"series_size"} if variant.fast else ()
    totals_matter = ours["starter"] == "trailing" or ours["target_score"] or variant.mods
    return differing if differing.issubset(unseen) and not totals_matter else None
