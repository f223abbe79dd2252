"""The metrics: their names, their meanings, and how each comes from a tally."""

from __future__ import annotations

import re
from dataclasses import replace

from spiaggia.engine.variant import Variant
from spiaggia.runs.tally import WIN, Tally
from spiaggia.stats.estimates import Floats, Measure, mean, ratio

_MOST_MOVES = 256  # in a round, between rescues: each capture takes four, and takes a card out of play


def highest_score(variant: Variant) -> int:
    """A bound on one player's points in a game."""
    rules = variant.rules
    a_card = max(rules.tipo_points, rules.special_points) + rules.series_points + rules.photo_points
    return rules.rounds * (len(variant.deck.cards) * a_card + sum(rules.order_bonus))


def measures(tally: Tally, variant: Variant, seconds_per_move: float) -> dict[str, Measure]:
    """Every metric but `seat_spread`, which is no ratio."""
    rules, cards, games, counts = variant.rules, len(variant.deck.cards), tally.games, tally["games"]
    rounds, sampled = counts * rules.rounds, int(tally["sampled"].sum())
    most_moves = _MOST_MOVES + 3 * rules.table_size * rules.max_rescues * (rules.stalemate == "redeal_table")
    most_turns = (most_moves + rules.max_rescues + 1) * rules.players
    each_part = (rules.tipo_points, rules.special_points, rules.series_points, rules.photo_points)
    most_points = highest_score(variant)

    def per_round(sums: Floats, most: float) -> Measure:
        return ratio(sums, rounds, games, most)

    def per_sampled_round(name: str) -> Measure:
        return ratio(tally[name], tally["sampled"] * rules.rounds, sampled, most_moves)

    found = {}
    for seat, (wins, squares) in enumerate(zip(tally["wins"], tally["wins_squared"], strict=True), 1):
        found[f"win_share_{seat}"] = mean(wins / WIN, squares / WIN**2, counts, 1, is_share=True)
    for seat, (scores, squares) in enumerate(zip(tally["scores"], tally["scores_squared"], strict=True), 1):
        found[f"score_{seat}"] = mean(scores, squares, counts, most_points)
    first, fair, parts = found["win_share_1"], 1 / rules.players, tally["parts"]
    captures = parts[0] + parts[1] - tally["prizes"] * (rules.prize_to == "pile")
    found |= {
        "first_seat_edge": replace(first, value=first.value - fair, least=-fair, most=1 - fair, is_share=False),
        "tie_rate": ratio(tally["ties"], counts, games, 1, is_share=True),
        "stalemate_rate": ratio(tally["stalemates"], rounds, games, 1, is_share=True),
        "rescues": per_round(tally["rescues"], rules.max_rescues),
        "turns": per_round(tally["turns"], most_turns),
        "moves": per_round(tally["plays"], most_moves),
        "captures": per_round(captures, cards),
        "minutes": per_round(tally["plays"], most_moves).scaled(seconds_per_move / 60),
        "prizes": per_round(tally["prizes"], most_moves),
        "margin": ratio(tally["margin"], counts, games, most_points),
        "lead_changes": ratio(tally["lead_changes"], counts, games, rules.rounds - 1),
        "comeback_rate": ratio(tally["comebacks"], counts, games, 1, is_share=True),
        "pass_rate": ratio(tally["passes"], tally["turns"], games, 1, is_share=True),
        "shut_out_rate": ratio(tally["shut_outs"], rounds, games, 1, is_share=True),
        "largest_pile": per_round(tally["largest_pile"], cards),
        "big_pile_rate": ratio(tally["big_piles"], rounds, games, 1, is_share=True),
        "longest_turn": per_sampled_round("longest_turn"),
        "choices": ratio(
            tally["choices"], tally["decisions"], sampled, 4 * rules.table_size * (rules.hand_size + 1) + 1
        ),
        "forced_rate": ratio(tally["forced"], tally["decisions"], sampled, 1, is_share=True),
        "powers_earned": per_sampled_round("powers_earned"),
        "powers_spent": per_sampled_round("powers_spent"),
    }
    for name, sums, each in zip(("tipo", "special", "series", "photo"), parts, each_part, strict=True):
        found[f"{name}_points"] = per_round(sums * each, cards * each)
    found["order_points"] = per_round(rounds * sum(rules.order_bonus), sum(rules.order_bonus))
    return found


def win_shares(found: dict[str, Measure]) -> list[Measure]:
    return [measure for name, measure in found.items() if re.fullmatch(r"win_share_\d", name)]
