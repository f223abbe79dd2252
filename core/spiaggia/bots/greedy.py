"""`greedy`: capture, a special first; then keep powers, jokers and joker corners; then the fullest card.

Among equals it takes the lowest slot, then a twin before another joker, then the lowest corner. Like `careful`,
whose kinds of move it shares, it never puts a joker or a power where a tipo in hand matches.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

from spiaggia.bots.bot import Bot
from spiaggia.json_types import Json


@dataclass(frozen=True)
class GreedyBot(Bot):
    keyword = usage = method = "greedy"
    stored_as = "ranking"  # since format 1; it is part of each fingerprint
    fast = learns = True
    remembers = False

    @classmethod
    def from_json(cls, stored: Json) -> Self | None:
        return None if "weights" in stored else cls(stored["name"])
