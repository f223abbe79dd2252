"""Grids of text from CSV, TSV, xlsx and ods files. What the cells mean is left to the caller."""

from __future__ import annotations

import csv
import io
import re
import zipfile
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from spiaggia.errors import InputError
from spiaggia.limits import MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES
from spiaggia.sheets.text import decode, read_bytes
from spiaggia.sheets.workbook_xml import Survey, survey_ods, survey_xlsx

_SEPARATORS = ",;\t| "
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ODS = b"application/vnd.oasis.opendocument.spreadsheet"
_SAVE_AGAIN = "Save it again as .xlsx, .ods or .csv."
_COPY_OUT = "Copy the cells that you need to a new file."


@dataclass(frozen=True)
class Sheet:
    """`rows[0][0]` is the cell that a spreadsheet shows as A1. A text file's sheet has no name."""

    name: str
    rows: list[list[str]]
    hidden: bool = False


def read_sheets(path: Path) -> list[Sheet]:
    """A workbook's sheets, or a text file read once with each separator that it could be using."""
    content = read_bytes(path)
    if content.startswith(_OLD_EXCEL):
        raise InputError(f"{path} is an old .xls workbook, or has a password. {_SAVE_AGAIN}")
    if content.startswith(_ZIP):
        return _workbook_sheets(content, path)
    return _text_sheets(decode(content, path), path)


def _too_large(path: Path) -> InputError:
    return InputError(f"{path} goes past the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS} columns. {_COPY_OUT}")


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
        surveys = _survey(content, path)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            return [
                Sheet(
                    sheet.name,
                    _cells(workbook.get_sheet_by_name(sheet.name), surveys[sheet.name]),
                    hidden=sheet.visible != SheetVisibleEnum.Visible,
                )
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
            ]
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in Calamine is not an Exception.
        raise InputError(f"{path} is a damaged workbook. {_SAVE_AGAIN}") from error


def _survey(content: bytes, path: Path) -> dict[str, Survey]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{path} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. {_COPY_OUT}")
        if "xl/workbook.xml" in archive.namelist():
            surveys = survey_xlsx(archive)
        elif "mimetype" in archive.namelist() and archive.read("mimetype").startswith(_ODS):
            if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise InputError(f"{path} has a password. Save it again without one.")
            surveys = survey_ods(archive)
        else:
            raise InputError(f"{path} is not an .xlsx or .ods workbook. {_SAVE_AGAIN}")
    is_too_long = any(one.rows > MAX_ROWS or one.columns > MAX_COLUMNS for one in surveys.values())
    if is_too_long or sum(one.rows * one.columns for one in surveys.values()) > MAX_ROWS * MAX_COLUMNS:
        raise _too_large(path)
    return surveys


def _cells(sheet: Any, survey: Survey) -> list[list[str]]:
    """The sheet's text. A cell merged down a column repeats in every row that it covers."""
    rows = [[_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    if survey.texts:  # Calamine leaves out the last rows and columns if it finds no value in them.
        rows += [[] for _ in range(survey.rows - len(rows))]
        rows = [row + [""] * (survey.columns - len(row)) for row in rows]
    for ((top, left), (bottom, right)), text in survey.texts.items():
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = [text] * (right + 1 - left)
    for (top, left), (bottom, right) in (sheet.merged_cell_ranges or []) if survey.merged is None else survey.merged:
        if left == right and top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _text(value: object) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
