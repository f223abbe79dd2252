"""Every option, with its type, its reader and its default."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self, get_args

from spiaggia.bots.bot import Bot
from spiaggia.engine.support import Engine
from spiaggia.errors import InputError
from spiaggia.game.deck import Deck, default_deck
from spiaggia.game.files.rules import RulesFile
from spiaggia.game.notation import parse_count, parse_values
from spiaggia.game.rules import SETTINGS, Value
from spiaggia.limits import MAX_THREADS
from spiaggia.mods.mod import Mod
from spiaggia.options.given import Given, GivenOptions, as_list, without_none
from spiaggia.options.own_metrics import Definition, read_definitions
from spiaggia.store.keep import Keep
from spiaggia.variants.draft import VariantDraft, added_mods, parse_changes
from spiaggia.variants.files import Files
from spiaggia.variants.grid import Axis, GridAxis, read_axes, read_grid
from spiaggia.variants.names import label, native
from spiaggia.variants.rivals import ParsedRival, read_rivals

MAX_SEED = 2**63 - 2**16  # leaves room for the further seeds that a study takes


class Rank(NamedTuple):
    """`--rank METRIC` puts the lowest first, and `--rank=-METRIC` the highest."""

    metric: str
    highest_first: bool


def _rank(given: Given) -> Rank | None:
    text = str(given.value).strip()
    return Rank(text.removeprefix("-"), text.startswith("-")) if text else None


def _settings(given: Given) -> dict[str, Value]:
    if not isinstance(given.value, Mapping):
        raise InputError("settings must pair each setting with a value, as a dictionary or a TOML table does.")
    return parse_changes(given.value)


def _player_counts(given: Given) -> tuple[int, ...]:
    """One number, or for an audit several, as in `2..6` or `3,5`."""
    setting, listed = SETTINGS["players"], as_list(given.value)
    counts: list[Value] = []
    for one in listed or [given.value]:
        is_many = isinstance(one, str) and (".." in one or "," in one)
        counts += parse_values(setting, str(one)) if is_many else [setting.parse(native(one))]
    return tuple(count for count in dict.fromkeys(counts) if isinstance(count, int))


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_THREADS)


@dataclass(frozen=True, kw_only=True)
class MachineOptions:
    """Where and how to play. None of them changes a game."""

    out: Annotated[Path | None, Given.path] = None
    threads: Annotated[int, lambda given: given.whole(1, MAX_THREADS)] = field(default_factory=_cores)
    engine: Annotated[Engine, lambda given: given.choice(Engine)] = Engine.AUTO
    scheduler: Annotated[object, lambda given: given.value] = None  # an address or a Dask client
    shard_games: Annotated[int | None, lambda given: given.whole(1, 2**20)] = None
    progress: Annotated[Callable[[int, int], None] | None, Given.function] = None
    on_open: Annotated[Callable[[Path], None] | None, Given.function] = None

    @classmethod
    def names(cls) -> list[str]:
        return [option.name for option in fields(cls)]

    @classmethod
    def read(cls, given: GivenOptions, files: Files | None = None) -> Self:
        """Parse the options that were given, and open the files that they name."""
        given, files, values = without_none(given), files or Files(), dict[str, Any]()
        for option in fields(cls):
            if option.name in given:
                _, read = get_args(option.type)
                values[option.name] = read(Given(option.name, given[option.name], files))
            files.seed = values.get("seed", files.seed)
        return cls(**values)


@dataclass(frozen=True, kw_only=True)
class CommonOptions(MachineOptions):
    """The options that every kind of study takes."""

    games: Annotated[int | None, lambda given: parse_count(given.value)] = None
    seed: Annotated[int, lambda given: given.whole(0, MAX_SEED)] = 1  # before the decks, whose unknown cells it draws
    keep: Annotated[Keep | None, lambda given: given.choice(Keep)] = None
    tolerance: Annotated[float | None, lambda given: given.number(0, 100)] = None
    seconds_per_move: Annotated[float | None, lambda given: given.number(0.01, 3600)] = None
    settings: Annotated[Mapping[str, Value], _settings] = field(default_factory=dict)
    players: Annotated[tuple[int, ...], _player_counts] = ()
    rounds: Annotated[int | None, lambda given: SETTINGS["rounds"].parse(given.value)] = None
    mods: Annotated[tuple[Mod | None, ...], lambda given: given.files.mods(given.value)] = ()
    rules: Annotated[RulesFile, lambda given: given.files.rules(given.value)] = field(default_factory=RulesFile)
    deck: Annotated[Deck | None, lambda given: given.files.deck(given.value)] = None
    bots: Annotated[tuple[Bot, ...], lambda given: given.files.bots(given.value)] = ()

    def baseline(self, default_bots: str = "greedy") -> VariantDraft:
        """The variant that the options describe, before any --vs or grid changes it."""
        if len(self.players) > 1:
            raise InputError("players must be one number here. For several, use audit, or sweep players=2..6.")
        settings = dict(self.settings)
        for name, value in (("players", self.players[0] if self.players else None), ("rounds", self.rounds)):
            if value and settings.setdefault(name, value) != value:
                raise InputError(f"--{name} {value} and --set {name}={settings[name]} disagree. Keep one.")
        bots = self.bots or Files().bots(default_bots)
        return VariantDraft(self.rules, settings, self.deck or default_deck(), bots, added_mods((), self.mods))


@dataclass(frozen=True, kw_only=True)
class Options(CommonOptions):
    """A kind of study takes one of these only if its `StudyKind.options` names it."""

    precision: Annotated[float | None, lambda given: given.number(0.001, 50)] = None
    decks: Annotated[int, lambda given: given.whole(2, 1000)] = 0
    tables: Annotated[bool, Given.switch] = False
    adapt: Annotated[bool, Given.switch] = False
    race: Annotated[bool, Given.switch] = False
    rank: Annotated[Rank | None, _rank] = None
    metrics: Annotated[tuple[Definition, ...], read_definitions] = ()
    vs: Annotated[tuple[ParsedRival, ...], lambda given: read_rivals(as_list(given.value), given.files)] = ()
    grid: Annotated[tuple[GridAxis, ...], lambda given: read_grid(as_list(given.value), given.files)] = ()
    allow: Annotated[tuple[Axis, ...], lambda given: read_axes(as_list(given.value), given.files)] = ()
    goal: Annotated[tuple[str, ...], lambda given: tuple(map(label, as_list(given.value)))] = ()
    trials: Annotated[int, lambda given: given.whole(1, 2000)] = 100
    generations: Annotated[int, lambda given: given.whole(1, 500)] = 24
    against: Annotated[Bot | None, lambda given: given.files.bot(given.value)] = None
    sheet: Annotated[Path | None, lambda given: given.files.path(given.path())] = None
