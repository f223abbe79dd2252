"""The engines by name, and what the lanes engine can play. The scalar engine plays everything."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum

from spiaggia.bots.careful import CarefulBot
from spiaggia.bots.greedy import GreedyBot
from spiaggia.bots.python import PythonBot
from spiaggia.bots.random import RandomBot
from spiaggia.bots.search import SearchBot
from spiaggia.errors import InputError
from spiaggia.game.rules import SETTINGS, format_value
from spiaggia.limits import CARDS_IN_A_WORD
from spiaggia.variants.variant import Variant


class Engine(StrEnum):
    """With search bots, LANES means that only their simulations run on the lanes engine."""

    AUTO = "auto"
    LANES = "lanes"
    SCALAR = "scalar"


_LANES_BOTS = (RandomBot, GreedyBot, CarefulBot, SearchBot)


def lanes_obstacle(variant: Variant) -> str | None:
    """Say what the lanes engine cannot do for this variant, as in `play reshuffle=true`, or return None."""
    for name, value in variant.rules.differences().items():
        if not SETTINGS[name].lanes:
            return f"play {name}={format_value(value)}"
    if variant.mods:
        return "play mods"
    if variant.deck.is_large:
        return f"play a deck of over {CARDS_IN_A_WORD} cards"
    if variant.deck.lacks_corners:
        return "play cards with fewer than four corners"
    for bot in variant.bots:
        if not isinstance(bot, _LANES_BOTS):
            return "call a Python bot" if isinstance(bot, PythonBot) else f"seat the bot {bot.name}"
        if bot.aware and isinstance(bot, GreedyBot):
            return f"seat the bot {bot.name}"
    if variant.has_aware_bots and variant.deck.has_own_points and min(variant.card_points) < 0:
        return "seat aware bots where a card costs points"
    return None


def check_engine(engine: Engine, variants: Iterable[Variant]) -> None:
    for variant in variants if engine is Engine.LANES else ():
        if obstacle := lanes_obstacle(variant):
            raise InputError(f"The lanes engine cannot {obstacle}. Leave out --engine.")
