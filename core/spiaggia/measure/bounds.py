"""The limits that a variant's rules and deck put on each figure. Intervals are clipped to them.

Counts and points are for one round, with all seats together. Scores, standings and margins are for a whole game.
"""

from collections.abc import Mapping

from spiaggia.engine.setup import PLACES
from spiaggia.mods.mod import MAX_MOD_POINTS
from spiaggia.variants.variant import Variant


def cards(variant: Variant) -> int:
    return len(variant.deck.cards)


def side_size(variant: Variant) -> int:
    """The players who share each win."""
    return variant.rules.players // variant.rules.sides


def fewest_rounds(variant: Variant) -> int:
    return 1 if variant.rules.target_score else variant.rules.rounds


def most_rescues(variant: Variant) -> int:
    return 0 if variant.rules.stalemate == "end_round" else variant.rules.max_rescues


def futile_swaps(variant: Variant) -> int:
    """Swapping hands leaves the table as it is, so once in a long while a round uses up every rescue."""
    return variant.rules.max_rescues if variant.rules.stalemate == "swap_hands" else 0


def futile_turns(variant: Variant) -> int:
    return futile_swaps(variant) * variant.rules.players * variant.rules.patience


def _most_moves_between_redeals(variant: Variant) -> int:
    """Each card has four corners to fill, and one that is not recycled is laid only once. A wash undoes three moves."""
    return cards(variant) * (4 if variant.rules.recycle else 1) + 3 * variant.most_washes


def most_moves(variant: Variant) -> int:
    """A redeal undoes up to three moves in each slot."""
    redeals = most_rescues(variant) if variant.rules.stalemate == "redeal_table" else 0
    return _most_moves_between_redeals(variant) + 3 * variant.rules.table_size * redeals


def most_turns(variant: Variant) -> int:
    return (most_moves(variant) + most_rescues(variant) + 1) * variant.rules.players * variant.rules.patience


def _most_laid(variant: Variant, first_hand: int) -> int:
    """The most cards laid in a turn that starts with `first_hand` cards. A mod may draw cards during a wave."""
    rules, corners = variant.rules, 4 * (variant.rules.table_size + variant.most_washes)
    limits = [_most_moves_between_redeals(variant)]
    if rules.turn_limit:
        limits.append(rules.turn_limit)
    if rules.replace == "end_of_turn":
        limits.append(corners)
    if rules.wave_limit and rules.draw == "after_card":
        limits.append(rules.wave_limit)
    if rules.wave_limit and rules.replace != "at_once":
        limits.append(rules.wave_limit * corners)
    if rules.wave_limit and not variant.mods:
        limits.append(first_hand + (rules.wave_limit - 1) * rules.hand_size)
    return min(limits)


def _has_prizes(variant: Variant) -> bool:
    return 0 < variant.rules.prize_at <= _most_laid(variant, variant.rules.hand_size)


def _largest_hand(variant: Variant) -> int:
    if variant.mods:
        return PLACES
    return variant.rules.hand_size + (1 if _has_prizes(variant) and variant.rules.prize_to == "hand" else 0)


def longest_turn(variant: Variant) -> int:
    return _most_laid(variant, _largest_hand(variant))


def most_prizes(variant: Variant) -> int:
    return most_moves(variant) // variant.rules.prize_at if _has_prizes(variant) else 0


def most_captures(variant: Variant) -> int:
    if variant.rules.recycle:
        return cards(variant)
    return cards(variant) // (1 + variant.deck.stock.fewest_corners)


def largest_pile(variant: Variant) -> int:
    prizes = most_prizes(variant) if variant.rules.prize_to == "pile" else 0
    return cards(variant) if variant.mods_call("bank") else min(cards(variant), most_captures(variant) + prizes)


def fewest_choices(variant: Variant) -> int:
    return 2 if variant.rules.play == "optional" else 1


def most_choices(variant: Variant) -> int:
    return 4 * variant.rules.table_size * _largest_hand(variant) + (1 if variant.rules.play == "optional" else 0)


def most_powers_earned(variant: Variant) -> int:
    return most_moves(variant) if variant.rules.joker_power and variant.deck.stock.jokers_meet else 0


def most_powers_spent(variant: Variant) -> int:
    """A mod may give powers."""
    return most_moves(variant) if variant.mods else most_powers_earned(variant)


def _gains(cards_by_points: Mapping[int | None, int], usual: int) -> int:
    return sum(count * (usual if own is None else max(own, 0)) for own, count in cards_by_points.items())


def _losses(cards_by_points: Mapping[int | None, int]) -> int:
    return sum(count * min(own or 0, 0) for own, count in cards_by_points.items())


def most_tipo_points(variant: Variant) -> int:
    return _gains(variant.deck.stock.tipi, variant.rules.tipo_points)


def most_special_points(variant: Variant) -> int:
    return _gains(variant.deck.stock.specials, variant.rules.special_points)


def least_tipo_points(variant: Variant) -> int:
    return _losses(variant.deck.stock.tipi)


def least_special_points(variant: Variant) -> int:
    return _losses(variant.deck.stock.specials)


def most_series_points(variant: Variant) -> int:
    lengths = variant.deck.stock.series_lengths
    return variant.rules.series_points * sum(length // variant.rules.series_size for length in lengths)


def most_photo_points(variant: Variant) -> int:
    return variant.rules.photo_points * variant.deck.stock.whole_photos


def most_mod_points(variant: Variant) -> int:
    """The most that one seat can gain or lose."""
    return MAX_MOD_POINTS if variant.mods else 0


def _deck_points(variant: Variant) -> int:
    return sum(most(variant) for most in (most_tipo_points, most_special_points, most_series_points, most_photo_points))


def _handicaps(variant: Variant) -> tuple[int, ...]:
    return variant.rules.seat_bonus or (0,) * variant.rules.players


def lowest_scores(variant: Variant) -> list[int]:
    a_round = most_mod_points(variant) - least_tipo_points(variant) - least_special_points(variant)
    order, fines = min(variant.rules.order_bonus, default=0), variant.rules.rounds * a_round
    return [fewest_rounds(variant) * (order + handicap) - fines for handicap in _handicaps(variant)]


def highest_scores(variant: Variant) -> list[int]:
    a_round = _deck_points(variant) + max(variant.rules.order_bonus, default=0) + most_mod_points(variant)
    return [variant.rules.rounds * (a_round + handicap) for handicap in _handicaps(variant)]


def lowest_score(variant: Variant) -> int:
    return min(lowest_scores(variant))


def highest_score(variant: Variant) -> int:
    return max(highest_scores(variant))


def highest_standing(variant: Variant) -> int:
    """The highest total of a team, or without teams of a seat."""
    rules = variant.rules
    if not rules.teams:
        return highest_score(variant)
    extras = sum(rules.order_bonus) + sum(rules.seat_bonus) + side_size(variant) * most_mod_points(variant)
    return rules.rounds * (_deck_points(variant) + extras)


def widest_margin(variant: Variant) -> int:
    return highest_standing(variant) - side_size(variant) * lowest_score(variant)
