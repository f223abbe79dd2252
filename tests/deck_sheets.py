"""The built-in deck as rows of cells, and the files that people would save them in."""

import io
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import xlsxwriter

from spiaggia.game.deck import Card, default_deck
from spiaggia.game.files.decks import deck_csv

SAMPLES = Path(__file__).parent / "data" / "decks"
CLEAN = deck_csv(default_deck()).replace("tipo01", "perché")
ROWS = [line.split(",") for line in CLEAN.splitlines()]
CARDS = tuple(map(Card.from_row, ROWS[1:]))


def text(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def edited(*edits):
    rows = [list(row) for row in ROWS]
    for row, column, cell in edits:
        rows[row - 1][column] = cell
    return text(rows)


def workbook(*sheets, finish=lambda sheet: None, names=()):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        for rows, name in zip(sheets, (*names, *[None] * len(sheets)), strict=False):
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        finish(sheet)
    return content.getvalue()


def ods(rows, more="", manifest=""):
    """One sheet, with `more` XML after its rows."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    cells = ("".join(cell.format(escape(name)) if name else "<table:table-cell/>" for name in row) for row in rows)
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells) + more
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "calcext"))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest>{manifest}</manifest>")
        sheet = f'<table:table table:name="Mazzo">{table}</table:table>'
        archive.writestr("content.xml", f"<office:document-content {spaces}>{sheet}</office:document-content>")
    return content.getvalue()
