"""Values that a variant's metrics cannot pass. With too few games for an interval, these stand in."""

from __future__ import annotations

from spiaggia.engine.setup import PLACES
from spiaggia.engine.variant import Variant
from spiaggia.mods.mod import MAX_MOD_POINTS

_MOST_MOVES = 256  # in a round, between rescues: each capture takes four, and takes a card out of play


def cards(variant: Variant) -> int:
    return len(variant.deck.cards)


def most_moves(variant: Variant) -> int:
    """In a round."""
    rules = variant.rules
    return _MOST_MOVES + (3 * rules.table_size * rules.max_rescues if rules.stalemate == "redeal_table" else 0)


def most_turns(variant: Variant) -> int:
    """In a round."""
    rules = variant.rules
    return (most_moves(variant) + rules.max_rescues + 1) * rules.players * rules.patience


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
