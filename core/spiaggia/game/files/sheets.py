"""Grids of text from CSV, TSV and xlsx files. What the cells mean is left to the caller."""

from __future__ import annotations

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

from spiaggia.errors import InputError
from spiaggia.game.files.text import decode, read_bytes
from spiaggia.game.limits import MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES

_SEPARATORS = ",;\t| "
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Save it again as .xlsx or .csv."


@dataclass(frozen=True)
class Sheet:
    """`rows[0][0]` is the cell that a spreadsheet shows as A1. A text file's sheet has no name."""

    name: str
    rows: list[list[str]]


def column_letters(column: int) -> str:
    """A spreadsheet's name for a column that counts from 0."""
    before, letter = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + letter)


def read_sheets(path: Path) -> list[Sheet]:
    """A workbook's visible sheets, or a text file read once with each separator that it could be using."""
    content = read_bytes(path)
    if content.startswith(_OLD_EXCEL):
        raise InputError(f"{path} is an old .xls workbook, or has a password. {_SAVE_AGAIN}")
    if content.startswith(_ZIP):
        return _workbook_sheets(content, path)
    return _text_sheets(decode(content, path), path)


def _too_large(path: Path) -> InputError:
    return InputError(
        f"{path} goes past the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS} columns. Copy the table to a new file."
    )


def _text_sheets(text: str, path: Path) -> list[Sheet]:
    if text.rstrip(_SEPARATORS + "\n").count("\n") >= MAX_ROWS:
        raise _too_large(path)
    separators = [separator for separator in _SEPARATORS if separator in text] or [","]
    # Excel hides a `sep=` line, so rows count from the line after it.
    if declared := _SEPARATOR_LINE.match(text):
        text = text[declared.end() :]
        separators = list(dict.fromkeys([declared[1].replace('"', ","), *separators]))
    sheets = []
    for separator in separators:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            sheets.append(Sheet("", list(islice(reader, MAX_ROWS))))
        except csv.Error:
            continue
    if not sheets:
        raise InputError(f"{path} has a very long cell or an unclosed quote. Check that it is the right file.")
    return sheets


def _workbook_sheets(content: bytes, path: Path) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_workbook(content, path)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            return [
                Sheet(sheet.name, _cells(workbook.get_sheet_by_name(sheet.name)))
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the Rust reader is not an Exception.
        raise InputError(f"{path} is a damaged workbook. {_SAVE_AGAIN}") from error


def _check_workbook(content: bytes, path: Path) -> None:
    """Refuse what would fill memory: the reader unpacks everything, and builds each sheet's whole rectangle."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{path} is not an .xlsx workbook. {_SAVE_AGAIN}")
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{path} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Copy the table to a new workbook."
            )
        area = 0
        for member in archive.infolist():
            if member.filename.lower().endswith(".xml"):
                with archive.open(member) as xml:
                    rows, columns = zip((0, 0), *_filled_cells(xml), strict=True)
                area += max(rows) * max(columns)
                if max(rows) > MAX_ROWS or max(columns) > MAX_COLUMNS or area > MAX_ROWS * MAX_COLUMNS:
                    raise _too_large(path)


def _filled_cells(xml: IO[bytes]) -> Iterator[tuple[int, int]]:
    """The row and column, from 1, of each cell with a value. A cell with no address follows the one before."""
    row = column = 0
    for _, element in ElementTree.iterparse(xml, events=("start",)):
        tag = element.tag.rpartition("}")[2]
        if tag == "row":
            row, column = int(element.get("r", row + 1)), 0
        elif tag == "c" and (address := re.fullmatch(r"([A-Z]{1,9})([0-9]+)", element.get("r", "").upper())):
            row, column = int(address[2]), 0
            for letter in address[1]:
                column = column * 26 + ord(letter) - ord("A") + 1
        elif tag == "c":
            column += 1
        elif tag in ("v", "is") and row:
            yield row, column


def _cells(sheet: Any) -> list[list[str]]:
    """The sheet's text. A cell merged down a column repeats in every row that it covers."""
    rows = [[_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _text(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
