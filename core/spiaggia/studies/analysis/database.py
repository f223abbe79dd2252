"""SQL over games, with DuckDB."""

from __future__ import annotations

import contextlib
import json
import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from spiaggia.game.rules import format_value
from spiaggia.json_types import Json
from spiaggia.measure.columns import HIGH_PILE, PILE, PILES, StoredTable
from spiaggia.present.blocks import Row
from spiaggia.present.table_files import arrow_table
from spiaggia.store.folder import ShardKey
from spiaggia.store.manifest import Manifest
from spiaggia.studies.analysis.connection import Connection, Limits, Reshape, explained
from spiaggia.studies.analysis.played_again import DataTable, Replayer, Stretch, stretches_within
from spiaggia.studies.analysis.statement import Statement
from spiaggia.studies.kinds.cards import card_rows
from spiaggia.whole_files import scratch_folder

SAMPLE_GAMES = 20_000  # of each variant, where moves are needed and no games are named
TABLES = (*DataTable, "cards", "variants")
_LABELS = ("variant", "deck", "seating")
_ANY_GAME = 987_654_321_987  # a number that no query would hold
_DISTINCT_ON_OTHERS = re.compile(r"\bdistinct\s+on\b(?!\s*\(\s*game\s*[,)])", re.IGNORECASE)
_TYPES = {
    DataTable.GAMES: "game BIGINT, seat INT, bot TEXT, score INT, win DOUBLE",
    DataTable.TURNS: (
        "game BIGINT, round INT, turn INT, seat INT, plays INT, waves INT, captures INT, prize INT, score INT"
    ),
    DataTable.MOVES: (
        "game BIGINT, round INT, turn INT, wave INT, seat INT, card INT, slot INT, corner INT, "
        "captured INT, power INT, choices INT"
    ),
    DataTable.CHOICES: (
        "game BIGINT, round INT, turn INT, seat INT, mod TEXT, line INT, kind TEXT, question TEXT, "
        "options INT, answer INT"
    ),
}


