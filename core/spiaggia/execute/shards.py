"""A shard is a range of one set's games. Threads and Dask workers play it with the same function."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from spiaggia.bots.bot import Bot
from spiaggia.bots.search import SearchBot
from spiaggia.engine.dealer import Dealer
from spiaggia.engine.selection import select_engine
from spiaggia.engine.support import Engine
from spiaggia.errors import InputError
from spiaggia.measure.batch import Batch
from spiaggia.measure.columns import StoredTable, columns_named, table_rows
from spiaggia.measure.counting import count_batch
from spiaggia.measure.extras import Extras
from spiaggia.measure.formulas import SAMPLE
from spiaggia.stats.tally import Tally
from spiaggia.store.folder import ShardKey
from spiaggia.store.game_set import GameSet
from spiaggia.store.manifest import Manifest
from spiaggia.store.parquet import parquet_writer
from spiaggia.store.receipts import Receipt, checksum, write_receipt
from spiaggia.store.writer import Shard
from spiaggia.variants.variant import RULES_VERSION, Variant

_ROWS_A_BATCH = 100_000  # of the rounds table; a batch is a row group, and stays in the CPU's cache
_BATCHES_A_SHARD = 8
_TRIALS = 8  # how many times slower bots may be, if they try their answers
_SHARDS_A_BUNDLE = 4
_LIGHT_BATCHES = 4  # joined where few rows are stored, since threads wait for each other between batches


@dataclass(frozen=True)
class Task:
    game_set: GameSet
    key: ShardKey
    first: int  # counting from 0
    games: int
    columns: Mapping[StoredTable, tuple[str, ...]]  # of the tables to write
    engine: Engine
    place: str
    rules_version: int = RULES_VERSION

    @classmethod
    def of(cls, manifest: Manifest, key: ShardKey, engine: Engine) -> Task:
        columns = {table: manifest.columns[table] for table in manifest.tables_of(key.game_set)}
        first = key.shard * manifest.shard_games
        game_set, place = manifest.game_sets[key.game_set], manifest.place_of(key.game_set)
        return cls(game_set, key, first, manifest.shard_size(*key), columns, engine, place)


def _work(bot: Bot) -> int:
    """Roughly what a slow bot's decision costs, in simulations."""
    return bot.simulations + 200 if isinstance(bot, SearchBot) else 2000


def batch_games(variant: Variant) -> int:
    """The games in a batch: a power of two that takes under a second, so that Ctrl-C is answered soon."""
    rules = variant.rules
    games = _ROWS_A_BATCH // (rules.rounds * rules.players * (_TRIALS if variant.asks else 1))
    if not variant.fast:
        games = 15_000 * rules.players // (sum(_work(bot) for bot in variant.bots if not bot.fast) * rules.rounds)
    return min(8192, 1 << max(games, 1).bit_length() - 1)


def shard_games(variant: Variant) -> int:
    return _BATCHES_A_SHARD * batch_games(variant) // (1 if variant.fast else 4)


