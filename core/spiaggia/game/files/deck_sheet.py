"""From a sheet as someone typed it to cards: finding the header, tidying cells, and listing every problem."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from spiaggia.errors import InputError, did_you_mean
from spiaggia.game.deck import COLUMNS, Card, joker_problems
from spiaggia.game.deck_checks import corner_typos
from spiaggia.game.files.sheets import Sheet, column_letters
from spiaggia.game.limits import MAX_CARDS, MAX_COLUMNS, MAX_FIGURES, MAX_NAME_LENGTH
from spiaggia.game.settings import quoted

FORMULA_STARTS = ("=", "+", "-", "@")

_HEADINGS = {
    **dict.fromkeys(("series", "serie"), "series"),
    **dict.fromkeys(("centre", "center", "centro", "figuracentrale"), "centre"),
    **dict.fromkeys(("photo", "foto"), "photo"),
    **{form.format(n): f"corner{n}" for n in "1234" for form in ("corner{}", "angolo{}", "{}angolo", "{}oangolo")},
}
_BLANKS = ("-", "--", "–", "—", "n/a", "n.d.", "none", "null", "nan")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_HEADER_WITHIN = 200  # rows
_HEADER_CURE = f"The header needs the columns {', '.join(COLUMNS)} (or serie, centro, angolo 1 to 4, foto)."

# A problem's row and column, from 0, and its message.
_Problem = tuple[int, int, str]


def needs_apostrophe(name: str) -> bool:
    """Whether a name must be written after an apostrophe to be read back as it is."""
    return name in _BLANKS or name.startswith("'")


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell.translate(_INVISIBLE)).lower().split())


def _name(cell: str) -> str:
    name = _tidy(cell)
    if name.startswith("'") and (needs_apostrophe(name[1:]) or name[1:].startswith(FORMULA_STARTS)):
        return name[1:]
    return "" if name in _BLANKS else name


def _letters(cell: str) -> str:
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", cell[:MAX_NAME_LENGTH]).lower())


def _headings(row: list[str]) -> list[str]:
    """The deck column that each cell names, or an empty text."""
    return [_HEADINGS.get(_letters(cell), "") if cell else "" for cell in row[:MAX_COLUMNS]]


@dataclass(frozen=True)
class _Header:
    sheet: Sheet
    row: int
    headings: list[str]

    @property
    def found(self) -> int:
        return len(set(self.headings) - {""})

    def column(self, heading: str) -> int:
        return self.headings.index(heading)


def read_cards(sheets: list[Sheet]) -> tuple[Card, ...]:
    """The cards under the best header of these sheets. One error lists every problem, with its row and column."""
    header = _find_header(sheets)
    _check_header(header)
    rows = dict(_card_rows(header))
    if not rows:
        raise InputError("there are no cards under the header. Add a row for each card.")
    if len(rows) > 2 * MAX_CARDS:
        raise InputError(f"there are {len(rows)} cards, and the limit is {MAX_CARDS}. Delete some rows.")
    problems = [problem for row, names in rows.items() for problem in _row_problems(header, row, names)]
    cards = {row: _stand_in(names) for row, names in rows.items() if names[1]}
    problems += _deck_problems(header, cards)
    if problems:
        raise InputError(_report(header, problems))
    return tuple(cards.values())


def _find_header(sheets: list[Sheet]) -> _Header:
    headers = []
    for sheet in sheets:
        rows = [_Header(sheet, number, _headings(row)) for number, row in enumerate(sheet.rows[:_HEADER_WITHIN])]
        headers += sorted(rows, key=lambda header: -header.found)[:1]
    headers.sort(key=lambda header: -header.found)
    if not headers or headers[0].found < 2:
        raise InputError(f"there is no header row. {_HEADER_CURE}")
    rivals = [header.sheet for header in headers if header.sheet.name and header.found == headers[0].found]
    if any(sheet.rows != rivals[0].rows for sheet in rivals):
        names = ", ".join(quoted(sheet.name) for sheet in rivals)
        raise InputError(f"the sheets {names} each hold a deck. Keep one, and hide or delete the others.")
    return headers[0]


def _check_header(header: _Header) -> None:
    cells = header.sheet.rows[header.row]
    problems = [
        (header.row, column, f"a second column for {heading}. Rename or delete one of them.")
        for column, heading in enumerate(header.headings)
        if heading and column != header.column(heading)
    ]
    missing = [heading for heading in COLUMNS if heading not in header.headings]
    # A table of six columns has no photos. With a seventh, that one may be the photos under another name.
    if missing == ["photo"] and all(header.headings):
        missing = []
    spellings = [spelling for spelling, heading in _HEADINGS.items() if heading in missing]
    for column, heading in enumerate(header.headings):
        if not heading and (hint := did_you_mean(_letters(cells[column]), spellings)):
            problems.append((header.row, column, f"unknown column {quoted(cells[column])}.{hint}"))
    if missing:
        problems.append((header.row, -1, f"no column for {', '.join(missing)}. {_HEADER_CURE}"))
    if problems:
        raise InputError(_report(header, problems))


def _card_rows(header: _Header) -> Iterator[tuple[int, list[str]]]:
    """Each row's number and its names in the order of `COLUMNS`, but for empty rows, comments and repeated headers."""
    for number, cells in enumerate(header.sheet.rows[header.row + 1 :], header.row + 1):
        by_heading = dict(zip(header.headings, cells, strict=False))
        names = [_name(by_heading.get(heading, "")) for heading in COLUMNS]
        names[-1] = re.sub(" (?=[ab]$)", "", names[-1])
        comment = any(names) and cells[0].lstrip().startswith("#") and not all(names[1:6])
        if any(names) and not comment and _headings(names)[:6] != list(COLUMNS[:6]):
            yield number, names


