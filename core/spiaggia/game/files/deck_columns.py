"""A deck's columns: their possible headings, and the ways to write a card's corners."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from spiaggia.errors import did_you_mean, quoted
from spiaggia.game.deck import COLUMNS, UNKNOWN
from spiaggia.sheets.cells import letters, name_in, tidy
from spiaggia.sheets.problems import SheetReport, of_sheet
from spiaggia.sheets.regions import Region, Row, Vocabulary

CORNERS = COLUMNS[2:6]
ALL_CORNERS = "corners"  # heads a column with all four corners in each cell
FIGURES = ("centre", *CORNERS, ALL_CORNERS)
HEADER_ADVICE = f"The header needs the columns {', '.join(COLUMNS)} (or serie, centro, angolo 1 to 4, foto)."

_COPIES = (
    "copies", "qty", "quantity", "count", "ncopies", "noofcopies", "numberofcopies",
    "copie", "quantita", "qta", "ncopie", "numerocopie", "numerodicopie",
)  # fmt: skip
_HEADINGS = {
    **dict.fromkeys(("series", "serie"), "series"),
    **dict.fromkeys(("centre", "center", "centro", "figuracentrale"), "centre"),
    **dict.fromkeys(("photo", "foto"), "photo"),
    **dict.fromkeys(_COPIES, "copies"),
    **dict.fromkeys(("points", "punti"), "points"),
    **{form.format(n): f"corner{n}" for n in "1234" for form in ("corner{}", "angolo{}", "{}angolo", "{}oangolo")},
}
_TAGS = ("tags", "tag", "etichette", "etichetta")
_TEXT, _IMAGE = ("text", "testo", "cardtext", "testodellacarta"), ("image", "immagine", "imagefile", "picture")
_UNNUMBERED = ("corners", "corner", "angoli", "angolo")
_TOP, _BOTTOM = "top|upper|alto|sopra|superiore|north", "bottom|lower|basso|sotto|inferiore|south"
_LEFT, _RIGHT = "left|sinistr[ao]|sx|west", "right|destr[ao]|dx|east"
_POSITIONS = [
    re.compile(f"(?:corner|angolo)?(?:in|a)?(?:(?:{row})a?(?:{side})|(?:{side})(?:in)?(?:{row})|{initials})(?:corner)?")
    for row, side, initials in (
        (_TOP, _LEFT, "tl|ul|nw"),
        (_TOP, _RIGHT, "tr|ur|ne"),
        (_BOTTOM, _LEFT, "bl|ll|sw"),
        (_BOTTOM, _RIGHT, "br|lr|se"),
    )
]
# Separators of the corners in one cell, tried in turn. Names may have spaces and hyphens, so punctuation goes first.
_PUNCTUATION = ("[,;|/+\n]", "\n", ";", r"\|", ",", "/")
_SPACES = (r"\s[-–]\s", r"\s+", "-")

_spelling = lru_cache(maxsize=1024)(letters)


@lru_cache(maxsize=1024)
def _position(spelling: str) -> int | None:
    return next((number for number, position in enumerate(_POSITIONS) if position.fullmatch(spelling)), None)


def _headings_of(titles: Sequence[str]) -> list[str]:
    """Corners are read from numbered columns, else from ones such as `top left`, else from `corners`."""
    spellings = list(map(_spelling, titles))
    headings = [_HEADINGS.get(spelling, "") for spelling in spellings]
    if set(headings) & set(CORNERS):
        return headings
    placed = [column for column, spelling in enumerate(spellings) if _position(spelling) is not None]
    unnumbered = [column for column, spelling in enumerate(spellings) if spelling in _UNNUMBERED]
    if len(placed) > 2 or (placed and not unnumbered):
        as_written = list(dict.fromkeys(_position(spellings[column]) for column in placed))
        for column in placed:
            headings[column] = CORNERS[as_written.index(_position(spellings[column]))]
    elif four := _four_columns(titles, unnumbered):
        for column, corner in zip(four, CORNERS, strict=True):
            headings[column] = corner
    else:
        for column in unnumbered:
            headings[column] = ALL_CORNERS
    return headings


def _four_columns(titles: Sequence[str], unnumbered: Sequence[int]) -> Sequence[int]:
    """Find four columns that are each headed `corner`, or share that heading, or are headed 1 to 4."""
    if len(unnumbered) == len(CORNERS):
        return unnumbered
    texts = [title.strip() for title in titles]
    if len(unnumbered) == 1:
        first = unnumbered[0]
        following = next((column for column in range(first + 1, len(texts)) if texts[column]), len(texts))
        return range(first, following) if following - first == len(CORNERS) else ()
    first = texts.index("1") if "1" in texts else 0
    return range(first, first + len(CORNERS)) if texts[first : first + len(CORNERS)] == ["1", "2", "3", "4"] else ()


def _is_complete(headings: Collection[str]) -> bool:
    return "centre" in headings and (ALL_CORNERS in headings or set(CORNERS) <= set(headings))


DECK_VOCABULARY = Vocabulary(_headings_of, _is_complete)


def _numbered_columns(region: Region, spellings: Collection[str]) -> list[int]:
    """The columns with one of these titles, which a number may follow, as in `tag 2`."""
    return [column for column, title in enumerate(region.titles) if _spelling(title).rstrip("0123456789") in spellings]


def tag_columns(region: Region) -> list[int]:
    """These get no heading, so that what they hold never decides what a row is, or whether the file opens."""
    return _numbered_columns(region, _TAGS)


def text_columns(region: Region) -> list[int]:
    """Like the tags' columns, these and the image's get no heading."""
    return _numbered_columns(region, _TEXT)


def image_columns(region: Region) -> list[int]:
    """Only the first is read."""
    return [column for column, title in enumerate(region.titles) if _spelling(title) in _IMAGE][:1]


def figure_cells(row: Row) -> list[str]:
    corners = (ALL_CORNERS,) if ALL_CORNERS in row.region.headings else CORNERS
    return [row.cell(heading) for heading in ("centre", *corners)]


def corner_cells(row: Row) -> list[str]:
    """The text of each corner, in the order written. A single cell may give more or fewer than four."""
    if ALL_CORNERS not in row.region.headings:
        return [row.cell(corner) for corner in CORNERS]
    cell = row.cell(ALL_CORNERS).strip().rstrip(",;")
    if cell.startswith(("[", "(")) and cell.endswith(("]", ")")):  # a list, as a program writes one
        cell = re.sub(r"""(?:^|(?<=,))\s*(['"])(.*?)\1\s*(?=,|$)""", r"\2", cell[1:-1])
    readings = [re.split(between, cell) for between in (_PUNCTUATION if re.search(_PUNCTUATION[0], cell) else _SPACES)]
    return next((parts for parts in readings if len(parts) == len(CORNERS)), max(readings, key=len))


def corner_heading(row: Row, corner: int) -> str:
    return ALL_CORNERS if ALL_CORNERS in row.region.headings else CORNERS[corner]


def photo_in(cell: str) -> str:
    return re.sub(" (?=[ab]$)", "", name_in(cell))


def is_photo(name: str) -> bool:
    return name == UNKNOWN or (len(name) > 1 and name[-1] in "ab")


def check_header(region: Region, report: SheetReport, *, needs_series: bool) -> None:
    """Report the columns that are missing or doubled, and warn of those that are ignored or taken by position."""
    region.check_doubled_columns(report)
    present = {*region.headings, *(CORNERS if ALL_CORNERS in region.headings else ())}
    missing = [heading for heading in COLUMNS if heading not in present]
    if "series" in missing and not needs_series:
        missing.remove("series")
    unknown = [column for column, heading in enumerate(region.headings) if not heading]
    if "photo" in missing and not any(_holds_photos(region, column) for column in unknown):
        missing.remove("photo")
    for column in unknown:
        if hint := did_you_mean(letters(region.titles[column]), _spellings_of(missing)):
            report.problem(region.header_place(column), f"unknown column {quoted(region.titles[column])}.{hint}")
    if missing:
        report.problem(region.header_place(), f"no column for {', '.join(missing)}. {HEADER_ADVICE}")
    spellings = [*_spellings_of({"copies", "photo", "points"} - present), *_TAGS, *_TEXT, *_IMAGE]
    read_anyway = [*tag_columns(region), *text_columns(region), *image_columns(region)]
    region.report_ignored_columns(spellings, report, read_anyway)
    corners = [title for title, heading in zip(region.titles, region.headings, strict=True) if heading in CORNERS]
    if any(_position(letters(title)) is not None for title in corners):
        listed = ", ".join(quoted(tidy(title)) for title in corners)
        report.warn(f"Read the columns {listed}{of_sheet(region.sheet.name)} as corners 1 to 4, in that order.")


def _spellings_of(headings: Collection[str]) -> list[str]:
    return [spelling for spelling, heading in _HEADINGS.items() if heading in headings]


def _holds_photos(region: Region, column: int) -> bool:
    """Whether an unknown column is the photos under another name."""
    names = [name for row in region.rows if (name := photo_in(row.at(column)))]
    halves = [name[-1] for name in names if is_photo(name) and name != UNKNOWN]
    return 2 * len(halves) > len(names) and len(set(halves)) == 2
