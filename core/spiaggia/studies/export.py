"""A study's tables as streams of Arrow batches, and as files. docs/export.md describes them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

import pyarrow as pa

from spiaggia.errors import InputError, did_you_mean
from spiaggia.game.settings import key_form, quoted
from spiaggia.measure.columns import Table
from spiaggia.present.blocks import Cell, Row
from spiaggia.present.destination import whole_file
from spiaggia.present.markdown import page_markdown
from spiaggia.present.table_files import Format, check_sheet, format_of, write_table
from spiaggia.store.reader import StudyReader
from spiaggia.studies.summary import Summary

_SUMMARY = "summary"
_STORED = (Table.GAMES, Table.ROUNDS)


def open_table(reader: StudyReader, text: str, summary: Callable[[], Summary]) -> pa.RecordBatchReader:
    """`summary` is called only for the tables that are made from it."""
    name = key_form(text)
    if name in _STORED:
        return reader.rows(Table(name))
    result = summary().result
    tables = {_SUMMARY: result.summary_rows, **result.exports()} if result.games else {}
    if tables and name not in tables:
        names = [*tables, *(table.value for table in _STORED if reader.has_table(table))]
        raise InputError(
            f"This study has no table {quoted(text)}.{did_you_mean(name[:60], names)} "
            f"Its tables are: {', '.join(names)}."
        )
    rows = list(tables[name]()) if tables else []
    if not rows:
        raise InputError(f"'{reader.path}' has no results for {name} yet. Run its command again to carry on.")
    return _arrow_table(rows).to_reader()


def _arrow_table(rows: list[Row]) -> pa.Table:
    names = dict.fromkeys(name for row in rows for name in row)
    return pa.table({name: _column(row.get(name) for row in rows) for name in names})


def _column(cells: Iterable[Cell]) -> pa.Array:
    # A name from the command line may hold bytes that are not UTF-8.
    values = [cell.encode(errors="replace").decode() if isinstance(cell, str) else cell for cell in cells]
    return pa.array(values, pa.string() if all(value is None for value in values) else None)


def export(
    reader: StudyReader, table: str, summary: Callable[[], Summary], to: Path, *, italian: bool, overwrite: bool
) -> None:
    """`games` and `rounds` pass through a batch at a time, so memory does not grow with them."""
    name, format_ = key_form(table), format_of(to, italian)
    if format_ is Format.MARKDOWN:
        if name != _SUMMARY:
            raise InputError(f"Only the summary goes to Markdown. Write {name} as .csv, .jsonl, .parquet or .xlsx.")
        with whole_file(reader.path, to, overwrite) as file:
            file.write(page_markdown(summary().page()).encode(errors="replace"))
        return
    rows = open_table(reader, table, summary)
    if format_ is Format.XLSX and name in _STORED:
        check_sheet(name, reader.row_count(Table(name)))
    elif format_ is Format.XLSX:
        whole = rows.read_all()
        check_sheet(name, whole.num_rows)
        rows = whole.to_reader()
    with whole_file(reader.path, to, overwrite) as file:
        write_table(rows, file, format_, name)
