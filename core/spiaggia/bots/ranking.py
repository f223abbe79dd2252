"""How `greedy` and `careful` value a move. Both are tables that the engines look values up in.

A move's *kind* says what goes on what. Its *situation* describes the table card before the move: its free corners
(1–4), those of them that are *missing* because they show a tipo that the hand lacks (0–3), and the jokers and
powers that the player can *spare* for them (0–3). A bot makes the move of highest value; among equals the lowest
slot, then the first kind, then the lowest corner. It never puts a joker or a power where a tipo in hand matches.

    value = values[kind][situation] + the card's worth, if the move captures it + prize_worth, if it applies

A bot that `plans` remembers the cards that went under the deck: a corner that one of the next FORESIGHT cards will
match is not missing. It also counts the worth of a card that it can go on to capture, and when two cards vie for its
spare jokers and powers, it adds what each would do for its pile. The limits below keep every value within a byte.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

MATCH = 0  # a tipo on its own figure
FILL = 1  # a tipo on a joker corner
TWIN = 2  # a joker on the same joker, for a power
JOKER_ON_TIPO = 3
JOKER_ON_JOKER = 4
POWER = 5  # a tipo that does not fit
KINDS, SITUATIONS = 6, 64
FORESIGHT = 3  # cards
_NEUTRAL, _HIGHEST = 70, 155


class Ranking(NamedTuple):
    values: tuple[tuple[int, ...], ...]
    special_worth: int
    plans: bool = False
    series_worth: int = 0
    near_series_worth: int = 0
    beach_worth: int = 0
    prize_worth: int = 0
    stop_below: int = 0


def _tabulate(value: Callable[[int, int, int, int], int]) -> tuple[tuple[int, ...], ...]:
    return tuple(
        tuple(value(kind, 1 + index % 4, index // 4 % 4, index // 16) for index in range(SITUATIONS))
        for kind in range(KINDS)
    )


def _greedy_value(kind: int, free: int, missing: int, spare: int) -> int:
    captures, keeps_power = free == 1, kind != POWER
    keeps_jokers, keeps_joker_corners = kind in (MATCH, FILL, POWER), kind in (MATCH, JOKER_ON_TIPO, POWER)
    return 64 * captures + 32 * keeps_power + 16 * keeps_jokers + 8 * keeps_joker_corners + 5 - free


GREEDY = Ranking(_tabulate(_greedy_value), special_worth=64)


def _weight(meaning: str, low: int = -70, high: int = 70, default: int = 0) -> Any:
    return field(default=default, metadata={"meaning": meaning, "low": low, "high": high})


@dataclass(frozen=True)
class Weights:
    """The weights of `careful`. A card is *short* by the missing corners that spare jokers and powers cannot cover."""

    capture: int = _weight("The move captures a card.")
    capture_in_reach: int = _weight("The hand can cover the card's other corners.")
    one_short: int = _weight("The move leaves the card one short.")
    two_short: int = _weight("The move leaves the card two short.")
    last_corner_left: int = _weight("The move leaves the next player just one corner to fill.")
    joker_spent: int = _weight("The move uses up a joker.")
    power_earned: int = _weight("The move earns a power.")
    power_spent: int = _weight("The move spends a power.")
    joker_corner_used: int = _weight("The move covers a joker corner.")
    joker_on_joker: int = _weight("A joker covers a joker corner, for no power.")
    joker_brings_capture: int = _weight("A joker or power covers a missing corner, and the card is not short.")
    joker_leaves_one_short: int = _weight("A joker or power covers a missing corner, and leaves the card one short.")
    joker_leaves_two_short: int = _weight("A joker or power covers a missing corner, and leaves the card two short.")
    special: int = _weight("The card to be captured is a special.", 0, 30)
    series_bonus: int = _weight("The card to be captured completes a series bonus.", 0, 20)
    series_near: int = _weight("The card to be captured brings a series within one of its bonus.", 0, 10)
    beach: int = _weight("The card to be captured completes a beach.", 0, 20)
    prize_in_reach: int = _weight("The hand can still reach the prize, and the move wastes no joker corner.", 0, 20)
    stop: int = _weight("Under play=optional, stop when no move is worth this much.", default=-70)

    def _value(self, kind: int, free: int, missing: int, spare: int) -> int:
        covers = kind in (JOKER_ON_TIPO, POWER)
        spare = max(0, spare - (covers or kind == JOKER_ON_JOKER))
        short = max(0, missing - covers - spare)
        total = (
            self.capture * (free == 1)
            + self.capture_in_reach * (free > 1 and short == 0)
            + self.one_short * (short == 1)
            + self.two_short * (short == 2)
            + self.last_corner_left * (free == 2 and short > 0)
            + self.joker_spent * (kind in (TWIN, JOKER_ON_TIPO, JOKER_ON_JOKER))
            + self.power_earned * (kind == TWIN)
            + self.power_spent * (kind == POWER)
            + self.joker_corner_used * (kind in (FILL, TWIN, JOKER_ON_JOKER))
            + self.joker_on_joker * (kind == JOKER_ON_JOKER)
            + self.joker_brings_capture * (covers and short == 0)
            + self.joker_leaves_one_short * (covers and short == 1)
            + self.joker_leaves_two_short * (covers and short == 2)
        )
        return min(max(_NEUTRAL + total, 1), _HIGHEST)

    def ranking(self) -> Ranking:
        return Ranking(
            _tabulate(self._value),
            special_worth=self.special,
            plans=True,
            series_worth=self.series_bonus,
            near_series_worth=self.series_near,
            beach_worth=self.beach,
            prize_worth=self.prize_in_reach,
            stop_below=_NEUTRAL + self.stop,
        )


WEIGHTS = {weight.name: weight.metadata for weight in fields(Weights)}
