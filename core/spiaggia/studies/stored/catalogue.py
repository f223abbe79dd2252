"""Finding stored studies, and saying in words what each one is."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from spiaggia.errors import SpiaggiaError
from spiaggia.game.deck import default_deck
from spiaggia.game.files.rules import PRINTED, load_settings, presets
from spiaggia.game.rules import Rules
from spiaggia.json_types import Json
from spiaggia.mods.mod import parameters_of
from spiaggia.store.manifest import Manifest
from spiaggia.store.names import MANIFEST, STUDY_FILE, TALLIES
from spiaggia.store.reader import StudyReader
from spiaggia.story.phrases import counted, joined, numbers_in_words
from spiaggia.studies.kinds import kind_named
from spiaggia.variants.names import label
from spiaggia.variants.variant import Variant

_REPEATS = {"decks": "over {} drawn decks", "tables": "over line-ups of players"}  # by their keys in a design


def is_study(folder: Path) -> bool:
    """Other programs write a manifest.json too, so that alone is not enough."""
    try:
        return (folder / MANIFEST).is_file() and any((folder / name).exists() for name in (STUDY_FILE, TALLIES))
    except PermissionError:
        return False


def studies_under(top: Path) -> Iterator[Path]:
    """At any depth, but not within a hidden folder or another study."""
    for folder, inside, _ in os.walk(top):
        inside[:] = [name for name in inside if not name.startswith(".")]
        if is_study(Path(folder)):
            inside.clear()
            yield Path(folder)


@functools.cache
def _presets_for(players: int) -> dict[str, Rules]:
    return {name: load_settings(name).rules({"players": players}) for name in presets()}


def _rules_words(rules: Rules) -> str:
    """Name the preset that is nearest to these rules, and the settings that differ from it."""
    near = {name: rules.differences(preset) for name, preset in _presets_for(rules.players).items()}
    name = min(near, key=lambda one: (len(near[one]), one != PRINTED))
    return f"the {name} rules (but {label(near[name])})" if near[name] else f"the {name} rules"


def _game_words(variant: Variant) -> str:
    extras = [f"the mod {mod.name}" for mod in variant.mods]
    if parameters := parameters_of(variant.mods):
        extras[-1] += f" ({label(parameters)})"
    if variant.deck != default_deck():
        extras.append(f"the deck {variant.deck.name}")
    return joined([_rules_words(variant.rules), *extras])


def description(manifest: Manifest) -> str:
    kind, variant = kind_named(manifest.kind), manifest.first_variant
    variants = kind.named_variants(manifest) or [variant]
    players = numbers_in_words(sorted({one.rules.players for one in variants}))
    who = f"{players} {variant.bot_names} players"
    if kind.seats_vary or len({one.bot_names for one in variants}) > 1:
        who = f"{players} players"
    elif variant.has_mixed_bots:
        who = f"{players} players ({', '.join(bot.name for bot in variant.bots)})"
    repeats = (words.format(manifest.design[key]) for key, words in _REPEATS.items() if manifest.design.get(key))
    return ", ".join([f"{kind.purpose(manifest)} {_game_words(variant)}", f"for {who}", *repeats])


def _size(folder: Path) -> int:
    size = 0
    for path in folder.rglob("*"):
        with contextlib.suppress(OSError):  # a run that is going on renames its files
            size += path.lstat().st_size if path.is_file() else 0
    return size


@dataclass(frozen=True)
class Entry:
    """One stored study. Its files' sizes are checked but not their contents, so that a long list is quick."""

    folder: Path
    written: datetime  # when its manifest was last written
    size: int  # in bytes
    words: str  # what it is, or why it cannot be read
    reader: StudyReader | None

    @classmethod
    def read(cls, folder: Path) -> Entry:
        written = datetime.fromtimestamp((folder / MANIFEST).stat().st_mtime).astimezone()
        try:
            reader = StudyReader(folder, thorough=False)
            return cls(folder, written, _size(folder), description(reader.manifest), reader)
        except (SpiaggiaError, OSError) as error:
            return cls(folder, written, _size(folder), str(error), None)

    @property
    def state(self) -> str:
        if not self.reader:
            return "unreadable"
        state = "finished" if self.reader.manifest.finished else "unfinished"
        return f"{state}, but damaged" if self.reader.faults else state

    @property
    def games_words(self) -> str:
        """How many, and from which seed."""
        if not self.reader:
            return ""
        manifest, stored = self.reader.manifest, self.reader.games_stored
        if stored != manifest.games_wanted or not manifest.finished:
            return f"{stored:,} of {counted(manifest.games_wanted, 'game')}, seed {manifest.seed}"
        each = kind_named(manifest.kind).games_each
        return f"{counted(manifest.games, 'game')}{f' a {each}' if each else ''}, seed {manifest.seed}"

    def to_json(self) -> Json:
        found = {
            "folder": str(self.folder),
            "description": self.words,
            "date": self.written.isoformat(timespec="seconds"),
            "bytes": self.size,
            "readable": bool(self.reader),
        }
        if not self.reader:
            return found
        manifest = self.reader.manifest
        return found | {
            "kind": manifest.kind,
            "seed": manifest.seed,
            "games": manifest.games,
            "games_stored": self.reader.games_stored,
            "games_wanted": manifest.games_wanted,
            "finished": manifest.finished,
            "damage": [fault.message for fault in self.reader.faults],
            "command": manifest.command,
        }
