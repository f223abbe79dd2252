"""A stream of Arrow batches as CSV, JSON Lines, Parquet or xlsx."""

from __future__ import annotations

import functools
import json
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from spiaggia.errors import InputError
from spiaggia.present.blocks import Cell, Row
from spiaggia.sheets.cells import FORMULA_STARTS

SHEET_ROWS = 1_048_575  # under the heading
_SHEET_COLUMNS = 16_384
_ROUNDED_FROM = 10**15  # a spreadsheet rounds whole numbers this large
_CELL_LETTERS = 32_767
_PER_MOVE = ("moves", "turns", "choices")
_GROUP_ROWS = 250_000
_WIDEST_STEP = 2**24  # in a row group's game numbers; fastparquet misreads deltas of over 28 bits


class Format(Enum):
    CSV = auto()
    ITALIAN_CSV = auto()
    JSONL = auto()
    PARQUET = auto()
    XLSX = auto()
    MARKDOWN = auto()  # for a page, and not for a table


_BY_EXTENSION = {
    ".csv": Format.CSV, ".jsonl": Format.JSONL, ".parquet": Format.PARQUET, ".xlsx": Format.XLSX,
    ".md": Format.MARKDOWN,
}  # fmt: skip


def format_of(path: Path, italian: bool) -> Format:
    found = _BY_EXTENSION.get(path.suffix.lower())
    if found is None:
        raise InputError(
            f"Cannot tell a format from the name '{path}'. End it in .csv, .jsonl, .parquet, .xlsx, or .md for the "
            "summary."
        )
    if italian and found is not Format.CSV:
        raise InputError("--italian is a way to write CSV. End the file's name in .csv, or leave --italian out.")
    return Format.ITALIAN_CSV if italian else found


def check_sheet(name: str, rows: int, how_many: str = "") -> None:
    if rows > SHEET_ROWS:
        raise InputError(
            f"The {name} table has {how_many}{rows:,} rows, and a sheet holds {SHEET_ROWS:,} under its heading. "
            "Write it as .csv, .jsonl or .parquet, or put --table summary in the sheet."
        )


def within_a_sheet(name: str, reader: pa.RecordBatchReader) -> pa.RecordBatchReader:
    """Read all the rows, and return them if they fit in a sheet."""
    batches, rows = [], 0
    for batch in reader:
        batches.append(batch)
        rows += len(batch)
        if rows > SHEET_ROWS:
            check_sheet(name, rows, "at least ")
    return pa.RecordBatchReader.from_batches(reader.schema, batches)


def arrow_table(rows: Sequence[Row]) -> pa.Table:
    names = dict.fromkeys(name for row in rows for name in row)
    return pa.table({name: _column(row.get(name) for row in rows) for name in names})


def _column(cells: Iterable[Cell]) -> pa.Array:
    # A name from the command line may hold bytes that are not UTF-8.
    values = [cell.encode(errors="replace").decode() if isinstance(cell, str) else cell for cell in cells]
    return pa.array(values, pa.string() if all(value is None for value in values) else None)


def write_table(
    reader: pa.RecordBatchReader, file: BinaryIO, format_: Format, title: str, masks: Collection[str]
) -> None:
    """`file` is from `whole_file`, so scratch files may lie beside it.

    `masks` are columns of 64 bits, which is more than a double or a spreadsheet's number holds.
    """
    if format_ is Format.JSONL:
        write_jsonl(reader, file, masks)
    elif format_ is Format.PARQUET:
        write_parquet(reader, file, masks, fast=title in _PER_MOVE)
    elif format_ is Format.XLSX:
        write_xlsx(reader, file, title, Path(file.name).parent, masks)
    else:
        write_csv(reader, file, italian=format_ is Format.ITALIAN_CSV, masks=masks)


def _texts(column: pa.Array, write: Callable[[Any], str]) -> pa.Array:
    """Each value as text. Labels and shares repeat, so `write` is called once for each distinct value."""
    if pa.types.is_integer(column.type):
        return column.cast(pa.string()).fill_null(write(None))
    coded = column.dictionary_encode(null_encoding="encode")
    return pa.array([write(value) for value in coded.dictionary.to_pylist()], pa.string()).take(coded.indices)


def _joined(*parts: pa.Array | str, separator: str = "") -> pa.Array:
    return pc.binary_join_element_wise(*parts, separator)


def _write_lines(file: BinaryIO, lines: pa.Array) -> None:
    """A new string array's text lies end to end in its last buffer."""
    file.write(lines.buffers()[-1][: pc.sum(pc.binary_length(lines)).as_py() or 0])


def _csv_cell(value: Any, italian: bool) -> str:
    if isinstance(value, str):
        # An apostrophe of the name's own is doubled, so that dropping the first one always gives the name back.
        risky = value.startswith(("'", "\t", "\r")) or value.lstrip().startswith(FORMULA_STARTS)
        text = f"'{value}" if risky else value
        return '"' + text.replace('"', '""') + '"' if any(sign in text for sign in ',;"\t\r\n') else text
    if isinstance(value, bool):
        return ("FALSO", "VERO")[value] if italian else ("false", "true")[value]
    return "" if value is None else repr(value).replace(".", "," if italian else ".")


