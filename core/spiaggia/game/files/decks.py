"""Deck files: CSV, TSV and xlsx."""

from __future__ import annotations

import csv
import io
from pathlib import Path

from spiaggia.errors import InputError
from spiaggia.game.deck import COLUMNS, Deck, default_deck
from spiaggia.game.files.deck_sheet import FORMULA_STARTS, needs_apostrophe, read_cards
from spiaggia.game.files.sheets import read_sheets
from spiaggia.game.files.text import write_new


def load_deck(path: str | Path) -> Deck:
    """Read a deck, named after its file. The format is told from the content, and names become lower case."""
    path = Path(path)
    sheets = read_sheets(path)
    try:
        cards = read_cards(sheets)
        return Deck(path.stem, cards, reconstructed=cards == default_deck().cards)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def save_deck(deck: Deck, path: str | Path, *, template: bool = False) -> None:
    """Write a new file in the format of its extension. A template leaves the corners and photos to fill in."""
    path = Path(path)
    extension = path.suffix.lower()
    if extension == ".xlsx":
        content = _workbook(deck, template)
    elif extension in (".csv", ".tsv"):
        text = deck_csv(deck, template=template, separator="," if extension == ".csv" else "\t")
        # Excel reads accents as UTF-8 only after a byte order mark.
        content = text.encode("ascii" if text.isascii() else "utf-8-sig")
    else:
        raise InputError(f"Cannot tell a format from the name {path}. End it in .csv, .tsv or .xlsx.")
    write_new(path, content)


def deck_csv(deck: Deck, *, template: bool = False, separator: str = ",") -> str:
    """The deck as CSV. An apostrophe keeps a spreadsheet from taking a name for a formula."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(
        [f"'{name}" if name.startswith(FORMULA_STARTS) else name for name in row] for row in _rows(deck, template)
    )
    return text.getvalue()


def _rows(deck: Deck, template: bool) -> list[list[str]]:
    rows = [(card.series, card.centre, "", "", "", "", "") if template else card.row for card in deck.cards]
    return [[f"'{name}" if needs_apostrophe(name) else name for name in row] for row in (COLUMNS, *rows)]


def _workbook(deck: Deck, template: bool) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("deck")
        # Text format keeps Excel from turning a typed name into a date or a formula.
        sheet.set_column(0, len(COLUMNS) - 1, 16, workbook.add_format({"num_format": "@"}))
        sheet.set_row(0, None, workbook.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        for row, names in enumerate(_rows(deck, template)):
            for column, name in enumerate(names):
                if name:
                    sheet.write_string(row, column, name)
        if template:
            last = len(deck.cards)
            figures = {"validate": "list", "source": f"=$B$2:$B${last + 1}", "error_type": "warning"}
            sheet.data_validation(1, 2, last, 5, {**figures, "input_message": "A figure from the centre column."})
            photo = "The beach's name, then a or b for the half: beach01a. Empty for no photo."
            sheet.data_validation(1, 6, last, 6, {"validate": "any", "input_message": photo})
    return content.getvalue()
