"""From a batch of results to the rows of the Parquet tables. docs/files.md describes the columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from spiaggia.engine import outcome
from spiaggia.engine.results import Results
from spiaggia.engine.variant import Variant
from spiaggia.runs.counting import Values, counts_field
from spiaggia.runs.tally import WIN

# Columns that repeat themselves cost least as plain values under LZ4, and small numbers as deltas.
_REPEATING = frozenset({"round", "seat", "order_points", "rescues", "starter", "win"})
_PLAIN = frozenset({"pile", "picks"})


def _numbers(values: Values) -> Any:
    """`pa.array` would import pandas, which takes longer than a short run."""
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])


def _strings(kind: Any, texts: Sequence[bytes]) -> Any:
    ends = np.cumsum([0, *map(len, texts)], dtype=np.int32)
    return pa.Array.from_buffers(kind, len(texts), [None, pa.py_buffer(ends), pa.py_buffer(b"".join(texts))])


def _labels(codes: Values, names: Sequence[str]) -> Any:
    words = _strings(pa.string(), [name.encode(errors="replace") for name in names])
    return pa.DictionaryArray.from_arrays(_numbers(codes), words, safe=False)


def _by_game(values: Values, games: int, kind: type = np.int32) -> Values:
    """[..., game] as one column, with the game changing slowest."""
    rows = values.reshape(-1, values.shape[-1])
    column: Values = np.empty((games, len(rows)), kind)
    for index, row in enumerate(rows):  # twice as fast as NumPy's transposition
        column[:, index] = row[:games]
    return column.ravel()


def _game_numbers(results: Results, rows_each: int) -> Any:
    return _numbers(np.arange(results.first + 1, results.first + results.games + 1, dtype=np.int64).repeat(rows_each))


def _batch(labels: Mapping[str, str], columns: dict[str, Any]) -> Any:
    rows = len(columns["game"])
    columns = {name: _labels(np.zeros(rows, np.int32), [text]) for name, text in labels.items()} | columns
    schema = pa.schema([pa.field(name, column.type, nullable=False) for name, column in columns.items()])
    return pa.RecordBatch.from_arrays(list(columns.values()), schema=schema)


def game_rows(results: Results, wins: Values, variant: Variant, labels: Mapping[str, str]) -> Any:
    games, seats = results.games, np.arange(1, len(variant.bots) + 1, dtype=np.int32)
    names = list(dict.fromkeys(bot.name for bot in variant.bots))
    codes = np.array([names.index(bot.name) for bot in variant.bots], np.int32)
    columns = {
        "game": _game_numbers(results, len(seats)),
        "seat": _numbers(np.tile(seats, games)),
        "bot": _labels(np.tile(codes, games), names),
        "score": _numbers(_by_game(results.totals, games)),
        "win": _numbers(_by_game(wins / WIN, games, np.float64)),
    }
    return _batch(labels, columns)


def round_rows(results: Results, labels: Mapping[str, str]) -> Any:
    rules, games, out = results.rules, results.games, results.rounds
    rounds, seats = (np.arange(1, count + 1, dtype=np.int32) for count in (rules.rounds, rules.players))

    def of_seat(values: Values, kind: type = np.int32) -> Any:
        return _numbers(_by_game(values, games, kind))

    def of_round(values: Values) -> Values:
        return _by_game(values.repeat(rules.players, axis=0), games)

    def points(part: int, each: int) -> Any:
        return of_seat(out.parts[:, part] * np.int16(each))

    prizes = counts_field(out.counts, outcome.PRIZES)
    held = out.parts[:, outcome.TIPI] + out.parts[:, outcome.SPECIALS]
    columns = {
        "game": _game_numbers(results, len(rounds) * len(seats)),
        "round": _numbers(np.tile(rounds.repeat(len(seats)), games)),
        "seat": _numbers(np.tile(np.tile(seats, len(rounds)), games)),
        "score": of_seat(results.scores),
        "pile": of_seat(out.piles, np.int64),
        "turns": of_seat(counts_field(out.counts, outcome.TURNS)),
        "plays": of_seat(counts_field(out.counts, outcome.PLAYS)),
        "captures": of_seat(held - prizes if rules.prize_to == "pile" else held),
        "passes": of_seat(counts_field(out.counts, outcome.PASSES)),
        "prizes": of_seat(prizes),
        "tipo_points": points(outcome.TIPI, rules.tipo_points),
        "special_points": points(outcome.SPECIALS, rules.special_points),
        "series_points": points(outcome.FULL_SERIES, rules.series_points),
        "photo_points": points(outcome.BEACHES, rules.photo_points),
        "order_points": of_seat(results.bonuses),
        "starter": _numbers(of_round(out.starter + 1)),
        "end": _labels(of_round(out.end), outcome.ENDS),
        "rescues": _numbers(of_round(out.rescues)),
    }
    return _batch(labels, columns)


def pick_rows(results: Results, labels: Mapping[str, str]) -> Any:
    return _batch(labels, {"game": _game_numbers(results, 1), "picks": _strings(pa.binary(), results.choices)})


def parquet_writer(sink: Any, schema: Any) -> Any:
    """Only encodings that every reader has, with a checksum on each page."""
    labels = [field.name for field in schema if pa.types.is_dictionary(field.type)]
    special = {*labels, *_REPEATING, *_PLAIN}
    return pq.ParquetWriter(
        sink,
        schema,
        use_dictionary=labels,
        column_encoding={name: "DELTA_BINARY_PACKED" for name in schema.names if name not in special},
        compression={name: "lz4" if name in _REPEATING else "none" for name in schema.names},
        write_statistics=["game"],
        write_page_checksum=True,
        write_batch_size=16384,
        data_page_version="1.0",
        store_schema=False,  # so that labels read back as plain strings
    )
