"""A region is a header and the rows under it. These are found in a file's sheets by the caller's headings."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import pairwise, zip_longest

from spiaggia.errors import quoted
from spiaggia.limits import MAX_COLUMNS
from spiaggia.sheets.cells import UNCALCULATED, is_formula_error, letters, tidy
from spiaggia.sheets.grids import Sheet
from spiaggia.sheets.problems import Place, SheetReport, column_letters, listed_rows, of_sheet

_HEADER_WITHIN = 200  # rows
_RULED_LINE = re.compile(r"|:?-{3,}:?|={3,}|```\w*")  # a line that was copied from Markdown
_TYPO_LIKENESS = 0.8  # high, since most unknown columns are not typos
_SEPARATORS_IN_A_ROW = 6  # this many in a cell's later lines are taken for whole rows


@dataclass(frozen=True)
class Vocabulary:
    """How to recognise a header."""

    headings_of: Callable[[Sequence[str]], list[str]]  # for each of a row's cells, its heading or an empty text
    is_complete: Callable[[Collection[str]], bool]  # whether a row with these headings is surely a header


@dataclass(frozen=True, eq=False)
class Region:
    """`titles` are the header's cells as typed, and `headings` their meanings: empty for an unknown column.

    In a sheet's first region, the rows from `start` to the header hold whatever is written above it.
    """

    sheet: Sheet
    start: int
    header: int
    end: int
    titles: list[str]
    headings: list[str]

    @cached_property
    def rows(self) -> list[Row]:
        return self.filled_rows(range(self.header + 1, self.end))

    def filled_rows(self, numbers: range) -> list[Row]:
        rows = (Row(self, number) for number in numbers)
        return [row for row in rows if not all(_RULED_LINE.fullmatch(tidy(cell)) for cell in row.cells if cell)]

    def heading(self, column: int) -> str:
        return self.headings[column] if column < len(self.headings) else ""

    def header_place(self, column: int | None = None) -> Place:
        return Row(self, self.header).place(column)

    def report_ignored_columns(
        self, spellings: Collection[str], report: SheetReport, read_anyway: Collection[int] = ()
    ) -> None:
        """Warn of each unknown column that has a title or a value, and suggest the closest of `spellings`."""
        for column, (title, heading) in enumerate(zip(self.titles, self.headings, strict=True)):
            where = f"column {column_letters(column)}{of_sheet(self.sheet.name)}"
            if column in read_anyway:
                continue
            if title == UNCALCULATED:
                self.report_uncalculated(column, report)
            elif not heading and tidy(title):
                meant = get_close_matches(letters(title), spellings, n=1, cutoff=_TYPO_LIKENESS)
                hint = f" Did you mean {quoted(meant[0])}?" if meant else ""
                report.warn(f"Ignored {where}, {quoted(' '.join(title.split()))}: it changes no result.{hint}")
            elif not heading and any(tidy(row.at(column)) for row in self.rows):
                report.warn(f"Ignored {where}, which has no heading: it changes no result.")

    def report_uncalculated(self, column: int, report: SheetReport) -> None:
        """Report the whole column, since a workbook that lacks one formula's value lacks them all."""
        report.problem(
            Place(self.sheet.name, None, column, self.heading(column)),
            "a formula has no stored value. Recalculate the workbook in Excel or LibreOffice and save it, "
            "or type the values.",
        )

    def check_doubled_columns(self, report: SheetReport) -> None:
        for column, heading in enumerate(self.headings):
            if heading and column != self.headings.index(heading):
                report.problem(
                    self.header_place(column), f"a second column for {heading}. Rename or delete one of them."
                )

    def check_open_quotes(self, report: SheetReport) -> None:
        """Check every row of a text file, since a quote left open even in a comment takes in the rows below."""
        if self.sheet.name:
            return
        separators = min(_SEPARATORS_IN_A_ROW, len(self.titles) - 1)
        for row in self.rows:
            for column, cell in enumerate(row.cells):
                if len(re.findall("[,;\t|]", cell.partition("\n")[2])) >= separators:
                    report.problem(row.place(column), "an open quote swallows the rows below. Close or remove it.")


