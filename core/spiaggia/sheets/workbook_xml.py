"""A survey of a workbook's XML, for what Calamine, the library that reads the cells, gets wrong or leaves out.

Calamine unpacks everything and builds each sheet's whole rectangle, so a sheet that would fill memory must be
refused first. It gives a failed or uncalculated formula as an empty cell. It does not tell whether a time is shown as
0:45 or as 45:00, and it does not know an .ods file's merged cells.
"""

from __future__ import annotations

import re
import zipfile
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from spiaggia.sheets.cells import UNCALCULATED

Address = tuple[int, int]  # a row and a column, from 0
Block = tuple[Address, Address]  # the first cell and the last

_BUILT_IN_TIME_FORMATS = {"18": "h:mm", "20": "h:mm", "45": "mm:ss", "47": "mm:ss.0"}  # those with two parts
_ODS_VALUES = {"value", "string-value", "boolean-value", "date-value", "time-value"}


@dataclass
class Survey:
    """What was found in one sheet. Its size reaches to the last cell with a value."""

    rows: int = 0
    columns: int = 0
    texts: dict[Block, str] = field(default_factory=dict)  # these replace Calamine's
    merged: list[Block] | None = None  # None where Calamine can be asked

    def reach(self, rows: int, columns: int) -> None:
        self.rows, self.columns = max(self.rows, rows), max(self.columns, columns)


def _local_name(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_local_name(name): value for name, value in element.attrib.items()}


def _within(element: Element, *tags: str) -> list[Element]:
    return [inner for inner in element.iter() if _local_name(inner.tag) in tags]


def survey_xlsx(archive: zipfile.ZipFile) -> dict[str, Survey]:
    members = {PurePosixPath(name.lower()): name for name in archive.namelist()}

    def parsed(member: str) -> Element:
        return ElementTree.fromstring(archive.read(members[PurePosixPath(member.lower())]))

    targets = {link.get("Id"): link.get("Target", "") for link in parsed("xl/_rels/workbook.xml.rels")}
    workbook, surveys = parsed("xl/workbook.xml"), {}
    formats = _number_formats(parsed("xl/styles.xml")) if PurePosixPath("xl/styles.xml") in members else {}
    awaits_calculation = any(one.get("fullCalcOnLoad") in ("1", "true") for one in _within(workbook, "calcPr"))
    for sheet in map(_attributes, _within(workbook, "sheet")):
        if sheet["name"] in surveys:
            raise ValueError("two sheets have one name")
        if target := targets.get(sheet.get("id")):
            cells = parsed("xl/" + target.lstrip("/").removeprefix("xl/"))
            surveys[sheet["name"]] = _survey_xlsx_sheet(cells, formats, awaits_calculation=awaits_calculation)
    return surveys


def _number_formats(styles: Element) -> dict[str, str]:
    """Each cell style's number format, in lower case, and without quoted words, colours and locales."""
    own = {one.get("numFmtId", ""): one.get("formatCode", "") for one in _within(styles, "numFmt")}
    codes = _BUILT_IN_TIME_FORMATS | own
    cell_styles = (style for group in _within(styles, "cellXfs") for style in group)
    return {
        str(number): re.sub(r'"[^"]*"|\\.|\[(?![hms]+\])[^]]*\]', "", codes.get(style.get("numFmtId", ""), "").lower())
        for number, style in enumerate(cell_styles)
    }


def _short_time(days: str, number_format: str) -> str | None:
    """A time such as `12:30`, if the format shows two parts and they hold the whole value."""
    units = set(number_format) & set("ydhms")
    if units not in ({"h", "m"}, {"m", "s"}) or not re.fullmatch(r"[0-9]{1,3}(?:\.[0-9]+)?(?:[Ee]-[0-9]+)?", days):
        return None
    minutes, seconds = divmod(round(float(days) * 24 * 60 * 60), 60)
    if "s" in units:
        return f"{minutes}:{seconds:02}" if minutes < 60 else None
    return None if seconds else f"{minutes // 60}:{minutes % 60:02}"


def _survey_xlsx_sheet(sheet: Element, formats: dict[str, str], *, awaits_calculation: bool) -> Survey:
    """A row or cell with no address follows the one before."""
    survey = Survey()
    formulas: dict[Block, str] = {}
    row = column = 0
    for element in _within(sheet, "row", "c"):
        if _local_name(element.tag) == "row":
            row, column = int(element.get("r", row + 1)), 0
            continue
        if address := re.fullmatch(r"([A-Z]{1,9})([0-9]+)", element.get("r", "").upper()):
            row, column = int(address[2]), 0
            for letter in address[1]:
                column = column * 26 + ord(letter) - ord("A") + 1
        else:
            column += 1
        values, is_formula = _within(element, "v", "is"), bool(_within(element, "f"))
        if not values and not is_formula:
            continue
        survey.reach(row, column)
        block, kind = ((row - 1, column - 1), (row - 1, column - 1)), element.get("t", "n")
        value = "".join(values[0].itertext()) if values else ""
        is_empty_text = bool(values) and kind in ("str", "inlineStr")
        if is_formula:
            formulas[block] = value
        if is_formula and not value and not is_empty_text:
            survey.texts[block] = UNCALCULATED
        elif kind == "e":
            survey.texts[block] = value
        elif kind == "n" and (time := _short_time(value, formats.get(element.get("s", "0"), ""))):
            survey.texts[block] = time
    # XlsxWriter stores 0 for every formula, and asks whatever opens the workbook to calculate them.
    if awaits_calculation and set(formulas.values()) == {"0"}:
        survey.texts |= dict.fromkeys(formulas, UNCALCULATED)
    return survey


def survey_ods(archive: zipfile.ZipFile) -> dict[str, Survey]:
    tables = _within(ElementTree.fromstring(archive.read("content.xml")), "table")
    return {_attributes(table).get("name", ""): _survey_ods_sheet(table) for table in tables}


def _ods_text(element: Element) -> str | None:
    """The text that a cell shows, where Calamine would give something else."""
    cell = _attributes(element)
    lines = ["".join(line.itertext()) for line in element if _local_name(line.tag) == "p"]
    if "error" in (value for name, value in element.attrib.items() if _local_name(name) == "value-type"):
        return lines[-1]
    if "formula" in cell and not lines and not cell.keys() & _ODS_VALUES:
        return UNCALCULATED
    if time := re.fullmatch(r"PT([0-9]{1,4})H([0-9]{1,2})M([0-9]{1,2})S", cell.get("time-value", "")):
        hours, minutes, seconds = map(int, time.groups())
        if not seconds and lines in ([f"{hours}:{minutes:02}"], [f"{hours:02}:{minutes:02}"]):
            return lines[0]
        return f"{hours}:{minutes:02}:{seconds:02}"
    return None


def _survey_ods_sheet(sheet: Element) -> Survey:
    """Repeated rows and cells are stored once, with a count."""
    merged: list[Block] = []
    survey, row = Survey(merged=merged), 0
    for cells in _within(sheet, "table-row"):
        height, column = int(_attributes(cells).get("number-rows-repeated", 1)), 0
        for element in cells:
            cell = _attributes(element)
            width = int(cell.get("number-columns-repeated", 1))
            if "value-type" in cell or "formula" in cell:
                survey.reach(row + height, column + width)
                if text := _ods_text(element):
                    survey.texts[(row, column), (row + height - 1, column + width - 1)] = text
            down, across = int(cell.get("number-rows-spanned", 1)), int(cell.get("number-columns-spanned", 1))
            if down > 1:
                merged.append(((row, column), (row + down - 1, column + across - 1)))
            column += width
        row += height
    return survey
