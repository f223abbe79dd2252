"""A study's tables as streams of Arrow batches, and as files. docs/export.md describes them."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from spiaggia.errors import InputError, did_you_mean, quoted
from spiaggia.limits import MAX_GAMES
from spiaggia.measure.columns import PILES, StoredTable
from spiaggia.options.chosen_games import ChosenGames
from spiaggia.options.options import MachineOptions
from spiaggia.present.destination import whole_file
from spiaggia.present.markdown import page_markdown
from spiaggia.present.table_files import Format, arrow_table, check_sheet, format_of, within_a_sheet, write_table
from spiaggia.store.folder import ShardKey
from spiaggia.store.reader import StudyReader
from spiaggia.studies.analysis.played_again import DataTable, Replayer, stored_stretches
from spiaggia.studies.stored.opened import OpenedStudy
from spiaggia.typed_text import key_form

_SUMMARY = "summary"
_STORED = (StoredTable.GAMES, StoredTable.ROUNDS)


def open_table(study: OpenedStudy, text: str, chosen: ChosenGames, machine: MachineOptions) -> pa.RecordBatchReader:
    name, reader = key_form(text), study.reader
    if name in list(DataTable):
        return _game_table(reader, DataTable(name), chosen, machine)
    if not chosen.are_all:
        raise InputError(
            f"--games and --variant choose rows of {', '.join(DataTable)}. Leave them out for {name[:60]}."
        )
    result = study.summary().result
    tables = {_SUMMARY: result.summary_rows, **result.exports()} if result.games else {}
    if tables and name not in tables:
        names = [*tables, *(table.value for table in _STORED if reader.has_table(table)), "turns", "moves", "choices"]
        raise InputError(
            f"This study has no table {quoted(text)}.{did_you_mean(name[:60], names)} "
            f"Its tables are: {', '.join(names)}."
        )
    rows = list(tables[name]()) if tables else []
    if not rows:
        raise InputError(f"'{reader.path}' has no results for {name} yet. Run its command again to carry on.")
    return arrow_table(rows).to_reader()


def _game_table(
    reader: StudyReader, table: DataTable, chosen: ChosenGames, machine: MachineOptions
) -> pa.RecordBatchReader:
    if not table.is_per_move and chosen.are_all:
        return reader.rows(StoredTable(table))
    stretches = stored_stretches(reader, chosen)
    if table.is_per_move:
        return Replayer(reader.folder, reader.manifest, machine.threads, machine.progress).rows(stretches, table)
    keys = {ShardKey(number, stretch.start // reader.manifest.shard_games) for number, stretch in stretches}
    rows, wanted = reader.rows(StoredTable(table), keys), chosen.games or range(MAX_GAMES)
    within = (pc.field("game") > wanted.start) & (pc.field("game") <= wanted.stop)
    kept = (part for batch in rows for part in pa.Table.from_batches([batch]).filter(within).to_batches())
    return pa.RecordBatchReader.from_batches(rows.schema, kept)


def write_rows(
    study: Path,
    rows: pa.RecordBatchReader,
    name: str,
    to: Path,
    format_: Format,
    overwrite: bool,
    masks: Collection[str],
) -> None:
    if format_ is Format.XLSX:
        rows = within_a_sheet(name, rows)
    with whole_file(study, to, overwrite) as file:
        write_table(rows, file, format_, name, masks)


def export(
    study: OpenedStudy,
    table: str,
    to: Path,
    chosen: ChosenGames,
    machine: MachineOptions,
    *,
    italian: bool,
    overwrite: bool,
) -> None:
    """The tables of games pass through a batch at a time, so memory does not grow with them."""
    name, format_, reader = key_form(table), format_of(to, italian), study.reader
    if format_ is Format.MARKDOWN:
        if name != _SUMMARY:
            raise InputError(f"Only the summary goes to Markdown. Write {name} as .csv, .jsonl, .parquet or .xlsx.")
        with whole_file(reader.path, to, overwrite) as file:
            file.write(page_markdown(study.summary().page()).encode(errors="replace"))
        return
    rows = open_table(study, table, chosen, machine)
    if format_ is Format.XLSX and name in _STORED and chosen.are_all:
        check_sheet(name, reader.row_count(StoredTable(name)))
    write_rows(reader.path, rows, name, to, format_, overwrite, PILES if name == StoredTable.ROUNDS else ())
