"""A folder open for writing, under its lock. It never destroys sound games."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from spiaggia.errors import DamageError
from spiaggia.json_types import Json
from spiaggia.measure.columns import StoredTable
from spiaggia.stats.tally import Tally
from spiaggia.store.folder import Folder, ShardKey
from spiaggia.store.game_set import GameSet
from spiaggia.store.inventory import Inventory, check_shard, take_inventory
from spiaggia.store.manifest import Manifest
from spiaggia.store.manifest_file import manifest_text
from spiaggia.store.names import FOREIGN, MANIFEST, SURPLUS
from spiaggia.store.receipts import read_tally

_LOG = logging.getLogger("spiaggia")
_GROWTH = 1.25  # a long search writes its manifest again once it has this many times as many sets
_FEW_SETS = 200


@dataclass(frozen=True)
class Shard:
    """The finished files: a Parquet file for each table, and the receipt that holds the tally."""

    key: ShardKey
    games: int
    tables: Mapping[StoredTable, pa.Buffer]
    receipt: bytes


class StudyWriter:
    def __init__(self, folder: Folder, manifest: Manifest) -> None:
        self.folder, self.manifest, self._surplus = folder, manifest, Folder(folder.path / SURPLUS)
        found = take_inventory(folder, manifest)
        if found.doubts_manifest:
            raise DamageError(
                f"No shard in '{folder.path}' is of the study that its manifest.json describes, so nothing was "
                "changed. "
                "Put the folder's own manifest.json back. If this one is right, move the shards away first."
            )
        self.damaged, self._foreign = found.damaged, set(found.foreign)
        self._stored = {key: receipt.games for key, receipt in found.sound.items()}
        self._numbers = {(one.fingerprint, one.games): number for number, one in enumerate(manifest.game_sets)}
        self._sets_on_disk = len(manifest.game_sets)
        self.games_stored, self.games_wanted = sum(self._stored.values()), manifest.games_wanted

    def write_manifest(self) -> None:
        self.folder.write_text(MANIFEST, manifest_text(self.manifest))
        self._sets_on_disk = len(self.manifest.game_sets)

    def add(self, game_sets: Iterable[GameSet]) -> list[int]:
        """List any new sets in the manifest, and return the numbers of all.

        Writing the manifest at every step would make a long search quadratic. So sets that keep no tables may be
        written later, and a resumed search finds their tallies when it adds them again.
        """
        before, numbers = self.manifest, []
        new: list[GameSet] = []
        for game_set in game_sets:
            following = len(before.game_sets) + len(new)
            numbers.append(self._numbers.setdefault((game_set.fingerprint, game_set.games), following))
            if numbers[-1] == following:
                new.append(game_set)
        if not new:
            return numbers
        self.manifest = manifest = replace(before, game_sets=(*before.game_sets, *new), finished=False)
        added = range(len(before.game_sets), len(manifest.game_sets))
        self.games_wanted += sum(map(manifest.games_of, added))
        may_wait = _FEW_SETS < added.stop < _GROWTH * self._sets_on_disk and not any(map(manifest.tables_of, added))
        if before.finished or not may_wait:
            self.write_manifest()
        found = Inventory()
        for key in self.lacking(added):
            if self.folder.tally_file(key).exists():
                check_shard(self.folder, manifest, key, found)
        for key, receipt in found.sound.items():
            self._count(key, receipt.games)
        return numbers

    def relist(self, game_sets: Sequence[GameSet]) -> None:
        """Put these sets in the places of those that have no games yet, and add any beyond them.

        A study that trains its players first lists its sets with the weights that training starts from.
        """
        begun = {key.game_set for key in (*self._stored, *self.damaged)}
        stored = self.manifest.game_sets
        listed = (*(stored[n] if n in begun else one for n, one in enumerate(game_sets)), *stored[len(game_sets) :])
        if [one.fingerprint for one in listed] != [one.fingerprint for one in stored]:
            self.manifest = replace(self.manifest, game_sets=listed, finished=False)
            self._numbers = {(one.fingerprint, one.games): number for number, one in enumerate(listed)}
            self.games_wanted = self.manifest.games_wanted
            self.write_manifest()

    def note_training(self, name: str, progress: Json) -> None:
        self.manifest = replace(self.manifest, training={**self.manifest.training, name: progress})
        self.write_manifest()

    def aim_at(self, games: int) -> None:
        """Change the games wanted of each set. Shards beyond them wait in `surplus/` until they are wanted again."""
        lower, wanted = games < self.manifest.games, replace(self.manifest, games=games, finished=False)
        if games == self.manifest.games:
            return
        beyond = [key for key in self.folder.shard_keys() if lower and not self._fits(key, wanted)]
        for key in beyond:
            self.folder.move_shard(key, self._surplus)
            self._count(key, 0)
        if beyond:
            _LOG.info("Later games now wait in '%s', for a larger --games. You may delete it.", self._surplus.path)
        self.manifest, self.games_wanted = wanted, wanted.games_wanted
        self.damaged = [key for key in self.damaged if key.shard < wanted.shard_count(key.game_set)]
        self.write_manifest()
        for key, receipt in take_inventory(self._surplus, wanted).sound.items():
            if receipt.games > self._stored.get(key, 0):
                self._surplus.move_shard(key, self.folder)
                self._count(key, receipt.games)

    def drop(self, numbers: Collection[int]) -> None:
        """These sets get no more games than they have."""
        game_sets = tuple(
            replace(one, dropped_at=self.manifest.games) if number in numbers else one
            for number, one in enumerate(self.manifest.game_sets)
        )
        self.manifest = replace(self.manifest, game_sets=game_sets)  # the next `aim_at` writes it

    def _fits(self, key: ShardKey, manifest: Manifest) -> bool:
        return key.game_set >= len(manifest.game_sets) or self._stored.get(key, 1) <= manifest.shard_size(*key)

    def finish(self, outcome: Json) -> None:
        self.manifest = replace(self.manifest, outcome=outcome, finished=True, finished_games=self.manifest.games)
        self.write_manifest()

    def lacking(self, game_sets: Sequence[int]) -> Iterator[ShardKey]:
        """The shards still to play, one from each set in turn, so that an unfinished study can compare the sets."""
        for shard in range(max(map(self.manifest.shard_count, game_sets), default=0)):
            for key in (ShardKey(number, shard) for number in game_sets):
                if self._stored.get(key, 0) < self.manifest.shard_size(*key):
                    yield key

    def save(self, shard: Shard) -> None:
        """A shard counts once its receipt is there, so remove any old receipt first, and write the new one last."""
        if shard.key in self._foreign:
            self._set_aside(shard.key)
        self.folder.remove(self.folder.tally_file(shard.key))
        for table, content in shard.tables.items():
            self.folder.write(self.folder.table_file(table, shard.key), content)
        self.folder.write(self.folder.tally_file(shard.key), shard.receipt)
        self._count(shard.key, shard.games)

    def _set_aside(self, key: ShardKey) -> None:
        places = (Folder(self.folder.path / FOREIGN / str(number)) for number in itertools.count(1))
        place = next(place for place in places if not place.tally_file(key).exists())
        self.folder.move_shard(key, place)
        self._foreign.remove(key)
        _LOG.warning("The shard %s is of another study, and was moved to '%s'.", key.stem, place.path)

    def _count(self, key: ShardKey, games: int) -> None:
        self.games_stored += games - self._stored.get(key, 0)
        self._stored[key] = games

    def tally(self, game_set: int) -> Tally:
        total = Tally()
        for shard in range(self.manifest.shard_count(game_set)):
            total.add(read_tally(self.folder.tally_file(ShardKey(game_set, shard)))[1])
        return total
