"""A folder open for writing. Asked for games, it plays those that it lacks, which is all there is to resuming."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from spiaggia.runs.arm import Arm
from spiaggia.runs.folder import Folder, Key
from spiaggia.runs.manifest import Manifest
from spiaggia.runs.shards import Shard, Task
from spiaggia.runs.tally import Tally
from spiaggia.runs.threads import Executor

Progress = Callable[[int, int], None]  # games stored, and games wanted so far


class Lab:
    def __init__(
        self, folder: Folder, manifest: Manifest, execute: Executor, engine: str, progress: Progress | None
    ) -> None:
        self.folder, self.manifest, self._execute, self._engine = folder, manifest, execute, engine
        self._progress = progress or (lambda done, total: None)
        found = folder.inventory(manifest)
        self.damaged = damaged = {fault.key for fault in found.faults if fault.key}
        self._stored = {key: receipt.games for key, receipt in found.receipts.items() if key not in damaged}
        self.games_stored = sum(self._stored.values())

    def add(self, arms: Iterable[Arm]) -> list[int]:
        """The numbers of these arms, listing the new ones in the manifest."""
        known = self.manifest.arms
        numbers = {(arm.fingerprint, arm.games): number for number, arm in enumerate(known)}
        before, added = len(known), []
        for arm in arms:
            added.append(numbers.setdefault((arm.fingerprint, arm.games), len(known)))
            if added[-1] == len(known):
                known.append(arm)
        if len(known) > before:
            self.manifest.finished = False
            self.folder.write_manifest(self.manifest)
        return added

    def extend(self, games: int) -> None:
        if games > self.manifest.games:
            self.manifest.games, self.manifest.finished = games, False
            self.folder.write_manifest(self.manifest)

    def play(self, arms: Sequence[int] | None = None) -> None:
        """Play what is lacking of these arms, or of all."""
        self.play_shards(self._lacking(range(len(self.manifest.arms)) if arms is None else list(dict.fromkeys(arms))))

    def play_shards(self, keys: Iterable[Key]) -> None:
        manifest = self.manifest
        total = sum(map(manifest.games_of, range(len(manifest.arms))))

        def save(shard: Shard) -> None:
            self.folder.write_shard(shard.key, shard.tables, shard.receipt)
            self.games_stored += shard.games - self._stored.get(shard.key, 0)
            self._stored[shard.key] = shard.games
            self._progress(self.games_stored, total)

        self._progress(self.games_stored, total)
        self._execute(map(self._task, keys), save)

    def tally(self, arm: int) -> Tally:
        return self.folder.tally(arm, range(self.manifest.shard_count(arm)))

    def finish(self) -> None:
        self.manifest.finished = True
        self.folder.write_manifest(self.manifest)

    def _lacking(self, arms: Sequence[int]) -> Iterator[Key]:
        """Shard by shard across the arms, so that an unfinished study already compares them."""
        manifest = self.manifest
        for shard in range(max(map(manifest.shard_count, arms), default=0)):
            for arm in arms:
                if self._stored.get((arm, shard), 0) < manifest.shard_size(arm, shard):
                    yield arm, shard

    def _task(self, key: Key) -> Task:
        manifest, arm = self.manifest, self.manifest.arms[key[0]]
        first = key[1] * manifest.shard_games
        return Task(arm, key, first, manifest.shard_size(*key), arm.keep or manifest.keep, self._engine)