@dataclass(frozen=True)
class Row:
    region: Region
    number: int

    @property
    def cells(self) -> list[str]:
        return self.region.sheet.rows[self.number]

    @cached_property
    def first_column(self) -> int:
        """The first column that is not empty."""
        return next(column for column, cell in enumerate(self.cells) if tidy(cell))

    @property
    def first_cell(self) -> str:
        return self.cells[self.first_column]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def cell(self, heading: str) -> str:
        """The cell under a heading, or an empty text if there is no such column."""
        return self.at(self.region.headings.index(heading)) if heading in self.region.headings else ""

    def place(self, column: int | None = None) -> Place:
        return Place(self.region.sheet.name, self.number, column, "" if column is None else self.region.heading(column))

    def place_of(self, heading: str) -> Place:
        return self.place(self.region.headings.index(heading) if heading in self.region.headings else None)

    def check_cells(self, report: SheetReport) -> None:
        """Report formulas that failed or have no value, and a cell past the header's last column."""
        for column, cell in enumerate(self.cells):
            if self.region.heading(column) and cell == UNCALCULATED:
                self.region.report_uncalculated(column, report)
            elif self.region.heading(column) and is_formula_error(cell):
                report.problem(self.place(column), f"{quoted(cell)} is a formula's error. Fix it, or type the value.")
            elif column >= len(self.region.titles) and cell.strip():
                problem = f"{quoted(cell)} lies past the header's last column. Remove the extra cell."
                report.problem(self.place(column), problem)
                break


def find_regions(sheets: Sequence[Sheet], vocabulary: Vocabulary) -> list[Region]:
    """Each complete header starts a region. Failing that, the row with the most headings does, if it has two."""
    shown = [sheet for sheet in sheets if not sheet.hidden]
    if shown and not shown[0].name:  # one text file, split at each separator that it could be using
        shown = [max(shown, key=lambda sheet: _likeliest_header(sheet, vocabulary)[1])]
    return [region for sheet in shown for region in _regions_in(sheet, vocabulary)]


def _likeliest_header(sheet: Sheet, vocabulary: Vocabulary) -> tuple[int, int]:
    """The number of the row with the most headings, and how many it has."""
    counts = [len(set(vocabulary.headings_of(cells[:MAX_COLUMNS])) - {""}) for cells in sheet.rows[:_HEADER_WITHIN]]
    return max(enumerate(counts), key=lambda header: header[1], default=(0, 0))


def _regions_in(sheet: Sheet, vocabulary: Vocabulary) -> Iterator[Region]:
    likeliest, found = _likeliest_header(sheet, vocabulary)
    if found < 2:
        return
    headers: dict[int, list[str]] = {}
    for number, cells in enumerate(sheet.rows):
        titles = cells[:MAX_COLUMNS]
        headings = vocabulary.headings_of(titles)
        is_all_headings = all(heading or not title.strip() for title, heading in zip(titles, headings, strict=True))
        if number - 1 in headers and any(headings) and is_all_headings:  # the lower half of a header on two rows
            pairs = zip_longest(titles, headers.pop(number - 1), fillvalue="")
            headers[number] = [lower.strip() or upper for lower, upper in pairs]
        elif vocabulary.is_complete(headings):
            headers[number] = titles
    headers = headers or {likeliest: sheet.rows[likeliest][:MAX_COLUMNS]}
    for header, end in pairwise([*headers, len(sheet.rows)]):
        start = 0 if header == min(headers) else header
        yield Region(sheet, start, header, end, headers[header], vocabulary.headings_of(headers[header]))


def report_unread(
    sheets: Sequence[Sheet], found: Sequence[Region], read: Sequence[Region], report: SheetReport
) -> None:
    for sheet in sheets:
        is_read = any(region.sheet is sheet for region in read)
        if sheet.name and not is_read and any(cell.strip() for cells in sheet.rows for cell in cells):
            reason = "it is hidden" if sheet.hidden else "it has no matching header, or is a copy"
            report.warn(f"Ignored the sheet {quoted(sheet.name)}: {reason}.")
        for region in found:
            if is_read and region.sheet is sheet and region not in read and region.rows:
                report.warn(
                    f"Ignored {listed_rows(row.place() for row in region.rows)}: the header above is for other data."
                )
