"""A runner plays only the games that its folder lacks. That is how a study resumes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from spiaggia.engine.support import Engine
from spiaggia.execute.shards import Task
from spiaggia.execute.threads import Executor
from spiaggia.measure.formulas import SAMPLE
from spiaggia.stats.tally import Tally
from spiaggia.store.folder import Folder, ShardKey
from spiaggia.store.game_set import GameSet
from spiaggia.store.manifest import Manifest
from spiaggia.store.names import SURPLUS
from spiaggia.store.receipts import tally_in
from spiaggia.store.writer import Shard, StudyWriter

Progress: TypeAlias = Callable[[int, int], None]  # games played, and games wanted so far


class Runner:
    def __init__(self, writer: StudyWriter, execute: Executor, engine: Engine, progress: Progress | None) -> None:
        self.writer, self._execute, self._engine = writer, execute, engine
        self._progress = progress or (lambda done, total: None)
        self.after_play: Callable[[list[int]], None] = lambda numbers: None  # for users' own metrics
        self.trials_played = self._trials_wanted = 0  # games that are not stored, which count only as progress

    @property
    def manifest(self) -> Manifest:
        return self.writer.manifest

    def play_all(self, games: int) -> None:
        """Bring every set up to this many games."""
        self.writer.aim_at(games)
        self.play_shards(self.writer.lacking(range(len(self.manifest.game_sets))))

    def play(self, game_sets: Iterable[GameSet]) -> list[int]:
        """Play what is lacking of these sets, which may be new to the study. Returns their numbers."""
        numbers = self.writer.add(game_sets)
        self.play_shards(self.writer.lacking(list(dict.fromkeys(numbers))))
        self.after_play(numbers)
        return numbers

    def expect(self, trials: Iterable[int]) -> None:
        """Count these numbers of games, which `try_out` will play, among those that are wanted."""
        self._trials_wanted += sum(trials)

    def try_out(self, game_sets: Sequence[GameSet], games: int) -> list[Tally]:
        """Play these sets without storing them. The games come from beyond the sample, so they have no details."""
        tallies = [Tally() for _ in game_sets]

        def count(shard: Shard) -> None:
            tallies[shard.key.game_set].add(tally_in(shard.receipt))
            self.trials_played += shard.games
            self._show_progress()

        self._execute(
            (
                Task(one, ShardKey(number, 0), SAMPLE, games, {}, self._engine, "")
                for number, one in enumerate(game_sets)
            ),
            count,
        )
        return tallies

    def end_search(self) -> None:
        """Make the folder agree with its manifest, even if a resumed search went another way than before.

        Sets that it began and did not come back to are played to the end. Shards that it stored ahead of its manifest,
        and that now belong to no set, move to `surplus/`.
        """
        manifest, folder = self.manifest, self.writer.folder
        self.play_all(manifest.games)
        for key in folder.shard_keys():
            if key.game_set >= len(manifest.game_sets) or key.shard >= manifest.shard_count(key.game_set):
                folder.move_shard(key, Folder(folder.path / SURPLUS))

    def play_shards(self, keys: Iterable[ShardKey]) -> None:
        def save(shard: Shard) -> None:
            self.writer.save(shard)
            self._show_progress()

        self._show_progress()
        self._execute((Task.of(self.manifest, key, self._engine) for key in keys), save)

    def _show_progress(self) -> None:
        self._progress(self.writer.games_stored + self.trials_played, self.writer.games_wanted + self._trials_wanted)
