"""What a bot plays for when a study sets it against others: a whole team if there are teams, and otherwise a seat."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from spiaggia.game.rules import Rules
from spiaggia.json_types import Json
from spiaggia.variants.variant import Variant

T = TypeVar("T")

MIXED_PARTNERS = (
    "Partners were mixed in this folder: bots were seated one by one, so a bot often shared a team with a rival. "
    "Its win shares are those of single players, among whom a team's win is split, and not of whole teams. "
    "For those, run the study again into a new folder."
)
_WHOLE_TEAMS = "whole_teams"  # a key of the design


@dataclass(frozen=True)
class Sides:
    """Side n has seat n, and every `count`th seat after it."""

    count: int
    seats_each: int
    mixed_partners: bool = False  # whether there were teams, and yet each seat was treated as a side

    @classmethod
    def of(cls, rules: Rules) -> Sides:
        return cls(rules.sides, rules.players // rules.sides)

    @classmethod
    def stored(cls, rules: Rules, design: Json) -> Sides:
        """Earlier releases seated bots one by one, even under teams."""
        if design.get(_WHOLE_TEAMS):
            return cls.of(rules)
        return cls(rules.players, 1, mixed_partners=cls.of(rules).are_teams)

    @property
    def are_teams(self) -> bool:
        return self.seats_each > 1

    @property
    def noun(self) -> str:
        return "team" if self.are_teams else "seat"

    @property
    def fair_share(self) -> float:
        return 1 / self.count

    def by_seat(self, by_side: Sequence[T]) -> tuple[T, ...]:
        return tuple(by_side) * self.seats_each

    def one_against(self, bot: T, side: int, rival: T) -> tuple[T, ...]:
        """By seat: `bot` on one side, and `rival` on all the others."""
        return self.by_seat([bot if place == side else rival for place in range(self.count)])


def one_side_from(challengers: Variant, side: int, table: Variant) -> Variant:
    """`table`, with the players of one side taken from `challengers`."""
    sides = table.rules.sides
    pairs = enumerate(zip(challengers.bots, table.bots, strict=True))
    return replace(table, bots=tuple(ours if seat % sides == side else theirs for seat, (ours, theirs) in pairs))


def teams_design(all_sides: Iterable[Sides]) -> Json:
    """The design that `Sides.stored` reads. It is empty without teams, so that such a study keeps its folder."""
    return {_WHOLE_TEAMS: True} if any(sides.are_teams for sides in all_sides) else {}
