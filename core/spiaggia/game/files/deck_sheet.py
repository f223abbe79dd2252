"""Cards from a user's sheets."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from spiaggia.errors import InputError, quoted
from spiaggia.game.deck import MAX_CARD_POINTS, NO_CORNER, POINTS_RANGE, RULEBOOK_JOKERS, UNKNOWN, Card, joker_problems
from spiaggia.game.deck_checks import corner_typos
from spiaggia.game.files.deck_columns import (
    ALL_CORNERS,
    CORNERS,
    DECK_VOCABULARY,
    HEADER_ADVICE,
    check_header,
    corner_cells,
    corner_heading,
    image_columns,
    is_photo,
    photo_in,
    tag_columns,
    text_columns,
)
from spiaggia.game.files.deck_rows import card_rows, means_special, series_by_row
from spiaggia.limits import MAX_CARDS, MAX_FIGURES, MAX_NAME_LENGTH
from spiaggia.sheets.cells import (
    commented_text,
    count_in,
    is_formula_error,
    is_number,
    name_in,
    path_in,
    signed_number_in,
    text_in,
    tidy,
)
from spiaggia.sheets.grids import Sheet
from spiaggia.sheets.problems import SheetReport, listed_rows
from spiaggia.sheets.regions import Region, Row, find_regions, report_unread

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_DASHES = ("-", "--", "–", "—", "−")  # these mark a corner that the card lacks


def read_cards(sheets: Sequence[Sheet], report: SheetReport) -> tuple[Card, ...]:
    """The cards of every region in these sheets. One error lists every problem, and `report` keeps the warnings."""
    regions = _card_regions(sheets, report)
    for region in regions:
        check_header(region, report, needs_series=not _holds_specials(region))
    report.raise_problems()
    for region in regions:
        region.check_open_quotes(report)
    copies = _copies_by_row([row for region in regions for row in card_rows(region, report)], report)
    _check_sheets_agree(list(copies), report)
    _check_size(copies, report)
    series = series_by_row(list(copies), report)
    cards = {row: card for row in copies if (card := _read_card(row, series[row], report))}
    _check_across_rows(cards, copies, regions, report)
    report.raise_problems()
    return tuple(card for row, card in cards.items() for _ in range(copies[row]))


def _card_regions(sheets: Sequence[Sheet], report: SheetReport) -> list[Region]:
    found = find_regions(sheets, DECK_VOCABULARY)
    if not found:
        hidden = "".join(f" The sheet {quoted(sheet.name)} is hidden, so not read." for sheet in sheets if sheet.hidden)
        raise InputError(f"there is no header row. {HEADER_ADVICE}{hidden}")
    regions = (
        [region for region in found if any(map(_names_corners, region.rows))]
        or [region for region in found if region.rows and DECK_VOCABULARY.is_complete(region.headings)]
        or [max(found, key=lambda region: len(set(region.headings) - {""}))]
    )
    copied = [b.sheet for a, b in combinations(regions, 2) if a.sheet is not b.sheet and a.sheet.rows == b.sheet.rows]
    regions = [region for region in regions if not any(region.sheet is sheet for sheet in copied)]
    report_unread(sheets, found, regions, report)
    return regions


def _names_corners(row: Row) -> bool:
    """Whether a row's corners hold names. Counts of the figures may be under the same headings."""
    return sum(tidy(cell) in _DASHES or (bool(name_in(cell)) and not is_number(cell)) for cell in corner_cells(row)) > 2


def _holds_specials(region: Region) -> bool:
    """Whether the sheet's name or the centres show that all these cards are specials."""
    centres = {name_in(row.cell("centre")) for row in region.rows if _names_corners(row)}
    return means_special(region.sheet.name) or (bool(centres) and centres <= set(RULEBOOK_JOKERS))


