"""SQL over games, with DuckDB."""

from __future__ import annotations

import contextlib
import logging
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from spiaggia.errors import InputError
from spiaggia.game.rules import format_value
from spiaggia.measure.columns import Table
from spiaggia.present.blocks import Row
from spiaggia.present.table_files import arrow_table
from spiaggia.store.folder import ShardKey
from spiaggia.store.manifest import Manifest
from spiaggia.studies.analysis.played_again import GameTable, Replayer, Stretch
from spiaggia.studies.kinds.cards import card_rows
from spiaggia.whole_files import temporary

SAMPLE_GAMES = 20_000  # of each variant, where moves are needed and no games are named
TABLES = (*GameTable, "cards", "variants")
_LABELS = ("variant", "deck", "seating")
_TYPES = {
    GameTable.GAMES: "game BIGINT, seat INT, bot TEXT, score INT, win DOUBLE",
    GameTable.TURNS: (
        "game BIGINT, round INT, turn INT, seat INT, plays INT, waves INT, captures INT, prize INT, score INT"
    ),
    GameTable.MOVES: (
        "game BIGINT, round INT, turn INT, wave INT, seat INT, card INT, slot INT, corner INT, captured "
        "INT, power INT, "
        "choices INT"
    ),
}


@dataclass(frozen=True)
class Source:
    """Some games of one folder. Those of the `stored` tables are read, and the others are played again."""

    name: str
    replayer: Replayer
    stretches: Sequence[Stretch]
    stored: frozenset[GameTable]

    @property
    def manifest(self) -> Manifest:
        return self.replayer.manifest

    @property
    def game_sets(self) -> list[int]:
        return list(dict.fromkeys(stretch.game_set for stretch in self.stretches))

    @property
    def games(self) -> int:
        return sum(len(stretch.games) for stretch in self.stretches)

    def files(self, table: GameTable) -> list[Path]:
        keys = (ShardKey(number, games.start // self.manifest.shard_games) for number, games in self.stretches)
        return [self.replayer.folder.table_file(Table(table), key) for key in keys]


def kept_tables(manifest: Manifest, stretches: Sequence[Stretch]) -> frozenset[GameTable]:
    numbers = {stretch.game_set for stretch in stretches}
    return frozenset(
        table for table in GameTable if all(table.value in manifest.tables_of(number) for number in numbers)
    )


def _about(source: Source, number: int) -> Row:
    game_set = source.manifest.game_sets[number]
    about = {"folder": source.name, "variant": game_set.variant.name, "deck": game_set.variant.deck.name}
    return about | {name: text for name, text in game_set.labels.items() if name == "seating"}


def described(sources: Sequence[Source], table: str) -> pa.Table:
    """`cards` or `variants`."""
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


def _select(source: Source, files: Iterable[Path], labels: Sequence[str]) -> str:
    listed = ", ".join(_literal(re.sub(r"[*?\[]", r"[\g<0>]", str(path))) for path in files)
    names = {"folder": source.name, "variant": source.manifest.first_variant.name}
    added = "".join(f"{_literal(text)} AS {column}, " for column, text in names.items() if column not in labels)
    first, last = min(one.games.start for one in source.stretches), max(one.games.stop for one in source.stretches)
    return (
        f"SELECT {added}* FROM read_parquet([{listed}], hive_partitioning = false) WHERE game > {first} "
        f"AND game <= {last}"
    )


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        cause = str(error).partition("\n\nLINE")[0].strip()[:400].rstrip(".")
        raise InputError(f"The query fails: {cause}. docs/analysis.md lists the tables and their columns.") from None


class Query:
    """One SELECT. Making one checks it against empty tables, and finds which it `needs`."""

    def __init__(self, sql: str, manifests: Sequence[Manifest], described_tables: Mapping[str, pa.Table]) -> None:
        self.sql, self._described = sql, described_tables
        with _explained():
            kinds = [statement.type for statement in duckdb.extract_statements(sql)]
            pivots = [kind for kind in kinds[:-1] if kind == duckdb.StatementType.CREATE and "pivot" in sql.lower()]
            if kinds != [*pivots, duckdb.StatementType.SELECT]:
                raise InputError("Give one SELECT, as in: SELECT seat, avg(win) FROM games GROUP BY seat")
            rounds = dict.fromkeys(name for manifest in manifests for name in manifest.columns[Table.ROUNDS])
            types = {"game": "BIGINT", "pile": "BIGINT", "end": "TEXT"}
            used = {"variant", *(name for manifest in manifests for name in manifest.game_sets[0].labels)}
            labels = ", ".join(f"{name} TEXT" for name in ("folder", *filter(used.__contains__, _LABELS)))
            columns = _TYPES | {GameTable.ROUNDS: ", ".join(f'"{name}" {types.get(name, "INT")}' for name in rounds)}
            self._empty = {table: f"CREATE TABLE {table} ({labels}, {columns[table]})" for table in GameTable}
            self.columns = self._bind(list(GameTable))
        self.needs = [table for table in GameTable if not self._binds_without(table)]

    def _connect(self, scratch: Path | None = None) -> duckdb.DuckDBPyConnection:
        config = {"autoinstall_known_extensions": "false", "temp_directory": str(scratch or "")}
        connection = duckdb.connect(config=config)  # type: ignore[arg-type]
        connection.execute("SET python_enable_replacements = false; SET enable_progress_bar = false")
        for name, table in self._described.items():
            connection.register(name, table)
        return connection

    def _bind(self, tables: Sequence[GameTable]) -> list[str]:
        with self._connect() as connection:
            for table in tables:
                connection.execute(self._empty[table])
            return connection.sql(self.sql).columns

    def _binds_without(self, table: GameTable) -> bool:
        try:
            self._bind([other for other in GameTable if other is not table])
        except duckdb.Error:
            return False
        return True

    @contextlib.contextmanager
    def run(self, sources: Sequence[Source], *, announce: bool = False) -> Iterator[pa.RecordBatchReader]:
        """Games that are played again wait in temporary files, so that memory stays flat."""
        with temporary(Path(tempfile.mkdtemp(prefix="spiaggia-"))) as scratch, self._connect(scratch) as connection:
            selects: dict[GameTable, list[str]] = {table: [] for table in self.needs}
            for number, source in enumerate(sources):
                again = [table for table in self.needs if table not in source.stored]
                if again and announce:
                    words = f"{source.games:,} games of '{source.name}' again, for {' and '.join(again)}"
                    logging.getLogger("spiaggia").info("Playing %s.", words)
                files = _write_again(source, again, scratch / str(number)) if again else {}
                for table in self.needs:
                    paths = [files[table]] if table in files else source.files(table)
                    selects[table].append(_select(source, paths, pq.read_schema(paths[0]).names))
            with _explained():
                for table, parts in selects.items():
                    connection.execute(f"CREATE VIEW {table} AS {' UNION ALL BY NAME '.join(parts)}")
                rows = pa.RecordBatchReader.from_stream(connection.sql(self.sql))
            yield pa.RecordBatchReader.from_batches(rows.schema, _explained_batches(rows))


def _explained_batches(rows: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
    try:
        yield from rows
    except (OSError, pa.ArrowException, duckdb.Error) as error:
        raise InputError(f"The query fails: {str(error).partition('LINE')[0].strip()[:400]}") from None


def _write_again(source: Source, tables: Sequence[GameTable], folder: Path) -> dict[GameTable, Path]:
    folder.mkdir()
    paths = {table: folder / f"{table}.parquet" for table in tables}
    with contextlib.ExitStack() as stack:
        writers: dict[GameTable, pq.ParquetWriter] = {}
        for batches in source.replayer.batches(source.stretches, tables):
            for table, batch in zip(tables, batches, strict=True):
                if table not in writers:
                    options = {"compression": "lz4", "use_dictionary": _LABELS, "write_statistics": False}
                    writers[table] = stack.enter_context(pq.ParquetWriter(paths[table], batch.schema, **options))
                writers[table].write_batch(batch)
    return paths
