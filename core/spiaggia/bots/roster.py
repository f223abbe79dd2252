"""Bots by name, and from stored results. Each kind of bot has a module in this package."""

from __future__ import annotations

import functools
import importlib
import pkgutil
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from spiaggia.bots.bot import BOT_KINDS, Bot
from spiaggia.bots.careful import CarefulBot
from spiaggia.bots.flaws import ADAPTED, AWARE, FLAWS, PLAYERS, Flaws, flaw_text, split_options
from spiaggia.bots.python import PythonBot
from spiaggia.bots.weight_files import trained_weights
from spiaggia.bots.weights import Weights
from spiaggia.errors import InputError, did_you_mean, quoted
from spiaggia.game.notation import split_list
from spiaggia.json_types import Json

BotLike: TypeAlias = "str | Bot | Callable[..., Any]"
BotsLike: TypeAlias = "BotLike | Sequence[BotLike]"
_WITH_WEIGHTS_FILE = re.compile(r"(?:^|,)\s*(careful:[^:]*?\.toml[^,\]]*)")


@functools.cache
def _kinds() -> list[type[Bot]]:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        importlib.import_module(f"{__package__}.{module.name}")
    return sorted(BOT_KINDS, key=lambda kind: (not kind.keyword, kind.keyword))


def _choices() -> str:
    return f"The bots are: {', '.join(kind.usage for kind in _kinds() if kind.usage)}; and {', '.join(PLAYERS)}."


def make_bot(wanted: BotLike, directory: Path = Path()) -> Bot:
    """A bot from its name, or from a function. Paths are relative to `directory`."""
    if isinstance(wanted, Bot):
        return wanted
    if callable(wanted):
        return PythonBot.from_function(wanted)
    text, flaws, aware = split_options(str(wanted).strip())
    if flaws or aware:
        flawed = with_flaws(make_bot(text, directory), flaws)
        return made_aware(flawed) if aware else flawed
    if text.lower() in PLAYERS:
        return replace(make_bot(PLAYERS[text.lower()]), name=text.lower())
    keyword, colon, detail = text.partition(":")
    by_keyword = {kind.keyword: kind for kind in _kinds() if kind.keyword}
    kind = by_keyword.get(keyword.lower())
    built_in = kind.from_text(detail if colon else None, directory) if kind else None
    if bot := built_in or PythonBot.from_text(text, directory):
        return bot
    raise InputError(f"Unknown bot {quoted(text)}.{did_you_mean(keyword, [*by_keyword, *PLAYERS])} {_choices()}")


def with_flaws(bot: Bot, values: Mapping[str, int]) -> Bot:
    """Give a bot these flaws, and add them to its name."""
    if not values:
        return bot
    if isinstance(bot, PythonBot):
        raise InputError(f"Only a built-in bot can have {' or '.join(values)}. Write it into the code of '{bot.name}'.")
    base, flaws = split_options(bot.name)[0], replace(bot.flaws, **values)
    usual = make_bot(base).flaws if base in PLAYERS else Flaws()
    options = (
        f"+{name}={flaw_text(name, getattr(flaws, name))}"
        for name in FLAWS
        if getattr(flaws, name) != getattr(usual, name)
    )
    return replace(bot, name=base + "".join(options) + AWARE * bot.aware, flaws=flaws)


def made_aware(bot: Bot) -> Bot:
    if not bot.learns:
        reason = " It already plays for what the rules score." if bot.keyword == "search" else ""
        raise InputError(f"Only greedy, careful and the named players take +aware, and not '{bot.name}'.{reason}")
    return bot if bot.aware else replace(bot, name=bot.name + AWARE, aware=True)


def adapted(bot: Bot, weights: Weights | None = None) -> Bot:
    """The bot as --adapt seats it: aware, with these weights or else those it starts from, and with its own flaws.

    `greedy` has no weights, so it plays as `careful` does, but still remembers nothing. Other kinds stay as they are.
    """
    if not bot.learns:
        return bot
    name = bot.name.removesuffix(ADAPTED).removesuffix(AWARE) + ADAPTED
    flaws = bot.flaws if bot.remembers else replace(bot.flaws, memory=0)
    own = bot.weights if isinstance(bot, CarefulBot) else trained_weights()
    return CarefulBot(name, weights or own, flaws=flaws, aware=True)


def _split_names(text: str) -> list[str]:
    """Split at commas, except those in the path of a weights file."""
    names: list[str] = []
    for number, part in enumerate(_WITH_WEIGHTS_FILE.split(text)):
        names += [part] if number % 2 else split_list(part)  # every second part is a match
    return names


def make_bots(wanted: BotsLike, directory: Path = Path()) -> tuple[Bot, ...]:
    """Bots from a list, or from names with commas between them."""
    if isinstance(wanted, str):
        wanted = _split_names(wanted)
    listed = list(wanted) if isinstance(wanted, Sequence) else [wanted]
    if not listed:
        raise InputError(f"No bot is named. {_choices()}")
    made = {id(one): make_bot(one, directory) for one in listed}
    return _told_apart([made[id(one)] for one in listed])


def _told_apart(bots: Sequence[Bot]) -> tuple[Bot, ...]:
    """Number different bots that have the same name, from the second on."""
    distinct = list(dict.fromkeys(bots))
    numbers = {bot: [other for other in distinct if other.name == bot.name].index(bot) + 1 for bot in distinct}
    return tuple(replace(bot, name=f"{bot.name} #{numbers[bot]}") if numbers[bot] > 1 else bot for bot in bots)


def stored_bot(stored: Json) -> Bot:
    method = stored["method"].removesuffix(AWARE)
    for kind in _kinds():
        if (kind.stored_as or kind.method) == method and (bot := kind.from_json(stored)):
            flaws = Flaws(**{name: stored[name] for name in FLAWS if name in stored})
            return replace(bot, flaws=flaws, aware=method != stored["method"])
    raise InputError(f"Unknown kind of bot {quoted(stored['method'])}.")


def seat_bots(bots: Sequence[Bot], players: int) -> tuple[Bot, ...]:
    """A bot for each seat, from one for all or one each."""
    if len(bots) not in (1, players):
        raise InputError(f"{len(bots)} bots are named for {players} players. Name one for all seats, or one per seat.")
    return tuple(bots) * (players // len(bots))
