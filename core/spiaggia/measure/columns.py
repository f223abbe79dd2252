"""The columns of the stored tables, each declared once. A folder keeps the columns that it started with."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

import numpy as np
import pyarrow as pa

from spiaggia.engine.output import round_arrays
from spiaggia.engine.output.game_arrays import Source
from spiaggia.measure import arrow
from spiaggia.measure.batch import Batch, Values
from spiaggia.stats.tally import WIN
from spiaggia.variants.variant import Variant

PILE, HIGH_PILE = PILES = ("pile", "pile_high")  # the columns of `rounds` that are masks of cards 0–63 and 64–127


class StoredTable(StrEnum):
    GAMES = "games"  # a row for each game and seat
    ROUNDS = "rounds"  # for each game, round and seat
    PICKS = "picks"  # for each game with Python bots

    def shape(self, batch: Batch) -> tuple[int, ...]:
        """The shape of one game's rows."""
        rules = batch.rules
        return {
            StoredTable.GAMES: (rules.players,),
            StoredTable.ROUNDS: (rules.rounds, rules.players),
            StoredTable.PICKS: (1,),
        }[self]


class Packing(Enum):
    """How a column is encoded in Parquet."""

    DELTAS = auto()  # for small numbers
    LZ4 = auto()  # for numbers that repeat
    PLAIN = auto()
    DICTIONARY = auto()  # for words


@dataclass(frozen=True)
class Column:
    """`array` is given a batch, and the shape of one game's rows."""

    name: str
    array: Callable[[Batch, tuple[int, ...]], pa.Array]
    packing: Packing
    wanted: Callable[[Variant], bool] = lambda variant: True  # a folder has it if any of its variants wants it


def _repeated(rows: Values, shape: tuple[int, ...], games: int, kind: type) -> Values:
    one: Values = np.empty(shape, kind)
    one[...] = rows
    return np.frombuffer(one.tobytes() * games, kind)


def _by_game(values: Values, shape: tuple[int, ...], games: int, kind: type) -> Values:
    """Flatten values that broadcast to [*shape, game] into one column, game by game."""
    if values.shape[-1] == 1:
        return _repeated(values[..., 0], shape, games, kind)
    if values.ndim == 1:
        return values.astype(kind, copy=False).repeat(math.prod(shape))
    rows = values if values.shape[:-1] == shape else np.broadcast_to(values, (*shape, games))
    if rows.itemsize == 8:
        return rows.reshape(-1, games).T.astype(kind, order="C").ravel()
    column = np.empty((games, math.prod(shape)), rows.dtype)  # widened afterwards, so that it stays in the cache
    for place, row in enumerate(itertools.chain.from_iterable(rows) if rows.ndim == 3 else rows):
        column[:, place] = row  # for narrow numbers, twice as fast as NumPy's transposition
    return column.astype(kind, copy=False).ravel()


def _steady(values: Values) -> Values:
    """Just the first game's values, if every game has the same, as under most rules."""
    return values[..., :1] if (values == values[..., :1]).all() else values


def numbers(
    name: str, values: Callable[[Batch], Values], kind: type = np.int32, packing: Packing = Packing.DELTAS
) -> Column:
    return Column(name, lambda batch, shape: arrow.numbers(_by_game(values(batch), shape, batch.games, kind)), packing)


def _steady_numbers(name: str, values: Callable[[Batch], Values]) -> Column:
    return numbers(name, lambda batch: _steady(values(batch)), packing=Packing.LZ4)


def words(name: str, codes: Callable[[Batch], Values], names: Callable[[Batch], Sequence[str]]) -> Column:
    def array(batch: Batch, shape: tuple[int, ...]) -> pa.Array:
        return arrow.words(_by_game(codes(batch), shape, batch.games, np.int32), names(batch))

    return Column(name, array, Packing.DICTIONARY)


def _bot_names(batch: Batch) -> list[str]:
    return list(dict.fromkeys(bot.name for bot in batch.variant.bots))


def _bot_codes(batch: Batch) -> Values:
    names = _bot_names(batch)
    return np.array([[names.index(bot.name)] for bot in batch.variant.bots])