def _italian_whole_numbers(column: pa.Array, is_mask: bool) -> pa.Array:
    """Put an apostrophe before masks, and before numbers that a spreadsheet would round."""
    digits = column.cast(pa.string())
    if is_mask:
        return _joined("'", digits).fill_null("")
    is_long = pc.greater_equal(pc.abs(column.cast(pa.float64(), safe=False)), _ROUNDED_FROM)
    if pc.any(is_long).as_py():
        digits = pc.if_else(is_long, _joined("'", digits), digits)
    return digits.fill_null("")


def write_csv(reader: pa.RecordBatchReader, file: BinaryIO, italian: bool, masks: Collection[str] = ()) -> None:
    separator, end = (";", "\r\n") if italian else (",", "\n")
    names, cell = reader.schema.names, functools.partial(_csv_cell, italian=italian)
    # Excel reads accents as UTF-8 only after a byte order mark.
    file.write((separator.join(map(cell, names)) + end).encode("utf-8-sig" if italian else "utf-8"))
    for batch in reader:
        columns = [
            _italian_whole_numbers(column, name in masks)
            if italian and pa.types.is_integer(column.type)
            else _texts(column, cell)
            for name, column in zip(names, batch.columns, strict=True)
        ]
        if len(columns) == 1:  # since readers skip an empty line
            columns = [pc.if_else(pc.equal(columns[0], ""), '""', columns[0])]
        _write_lines(file, _joined(*columns[:-1], _joined(columns[-1], end), separator=separator))


def _json_value(value: Any) -> str:
    return "null" if isinstance(value, float) and not math.isfinite(value) else json.dumps(value)


def write_jsonl(reader: pa.RecordBatchReader, file: BinaryIO, masks: Collection[str]) -> None:
    for batch in reader:
        parts, opening = [], "{"
        for name, column in zip(batch.schema.names, batch.columns, strict=True):
            if name in masks:
                values = _joined('"', column.cast(pa.string()), '"').fill_null("null")
            else:
                values = _texts(column, _json_value)
            parts += [f"{opening}{json.dumps(name)}:", values]
            opening = ","
        _write_lines(file, _joined(*parts, "}\n"))


def _game_jumps(before: pa.RecordBatch, after: pa.RecordBatch) -> bool:
    """Whether the game number jumps too far for a delta, as when a large study's next variant begins."""
    return abs(after["game"][0].as_py() - before["game"][-1].as_py()) > _WIDEST_STEP


def write_parquet(reader: pa.RecordBatchReader, file: BinaryIO, masks: Collection[str], *, fast: bool = False) -> None:
    """Batches are gathered into large row groups, since the writer keeps each group's metadata to the end.

    With `fast`, numbers are stored as deltas and not compressed, which takes half the time and 50% more space.
    """
    has_games = any(field.name == "game" and not field.nullable for field in reader.schema)
    counting = {"game": "DELTA_BINARY_PACKED"} if has_games else {}
    if fast:
        counting = {field.name: "DELTA_BINARY_PACKED" for field in reader.schema if pa.types.is_integer(field.type)}
    with pq.ParquetWriter(
        file,
        reader.schema,
        compression="none" if fast else "zstd",
        write_statistics=["game"] if fast else True,
        write_batch_size=16384,
        use_dictionary=[name for name in reader.schema.names if name not in (*counting, *masks)],
        column_encoding=counting,
        write_page_checksum=True,
        data_page_version="1.0",
    ) as writer:
        group: list[pa.RecordBatch] = []
        for batch in filter(len, reader):
            if sum(map(len, group)) >= _GROUP_ROWS or (counting and group and _game_jumps(group[-1], batch)):
                writer.write_table(pa.Table.from_batches(group))
                group = []
            group.append(batch)
        writer.write_table(pa.Table.from_batches(group, reader.schema))


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    if len(text) > _CELL_LETTERS:
        raise InputError(f"A text is longer than the {_CELL_LETTERS:,} letters that a cell holds. Write a .csv.")
    if text.startswith("<r>"):  # XlsxWriter would copy it into the sheet as XML
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    elif text:
        sheet.write_string(row, column, text, *style)


def _write_cell(sheet: Any, row: int, column: int, value: Any) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif (isinstance(value, float) and math.isfinite(value)) or (isinstance(value, int) and abs(value) < _ROUNDED_FROM):
        sheet.write_number(row, column, value)
    elif value is not None:
        _write_text(sheet, row, column, str(value))


def write_xlsx(
    reader: pa.RecordBatchReader, file: BinaryIO, title: str, scratch: Path, masks: Collection[str] = ()
) -> None:
    import xlsxwriter

    names, row = reader.schema.names, 0
    if len(names) > _SHEET_COLUMNS:
        raise InputError(f"The table has {len(names):,} columns, and a sheet holds {_SHEET_COLUMNS:,}. Write a .csv.")
    workbook = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch})
    sheet, bold = workbook.add_worksheet(title), workbook.add_format({"bold": True})
    for column, field in enumerate(reader.schema):
        is_text = field.name in masks or pa.types.is_string(field.type)
        style = workbook.add_format({"num_format": "@"}) if is_text else None
        sheet.set_column(column, column, max(22 if is_text else 10, len(field.name) + 4), style)
        _write_text(sheet, 0, column, field.name, bold)
    sheet.freeze_panes(1, 0)
    for batch in reader:
        columns = (c.cast(pa.string()) if n in masks else c for n, c in zip(names, batch.columns, strict=True))
        for values in zip(*(column.to_pylist() for column in columns), strict=True):
            row += 1
            for column, value in enumerate(values):
                _write_cell(sheet, row, column, value)
    sheet.autofilter(0, 0, row, len(names) - 1)
    try:
        workbook.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None
