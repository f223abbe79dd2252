"""A shard is a range of one arm's games. Threads and Dask workers play it with the same function."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from spiaggia.engine.choosing import choose_engine
from spiaggia.engine.games import Dealer
from spiaggia.engine.variant import RULES_VERSION, Variant
from spiaggia.errors import InputError
from spiaggia.runs import columns
from spiaggia.runs.arm import Arm
from spiaggia.runs.counting import SAMPLE, count_results, win_shares
from spiaggia.runs.receipts import Receipt, checksum, write_receipt
from spiaggia.runs.tally import Tally

_ROWS_A_BATCH = 100_000  # of the rounds table; a batch is a row group, and stays in the CPU's cache
_BATCHES_A_SHARD = 8
_LIGHT_BATCHES = 4  # played as one where little is kept, since threads wait for each other between batches


@dataclass(frozen=True)
class Task:
    arm: Arm
    key: tuple[int, int]  # the numbers of the arm and of the shard
    first: int  # counting from 0
    games: int
    keep: str
    engine: str
    rules_version: int = RULES_VERSION


@dataclass(frozen=True)
class Shard:
    """The finished files: a Parquet file for each table, and the receipt that holds the tally."""

    key: tuple[int, int]
    games: int
    tables: dict[str, Any]
    receipt: bytes


def batch_games(variant: Variant) -> int:
    """A power of two that takes a fraction of a second, so that an interruption is answered soon."""
    rules = variant.rules
    games = _ROWS_A_BATCH // (rules.rounds * rules.players)
    if not variant.fast:
        work = sum(2000 if bot.method == "python" else bot.simulations + 200 for bot in variant.bots if not bot.fast)
        games = 15_000 * rules.players // (work * rules.rounds)
    return min(8192, 1 << max(games, 1).bit_length() - 1)


def shard_games(variant: Variant) -> int:
    return _BATCHES_A_SHARD * batch_games(variant) // (1 if variant.fast else 4)


def _batches(task: Task) -> Iterator[tuple[int, int]]:
    """(first, games), with no batch partly in the sample."""
    size, first, end = batch_games(task.arm.variant), task.first, task.first + task.games
    if task.arm.variant.fast and task.keep != "rounds" and task.arm.extras != "cards":
        size *= _LIGHT_BATCHES
    while first < end:
        stop = min(end, (first // size + 1) * size, SAMPLE if first < SAMPLE else end)
        yield first, stop - first
        first = stop


@functools.cache
def _keep_freed_memory() -> None:
    """glibc hands freed memory back at once, and every batch would then fault its pages in again.

    Once it has seen a large block freed, it keeps up to twice that much. The block is never touched.
    """
    np.empty(24 << 20, np.uint8)


def play_shard(task: Task, check: Callable[[], None] = lambda: None) -> Shard:
    if task.rules_version != RULES_VERSION:
        raise InputError(
            f"A worker has rules version {RULES_VERSION}, and this run has {task.rules_version}. "
            "Install the same spiaggia on every machine."
        )
    _keep_freed_memory()
    arm, variant = task.arm, task.arm.variant
    dealer = Dealer(variant, arm.seed, choose_engine(variant, task.engine))
    tally = Tally()
    sinks: dict[str, Any] = {}
    writers: dict[str, Any] = {}

    def write(table: str, rows: Any) -> None:
        if table not in writers:
            sinks[table] = pa.BufferOutputStream()
            writers[table] = columns.parquet_writer(sinks[table], rows.schema)
        writers[table].write_batch(rows)

    for first, games in _batches(task):
        results = dealer.play(first, games, first < SAMPLE or arm.extras == "cards", check)
        wins = win_shares(results)
        tally.add(count_results(results, wins, variant.deck, arm.extras))
        if task.keep != "none":
            write("games", columns.game_rows(results, wins, variant, arm.labels))
        if task.keep == "rounds":
            write("rounds", columns.round_rows(results, arm.labels))
        if variant.uses_python:
            write("picks", columns.pick_rows(results, arm.labels))
    for writer in writers.values():
        writer.close()
    tables = {table: sink.getvalue() for table, sink in sinks.items()}
    files = {table: (content.size, checksum(content)) for table, content in tables.items()}
    receipt = Receipt(arm.fingerprint, task.first, task.games, dealer.engine, files)
    return Shard(task.key, task.games, tables, write_receipt(receipt, tally))
