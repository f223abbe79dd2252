"""Deck files: CSV, TSV and xlsx, and ods for reading. Every command imports this, so it loads its readers late."""

from __future__ import annotations

import csv
import io
import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from spiaggia.errors import InputError, prefixed
from spiaggia.game.arguments import path_argument, typed_argument
from spiaggia.game.deck import COLUMNS, Card, Deck, default_deck
from spiaggia.sheets.cells import FORMULA_STARTS, marks_row, needs_apostrophe, tidy
from spiaggia.sheets.text import write_new

_NO_CORNER = "-"


@dataclass(frozen=True)
class DeckReading:
    """The warnings say what the reading ignored, skipped or assumed, and then what is odd in the cards."""

    deck: Deck
    warnings: tuple[str, ...]


def _with_image_from(card: Card, folder: Path) -> Card:
    """A deck file names its images from its own folder. None is opened until the cards are printed."""
    return replace(card, image=os.path.normpath(folder / card.image)) if card.image else card


def read_deck(path: Path) -> DeckReading:
    """Read a deck, and return the warnings without logging them."""
    from spiaggia.game.deck_checks import deck_warnings
    from spiaggia.game.files.deck_sheet import read_cards
    from spiaggia.sheets.grids import read_sheets
    from spiaggia.sheets.problems import SheetReport

    sheets, report = read_sheets(path), SheetReport()
    with prefixed(path):
        cards = read_cards(sheets, report)
        deck = Deck(path.stem, tuple(_with_image_from(card, path.absolute().parent) for card in cards))
        deck = replace(deck, reconstructed=deck.untagged_cards == default_deck().cards)
    return DeckReading(deck, (*report.warnings, *deck_warnings(deck)))


def load_deck(path: str | Path) -> Deck:
    """Read a deck, named after its file. The format is told from the content, and names become lower case.

    Whatever is ignored, skipped, assumed or odd is logged as a warning, to the `spiaggia` logger.
    """
    reading = read_deck(path_argument(path, "path"))
    for warning in reading.warnings:
        logging.getLogger("spiaggia").warning("%s: %s", path, warning)
    return reading.deck


def save_deck(deck: Deck, path: str | Path, *, template: bool = False) -> None:
    """Write a new file in the format of its extension. A template leaves the corners and photos to fill in."""
    typed_argument(deck, "deck", Deck)
    path = path_argument(path, "path")
    extension, folder = path.suffix.lower(), path.absolute().parent
    if extension == ".xlsx":
        content = _workbook(deck, template, folder)
    elif extension in (".csv", ".tsv"):
        text = deck_csv(deck, template=template, separator="," if extension == ".csv" else "\t", folder=folder)
        # Excel reads accents as UTF-8 only after a byte order mark.
        content = text.encode("ascii" if text.isascii() else "utf-8-sig")
    else:
        raise InputError(f"Cannot tell a format from the name {path}. End it in .csv, .tsv or .xlsx.")
    write_new(path, content)


def deck_csv(deck: Deck, *, template: bool = False, separator: str = ",", folder: Path | None = None) -> str:
    """The deck as CSV. An apostrophe keeps a spreadsheet from taking a name for a formula.

    The cards' text and images are written only for a user's own file, which is to go in `folder`.
    """
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(
        list(map(_csv_cell, row)) for row in _rows(deck, template, folder)
    )
    return text.getvalue()


def _csv_cell(value: str | int) -> str | int:
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) and value != _NO_CORNER else value


def _rows(deck: Deck, template: bool, folder: Path | None) -> Sequence[Sequence[str | int]]:
    rows = [_cells(card) for card in deck.cards]
    if template:
        return [list(COLUMNS), *([*row[:2], "", "", "", "", ""] for row in rows)]
    more: list[list[str | int]] = []  # columns, each under its heading
    if deck.has_own_points:
        more.append(["points", *("" if card.points is None else card.points for card in deck.cards)])
    if deck.tags:
        more.append(["tags", *(" ".join(card.tags) for card in deck.cards)])
    if folder and any(card.text for card in deck.cards):
        more.append(["text", *(_escaped(card.text) for card in deck.cards)])
    if folder and any(card.image for card in deck.cards):
        more.append(["image", *(card.image and _escaped(_path_from(folder, card.image)) for card in deck.cards)])
    return [[*row, *(column[number] for column in more)] for number, row in enumerate([list(COLUMNS), *rows])]


def _escaped(text: str) -> str:
    return f"'{text}" if needs_apostrophe(tidy(text)) else text


def _path_from(folder: Path, image: str) -> str:
    path = Path(image).absolute()
    return (Path(os.path.relpath(path, folder)) if path.anchor == folder.anchor else path).as_posix()


def _cells(card: Card) -> list[str]:
    """An apostrophe goes before each name that would be read as something else."""
    from spiaggia.game.files.deck_rows import means_special

    cells = [f"'{name}" if needs_apostrophe(name) else name for name in card.row]
    cells[2:6] = [corner or _NO_CORNER for corner in cells[2:6]]
    first = 1 if card.special else 0
    if cells[first] == card.row[first] and (marks_row(cells[first]) or means_special(card.series)):
        cells[first] = f"'{cells[first]}"
    return cells


def _workbook(deck: Deck, template: bool, folder: Path) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("deck")
        # Text format keeps Excel from turning a typed name into a date or a formula.
        sheet.set_column(0, len(COLUMNS) - 1, 16, workbook.add_format({"num_format": "@"}))
        sheet.set_row(0, None, workbook.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        for row, names in enumerate(_rows(deck, template, folder)):
            for column, name in enumerate(names):
                if name != "":
                    sheet.write_string(row, column, str(name))
        if template:
            last = len(deck.cards)
            figures = {"validate": "list", "source": f"=$B$2:$B${last + 1}", "error_type": "warning"}
            sheet.data_validation(1, 2, last, 5, {**figures, "input_message": "A figure from the centre column."})
            photo = "The beach's name, then a or b for the half: beach01a. Empty for no photo."
            sheet.data_validation(1, 6, last, 6, {"validate": "any", "input_message": photo})
    return content.getvalue()
