"""What two variants have in common because of their rules, and not by the luck of a sample."""

from collections import Counter

from spiaggia.bots.aware import CAPTURE_SCORING
from spiaggia.bots.greedy import GreedyBot
from spiaggia.bots.random import RandomBot
from spiaggia.game.rules import SCORING, SETTINGS, Value
from spiaggia.measure import bounds
from spiaggia.measure.metric import Metric
from spiaggia.variants.variant import Variant


def _in_force(variant: Variant) -> dict[str, Value | None]:
    """The variant's settings, with None for each idle one."""
    if variant.uses_python:  # a Python bot can read even an idle setting
        return dict(variant.settings)
    idle = [name for name, setting in SETTINGS.items() if setting.idle(variant.rules)]
    if variant.rules.target_score and variant.rules.target_score > bounds.highest_standing(variant):
        idle.append("target_score")  # this deck has too few points to reach it
    return variant.settings | dict.fromkeys(idle)


def _mods(variant: Variant) -> list[object]:
    return [(mod.code, mod.parameters) for mod in variant.mods]


def _nameless_bots(variant: Variant) -> list[object]:
    return [bot.to_json() | {"name": ""} for bot in variant.bots]


def rescored(variant: Variant, other: Variant) -> set[str] | None:
    """Return the scoring settings that differ, or None if the two variants might make different moves."""
    if variant.cards_as_played != other.cards_as_played or _mods(variant) != _mods(other):
        return None
    if variant.bots != other.bots and (variant.uses_python or _nameless_bots(variant) != _nameless_bots(other)):
        return None
    ours, theirs = _in_force(variant), _in_force(other)
    differing = {name for name in ours if ours[name] != theirs.get(name, ours[name])}
    if not differing:
        return differing
    sees_no_points = all(isinstance(bot, RandomBot | GreedyBot) for bot in variant.bots)
    unseen = [name for name in SCORING if sees_no_points or (variant.fast and not SETTINGS[name].guides_bots)]
    if variant.has_aware_bots:
        unseen = [name for name in unseen if name not in CAPTURE_SCORING]
    totals_matter = ours["starter"] == "trailing" or ours["target_score"] or variant.mods
    return differing if differing.issubset(unseen) and not totals_matter else None


def _scored_alike(variant: Variant, other: Variant) -> bool:
    """Whether both variants offer the same points, to as many players, for as many rounds."""

    def scale(one: Variant) -> tuple[object, ...]:
        settings = [getattr(one.rules, name) for name in (*SCORING, "players", "rounds", "target_score")]
        cards = Counter((card.series, card.photo, card.points) for card in one.deck.cards)
        return settings, cards, _mods(one)

    return scale(variant) == scale(other)


def on_one_scale(metric: Metric, variant: Variant, other: Variant) -> bool:
    """Whether a lower figure means the same in both. Partners split each win, so seats differ less."""
    if metric.name in ("seat_spread", "first_seat_edge"):
        return bounds.side_size(variant) == bounds.side_size(other)
    return not metric.in_points or _scored_alike(variant, other)