@dataclass(frozen=True)
class Source:
    """Some games of one folder. Those of the `stored` tables are read, and the others are played again."""

    name: str
    replayer: Replayer
    stretches: Sequence[Stretch]
    stored: frozenset[DataTable]

    @property
    def manifest(self) -> Manifest:
        return self.replayer.manifest

    @property
    def game_sets(self) -> list[int]:
        return list(dict.fromkeys(stretch.game_set for stretch in self.stretches))

    @property
    def games(self) -> int:
        return sum(len(stretch.games) for stretch in self.stretches)

    def within(self, games: range) -> Source:
        return replace(self, stretches=stretches_within(self.stretches, games))

    def files(self, table: DataTable) -> list[Path]:
        keys = (ShardKey(number, games.start // self.manifest.shard_games) for number, games in self.stretches)
        return [self.replayer.folder.table_file(StoredTable(table), key) for key in keys]


def kept_tables(manifest: Manifest, stretches: Sequence[Stretch]) -> frozenset[DataTable]:
    numbers = {stretch.game_set for stretch in stretches}
    return frozenset(
        table for table in DataTable if all(table.value in manifest.tables_of(number) for number in numbers)
    )


def _about(source: Source, number: int) -> Row:
    game_set = source.manifest.game_sets[number]
    about = {"folder": source.name, "variant": game_set.variant.name, "deck": game_set.variant.deck.name}
    return about | {name: text for name, text in game_set.labels.items() if name == "seating"}


def described(sources: Sequence[Source], table: str) -> pa.Table:
    """The table `cards`, or the table `variants`."""
    rows: list[Row] = []
    for source, number in [(one, number) for one in sources for number in one.game_sets]:
        game_set = source.manifest.game_sets[number]
        variant, about = game_set.variant, _about(source, number)
        if table == "cards":
            cards = zip(card_rows(variant.deck), variant.deck.cards, strict=True)
            rows += [{**about, **row, "special": card.special} for row, card in cards]
        else:
            settings = {
                key: format_value(one) if isinstance(one, tuple) else one for key, one in variant.settings.items()
            }
            mods = ",".join(mod.name for mod in variant.mods) or None
            rows.append({**about, "seed": game_set.seed, "bots": variant.bot_names, "mods": mods, **settings})
    return arrow_table(rows)


def _literal(text: object) -> str:
    return "'" + str(text).encode(errors="replace").decode().replace("'", "''") + "'"


def _deck_name(source: Source, labels: Sequence[str]) -> str:
    """SQL for a row's deck, in a folder where each variant has only one."""
    variants = source.manifest.variants
    decks = {_literal(variant.name): _literal(variant.deck.name) for variant in variants}
    if "variant" not in labels:
        return _literal(variants[0].deck.name)
    return f"CASE variant {' '.join(f'WHEN {variant} THEN {deck}' for variant, deck in decks.items())} END"


def _select(source: Source, files: Iterable[Path], labels: Sequence[str], with_deck: bool) -> str:
    listed = ", ".join(_literal(re.sub(r"[*?\[]", r"[\g<0>]", str(path))) for path in files)
    names = {"folder": source.name, "variant": source.manifest.first_variant.name}
    added = "".join(f"{_literal(text)} AS {column}, " for column, text in names.items() if column not in labels)
    if with_deck and "deck" not in labels:  # another folder has the column, and a join on it must not lose this one
        added += f"{_deck_name(source, labels)} AS deck, "
    first, last = min(one.games.start for one in source.stretches), max(one.games.stop for one in source.stretches)
    return (
        f"SELECT {added}* FROM read_parquet([{listed}], hive_partitioning = false) WHERE game > {first} "
        f"AND game <= {last}"
    )


def _in_pile_macro(*, is_large: bool) -> str:
    """`in_pile(rounds, card)`. Beside a folder with a large deck, another has NULL for the high half."""
    high = f"WHEN card BETWEEN 64 AND 127 THEN coalesce(seat_round.{HIGH_PILE}, 0)" if is_large else ""
    half = f"CASE WHEN card BETWEEN 0 AND 63 THEN seat_round.{PILE} {high} ELSE 0 END"
    return f"CREATE MACRO in_pile(seat_round, card) AS (({half}) >> (card & 63)) & 1 = 1"


def _scan_filters(steps: Iterable[Json]) -> Iterator[list[str]]:
    """The filters on each table that these steps of a plan read, as in `seat=1`."""
    for step in steps:
        details = step.get("extra_info", {})
        if "Table" in details:
            filters = details.get("Filters", [])
            yield [re.sub(r"[() ]", "", text) for text in ([filters] if isinstance(filters, str) else filters)]
        yield from _scan_filters(step.get("children", ()))


class Query:
    """One statement that reads. Making one checks it against empty tables, and finds which it `needs`."""

    def __init__(self, sql: str, manifests: Sequence[Manifest], described_tables: Mapping[str, pa.Table]) -> None:
        self.statement, self._described = Statement.read(sql), described_tables
        rounds = dict.fromkeys(name for manifest in manifests for name in manifest.columns[StoredTable.ROUNDS])
        types = {"game": "BIGINT", "end": "TEXT"} | dict.fromkeys(PILES, "BIGINT")
        used = {"variant", *(name for manifest in manifests for name in manifest.game_sets[0].labels)}
        labels = ", ".join(f"{name} TEXT" for name in ("folder", *filter(used.__contains__, _LABELS)))
        columns = _TYPES | {DataTable.ROUNDS: ", ".join(f'"{name}" {types.get(name, "INT")}' for name in rounds)}
        self._empty = {table: f"CREATE TABLE {table} ({labels}, {columns[table]})" for table in DataTable}
        self._macro = _in_pile_macro(is_large=HIGH_PILE in rounds)
        with self._on_empty_tables() as connection, explained():
            self.needs = self._needs(connection)

    @contextlib.contextmanager
    def _connected(self, setup: Iterable[str], limits: Limits, scratch: Path | None = None) -> Iterator[Connection]:
        with contextlib.closing(Connection(limits, scratch)) as connection:
            for name, table in self._described.items():
                connection.register(name, table)
            with explained():
                for statement in (self._macro, *setup):
                    connection.execute(statement)
            yield connection

    def _on_empty_tables(self) -> contextlib.AbstractContextManager[Connection]:
        return self._connected(self._empty.values(), Limits())

    def _needs(self, connection: Connection) -> list[DataTable]:
        try:
            connection.column_types(self.statement.text)
        except duckdb.BinderException:
            if not self.statement.has_open_pivot:
                raise
            # Empty tables give a PIVOT no columns, so any table that it names may be needed. `sum(turns)` is no table.
            return [table for table in DataTable if re.search(rf"(?i)(?<!\w\()\b{table}\b", self.statement.text)]
        return [table for table in DataTable if not self._binds_without(table, connection)]

    def _binds_without(self, table: DataTable, connection: Connection) -> bool:
        connection.execute(f"DROP TABLE {table}")
        try:
            connection.column_types(self.statement.text)
        except duckdb.Error:
            return False
        finally:
            connection.execute(self._empty[table])
        return True

    def gives_pile(self, column: str) -> bool:
        """Whether the answer's column comes from that of `rounds`: if so, its type changes when that one's does."""
        with self._on_empty_tables() as connection:
            try:
                usual = connection.column_types(self.statement.text)
                connection.execute(f"ALTER TABLE rounds ALTER {column} TYPE HUGEINT")
                changed = connection.column_types(self.statement.text)
            except duckdb.Error:
                return False
        return (usual.get(column), changed.get(column)) == ("BIGINT", "HUGEINT")

    def keeps_games_apart(self) -> bool:
        """Whether it is sure that the answer's rows for each game depend on that game alone.

        It is sure if DuckDB, asked for one game's rows, plans to read only that game from every table. There are two
        exceptions: it wrongly plans so for any DISTINCT ON, and no plan shows how an open PIVOT finds its columns.
        """
        text = self.statement.text
        if self.statement.has_open_pivot or _DISTINCT_ON_OTHERS.search(text):
            return False
        with self._on_empty_tables() as connection:
            # With statistics, the plan would leave the empty tables out.
            connection.execute("SET disabled_optimizers = 'statistics_propagation'")

            def scans(condition: str) -> list[list[str]]:
                [(_, plan)] = connection.execute(f"EXPLAIN (FORMAT JSON) FROM ({text}\n) WHERE {condition}")
                return list(_scan_filters(json.loads(plan)))

            try:
                for_all, for_one = scans("true"), scans(f"game = {_ANY_GAME}")
            except duckdb.Error:
                return False
        return 0 < len(for_one) == len(for_all) and all(f"game={_ANY_GAME}" in filters for filters in for_one)

    @contextlib.contextmanager
    def run(
        self, sources: Sequence[Source], limits: Limits, reshape: Reshape | None, *, announce: bool = False
    ) -> Iterator[pa.RecordBatchReader]:
        """Games that are played again go to temporary files, so that memory stays flat."""
        with scratch_folder() as scratch:
            selects: dict[DataTable, list[str]] = {table: [] for table in self.needs}
            with_deck = any("deck" in source.manifest.game_sets[0].labels for source in sources)
            for number, source in enumerate(sources):
                again = [table for table in self.needs if table not in source.stored]
                if again and announce:
                    words = f"{source.games:,} games of '{source.name}' again, for {' and '.join(again)}"
                    logging.getLogger("spiaggia").info("Playing %s.", words)
                files = _write_again(source, again, scratch / str(number)) if again else {}
                for table in self.needs:
                    paths = [files[table]] if table in files else source.files(table)
                    selects[table].append(_select(source, paths, pq.read_schema(paths[0]).names, with_deck))
            views = [f"CREATE VIEW {table} AS {' UNION ALL BY NAME '.join(parts)}" for table, parts in selects.items()]
            # A query that reads no games may list their tables, as SHOW TABLES does.
            with self._connected(views or self._empty.values(), limits, scratch) as connection:
                yield connection.rows(self.statement.text, reshape)


def _write_again(source: Source, tables: Sequence[DataTable], folder: Path) -> dict[DataTable, Path]:
    folder.mkdir()
    paths = {table: folder / f"{table}.parquet" for table in tables}
    with contextlib.ExitStack() as stack:
        writers: dict[DataTable, pq.ParquetWriter] = {}
        for batches in source.replayer.batches(source.stretches, tables):
            for table, batch in zip(tables, batches, strict=True):
                if table not in writers:
                    options = {"compression": "lz4", "use_dictionary": _LABELS, "write_statistics": False}
                    writers[table] = stack.enter_context(pq.ParquetWriter(paths[table], batch.schema, **options))
                writers[table].write_batch(batch)
    return paths
