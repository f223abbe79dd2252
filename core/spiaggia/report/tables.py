"""A study's tables as streams of Arrow batches. docs/export.md describes them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from spiaggia.errors import DamageError, InputError, did_you_mean
from spiaggia.game.settings import key_form, quoted
from spiaggia.report.table_rows import OF_KIND, ROWS
from spiaggia.runs.shell import how_to_mend
from spiaggia.runs.stored import Stored

STORED = ("games", "rounds")
_BATCH_ROWS = 65_536


def table_names(stored: Stored) -> list[str]:
    """The tables that this study has."""
    kept = [name for name in STORED if any(name in receipt.files for receipt in stored.receipts.values())]
    drawn = ["decks"] if stored.manifest.design.get("decks") else []
    return ["summary", *OF_KIND[stored.manifest.kind], *drawn, *kept]


def table_name(stored: Stored, text: str) -> str:
    """The table that a user means. `games` and `rounds` always pass, since `Stored.files` says why one is absent."""
    name, names = key_form(text), table_names(stored)
    if name not in (*names, *STORED):
        raise InputError(
            f"This study has no table {quoted(text)}.{did_you_mean(name[:60], names)} "
            f"Its tables are: {', '.join(names)}."
        )
    return name


def open_table(stored: Stored, name: str, summary: Callable[[], dict[str, Any]]) -> pa.RecordBatchReader:
    """`summary` is called only for the tables that are made from it."""
    name = table_name(stored, name)
    if name in STORED:
        files = stored.files(name)
        return pa.RecordBatchReader.from_batches(pq.read_schema(files[0]), _batches(stored, files))
    rows = list(ROWS[name](summary())) if summary()["games"] else []
    if not rows:
        raise InputError(f"'{stored.folder.path}' has no results for {name} yet. Run its command again to carry on.")
    columns = dict.fromkeys(column for row in rows for column in row)
    return pa.table({column: _column([row.get(column) for row in rows]) for column in columns}).to_reader()


def stored_rows(stored: Stored, name: str) -> int:
    """The length of `games` or `rounds`, from the files' footers."""
    return sum(pq.read_metadata(path).num_rows for path in stored.files(name))


def _column(values: list[Any]) -> pa.Array:
    # A name from the command line may hold bytes that are not UTF-8.
    values = [value.encode(errors="replace").decode() if isinstance(value, str) else value for value in values]
    return pa.array(values, pa.string() if all(value is None for value in values) else None)


def _batches(stored: Stored, files: Sequence[Path]) -> Iterator[pa.RecordBatch]:
    for path in files:
        try:
            with pq.ParquetFile(path, page_checksum_verification=True) as file:
                yield from file.iter_batches(_BATCH_ROWS, use_threads=False)
        except (OSError, pa.ArrowException) as error:
            raise DamageError(
                f"Cannot read {path}: {str(error).strip().rstrip('.')}. {how_to_mend(stored.folder.path)}"
            ) from None
