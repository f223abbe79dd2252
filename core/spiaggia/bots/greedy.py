"""`greedy`: capture, a special first; then keep powers, jokers and joker corners; then the fullest card."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

from spiaggia.bots.ranking import FILL, JOKER_ON_TIPO, MATCH, POWER, Ranking, RankingBot, tabulate
from spiaggia.json_types import Json


def _value(kind: int, free: int, missing: int, spare: int) -> int:
    captures, keeps_power = free == 1, kind != POWER
    keeps_jokers, keeps_joker_corners = kind in (MATCH, FILL, POWER), kind in (MATCH, JOKER_ON_TIPO, POWER)
    return 64 * captures + 32 * keeps_power + 16 * keeps_jokers + 8 * keeps_joker_corners + 5 - free


_RANKING = Ranking(tabulate(_value), special_worth=64)


@dataclass(frozen=True)
class GreedyBot(RankingBot):
    keyword = usage = "greedy"

    @property
    def ranking(self) -> Ranking:
        return _RANKING

    @classmethod
    def from_json(cls, stored: Json) -> Self | None:
        return None if "weights" in stored else cls(stored["name"])
