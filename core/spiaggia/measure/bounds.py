"""Values that a variant's metrics cannot pass. With too few games for an interval, these stand in."""

from __future__ import annotations

from spiaggia.engine.variant import Variant

_MOST_MOVES = 256  # in a round, between rescues: each capture takes four, and takes a card out of play


def cards(variant: Variant) -> int:
    return len(variant.deck.cards)


def most_moves(variant: Variant) -> int:
    """In a round."""
    rules = variant.rules
    return _MOST_MOVES + (3 * rules.table_size * rules.max_rescues if rules.stalemate == "redeal_table" else 0)


def most_turns(variant: Variant) -> int:
    """In a round."""
    return (most_moves(variant) + variant.rules.max_rescues + 1) * variant.rules.players


def most_choices(variant: Variant) -> int:
    return 4 * variant.rules.table_size * (variant.rules.hand_size + 1) + 1


def highest_score(variant: Variant) -> int:
    """For one player in a game."""
    rules = variant.rules
    a_card = max(rules.tipo_points, rules.special_points) + rules.series_points + rules.photo_points
    return rules.rounds * (cards(variant) * a_card + sum(rules.order_bonus))
