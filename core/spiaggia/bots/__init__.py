"""Bots as data: their names, how they choose, and how they are stored with a run."""

from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from spiaggia.bots import python
from spiaggia.bots.ranking import GREEDY, Ranking, Weights
from spiaggia.bots.weight_files import load_weights, trained_weights
from spiaggia.errors import InputError, did_you_mean
from spiaggia.game.parsing import parse_count, split_list
from spiaggia.game.settings import quoted

MAX_SIMULATIONS = 100_000
DEFAULT_SIMULATIONS = 256
_CHOICES = "random, greedy, careful, careful:WEIGHTS.toml, search:N, FILE.py:FUNCTION or MODULE:FUNCTION"


@dataclass(frozen=True)
class Bot:
    """`method` is random, ranking, search, python or person. A search bot's `weights` guide its rollouts."""

    name: str
    method: str
    weights: Weights | None = None
    simulations: int = 0
    code: str = ""  # a hash of a Python bot's source
    function: Callable[..., Any] | None = field(default=None, compare=False, repr=False)

    @property
    def fast(self) -> bool:
        """Whether the lanes engine can play this bot."""
        return self.method in ("random", "ranking")

    @functools.cached_property
    def ranking(self) -> Ranking | None:
        return self.weights.ranking() if self.weights else GREEDY if self.method == "ranking" else None

    def to_dict(self) -> dict[str, Any]:
        stored = {"name": self.name, "method": self.method, "simulations": self.simulations, "code": self.code}
        return stored | ({"weights": dataclasses.asdict(self.weights)} if self.weights else {})

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Bot:
        """Loads no code: a Python bot comes back without its function."""
        weights = Weights(**stored["weights"]) if "weights" in stored else None
        return cls(stored["name"], stored["method"], weights, stored["simulations"], stored["code"])


BotLike: TypeAlias = "str | Bot | Callable[..., Any]"
BotsLike: TypeAlias = "BotLike | Sequence[BotLike]"


def make_bot(wanted: BotLike) -> Bot:
    """A bot from its name, or from a function."""
    if isinstance(wanted, Bot):
        return wanted
    if callable(wanted):
        name = f"{wanted.__module__}:{getattr(wanted, '__name__', type(wanted).__name__)}"
        return Bot(name, "python", code=python.code_hash(wanted), function=wanted)
    text = str(wanted).strip()
    kind, colon, detail = text.partition(":")
    kind = kind.lower()
    if kind in ("random", "greedy") and not colon:
        return Bot(kind, "random" if kind == "random" else "ranking")
    if kind == "careful":
        name = f"careful:{detail}" if colon else kind
        return Bot(name, "ranking", load_weights(Path(detail)) if colon else trained_weights())
    if kind == "search":
        simulations = parse_count(detail, "simulations in search:N") if colon else DEFAULT_SIMULATIONS
        if simulations > MAX_SIMULATIONS:
            raise InputError(f"{quoted(text)} asks for too many simulations. The limit is {MAX_SIMULATIONS:,}.")
        return Bot(f"search:{simulations}", "search", trained_weights(), simulations)
    if re.fullmatch(r".+:[^\W\d]\w*", text):
        function, code = python.load_function(text)
        return Bot(text, "python", code=code, function=function)
    hint = did_you_mean(kind, ("random", "greedy", "careful", "search"))
    raise InputError(f"Unknown bot {quoted(text)}.{hint} The bots are: {_CHOICES}.")


def make_bots(wanted: BotsLike) -> tuple[Bot, ...]:
    """Bots from a list, or from names with commas between them."""
    if isinstance(wanted, str):
        wanted = split_list(wanted)
    bots = tuple(map(make_bot, wanted)) if isinstance(wanted, Sequence) else (make_bot(wanted),)
    if not bots:
        raise InputError(f"No bot is named. The bots are: {_CHOICES}.")
    return bots


def seat_bots(bots: Sequence[Bot], players: int) -> tuple[Bot, ...]:
    """A bot for each seat, from one for all or one each."""
    if len(bots) not in (1, players):
        raise InputError(f"{len(bots)} bots are named for {players} players. Name one for all seats, or one per seat.")
    return tuple(bots) * (players // len(bots))
