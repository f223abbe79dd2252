"""Values that a variant's metrics cannot pass. With too few games for an interval, these stand in."""

from __future__ import annotations

from spiaggia.engine.setup import PLACES
from spiaggia.engine.variant import Variant
from spiaggia.mods.mod import MAX_MOD_POINTS


def cards(variant: Variant) -> int:
    return len(variant.deck.cards)


def most_moves(variant: Variant) -> int:
    return variant.most_moves


def most_turns(variant: Variant) -> int:
    return variant.most_turns


def futile_swaps(variant: Variant) -> int:
    """Swapping hands leaves the table as it is, so once in a long while a round uses up every rescue."""
    return variant.rules.max_rescues if variant.rules.stalemate == "swap_hands" else 0


def futile_turns(variant: Variant) -> int:
    return futile_swaps(variant) * variant.rules.players * variant.rules.patience


def most_choices(variant: Variant) -> int:
    return 4 * variant.rules.table_size * (PLACES if variant.mods else variant.rules.hand_size + 1) + 1


def highest_score(variant: Variant) -> int:
    """For one player in a game."""
    rules = variant.rules
    a_card = dearest_card(variant) + rules.series_points + rules.photo_points
    bonuses = sum(rules.order_bonus) + sum(rules.seat_bonus)
    return rules.rounds * (cards(variant) * a_card + bonuses) - lowest_score(variant)


def lowest_score(variant: Variant) -> int:
    return -variant.rules.rounds * MAX_MOD_POINTS if variant.mods else 0


def widest_margin(variant: Variant) -> int:
    return (highest_score(variant) - lowest_score(variant)) * variant.rules.players // variant.rules.sides


def dearest_card(variant: Variant) -> int:
    own = (card.points or 0 for card in variant.deck.cards if variant.deck.has_own_points)
    return max(variant.rules.tipo_points, variant.rules.special_points, *own)
