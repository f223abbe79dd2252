"""Telling a stored game again, from its seed."""

from __future__ import annotations

from typing import Any

import pyarrow.compute as pc
import pyarrow.parquet as pq

from spiaggia.engine.choosing import choose_engine
from spiaggia.errors import DamageError, InputError, did_you_mean
from spiaggia.game.settings import quoted
from spiaggia.runs.folder import Key
from spiaggia.runs.stored import Stored
from spiaggia.story.telling import tell_game
from spiaggia.studies.repairing import check_rules_version


def find_arm(stored: Stored, name: str | None) -> int:
    """By name, or by number from 1. Without either, the first, or the winner of a tune."""
    names = [arm.name for arm in stored.manifest.arms]
    if name is None:
        return stored.manifest.outcome.get("winner", {}).get("arm", 0)
    for candidates in (names, [arm.variant.name for arm in stored.manifest.arms]):
        if name in candidates:
            return candidates.index(name)
    if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(names):
        return int(name) - 1
    hint = did_you_mean(name[:200], names) or f" The first are: {'; '.join(names[:5])}."
    raise InputError(f"There is no variant {quoted(name)}.{hint}")


def _column(stored: Stored, key: Key, table: str, game: int, column: str) -> list[Any] | None:
    """A game's stored values, or None if the table is not kept or is damaged."""
    if table not in stored.receipts[key].files or any(
        f.key == key and f.message.startswith(table) for f in stored.faults
    ):
        return None
    with pq.ParquetFile(stored.folder.file(table, key), page_checksum_verification=True) as file:
        rows = file.read(["game", column])
    return rows.filter(pc.equal(rows["game"], game))[column].to_pylist()


def replay(stored: Stored, game: int, variant: str | None) -> dict[str, Any]:
    manifest = stored.manifest
    check_rules_version(manifest, "replay")
    number = find_arm(stored, variant)
    arm, games = manifest.arms[number], manifest.games_of(number)
    if type(game) is not int or not 1 <= game <= games:
        raise InputError(f"There is no game {quoted(game)}. Choose one from 1 to {games:,}.")
    key = (number, (game - 1) // manifest.shard_games)
    receipt, mend = stored.receipts.get(key), "Mend the folder with `spiaggia verify --repair`."
    if receipt is None and any(fault.key == key for fault in stored.faults):
        raise DamageError(f"The shard that holds game {game:,} is damaged. {mend}")
    if receipt is None or game > receipt.first + receipt.games:
        raise InputError(f"Game {game:,} has not been played yet. Run the same command again to carry on.")
    picks = _column(stored, key, "picks", game, "picks") if arm.variant.uses_python else [b""]
    if not picks:
        raise DamageError(f"The Python bot's stored moves for game {game:,} are damaged. {mend}")
    searching = any(bot.method == "search" for bot in arm.variant.bots)
    story = tell_game(
        arm.variant, arm.seed, game, picks[0], choose_engine(arm.variant, "auto") if searching else "scalar"
    )
    scores = _column(stored, key, "games", game, "score")
    if scores is not None and scores != list(story["totals"]):
        raise DamageError(f"Game {game:,} replays to {story['totals']}, but {scores} is stored. Play the run again.")
    damage = [fault.message for fault in stored.faults]
    return story | {
        "variant": arm.name,
        "deck": arm.variant.deck.to_dict(),
        "checked": scores is not None,
        "damage": damage,
    }
