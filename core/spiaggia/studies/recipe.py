"""From what a user typed to variants."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spiaggia.bots import Bot, make_bots, seat_bots
from spiaggia.engine.variant import Variant
from spiaggia.errors import InputError
from spiaggia.game.deck import Deck, default_deck
from spiaggia.game.deck_checks import deck_warnings
from spiaggia.game.deck_files import load_deck
from spiaggia.game.parsing import parse_assignments
from spiaggia.game.rules import Rules, format_value, parse_settings
from spiaggia.game.rules_files import RulesFile, load_settings

PARTS = ("rules", "deck", "bots")  # what a variant may change besides settings
_DECK_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")


def open_deck(source: Deck | str | Path) -> Deck:
    if isinstance(source, Deck):
        return source
    deck = load_deck(str(source))
    for warning in deck_warnings(deck):
        logging.getLogger("spiaggia").warning("%s: %s", source, warning)
    return deck


def load_part(key: str, value: Any) -> Any:
    """A rules file, deck or bots, read once however many variants use it."""
    if key == "rules":
        return value if isinstance(value, RulesFile) else load_settings(str(value))
    if key == "deck":
        return open_deck(value)
    return make_bots(value.strip().removeprefix("[").removesuffix("]") if isinstance(value, str) else value)


@dataclass(frozen=True)
class Recipe:
    """A variant before its parts meet, since bots and a rules file's sections depend on the number of players."""

    file: RulesFile
    settings: Mapping[str, Any]
    deck: Deck
    bots: tuple[Bot, ...]

    @classmethod
    def from_options(cls, options: Mapping[str, Any], bots: str = "greedy") -> Recipe:
        if not isinstance(options.get("settings", {}), Mapping):
            raise InputError("settings must be a table of settings and their values.")
        settings = parse_settings(options.get("settings", {}))
        for name, value in parse_settings(
            {key: options[key] for key in ("players", "rounds") if key in options}
        ).items():
            if settings.setdefault(name, value) != value:
                raise InputError(f"--{name} {value} and --set {name}={settings[name]} disagree. Keep one.")
        return cls(
            load_part("rules", options["rules"]) if "rules" in options else RulesFile(),
            settings,
            open_deck(options["deck"]) if "deck" in options else default_deck(),
            load_part("bots", options.get("bots", bots)),
        )

    def changed(self, changes: Mapping[str, Any]) -> Recipe:
        """Another rules file takes this one's place, and outranks the settings here that it also sets."""
        parts = {key: load_part(key, changes[key]) for key in PARTS if key in changes}
        settings = parse_settings({key: value for key, value in changes.items() if key not in PARTS})
        file, kept = parts.get("rules", self.file), dict(self.settings)
        if "rules" in parts:
            players = {"players": self.rules().players, **file.settings, **settings}["players"]
            named = {*file.settings, *file.for_players.get(players, {})}
            kept = {name: value for name, value in kept.items() if name not in named} | {"players": players}
        return replace(self, file=file, settings=kept | settings, **{k: v for k, v in parts.items() if k != "rules"})

    def rules(self) -> Rules:
        return self.file.rules(self.settings)

    def variant(self, name: str) -> Variant:
        rules = self.rules()
        return Variant(name, rules, self.deck, seat_bots(self.bots, rules.players))

    def against(self, text: str) -> Recipe:
        """The recipe for a `--vs`: assignments, a deck file, a rules file or a preset."""
        if "=" in text and not Path(text[:200]).is_file():
            return self.changed(parse_assignments(text))
        return self.changed({"deck" if text.lower().endswith(_DECK_SUFFIXES) else "rules": text})


def native(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def typed(value: Any) -> str:
    """A variant's value as it is typed, since a variant is named and stored that way."""
    value = native(value)
    items = value if isinstance(value, list | tuple) else [value]
    if any(isinstance(item, Deck | Rules | Bot) or callable(item) for item in items):
        raise InputError(
            "A variant takes settings and names, not objects. Give rules as a dictionary of changes, a deck as a file "
            "from save_deck, and a bot as FILE.py:FUNCTION."
        )
    return format_value(value)


def assignments(changes: Mapping[str, Any]) -> str:
    """As typed after `--vs`."""
    return ",".join(f"{key}={typed(value)}" for key, value in changes.items())


def texts(raw: Any, what: str) -> list[str]:
    """One text or several, with tables of changes written as assignments."""
    items = [raw] if isinstance(raw, str | Path | Mapping | Deck | Rules) else raw
    if not isinstance(items, Sequence):
        raise InputError(f"{what} must be a list.")
    return [assignments(item) if isinstance(item, Mapping) else typed(item) for item in items]
