"""Writing one of a study's tables to a file, in the format that its extension names."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from spiaggia.errors import InputError
from spiaggia.report import formats
from spiaggia.report.destination import whole_file
from spiaggia.report.markdown import summary_markdown
from spiaggia.report.tables import STORED, open_table, stored_rows, table_name
from spiaggia.runs.stored import Stored

_EXTENSIONS = (".csv", ".jsonl", ".parquet", ".xlsx", ".md")


def _check_format(name: str, to: Path, italian: bool) -> None:
    extension = to.suffix.lower()
    if extension not in _EXTENSIONS:
        raise InputError(
            f"Cannot tell a format from the name '{to}'. End it in .csv, .jsonl, .parquet, .xlsx, or .md for the "
            "summary."
        )
    if italian and extension != ".csv":
        raise InputError("--italian is a way to write CSV. End the file's name in .csv, or leave --italian out.")
    if extension == ".md" and name != "summary":
        raise InputError(f"Only the summary goes to Markdown. Write {name} as .csv, .jsonl, .parquet or .xlsx.")


def _check_sheet(name: str, rows: int) -> None:
    if rows > formats.SHEET_ROWS:
        raise InputError(
            f"The {name} table has {rows:,} rows, and a sheet holds {formats.SHEET_ROWS:,} under its heading. "
            "Write it as .csv, .jsonl or .parquet, or put --table summary in the sheet."
        )


def export(
    stored: Stored, table: str, summary: Callable[[], dict[str, Any]], to: Path, italian: bool, overwrite: bool
) -> Path:
    """`games` and `rounds` pass through a batch at a time, so memory does not grow with them."""
    name, extension = table_name(stored, table), to.suffix.lower()
    _check_format(name, to, italian)
    if extension == ".md":
        with whole_file(stored.folder.path, to, overwrite) as file:
            file.write(summary_markdown(summary()).encode(errors="replace"))
        return to
    reader = open_table(stored, name, summary)
    if extension == ".xlsx" and name in STORED:
        _check_sheet(name, stored_rows(stored, name))
    elif extension == ".xlsx":
        whole = reader.read_all()
        _check_sheet(name, whole.num_rows)
        reader = whole.to_reader()
    with whole_file(stored.folder.path, to, overwrite) as file:
        if extension == ".csv":
            formats.write_csv(reader, file, italian)
        elif extension == ".jsonl":
            formats.write_jsonl(reader, file)
        elif extension == ".parquet":
            formats.write_parquet(reader, file)
        else:
            formats.write_xlsx(reader, file, name)
    return to
