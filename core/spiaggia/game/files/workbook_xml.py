"""A look through a workbook's XML before it is read, for what the reader cannot be trusted with or does not tell.

The reader unpacks everything and builds each sheet's whole rectangle, so a sheet that would fill memory must be
refused first. It gives a failed formula as an empty cell, and it does not know an .ods file's merged cells.
"""

from __future__ import annotations

import re
import zipfile
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

Address = tuple[int, int]  # a row and a column, from 0


@dataclass
class Survey:
    """Of one sheet. Its size reaches to the last cell with a value."""

    rows: int = 0
    columns: int = 0
    errors: dict[Address, str] = field(default_factory=dict)
    merged: list[tuple[Address, Address]] = field(default_factory=list)  # the first cell and the last

    def reach(self, rows: int, columns: int) -> None:
        self.rows, self.columns = max(self.rows, rows), max(self.columns, columns)


def _plain(name: str) -> str:
    """Without its namespace."""
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_plain(name): value for name, value in element.attrib.items()}


def _within(element: Element, *tags: str) -> list[Element]:
    return [inner for inner in element.iter() if _plain(inner.tag) in tags]


def survey_xlsx(archive: zipfile.ZipFile) -> dict[str, Survey]:
    """By the sheets' names."""
    members = {PurePosixPath(name.lower()): name for name in archive.namelist()}

    def parsed(member: str) -> Element:
        return ElementTree.fromstring(archive.read(members[PurePosixPath(member.lower())]))

    targets = {link.get("Id"): link.get("Target", "") for link in parsed("xl/_rels/workbook.xml.rels")}
    surveys = {}
    for sheet in map(_attributes, _within(parsed("xl/workbook.xml"), "sheet")):
        if sheet["name"] in surveys:
            raise ValueError("two sheets have one name")
        if target := targets.get(sheet.get("id")):
            surveys[sheet["name"]] = _survey_xlsx_sheet(parsed("xl/" + target.lstrip("/").removeprefix("xl/")))
    return surveys


def _survey_xlsx_sheet(sheet: Element) -> Survey:
    """A row or cell with no address follows the one before."""
    survey = Survey()
    row = column = 0
    for element in _within(sheet, "row", "c"):
        if _plain(element.tag) == "row":
            row, column = int(element.get("r", row + 1)), 0
            continue
        if address := re.fullmatch(r"([A-Z]{1,9})([0-9]+)", element.get("r", "").upper()):
            row, column = int(address[2]), 0
            for letter in address[1]:
                column = column * 26 + ord(letter) - ord("A") + 1
        else:
            column += 1
        if values := _within(element, "v", "is"):
            survey.reach(row, column)
            if element.get("t") == "e":
                survey.errors[row - 1, column - 1] = values[0].text or ""
    return survey


def survey_ods(archive: zipfile.ZipFile) -> dict[str, Survey]:
    """By the sheets' names."""
    tables = _within(ElementTree.fromstring(archive.read("content.xml")), "table")
    return {_attributes(table).get("name", ""): _survey_ods_sheet(table) for table in tables}


def _survey_ods_sheet(sheet: Element) -> Survey:
    """Like rows, and like cells, are stored once with a count."""
    survey = Survey()
    row = 0
    for cells in _within(sheet, "table-row"):
        height, column = int(_attributes(cells).get("number-rows-repeated", 1)), 0
        for element in cells:
            cell = _attributes(element)
            width = int(cell.get("number-columns-repeated", 1))
            if "value-type" in cell or "formula" in cell:
                survey.reach(row + height, column + width)
            if "error" in (value for name, value in element.attrib.items() if _plain(name) == "value-type"):
                survey.errors[row, column] = "".join(_within(element, "p")[-1].itertext())
            down, across = int(cell.get("number-rows-spanned", 1)), int(cell.get("number-columns-spanned", 1))
            if down > 1:
                survey.merged.append(((row, column), (row + down - 1, column + across - 1)))
            column += width
        row += height
    return survey
