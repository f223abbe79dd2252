"""`manifest.json`. Every earlier format is brought up to date as it is read, and the file is left as it is."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path

from spiaggia.bots.roster import stored_bot
from spiaggia.errors import DamageError, InputError
from spiaggia.game.deck import Deck
from spiaggia.game.rules import Rules
from spiaggia.json_types import Json
from spiaggia.measure.columns import COLUMNS, StoredTable
from spiaggia.measure.extras import Extras
from spiaggia.mods.mod import Code, Mod
from spiaggia.stats.own_sums import OwnSums
from spiaggia.store.game_set import GameSet, Probe
from spiaggia.store.keep import Keep
from spiaggia.store.manifest import Manifest, OwnMetric, View
from spiaggia.store.names import MANIFEST, STUDY_FILE, is_own_name
from spiaggia.store.receipts import checksum
from spiaggia.variants.variant import Variant

FORMAT_VERSION = 2
_PLAIN_FIELDS = (
    "kind", "rules_version", "seed", "games", "finished", "shard_games", "precision", "command", "design", "outcome",
    "versions", "finished_games", "identity", "inputs",
)  # fmt: skip
_FORMAT_1_COLUMNS = {
    "games": ["game", "seat", "bot", "score", "win"],
    "rounds": [
        "game", "round", "seat", "score", "pile", "turns", "plays", "captures", "passes", "prizes", "tipo_points",
        "special_points", "series_points", "photo_points", "order_points", "starter", "end", "rescues",
    ],
    "picks": ["game", "picks"],
}  # fmt: skip
_NOT_IN_FORMAT_1 = {
    "columns": _FORMAT_1_COLUMNS,
    "finished_games": 0,
    "identity": "",
    "inputs": {},
    "mod_definitions": [],
    "own_metrics": {},
}


def _checksum(document: Json) -> str:
    """Hash all but the version fields, which have checks and messages of their own."""
    content = {key: value for key, value in document.items() if key != "checksum" and "version" not in key}
    return checksum(json.dumps(json.loads(json.dumps(content)), sort_keys=True).encode())


def manifest_text(manifest: Manifest) -> str:
    """The first set's rules in full, and each set as it differs from the first. The file calls the sets `arms`."""
    first, variants = manifest.first_variant, manifest.variants
    decks = {deck: n for n, deck in enumerate(dict.fromkeys(variant.deck for variant in variants))}
    bots = {bot: n for n, bot in enumerate(dict.fromkeys(bot for variant in variants for bot in variant.bots))}
    mods: dict[tuple[str, Code], tuple[int, Mod]] = {}  # each source is written once
    for mod in (mod for variant in variants for mod in variant.mods):
        mods.setdefault((mod.name, mod.code), (len(mods), mod))
    arms = [
        {
            "name": game_set.variant.name,
            "changes": game_set.variant.rules.differences(first.rules),
            "deck": decks[game_set.variant.deck],
            "bots": [bots[bot] for bot in game_set.variant.bots],
            "mods": [[mods[mod.name, mod.code][0], mod.settings] for mod in game_set.variant.mods],
            "seed": game_set.seed,
            "labels": game_set.labels,
            "extras": game_set.extras or "",
            "games": game_set.games or 0,
            "keep": game_set.keep or "",
            **({"thinned": True} if game_set.thinned else {}),
            **({"dropped_at": game_set.dropped_at} if game_set.dropped_at else {}),
            **({"probe": game_set.probe._asdict()} if game_set.probe else {}),
        }
        for game_set in manifest.game_sets
    ]
    document = {
        "format_version": FORMAT_VERSION,
        **{name: getattr(manifest, name) for name in _PLAIN_FIELDS},
        "keep": manifest.keep,
        "view": asdict(manifest.view),
        "columns": manifest.columns,
        "rules": first.rules.to_dict(),
        "bots": [bot.name for bot in first.bots],
        "decks": [deck.to_dict() for deck in decks],
        "bot_definitions": [bot.to_json() for bot in bots],
        "mod_definitions": [mod.to_json() for _, mod in mods.values()],
        "arms": arms,
        "own_metrics": {
            name: {"definition": own.definition, "by_set": {str(n): sums.to_json() for n, sums in own.by_set.items()}}
            for name, own in manifest.own_metrics.items()
        },
        **({"training": manifest.training} if manifest.training else {}),
    }
    document["checksum"] = _checksum(document)
    return "{\n" + ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in document.items()) + "\n}\n"


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        problem = "has no manifest.json" if folder.is_dir() else "is not a folder"
        raise InputError(f"'{folder}' {problem}. Name the folder of a run or a study. `spiaggia runs` lists them.")
    try:
        stored = json.loads(path.read_bytes())
        newer = stored["format_version"] > FORMAT_VERSION
        if not newer and stored["checksum"] != _checksum(stored):
            raise ValueError("it has been altered")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise DamageError(
            f"{path} is damaged ({str(error)[:100]}). "
            "Restore it from a copy, or play the games again into a new folder."
        ) from None
    if newer:
        raise InputError(
            f"'{folder}' has format version {stored['format_version']}, and this spiaggia reads up to "
            f"{FORMAT_VERSION}. A newer release wrote it: upgrade spiaggia."
        )
    try:
        return _from_json(_NOT_IN_FORMAT_1 | stored)
    except (ValueError, LookupError, TypeError, AttributeError) as error:  # the checksum holds, so it is as written
        raise InputError(
            f"'{folder}' uses something that this spiaggia lacks ({str(error)[:100]}). "
            "A newer release wrote it: upgrade spiaggia."
        ) from None


def _columns(stored: Json) -> dict[StoredTable, tuple[str, ...]]:
    columns = {StoredTable(table): tuple(names) for table, names in stored.items()}
    for table, names in columns.items():
        for name in set(names) - {column.name for column in COLUMNS[table]}:
            raise ValueError(f"the column {name}")
    return columns


def _from_json(stored: Json) -> Manifest:
    if not all(map(is_own_name, set(stored["inputs"]) - {STUDY_FILE})):
        raise ValueError("a file of an unknown name")
    rules = Rules.from_dict(stored["rules"])
    decks = [Deck.from_dict(deck) for deck in stored["decks"]]
    bots = [stored_bot(bot) for bot in stored["bot_definitions"]]
    mods = [Mod.from_json(mod) for mod in stored["mod_definitions"]]
    game_sets = tuple(
        GameSet(
            Variant(
                arm["name"],
                rules.changed(arm["changes"]),
                decks[arm["deck"]],
                tuple(bots[number] for number in arm["bots"]),
                tuple(mods[number].changed(settings) for number, settings in arm.get("mods", ())),
            ),
            seed=arm["seed"],
            labels=arm["labels"],
            extras=Extras(arm["extras"]) if arm["extras"] else None,
            games=arm["games"] or None,
            keep=Keep(arm["keep"]) if arm["keep"] else None,
            thinned=arm.get("thinned", False),
            dropped_at=arm.get("dropped_at"),
            probe=Probe(**arm["probe"]) if "probe" in arm else None,
        )
        for arm in stored["arms"]
    )
    return Manifest(
        game_sets=game_sets,
        keep=Keep(stored["keep"]),
        view=View(**stored["view"]),
        columns=_columns(stored["columns"]),
        training=stored.get("training", {}),
        own_metrics={
            name: OwnMetric(own["definition"], {int(n): OwnSums.from_json(sums) for n, sums in own["by_set"].items()})
            for name, own in stored["own_metrics"].items()
        },
        **{name: stored[name] for name in _PLAIN_FIELDS}
        | ({"finished_games": stored["games"]} if stored["finished"] else {}),
    )