def _copies_by_row(rows: Sequence[Row], report: SheetReport) -> dict[Row, int]:
    copies = {}
    for row in rows:
        cell = row.cell("copies")
        count = count_in(cell) if tidy(cell) else 1
        if count is None and not is_formula_error(cell):
            problem = f"{quoted(cell)} is not a number of copies. Write a whole number, or 0 to leave the card out."
            report.problem(row.place_of("copies"), problem)
        if count == 0:
            report.skip(row.place(), "0 copies")
        else:
            copies[row] = count or 1
    return copies


def _check_sheets_agree(rows: Sequence[Row], report: SheetReport) -> None:
    """Sheets are parts of one deck if no card's series and centre are on two, and they share figures."""
    faces: dict[str, set[tuple[str, str]]] = {}
    figures: dict[str, set[str]] = {}
    for row in rows:
        series, centre = name_in(row.cell("series")), name_in(row.cell("centre"))
        faces.setdefault(row.region.sheet.name, set()).add(("" if means_special(series) else series, centre))
        figures.setdefault(row.region.sheet.name, set()).update([centre, *map(name_in, corner_cells(row))])
    if len(faces) > 1:
        names = ", ".join(map(quoted, faces))
        if any(faces[one] & faces[other] or not figures[one] & figures[other] for one, other in combinations(faces, 2)):
            raise InputError(
                f"the sheets {names} each hold a deck. Keep one, and hide or delete the others. "
                "If they are parts of one deck, put them on one sheet."
            )
        report.warn(f"Read the sheets {names} as one deck, in that order.")
    if seriesless := [row.place() for row in rows if "series" not in row.region.headings]:
        report.warn(f"Read {listed_rows(seriesless)} as specials: they have no column for the series.")


def _check_size(copies: dict[Row, int], report: SheetReport) -> None:
    if not copies:
        report.raise_problems()
        raise InputError(" ".join(["there are no cards under the header. Add a row for each card.", *report.skipped]))
    total, so_far = sum(copies.values()), 0
    if total > len(copies):
        problem = f"with their copies there are {total} cards, and the limit is {MAX_CARDS}. Lower the copies."
    else:
        problem = f"there are {total} cards, and the limit is {MAX_CARDS}. Delete some rows."
    for row, count in copies.items():
        so_far += count
        if so_far > MAX_CARDS:
            report.problem(row.place_of("copies"), problem)
            break
    if len(copies) > 2 * MAX_CARDS:  # too many to list each one's problems
        raise InputError(problem)


def _read_card(row: Row, series: str, report: SheetReport) -> Card | None:
    """Bad cells are reported and given stand-in values, so that the checks across rows still run."""
    centre, photo = name_in(row.cell("centre")), photo_in(row.cell("photo"))
    corners = [name_in(cell) for cell in corner_cells(row)]
    lacking = {number for number, cell in enumerate(corner_cells(row)) if tidy(cell) in _DASHES}
    if not centre and not any(corners):
        name = name_in(row.cell("series")) or photo
        report.problem(row.place(), f"{quoted(name)} is not a card. Delete the row, or fill in its figures.")
        return None
    row.check_cells(report)
    if len(corners) != len(CORNERS):
        problem = f"{quoted(tidy(row.cell(ALL_CORNERS)))} is not four figures. Write four, with commas between them."
        report.problem(row.place_of(ALL_CORNERS), problem)
        lacking, corners = set(), [centre] * len(CORNERS)
    if len(lacking) == len(CORNERS):
        report.problem(row.place_of(corner_heading(row, 0)), "a card with no corner. Give it at least one.")
        lacking, corners = set(), [centre] * len(CORNERS)
    figures = [("centre", centre)]
    figures += [(corner_heading(row, n), name) for n, name in enumerate(corners) if n not in lacking]
    if empty := list(dict.fromkeys(heading for heading, name in figures if not name)):
        advice = "Fill in the centre and four corners, with - for one that the card lacks."
        report.problem(row.place_of(empty[0]), f"no figure for {', '.join(empty)}. {advice}")
    for heading, name in (("series", series), *figures, ("photo", photo)):
        if len(name) > MAX_NAME_LENGTH:
            report.problem(row.place_of(heading), f"the name is over {MAX_NAME_LENGTH} characters. Shorten it.")
        elif _CONTROL.search(name):
            report.problem(row.place_of(heading), f"{quoted(name)} has a control character. Type it again.")
    if photo and not is_photo(photo) and not is_formula_error(row.cell("photo")):
        report.problem(row.place_of("photo"), f"{quoted(photo)} must be a beach and then a or b, as in beach01a.")
    if not centre:
        return None
    corners = [NO_CORNER if number in lacking else name or centre for number, name in enumerate(corners)]
    names = [name[:MAX_NAME_LENGTH] for name in (series, centre, *corners, photo)]
    card = Card.from_row([*names[:-1], names[-1] if is_photo(names[-1]) else ""], _read_points(row, report))
    text = "\n".join(filter(None, map(text_in, _optional_cells(row, text_columns(row.region), "text", report))))
    tags = _optional_cells(row, tag_columns(row.region), "tags", report)
    return replace(card, tags=tags, text=text, image=_image_path(row, report))


