"""The columns of the stored tables, each declared once. A folder keeps those that it was begun with."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

import numpy as np
import pyarrow as pa

from spiaggia.engine import outcome
from spiaggia.engine.results import Source
from spiaggia.engine.variant import Variant
from spiaggia.measure import arrow
from spiaggia.measure.batch import Batch, Values
from spiaggia.measure.tally import WIN


class Table(StrEnum):
    GAMES = "games"  # a row for each game and seat
    ROUNDS = "rounds"  # for each game, round and seat
    PICKS = "picks"  # for each game with Python bots

    def shape(self, batch: Batch) -> tuple[int, ...]:
        """Of one game's rows."""
        rules = batch.rules
        return {Table.GAMES: (rules.players,), Table.ROUNDS: (rules.rounds, rules.players), Table.PICKS: (1,)}[self]


class Packing(Enum):
    """What costs least to store."""

    DELTAS = auto()  # for small numbers
    LZ4 = auto()  # for those that repeat themselves
    PLAIN = auto()
    DICTIONARY = auto()  # for words


@dataclass(frozen=True)
class Column:
    """`array` is given a batch, and the shape of one game's rows."""

    name: str
    array: Callable[[Batch, tuple[int, ...]], pa.Array]
    packing: Packing
    wanted: Callable[[Variant], bool] = lambda variant: True  # a folder has it if any of its variants wants it


def _by_game(values: Values, shape: tuple[int, ...], games: int, kind: type) -> Values:
    """Values that broadcast to [*shape, game] as one column, with the game changing slowest."""
    if values.shape[-1] == 1:
        return np.tile(np.broadcast_to(values[..., 0], shape).astype(kind).ravel(), games)
    if values.ndim == 1:
        return values.astype(kind).repeat(np.prod(shape))
    rows: Values = np.broadcast_to(values, (*shape, games))
    column: Values = np.empty((games, *shape), kind)
    for index in np.ndindex(shape):  # twice as fast as NumPy's transposition
        column[:, *index] = rows[index]
    return column.ravel()


def numbers(
    name: str, values: Callable[[Batch], Values], kind: type = np.int32, packing: Packing = Packing.DELTAS
) -> Column:
    return Column(name, lambda batch, shape: arrow.numbers(_by_game(values(batch), shape, batch.games, kind)), packing)


def words(name: str, codes: Callable[[Batch], Values], names: Callable[[Batch], Sequence[str]]) -> Column:
    def array(batch: Batch, shape: tuple[int, ...]) -> pa.Array:
        return arrow.words(_by_game(codes(batch), shape, batch.games, np.int32), names(batch))

    return Column(name, array, Packing.DICTIONARY)


def _bot_names(batch: Batch) -> list[str]:
    return list(dict.fromkeys(bot.name for bot in batch.variant.bots))


def _bot_codes(batch: Batch) -> Values:
    return np.array([[_bot_names(batch).index(bot.name)] for bot in batch.variant.bots])


def _captures(batch: Batch) -> Values:
    piled = batch.pile_sizes - batch.rounds.modded[:, outcome.STOLEN] if batch.variant.mods else batch.pile_sizes
    return piled - batch.by_seat(outcome.PRIZES) if batch.rules.prize_to == "pile" else piled


def _points(name: str, source: Source, packing: Packing = Packing.DELTAS) -> Column:
    return numbers(name, lambda batch: batch.points(source), packing=packing)


_GAME = numbers("game", lambda batch: batch.results.first + np.arange(1, batch.games + 1), np.int64)
_SEAT = numbers("seat", lambda batch: np.arange(1, batch.rules.players + 1)[:, None], packing=Packing.LZ4)

COLUMNS: Mapping[Table, tuple[Column, ...]] = {
    Table.GAMES: (
        _GAME,
        _SEAT,
        words("bot", _bot_codes, _bot_names),
        numbers("score", lambda batch: batch.totals),
        numbers("win", lambda batch: batch.wins / WIN, np.float64, Packing.LZ4),
    ),
    Table.ROUNDS: (
        _GAME,
        numbers("round", lambda batch: np.arange(1, batch.rules.rounds + 1)[:, None, None], packing=Packing.LZ4),
        _SEAT,
        numbers("score", lambda batch: batch.scores),
        numbers("pile", lambda batch: batch.rounds.piles, np.int64, Packing.PLAIN),
        numbers("turns", lambda batch: batch.by_seat(outcome.TURNS)),
        numbers("plays", lambda batch: batch.by_seat(outcome.PLAYS)),
        numbers("captures", _captures),
        numbers("passes", lambda batch: batch.by_seat(outcome.PASSES)),
        numbers("prizes", lambda batch: batch.by_seat(outcome.PRIZES)),
        _points("tipo_points", Source.TIPI),
        _points("special_points", Source.SPECIALS),
        _points("series_points", Source.SERIES),
        _points("photo_points", Source.PHOTOS),
        _points("order_points", Source.ORDER, Packing.LZ4),
        numbers("starter", lambda batch: batch.rounds.starter[:, None] + 1, packing=Packing.LZ4),
        words("end", lambda batch: batch.rounds.end[:, None], lambda _: [end.word for end in outcome.End]),
        numbers("rescues", lambda batch: batch.rounds.rescues[:, None], packing=Packing.LZ4),
        replace(
            _points("seat_points", Source.SEAT, Packing.LZ4), wanted=lambda variant: bool(variant.rules.seat_bonus)
        ),
        replace(_points("mod_points", Source.MODS), wanted=lambda variant: bool(variant.mods)),
    ),
    Table.PICKS: (
        _GAME,
        Column("picks", lambda batch, _: arrow.strings(pa.binary(), batch.results.choices), Packing.PLAIN),
    ),
}


def column_names(variants: Sequence[Variant]) -> dict[Table, tuple[str, ...]]:
    """For a new folder."""
    return {
        table: tuple(column.name for column in columns if any(map(column.wanted, variants)))
        for table, columns in COLUMNS.items()
    }


def columns_named(table: Table, names: Sequence[str]) -> list[Column]:
    by_name = {column.name: column for column in COLUMNS[table]}
    return [by_name[name] for name in names]


def table_rows(batch: Batch, table: Table, columns: Sequence[Column], labels: Mapping[str, str]) -> pa.RecordBatch:
    rows = arrow.record_batch(labels, {column.name: column.array(batch, table.shape(batch)) for column in columns})
    if table is Table.ROUNDS and batch.rules.target_score:
        return rows.take(arrow.numbers(np.flatnonzero(batch.played.T.repeat(batch.rules.players))))
    return rows
