"""What each metric is called and means, and how its values are written."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from spiaggia.errors import InputError, did_you_mean
from spiaggia.game.settings import key_form, quoted


class Metric(NamedTuple):
    label: str
    unit: str  # "%" for a share, "pp" for a gap between shares; both are fractions in JSON
    meaning: str


METRICS = {
    "win_share_N": Metric("Seat N win share", "%", "Share of games won; each of k joint winners gets 1/k."),
    "score_N": Metric("Seat N score", "", "Mean total for a game."),
    "seat_spread": Metric("Seat spread", "pp", "The best seat's win share less the worst seat's."),
    "first_seat_edge": Metric("First seat's edge", "pp", "Seat 1's win share less the fair share."),
    "tie_rate": Metric("Tied games", "%", "Share of games with joint winners."),
    "stalemate_rate": Metric("Stalemates", "%", "Share of rounds that end in a stalemate."),
    "rescues": Metric("Rescues a round", "", "Stalemates that a rescue rule broke."),
    "turns": Metric("Turns a round", "", "Turns begun, passes included."),
    "moves": Metric("Moves a round", "", "Cards laid."),
    "captures": Metric("Captures a round", "", "Table cards captured."),
    "minutes": Metric("Minutes a round", "", "Moves times the stated seconds per move. The rulebook says ten."),
    "prizes": Metric("Prizes a round", "", "Prize cards taken."),
    "margin": Metric("Winning margin", "", "The highest total less the second highest; 0 in a tie."),
    "lead_changes": Metric("Lead changes a game", "", "Rounds after which none of the earlier leaders still leads."),
    "comeback_rate": Metric("Comebacks", "%", "Share of games whose winners all trailed before the last round."),
    "pass_rate": Metric("Turns passed", "%", "Share of turns in which no card was laid."),
    "shut_out_rate": Metric("Rounds with a shut-out", "%", "Share of rounds in which someone never got a turn."),
    "largest_pile": Metric("Largest pile", "", "Cards in a round's largest pile."),
    "big_pile_rate": Metric(
        "Rounds with a 19-card pile", "%", "Share of rounds with a pile at least as large as the rulebook's example."
    ),
    "longest_turn": Metric("Longest turn", "", "Cards laid in a round's longest turn. Sampled."),
    "choices": Metric("Choices a move", "", "Legal (card, corner) moves, and stopping where allowed. Sampled."),
    "forced_rate": Metric("Forced moves", "%", "Share of decisions with a single choice. Sampled."),
    "powers_earned": Metric("Powers earned a round", "", "Jokers laid on the same joker. Sampled."),
    "powers_spent": Metric("Powers spent a round", "", "Moves that did not fit. Sampled."),
    "tipo_points": Metric("Tipo points a round", "", "All seats together."),
    "special_points": Metric("Special points a round", "", "All seats together."),
    "series_points": Metric("Series points a round", "", "All seats together."),
    "photo_points": Metric("Photo points a round", "", "All seats together."),
    "order_points": Metric("Order points a round", "", "All seats together: the sum of order_bonus."),
}
POINT_SOURCES = ("tipo_points", "special_points", "series_points", "photo_points", "order_points")


def seat_of(name: str) -> int:
    """The seat that a metric is about, or 0."""
    match = re.fullmatch(r"(?:win_share|score)_([1-8])", name)
    return int(match[1]) if match else 0


def metric(name: str) -> Metric:
    if seat := seat_of(name):
        general = METRICS[name[:-1] + "N"]
        return general._replace(label=general.label.replace("N", str(seat)))
    return METRICS[name]


def metric_name(text: str, players: int = 8) -> str:
    """The metric that a user means."""
    names = [name for name in METRICS if "N" not in name]
    names += [f"{stem}_{seat}" for stem in ("win_share", "score") for seat in range(1, players + 1)]
    name = key_form(text)
    if seat_of(name) > players:
        raise InputError(f"{name} is about a seat that a table of {players} lacks. Choose seat 1 to {players}.")
    if name not in names:
        hint = did_you_mean(name[:60], names) or f" The metrics are: {', '.join(names)}."
        raise InputError(f"Unknown metric {quoted(text)}.{hint}")
    return name


def _decimals(estimate: Mapping[str, Any], scale: float) -> int:
    """Enough to show the interval's width."""
    half = scale * (estimate["high"] - estimate["low"]) / 2
    return min(max(1, -math.floor(math.log10(half))), 5) if half > 1e-9 else 1


def amount(estimate: Mapping[str, Any], unit: str = "", signed: bool = False, key: str = "value") -> str:
    """One number of an estimate. A signed share is a difference, and so is in percentage points."""
    scale = 100 if unit else 1
    text = f"{scale * estimate[key]:{'+' if signed else ''},.{_decimals(estimate, scale)}f}"
    text = text.lstrip("+-") if not text.strip("+-0.") else text
    return text + ("" if key != "value" or not unit else "%" if unit == "%" and not signed else " pp")


def interval(estimate: Mapping[str, Any], unit: str = "", signed: bool = False) -> str:
    return f"{amount(estimate, unit, signed, 'low')} to {amount(estimate, unit, signed, 'high')}"


def written(estimate: Mapping[str, Any], unit: str = "", signed: bool = False) -> str:
    """As in `27.3% (27.2 to 27.4)`."""
    if estimate["high"] - estimate["low"] < 1e-12:
        return amount(estimate, unit, signed)
    return f"{amount(estimate, unit, signed)} ({interval(estimate, unit, signed)})"