def _image_path(row: Row, report: SheetReport) -> str:
    cell = "".join(map(row.at, image_columns(row.region)))
    if not is_formula_error(cell):
        return path_in(cell)
    advice = "Type the name of its file: a picture inside a sheet is not read."
    report.warn(f"Left out the image in {listed_rows([row.place()])}. {advice}")
    return ""


def _optional_cells(row: Row, columns: Sequence[int], what: str, report: SheetReport) -> tuple[str, ...]:
    cells = [row.at(column) for column in columns]
    if any(map(is_formula_error, cells)):
        report.warn(f"Left out the {what} in {listed_rows([row.place()])}: a formula there has no value. Type it in.")
    return tuple(cell for cell in cells if not is_formula_error(cell))


def _read_points(row: Row, report: SheetReport) -> int | None:
    cell = row.cell("points")
    points = signed_number_in(cell)
    if points is not None and abs(points) <= MAX_CARD_POINTS:
        return points
    if name_in(cell) and not is_formula_error(cell):
        advice = f"Write a whole number from {POINTS_RANGE}, or nothing for the usual value."
        report.problem(row.place_of("points"), f"{quoted(cell)} is not a card's points. {advice}")
    return None


def _check_across_rows(
    by_row: dict[Row, Card], copies: dict[Row, int], regions: Sequence[Region], report: SheetReport
) -> None:
    rows, cards = list(by_row), list(by_row.values())
    for number, problem in joker_problems(cards):
        report.problem(rows[number].place_of("series"), problem)
    # A centre on a row that is left out still shows how its figure is spelt.
    left_out = {name_in(row.cell("centre")) for region in regions for row in region.rows if row not in copies}
    for number, corner, meant in corner_typos(cards):
        if (figure := cards[number].corners[corner]) not in left_out:
            place = rows[number].place_of(corner_heading(rows[number], corner))
            report.problem(place, f"unknown figure {quoted(figure)}. Did you mean {quoted(meant)}?")
    figures: set[str] = set()
    for row, card in by_row.items():
        within_limit = len(figures) <= MAX_FIGURES
        figures.update((card.centre, *(figure for figure in card.corner_figures if figure != UNKNOWN)))
        if within_limit and len(figures) > MAX_FIGURES:
            problem = f"by this row there are more than {MAX_FIGURES} figures, the limit. Check their spelling."
            report.problem(row.place(), problem)
    for region in regions:
        _check_rows_above(region, figures, report)


def _check_rows_above(region: Region, figures: set[str], report: SheetReport) -> None:
    """Sorting a sheet can leave cards above its header, where titles are skipped."""
    for row in region.filled_rows(range(region.start, region.header)):
        if sum(name_in(cell) in figures for cell in (row.cell("centre"), *corner_cells(row))) < len(CORNERS):
            continue
        if commented_text(row.first_cell) is None:
            report.problem(row.place(), "a card above the header. Move it below, or start its row with '# '.")
        else:
            report.skip(row.place(), "commented out")
