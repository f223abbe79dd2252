"""What a folder really holds, checked against its manifest and its receipts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from spiaggia.errors import DamageError
from spiaggia.measure.columns import Table
from spiaggia.store.folder import TALLIES, Folder, ShardKey
from spiaggia.store.manifest import Manifest
from spiaggia.store.receipts import Receipt, file_checksum, read_receipt


@dataclass(frozen=True)
class Fault:
    message: str
    key: ShardKey | None = None  # the shard to play again, if that would mend it
    table: Table | None = None  # the one that is damaged; with a key and no table, the whole shard is

    def spoils(self, table: Table) -> bool:
        return self.key is not None and self.table in (None, table)


@dataclass
class Inventory:
    """`receipts` has the shards whose tallies are sound, even if their tables are not."""

    receipts: dict[ShardKey, Receipt] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)

    @property
    def damaged(self) -> list[ShardKey]:
        return sorted({fault.key for fault in self.faults if fault.key})


def _expected(manifest: Manifest, key: ShardKey | None) -> bool:
    return key is not None and key.game_set < len(manifest.game_sets) and key.shard < manifest.shard_count(key.game_set)


def take_inventory(folder: Folder, manifest: Manifest, thorough: bool = True) -> Inventory:
    """Check every file against its receipt; unless `thorough`, the tables by size alone."""
    found = Inventory()
    for path in sorted((folder.path / TALLIES).glob("*.tally")):
        key = ShardKey.of(path)
        if key is None or not _expected(manifest, key):
            continue
        try:
            found.receipts[key] = receipt = _receipt(folder, manifest, key)
            found.faults += _table_faults(folder, key, receipt, thorough)
        except DamageError as error:
            found.faults.append(Fault(str(error), key))
    for number in range(len(manifest.game_sets) if manifest.finished else 0):
        for key in (ShardKey(number, shard) for shard in range(manifest.shard_count(number))):
            if key not in found.receipts and not folder.tally_file(key).exists():
                found.faults.append(Fault(f"{TALLIES}/{folder.tally_file(key).name} is missing", key))
    for table in Table:
        for path in sorted((folder.path / table).glob("*.parquet")):
            if not _expected(manifest, ShardKey.of(path)):
                found.faults.append(Fault(f"{table}/{path.name} is not part of this run; move it away"))
    return found


def _receipt(folder: Folder, manifest: Manifest, key: ShardKey) -> Receipt:
    path = folder.tally_file(key)
    receipt, size = read_receipt(path), manifest.shard_size(*key)
    fits = receipt.games == size or (receipt.games < size and not manifest.finished)
    place = (manifest.game_sets[key.game_set].fingerprint, key.shard * manifest.shard_games)
    if not fits or (receipt.fingerprint, receipt.first) != place:
        raise DamageError(f"{TALLIES}/{path.name} holds other games than manifest.json describes")
    return receipt


def _table_faults(folder: Folder, key: ShardKey, receipt: Receipt, thorough: bool) -> Iterator[Fault]:
    for table, (size, checksum) in receipt.files.items():
        path = folder.table_file(table, key)
        name = f"{table}/{path.name}"
        if not path.is_file():
            yield Fault(f"{name} is missing", key, table)
        elif path.stat().st_size < size:
            yield Fault(f"{name} is truncated", key, table)
        elif path.stat().st_size > size or (thorough and file_checksum(path) != checksum):
            yield Fault(f"{name} is altered", key, table)
