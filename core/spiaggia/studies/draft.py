"""From what a user gave to variants."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from spiaggia.bots.bot import Bot
from spiaggia.bots.roster import BotsLike, make_bots, seat_bots
from spiaggia.engine.variant import Variant
from spiaggia.errors import InputError
from spiaggia.game.deck import Deck, default_deck
from spiaggia.game.files.decks import load_deck
from spiaggia.game.files.rules import RulesFile, load_settings, players_in
from spiaggia.game.rules import Rules, Value, parse_settings
from spiaggia.studies.options import GivenOptions, native

PARTS = ("rules", "deck", "bots")  # what a variant may change besides settings


def _open_rules(source: object, directory: Path) -> RulesFile:
    return RulesFile.of("rules", source) if isinstance(source, Rules) else load_settings(str(source), directory)


def _open_deck(source: object, options: GivenOptions) -> Deck:
    if isinstance(source, Deck):
        return source
    path = options.directory / str(source)
    if path not in options.opened_decks:
        options.opened_decks[path] = load_deck(path)
    return options.opened_decks[path]


def _open_bots(source: object, directory: Path) -> tuple[Bot, ...]:
    source = source.strip().removeprefix("[").removesuffix("]") if isinstance(source, str) else source
    return make_bots(cast(BotsLike, source), directory)


@dataclass(frozen=True)
class Changes:
    """What a variant changes, with its files read."""

    settings: Mapping[str, Value] = field(default_factory=dict)
    rules: RulesFile | None = None
    deck: Deck | None = None
    bots: tuple[Bot, ...] | None = None

    @classmethod
    def read(cls, given: Mapping[str, object], options: GivenOptions) -> Changes:
        directory = options.directory
        return cls(
            rules=_open_rules(given["rules"], directory) if "rules" in given else None,
            deck=_open_deck(given["deck"], options) if "deck" in given else None,
            bots=_open_bots(given["bots"], directory) if "bots" in given else None,
            settings=parse_settings({key: native(value) for key, value in given.items() if key not in PARTS}),
        )

    def __or__(self, other: Changes) -> Changes:
        settings = {**self.settings, **other.settings}
        return Changes(settings, other.rules or self.rules, other.deck or self.deck, other.bots or self.bots)


@dataclass(frozen=True)
class VariantDraft:
    """A variant before its parts meet, since bots and a rules file's sections depend on the number of players."""

    file: RulesFile
    settings: Mapping[str, Value]
    deck: Deck
    bots: tuple[Bot, ...]

    @classmethod
    def read(cls, options: GivenOptions, bots: str = "greedy") -> VariantDraft:
        """The baseline that the options describe."""
        raw, typed = options.raw, options.raw.get("settings", {})
        if not isinstance(typed, Mapping):
            raise InputError("settings must be a table of settings and their values.")
        settings = parse_settings(typed)
        for name, value in parse_settings({key: raw[key] for key in ("players", "rounds") if key in raw}).items():
            if settings.setdefault(name, value) != value:
                raise InputError(f"--{name} {value} and --set {name}={settings[name]} disagree. Keep one.")
        parts = Changes.read({"bots": bots} | {key: raw[key] for key in PARTS if key in raw}, options)
        return cls(parts.rules or RulesFile(), settings, parts.deck or default_deck(), parts.bots or ())

    def changed(self, changes: Changes) -> VariantDraft:
        """Another rules file takes this one's place, and outranks the settings here that it also sets."""
        kept = dict(self.settings)
        if file := changes.rules:
            players = players_in({**self.file.settings, **self.settings, **file.settings, **changes.settings})
            named = {*file.settings, *file.for_players.get(players, {})}
            kept = {name: value for name, value in kept.items() if name not in named} | {"players": players}
        settings = {**kept, **changes.settings}
        return VariantDraft(file or self.file, settings, changes.deck or self.deck, changes.bots or self.bots)

    def rules(self) -> Rules:
        return self.file.rules(self.settings)

    def variant(self, name: str) -> Variant:
        rules = self.rules()
        return Variant(name, rules, self.deck, seat_bots(self.bots, rules.players))