def _row_problems(header: _Header, row: int, names: list[str]) -> Iterator[_Problem]:
    cells = header.sheet.rows[row]
    if not names[1] and not any(names[2:6]):
        yield row, -1, f"{quoted(next(filter(None, names)))} is not a card. Delete the row, or fill in its figures."
        return
    if empty := [heading for heading, name in zip(COLUMNS[1:6], names[1:6], strict=True) if not name]:
        yield row, header.column(empty[0]), f"no figure for {', '.join(empty)}. Fill in the centre and four corners."
    for column, cell in enumerate(cells):
        if not header.sheet.name and len(re.findall("[,;\t|]", cell.partition("\n")[2])) >= len(COLUMNS) - 1:
            yield row, column, "an open quote swallows the rows below. Close or remove it."
    for heading, name in zip(COLUMNS, names, strict=True):
        if len(name) > MAX_NAME_LENGTH:
            yield row, header.column(heading), f"the name is over {MAX_NAME_LENGTH} characters. Shorten it."
        elif _CONTROL.search(name):
            yield row, header.column(heading), f"{quoted(name)} has a control character. Type it again."
    if names[-1] and not _is_photo(names[-1]):
        yield row, header.column("photo"), f"{quoted(names[-1])} must be a beach and then a or b, as in beach01a."
    width = len(header.sheet.rows[header.row])
    if stray := [column for column in range(width, len(cells)) if cells[column].strip()]:
        yield row, stray[0], f"{quoted(cells[stray[0]])} lies past the header's last column. Remove the extra cell."


def _is_photo(name: str) -> bool:
    return len(name) > 1 and name[-1] in "ab"


def _stand_in(names: list[str]) -> Card:
    """The row's card. Bad cells, reported already, are patched so that the checks across rows still run."""
    series, centre, *corners, photo = (name[:MAX_NAME_LENGTH] for name in names)
    return Card.from_row((series, centre, *(name or centre for name in corners), photo if _is_photo(photo) else ""))


def _deck_problems(header: _Header, by_row: dict[int, Card]) -> Iterator[_Problem]:
    rows, cards = list(by_row), list(by_row.values())
    if len(cards) > MAX_CARDS:
        yield rows[MAX_CARDS], -1, f"there are {len(cards)} cards, and the limit is {MAX_CARDS}. Delete some rows."
    for number, problem in joker_problems(cards):
        yield rows[number], header.column("series"), problem
    for number, corner, meant in corner_typos(cards):
        problem = f"unknown figure {quoted(cards[number].corners[corner])}. Did you mean {quoted(meant)}?"
        yield rows[number], header.column(f"corner{corner + 1}"), problem
    figures: set[str] = set()
    for row, card in by_row.items():
        figures.update((card.centre, *card.corners))
        if len(figures) > MAX_FIGURES:
            yield row, -1, f"by this row there are more than {MAX_FIGURES} figures, the limit. Check their spelling."
            break


def _report(header: _Header, problems: list[_Problem]) -> str:
    lines = []
    for row, column, problem in sorted(problems):
        place = f"row {row + 1}" + (f", column {column_letters(column)}" if column >= 0 else "")
        if 0 <= column < len(header.headings) and header.headings[column]:
            place += f" ({header.headings[column]})"
        lines.append(f"{place}: {problem}")
    sheet = f"sheet {quoted(header.sheet.name)}, " if header.sheet.name else ""
    return sheet + (lines[0] if len(lines) == 1 else "\n  ".join([f"{len(lines)} problems:", *lines]))
