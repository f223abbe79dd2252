"""Bots by name, and from stored results. A kind of bot joins by having a module in this package."""

from __future__ import annotations

import functools
import importlib
import inspect
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from spiaggia.bots.bot import BOT_KINDS, Bot
from spiaggia.bots.python import PythonBot
from spiaggia.errors import InputError, did_you_mean
from spiaggia.game.notation import split_list
from spiaggia.game.settings import quoted
from spiaggia.json_types import Json

BotLike: TypeAlias = "str | Bot | Callable[..., Any]"
BotsLike: TypeAlias = "BotLike | Sequence[BotLike]"


@functools.cache
def _kinds() -> list[type[Bot]]:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        importlib.import_module(f"{__package__}.{module.name}")
    kinds = (kind for kind in BOT_KINDS if not inspect.isabstract(kind))
    return sorted(kinds, key=lambda kind: (not kind.keyword, kind.keyword))


def _choices() -> str:
    return f"The bots are: {', '.join(kind.usage for kind in _kinds() if kind.usage)}."


def make_bot(wanted: BotLike, directory: Path = Path()) -> Bot:
    """A bot from its name, or from a function. Files are found from `directory`."""
    if isinstance(wanted, Bot):
        return wanted
    if callable(wanted):
        return PythonBot.from_function(wanted)
    text = str(wanted).strip()
    keyword, colon, detail = text.partition(":")
    by_keyword = {kind.keyword: kind for kind in _kinds() if kind.keyword}
    kind = by_keyword.get(keyword.lower())
    built_in = kind.from_text(detail if colon else None, directory) if kind else None
    if bot := built_in or PythonBot.from_text(text, directory):
        return bot
    raise InputError(f"Unknown bot {quoted(text)}.{did_you_mean(keyword, by_keyword)} {_choices()}")


def make_bots(wanted: BotsLike, directory: Path = Path()) -> tuple[Bot, ...]:
    """Bots from a list, or from names with commas between them."""
    if isinstance(wanted, str):
        wanted = split_list(wanted)
    listed = list(wanted) if isinstance(wanted, Sequence) else [wanted]
    if not listed:
        raise InputError(f"No bot is named. {_choices()}")
    made = {id(one): make_bot(one, directory) for one in listed}
    return _told_apart([made[id(one)] for one in listed])


def _told_apart(bots: Sequence[Bot]) -> tuple[Bot, ...]:
    """Functions may differ and yet have one name. The later ones get a number."""
    distinct = list(dict.fromkeys(bots))
    numbers = {bot: [other for other in distinct if other.name == bot.name].index(bot) + 1 for bot in distinct}
    return tuple(replace(bot, name=f"{bot.name} #{numbers[bot]}") if numbers[bot] > 1 else bot for bot in bots)


def stored_bot(stored: Json) -> Bot:
    for kind in _kinds():
        if kind.method == stored["method"] and (bot := kind.from_json(stored)):
            return bot
    raise InputError(f"Unknown kind of bot {quoted(stored['method'])}.")


def seat_bots(bots: Sequence[Bot], players: int) -> tuple[Bot, ...]:
    """A bot for each seat, from one for all or one each."""
    if len(bots) not in (1, players):
        raise InputError(f"{len(bots)} bots are named for {players} players. Name one for all seats, or one per seat.")
    return tuple(bots) * (players // len(bots))
