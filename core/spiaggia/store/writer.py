"""A folder open for writing, under its lock."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from spiaggia.json_types import Json
from spiaggia.measure.columns import Table
from spiaggia.measure.tally import Tally
from spiaggia.store.folder import Folder, ShardKey
from spiaggia.store.game_set import GameSet
from spiaggia.store.inventory import take_inventory
from spiaggia.store.manifest import Manifest
from spiaggia.store.manifest_file import MANIFEST, manifest_text


@dataclass(frozen=True)
class Shard:
    """The finished files: a Parquet file for each table, and the receipt that holds the tally."""

    key: ShardKey
    games: int
    tables: Mapping[Table, pa.Buffer]
    receipt: bytes


class StudyWriter:
    def __init__(self, folder: Folder, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        found = take_inventory(folder, manifest)
        self.damaged = found.damaged
        self._stored = {key: receipt.games for key, receipt in found.receipts.items()}
        for key in self.damaged:
            self._stored.pop(key, None)
        self.games_stored = sum(self._stored.values())

    def write_manifest(self) -> None:
        self.folder.write_text(MANIFEST, manifest_text(self.manifest))

    def add(self, game_sets: Iterable[GameSet]) -> list[int]:
        """The numbers of these sets, listing the new ones in the manifest."""
        known = list(self.manifest.game_sets)
        numbers = {(game_set.fingerprint, game_set.games): number for number, game_set in enumerate(known)}
        added = []
        for game_set in game_sets:
            added.append(numbers.setdefault((game_set.fingerprint, game_set.games), len(known)))
            if added[-1] == len(known):
                known.append(game_set)
        if len(known) > len(self.manifest.game_sets):
            self.manifest = replace(self.manifest, game_sets=tuple(known), finished=False)
            self.write_manifest()
        return added

    def extend(self, games: int) -> None:
        if games > self.manifest.games:
            self.manifest = replace(self.manifest, games=games, finished=False)
            self.write_manifest()

    def finish(self, outcome: Json) -> None:
        self.manifest = replace(self.manifest, outcome=outcome, finished=True)
        self.write_manifest()

    def lacking(self, game_sets: Sequence[int]) -> Iterator[ShardKey]:
        """Shard by shard across the sets, so that an unfinished study already compares them."""
        for shard in range(max(map(self.manifest.shard_count, game_sets), default=0)):
            for key in (ShardKey(number, shard) for number in game_sets):
                if self._stored.get(key, 0) < self.manifest.shard_size(*key):
                    yield key

    def save(self, shard: Shard) -> None:
        """A shard counts once its receipt is there, so an older receipt goes first and the new one comes last."""
        self.folder.tally_file(shard.key).unlink(missing_ok=True)
        for table, content in shard.tables.items():
            self.folder.write(self.folder.table_file(table, shard.key), content)
        self.folder.write(self.folder.tally_file(shard.key), shard.receipt)
        self.games_stored += shard.games - self._stored.get(shard.key, 0)
        self._stored[shard.key] = shard.games

    def tally(self, game_set: int) -> Tally:
        return self.folder.tally(game_set, range(self.manifest.shard_count(game_set)))
