"""A balance laboratory for Tipi da spiaggia. The names listed here are the public API; the modules are private."""

from __future__ import annotations

import importlib
import logging
from typing import TYPE_CHECKING, Any

from spiaggia.errors import BotError, DamageError, InputError, SpiaggiaError

if TYPE_CHECKING:
    from spiaggia.api import cards, compare, ladder, open_study, run, run_study, sweep, tournament, train, tune
    from spiaggia.bots.observation import STOP, Move, Observation
    from spiaggia.game.deck import Card, Deck, default_deck
    from spiaggia.game.deck_files import load_deck, save_deck
    from spiaggia.game.families import draw_deck
    from spiaggia.game.rules import Rules
    from spiaggia.study import Study

__all__ = [
    "STOP", "BotError", "Card", "DamageError", "Deck", "InputError", "Move", "Observation", "Rules", "SpiaggiaError",
    "Study", "cards", "compare", "default_deck", "draw_deck", "ladder", "load_deck", "open_study", "run", "run_study",
    "save_deck", "sweep", "tournament", "train", "tune",
]  # fmt: skip

# Lightest first: a name is imported when it is first used, so that `--help` never waits for Numba.
_HOMES = ("game.rules", "game.deck", "game.deck_files", "game.families", "bots.observation", "api")

logging.getLogger("spiaggia").addHandler(logging.NullHandler())


def __getattr__(name: str) -> Any:
    if name in __all__:
        for home in _HOMES:
            if hasattr(module := importlib.import_module(f"spiaggia.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'spiaggia' has no attribute '{name}'")


def __dir__() -> list[str]:
    return list(__all__)
