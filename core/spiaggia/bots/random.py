"""`random`: any legal move with equal chance, stopping included where that is allowed."""

from __future__ import annotations

from dataclasses import dataclass

from spiaggia.bots.bot import Bot


@dataclass(frozen=True)
class RandomBot(Bot):
    keyword = usage = method = "random"
    fast = True
    remembers = False
