"""`query`: the answer as a table in the terminal, as JSON, or as a file."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa

from spiaggia.commands import Printout
from spiaggia.errors import InputError
from spiaggia.json_types import Json
from spiaggia.measure.columns import PILES
from spiaggia.options.chosen_games import ChosenGames
from spiaggia.options.given import GivenOptions
from spiaggia.options.options import MachineOptions
from spiaggia.present.blocks import Listing
from spiaggia.present.destination import check_destination, whole_file
from spiaggia.present.markdown import listing_markdown
from spiaggia.present.table_files import Format, format_of
from spiaggia.present.text import columns
from spiaggia.story.phrases import counted
from spiaggia.studies.analysis.plain_types import with_plain_types
from spiaggia.studies.analysis.query import run_query
from spiaggia.studies.stored.export import write_rows
from spiaggia.studies.stored.opened import OpenedStudy

_SHOWN, _MOST_IN_MEMORY = 100, 100_000  # rows


def _cells(table: pa.Table) -> list[list[str]]:
    def cell(value: object) -> str:
        return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)

    return [list(map(cell, row.values())) for row in table.to_pylist()]


def _head(rows: pa.RecordBatchReader, most: int) -> tuple[pa.Table, int]:
    """The first rows, and how many there are in all."""
    kept, total = [], 0
    for batch in rows:
        kept += [batch.slice(0, most - total)] if total < most else []
        total += len(batch)
    return pa.Table.from_batches(kept, rows.schema), total


def _whole(rows: pa.RecordBatchReader) -> pa.Table:
    table, total = _head(rows, _MOST_IN_MEMORY)
    if total > _MOST_IN_MEMORY:
        raise InputError(f"The answer has {total:,} rows. Write it with --to, as .csv, .jsonl or .parquet.")
    return table


def _document(table: pa.Table) -> Json:
    def finite(value: object) -> object:
        return None if isinstance(value, float) and not math.isfinite(value) else value

    rows = [{name: finite(value) for name, value in row.items()} for row in table.to_pylist()]
    return {"columns": table.column_names, "rows": rows}


def query(
    studies: Sequence[OpenedStudy],
    sql: str,
    games: str | None,
    variant: str | None,
    machine: GivenOptions,
    to: Path | None,
    *,
    italian: bool,
    overwrite: bool,
    as_json: bool,
) -> Printout:
    home, format_ = studies[0].path, to and format_of(to, italian)
    if to:
        check_destination(home, to, overwrite)
    readers = [study.reader for study in studies]
    chosen = ChosenGames.read(games, variant)
    with run_query(readers, sql, chosen, MachineOptions.read(machine), with_plain_types) as (asked, rows):
        if to and format_ is Format.MARKDOWN:
            text = listing_markdown(Listing("", rows.schema.names, _cells(_whole(rows))))
            with whole_file(home, to, overwrite) as file:
                file.write(f"{text}\n".encode())
        elif to and format_:
            masks = [name for name in PILES if name in rows.schema.names and asked.gives_pile(name)]
            write_rows(home, rows, "query", to, format_, overwrite, masks)
        if to:
            return Printout(lambda: [f"Wrote {to}"], lambda: {"file": str(to)})
        table, total = (_whole(rows), 0) if as_json else _head(rows, _SHOWN)

    def lines() -> Iterator[str]:
        if asked.statement.is_explain:  # whose last column is a drawing of the plan
            yield from table.columns[-1].to_pylist()
            return
        sides = "".join("l" if kind == pa.string() else "r" for kind in table.schema.types)
        yield from columns(table.column_names, _cells(table), sides)
        if total > _SHOWN:
            yield f"...and {counted(total - _SHOWN, 'more row')}, which --to FILE gives."

    return Printout(lines, lambda: _document(table))