def _batches(task: Task) -> Iterator[tuple[int, int]]:
    """Each batch's first game and number of games. A batch lies wholly inside the sample or outside it."""
    variant = task.game_set.variant
    size, first, end = batch_games(variant), task.first, task.first + task.games
    if variant.fast and StoredTable.ROUNDS not in task.columns and task.game_set.extras is not Extras.CARDS:
        size *= _LIGHT_BATCHES
    while first < end:
        stop = min(end, (first // size + 1) * size, SAMPLE if first < SAMPLE else end)
        yield first, stop - first
        first = stop


@functools.cache
def keep_freed_memory() -> None:
    """glibc hands freed memory back at once, and every batch would then fault its pages in again.

    Once it has seen a large block freed, it keeps up to twice that much. The block is never touched.
    """
    np.empty(24 << 20, np.uint8)


class _TableFile:
    """One of a shard's Parquet files, in memory."""

    def __init__(self, task: Task, table: StoredTable) -> None:
        self._table, self._labels = table, task.game_set.labels
        self._columns = columns_named(table, task.columns[table])
        self._sink = pa.BufferOutputStream(pa.system_memory_pool())  # which reuses what NumPy has freed
        self._writer: pq.ParquetWriter | None = None

    def write(self, batch: Batch) -> None:
        rows = table_rows(batch, self._table, self._columns, self._labels)
        self._writer = self._writer or parquet_writer(self._sink, rows.schema, self._columns)
        self._writer.write_batch(rows)

    def close(self) -> pa.Buffer:
        if self._writer:
            self._writer.close()
        return self._sink.getvalue()


class _ShardInPlay:
    def __init__(self, task: Task) -> None:
        if task.rules_version != RULES_VERSION:
            raise InputError(
                f"A worker has rules version {RULES_VERSION}, and this run has {task.rules_version}. "
                "Install the same spiaggia on every machine."
            )
        self._task, self._variant, self._extras = task, task.game_set.variant, task.game_set.extras
        self._dealer = Dealer(self._variant, task.game_set.seed, select_engine(self._variant, task.engine))
        self._tally, self._files = Tally(), {table: _TableFile(task, table) for table in task.columns}

    def play(self, first: int, games: int, check: Callable[[], None]) -> Batch:
        detailed = first < SAMPLE or self._extras is Extras.CARDS
        batch = Batch(self._dealer.play(first, games, detailed, check), self._variant)
        if first < SAMPLE:
            batch.sum_up_trails()
        return batch

    def count(self, batch: Batch) -> None:
        self._tally.add(count_batch(batch, self._extras))

    def write(self, batch: Batch) -> None:
        for file in self._files.values():
            file.write(batch)

    def finish(self) -> Shard:
        task, tables = self._task, {table: file.close() for table, file in self._files.items()}
        checks = {table: (content.size, checksum(content)) for table, content in tables.items()}
        fingerprint, engine = task.game_set.fingerprint, self._dealer.engine
        receipt = Receipt(fingerprint, task.first, task.games, engine, checks, task.place, RULES_VERSION)
        return Shard(task.key, task.games, tables, write_receipt(receipt, self._tally))


def play_bundle(tasks: Sequence[Task], check: Callable[[], None] = lambda: None) -> list[Shard]:
    """Play the shards of one of `bundles`, stage by stage. `check` is called often, and may raise to stop early."""
    keep_freed_memory()
    shards = [_ShardInPlay(task) for task in tasks]
    for ranges in zip(*map(_batches, tasks), strict=True):
        played = [(one, one.play(first, games, check)) for one, (first, games) in zip(shards, ranges, strict=True)]
        for shard, batch in played:
            shard.count(batch)
        for shard, batch in played:
            shard.write(batch)
    return [shard.finish() for shard in shards]


def play_shard(task: Task) -> Shard:
    return play_bundle([task])[0]


def _is_small(task: Task) -> bool:
    """Whether the shard may share a bundle: it is one short batch, and runs no user's code.

    A fault in a user's bot or mod would lose the games of the whole bundle.
    """
    variant = task.game_set.variant
    is_short = task.first + task.games <= min(SAMPLE, batch_games(variant) // _SHARDS_A_BUNDLE)
    return is_short and variant.fast and not variant.mods


def bundles(tasks: Iterable[Task], threads: int) -> Iterator[Sequence[Task]]:
    """The tasks in order, as bundles. Small ones go a few together, if that leaves work for every thread.

    A bundle goes through each stage together, so that the stage's code is still in the CPU's caches for the next shard.
    """
    for are_small, alike in itertools.groupby(tasks, _is_small):
        while some := list(itertools.islice(alike, threads * _SHARDS_A_BUNDLE if are_small else 1)):
            size = -(-len(some) // threads)
            yield from (some[start : start + size] for start in range(0, len(some), size))
