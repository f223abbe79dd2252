"""A folder open for reading. It takes no lock and loads no code."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from spiaggia.errors import DamageError, InputError
from spiaggia.runs.folder import Folder
from spiaggia.runs.manifest import read_manifest
from spiaggia.runs.shell import how_to_mend
from spiaggia.runs.tally import Tally


class Stored:
    def __init__(self, path: Path, thorough: bool = True) -> None:
        self.folder, self.manifest = Folder(path), read_manifest(path)
        found = self.folder.inventory(self.manifest, thorough)
        self.receipts, self.faults = found.receipts, found.faults
        self._shards: dict[int, set[tuple[int, int]]] = defaultdict(set)
        for (arm, shard), receipt in self.receipts.items():
            self._shards[arm].add((shard, receipt.games))

    @property
    def games_stored(self) -> int:
        return sum(receipt.games for receipt in self.receipts.values())

    @property
    def games_wanted(self) -> int:
        return sum(map(self.manifest.games_of, range(len(self.manifest.arms))))

    @property
    def engine(self) -> str:
        return "+".join(sorted({receipt.engine for receipt in self.receipts.values()}))

    def has_games(self, arm: int) -> bool:
        return bool(self._shards[arm])

    def common_shards(self, arms: Sequence[int]) -> list[int]:
        """The shards that all these arms have, so that they are compared on the same deals."""
        return sorted(shard for shard, _ in set.intersection(*(self._shards[arm] for arm in arms)))

    def tally(self, arm: int, shards: Sequence[int] | None = None) -> Tally:
        return self.folder.tally(arm, self.common_shards([arm]) if shards is None else shards)

    def files(self, table: str) -> list[Path]:
        """A table's Parquet files, in order. Refuses if any of them is damaged."""
        damage = [fault.message for fault in self.faults if fault.key and fault.message.startswith((table, "tallies"))]
        if damage:
            raise DamageError(f"The {table} table is damaged: {damage[0]}. {how_to_mend(self.folder.path)}")
        files = [
            self.folder.file(table, key) for key, receipt in sorted(self.receipts.items()) if table in receipt.files
        ]
        if not files and not self.receipts:
            raise InputError(f"'{self.folder.path}' holds no games yet. Run its command again to carry on.")
        if not files:
            raise InputError(f"'{self.folder.path}' has no {table} table. Play the games again with --keep {table}.")
        return files
