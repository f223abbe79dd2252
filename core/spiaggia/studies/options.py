"""The options that every study takes. They are the command line's flags, and the keys of a study file."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from spiaggia.bots import BotsLike
from spiaggia.engine.variant import Variant
from spiaggia.errors import InputError, did_you_mean
from spiaggia.game.deck import Deck
from spiaggia.game.rules import Rules
from spiaggia.game.settings import quoted, whole_number

MAX_SEED = 2**63 - 2**16  # leaves room for the further seeds that a study takes
DEFAULT_TOLERANCE = 1.0
DEFAULT_SECONDS_PER_MOVE = 5.0


class Options(TypedDict, total=False):
    """docs/python.md describes each."""

    games: int | str | None
    seed: int | None
    players: int | None
    rounds: int | None
    bots: BotsLike | None
    rules: Rules | str | Path | None
    settings: Mapping[str, object] | None
    deck: Deck | str | Path | None
    keep: str | None
    precision: float | None
    decks: int | None
    tolerance: float | None
    seconds_per_move: float | None
    # These change no result.
    out: str | Path | None
    threads: int | None
    engine: str | None
    scheduler: Any
    shard_games: int | None
    progress: Callable[[int, int], None] | None
    on_open: Callable[[Path], None] | None


MACHINE_OPTIONS = ("out", "threads", "engine", "scheduler", "shard_games", "progress", "on_open")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def whole(options: Mapping[str, Any], name: str, default: int, low: int, high: int) -> int:
    value = whole_number(options.get(name, default))
    if value is None or not low <= value <= high:
        raise InputError(f"{flag(name)} must be a whole number from {low:,} to {high:,}, not {quoted(options[name])}.")
    return value


def number(raw: object) -> float:
    """NaN if it is none. A decimal comma is welcome."""
    try:
        return math.nan if isinstance(raw, bool) else float(str(raw).replace(",", "."))
    except ValueError:
        return math.nan


def measure(options: Mapping[str, Any], name: str, default: float, low: float, high: float) -> float:
    value = number(options.get(name, default))
    if not low <= value <= high:
        raise InputError(f"{flag(name)} must be a number from {low:g} to {high:g}, not {quoted(options[name])}.")
    return value


def choice(options: Mapping[str, Any], name: str, default: str, choices: Sequence[str]) -> str:
    value = str(options.get(name, default)).strip().lower()
    if value not in choices:
        hint = did_you_mean(value[:60], choices)
        raise InputError(f"{flag(name)} must be one of {', '.join(choices)}, not {quoted(options[name])}.{hint}")
    return value


def engine_for(options: Mapping[str, Any], variants: Sequence[Variant]) -> str:
    engine = choice(options, "engine", "auto", ("auto", "lanes", "scalar"))
    if engine == "lanes" and any(variant.uses_python for variant in variants):
        raise InputError("The lanes engine cannot call a Python bot. Leave out --engine.")
    return engine


def view_of(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that change how results are read, but no game."""
    return {
        "tolerance": measure(options, "tolerance", DEFAULT_TOLERANCE, 0, 100),
        "seconds_per_move": measure(options, "seconds_per_move", DEFAULT_SECONDS_PER_MOVE, 0.01, 3600),
    }