def _captures(batch: Batch) -> Values:
    piled = batch.pile_sizes - batch.rounds.modded[:, round_arrays.STOLEN] if batch.variant.mods else batch.pile_sizes
    return piled - batch.by_seat(round_arrays.PRIZES) if batch.rules.prize_to == "pile" else piled


def _high_piles(batch: Batch) -> Values:
    return batch.rounds.high_piles if batch.variant.deck.is_large else np.zeros((1, 1), np.int64)


def _points(name: str, source: Source) -> Column:
    return numbers(name, lambda batch: batch.points(source))


_GAME = numbers("game", lambda batch: batch.arrays.first + np.arange(1, batch.games + 1), np.int64)
_SEAT = numbers("seat", lambda batch: np.arange(1, batch.rules.players + 1)[:, None], packing=Packing.LZ4)

COLUMNS: Mapping[StoredTable, tuple[Column, ...]] = {
    StoredTable.GAMES: (
        _GAME,
        _SEAT,
        words("bot", _bot_codes, _bot_names),
        numbers("score", lambda batch: batch.totals),
        numbers("win", lambda batch: batch.wins / WIN, np.float64, Packing.LZ4),
    ),
    StoredTable.ROUNDS: (
        _GAME,
        numbers("round", lambda batch: np.arange(1, batch.rules.rounds + 1)[:, None, None], packing=Packing.LZ4),
        _SEAT,
        numbers("score", lambda batch: batch.scores),
        numbers(PILE, lambda batch: batch.rounds.piles, np.int64, Packing.PLAIN),
        numbers("turns", lambda batch: batch.by_seat(round_arrays.TURNS)),
        numbers("plays", lambda batch: batch.by_seat(round_arrays.PLAYS)),
        numbers("captures", _captures),
        numbers("passes", lambda batch: batch.by_seat(round_arrays.PASSES)),
        numbers("prizes", lambda batch: batch.by_seat(round_arrays.PRIZES)),
        _points("tipo_points", Source.TIPI),
        _points("special_points", Source.SPECIALS),
        _points("series_points", Source.SERIES),
        _points("photo_points", Source.PHOTOS),
        _steady_numbers("order_points", lambda batch: batch.points(Source.ORDER)),
        _steady_numbers("starter", lambda batch: batch.rounds.starter[:, None] + 1),
        words("end", lambda batch: batch.rounds.end[:, None], lambda _: [end.word for end in round_arrays.End]),
        _steady_numbers("rescues", lambda batch: batch.rounds.rescues[:, None]),
        replace(
            _steady_numbers("seat_points", lambda batch: batch.points(Source.SEAT)),
            wanted=lambda variant: bool(variant.rules.seat_bonus),
        ),
        replace(_points("mod_points", Source.MODS), wanted=lambda variant: bool(variant.mods)),
        replace(numbers(HIGH_PILE, _high_piles, np.int64, Packing.PLAIN), wanted=lambda variant: variant.deck.is_large),
    ),
    StoredTable.PICKS: (
        _GAME,
        Column("picks", lambda batch, _: arrow.strings(pa.binary(), batch.arrays.choices), Packing.PLAIN),
    ),
}


def column_names(variants: Sequence[Variant]) -> dict[StoredTable, tuple[str, ...]]:
    """The columns that a new folder gets."""
    return {
        table: tuple(column.name for column in columns if any(map(column.wanted, variants)))
        for table, columns in COLUMNS.items()
    }


def columns_named(table: StoredTable, names: Sequence[str]) -> list[Column]:
    by_name = {column.name: column for column in COLUMNS[table]}
    return [by_name[name] for name in names]


def table_rows(
    batch: Batch, table: StoredTable, columns: Sequence[Column], labels: Mapping[str, str]
) -> pa.RecordBatch:
    shape = table.shape(batch)
    rows = arrow.record_batch(labels, {column.name: column.array(batch, shape) for column in columns})
    if table is StoredTable.ROUNDS and batch.rules.target_score:
        return rows.take(arrow.numbers(np.flatnonzero(batch.played.T.repeat(batch.rules.players))))
    return rows
