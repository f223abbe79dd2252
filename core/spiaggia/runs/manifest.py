"""`manifest.json`: all that is needed to play a study's games again."""

from __future__ import annotations

import json
import platform
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from spiaggia.bots import Bot
from spiaggia.engine.variant import RULES_VERSION, Variant
from spiaggia.errors import DamageError, InputError
from spiaggia.game.deck import Deck
from spiaggia.game.rules import Rules, format_value
from spiaggia.runs.arm import Arm
from spiaggia.runs.receipts import checksum

FORMAT_VERSION = 1
_PLAIN_FIELDS = (
    "kind", "rules_version", "seed", "games", "finished", "keep", "shard_games", "precision", "command", "design",
    "view", "outcome", "versions",
)  # fmt: skip


def _versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in ("spiaggia", "numba", "pyarrow")}


def _checksum(document: dict[str, Any]) -> str:
    """Of all but the versions, which have checks and messages of their own."""
    content = {key: value for key, value in document.items() if key != "checksum" and "version" not in key}
    return checksum(json.dumps(json.loads(json.dumps(content)), sort_keys=True).encode())


@dataclass
class Manifest:
    """`design` is the kind's own account of its arms, and `outcome` what a search found. `view` changes no game."""

    kind: str
    seed: int
    games: int  # for each arm: as asked, or as far as --precision has got
    keep: str
    shard_games: int
    arms: list[Arm]
    precision: float | None = None
    command: str = ""
    design: dict[str, Any] = field(default_factory=dict)
    view: dict[str, Any] = field(default_factory=dict)
    outcome: dict[str, Any] = field(default_factory=dict)
    finished: bool = False
    rules_version: int = RULES_VERSION
    versions: dict[str, str] = field(default_factory=_versions)

    def games_of(self, arm: int) -> int:
        return self.arms[arm].games or self.games

    def shard_count(self, arm: int) -> int:
        return -(-self.games_of(arm) // self.shard_games)

    def shard_size(self, arm: int, shard: int) -> int:
        return min(self.shard_games, self.games_of(arm) - shard * self.shard_games)

    def to_json(self) -> str:
        """The first arm in full, and each arm as it differs from the first."""
        first = self.arms[0].variant
        decks = {deck: n for n, deck in enumerate(dict.fromkeys(arm.variant.deck for arm in self.arms))}
        bots = {bot: n for n, bot in enumerate(dict.fromkeys(bot for arm in self.arms for bot in arm.variant.bots))}
        arms = [
            {
                "name": arm.variant.name,
                "changes": arm.variant.rules.differences(first.rules),
                "deck": decks[arm.variant.deck],
                "bots": [bots[bot] for bot in arm.variant.bots],
                "seed": arm.seed,
                "labels": arm.labels,
                "extras": arm.extras,
                "games": arm.games,
                "keep": arm.keep,
            }
            for arm in self.arms
        ]
        document = {
            "format_version": FORMAT_VERSION,
            **{name: getattr(self, name) for name in _PLAIN_FIELDS},
            "rules": first.rules.to_dict(),
            "bots": [bot.name for bot in first.bots],
            "decks": [deck.to_dict() for deck in decks],
            "bot_definitions": [bot.to_dict() for bot in bots],
            "arms": arms,
        }
        document["checksum"] = _checksum(document)
        return (
            "{\n" + ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in document.items()) + "\n}\n"
        )

    def differences(self, wanted: Manifest) -> Iterator[str]:
        """Why the games of `wanted` are not these games, more or fewer."""
        for name in ("kind", "rules_version", "seed", "keep", "precision"):
            yield from _differing(name.replace("_", " "), getattr(self, name), getattr(wanted, name))
        for ours, theirs in zip(self.arms, wanted.arms, strict=False):
            yield from _arm_differences(ours.variant, theirs.variant)
        design = json.loads(json.dumps(wanted.design))
        for name in self.design | design:
            yield from _differing(name, self.design.get(name), design.get(name))


def _differing(what: str, stored: Any, wanted: Any) -> Iterator[str]:
    if stored != wanted:
        there, here = ("not set" if value is None else format_value(value)[:200] for value in (stored, wanted))
        yield f"{what} is {there} there, and {here} here"


def _arm_differences(stored: Variant, wanted: Variant) -> Iterator[str]:
    for name, value in stored.rules.differences(wanted.rules).items():
        yield from _differing(name, value, getattr(wanted.rules, name))
    if stored.deck.cards != wanted.deck.cards:
        yield f"the deck has other cards ('{stored.deck.name}' there, '{wanted.deck.name}' here)"
    yield from _differing("bots", stored.bot_names, wanted.bot_names)
    for ours, theirs in zip(stored.bots, wanted.bots, strict=False):
        if ours.name == theirs.name and ours != theirs:
            yield f"the code or weights of the bot '{ours.name}' have changed"


def read_manifest(folder: Path) -> Manifest:
    path = folder / "manifest.json"
    if not path.is_file():
        problem = "has no manifest.json" if folder.is_dir() else "is not a folder"
        raise InputError(f"'{folder}' {problem}. Name the folder that a run or a study wrote, as under results/runs/.")
    try:
        stored = json.loads(path.read_bytes())
        newer = stored["format_version"] > FORMAT_VERSION
        if not newer:
            return _from_json(stored)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise DamageError(
            f"{path} is damaged ({str(error)[:100]}). "
            "Restore it from a copy, or play the games again into a new folder."
        ) from None
    raise InputError(
        f"'{folder}' has format version {stored['format_version']}, and this spiaggia reads up to {FORMAT_VERSION}. "
        "A newer release wrote it: upgrade spiaggia."
    )


def _from_json(stored: dict[str, Any]) -> Manifest:
    if stored["checksum"] != _checksum(stored):
        raise ValueError("it has been altered")
    rules = Rules.from_dict(stored["rules"])
    decks = [Deck.from_dict(deck) for deck in stored["decks"]]
    bots = [Bot.from_dict(bot) for bot in stored["bot_definitions"]]
    arms = [
        Arm(
            Variant(
                arm["name"], rules.changed(arm["changes"]), decks[arm["deck"]], tuple(bots[n] for n in arm["bots"])
            ),
            *(arm[name] for name in ("seed", "labels", "extras", "games", "keep")),
        )
        for arm in stored["arms"]
    ]
    return Manifest(arms=arms, **{name: stored[name] for name in _PLAIN_FIELDS})
