"""A variant: everything but the seed that decides a game."""

from __future__ import annotations

from dataclasses import dataclass

from spiaggia.bots.bot import Bot
from spiaggia.bots.python import PythonBot
from spiaggia.bots.search import SearchBot
from spiaggia.game.deck import Deck
from spiaggia.game.rules import Rules

# Changes whenever a seed's games change. tests/data/pinned-rows.json holds those of this version.
RULES_VERSION = 1


@dataclass(frozen=True)
class Variant:
    name: str
    rules: Rules
    deck: Deck
    bots: tuple[Bot, ...]  # one per seat

    def __post_init__(self) -> None:
        self.rules.check_deal(self.deck)

    @property
    def fast(self) -> bool:
        return all(bot.fast for bot in self.bots)

    @property
    def uses_python(self) -> bool:
        return any(isinstance(bot, PythonBot) for bot in self.bots)

    @property
    def searchers(self) -> list[SearchBot]:
        return [bot for bot in self.bots if isinstance(bot, SearchBot)]

    @property
    def bot_names(self) -> str:
        names = [bot.name for bot in self.bots]
        return names[0] if len(set(names)) == 1 else ",".join(names)
