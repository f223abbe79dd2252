"""Score sheets of real games: a row for each round and seat."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from spiaggia.errors import InputError
from spiaggia.game.files.cells import commented_text, is_total_label, letters, name_in, tidy
from spiaggia.game.files.sheet_report import SheetReport
from spiaggia.game.files.sheet_tables import (
    Row,
    Vocabulary,
    check_cells,
    check_doubled_columns,
    check_open_quotes,
    find_tables,
    report_ignored_columns,
    report_unread,
)
from spiaggia.game.files.sheets import read_sheets
from spiaggia.game.files.text import write_new
from spiaggia.game.limits import MAX_CARDS
from spiaggia.game.rules import SETTINGS
from spiaggia.game.settings import quoted

COLUMNS = ("game", "round", "seat", "score", "cards", "locked", "minutes")
_NEEDED = COLUMNS[:4]
_SPELLINGS = {
    "game": "game match partita incontro",
    "round": "round hand mano manche giro turno smazzata",
    "seat": "seat player posto giocatore posizione",
    "score": "score points punti punteggio",
    "cards": "cards cardsinpile carte carteprese prese mazzetto",
    "locked": "locked stalemate bloccato bloccata blocco stallo",
    "minutes": "minutes min mins time minuti durata tempo",
}
_HEADINGS = {spelling: heading for heading, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_YES, _NO = ("yes", "y", "true", "1", "x", "si", "s", "vero"), ("no", "n", "false", "0", "falso")
_CURE = "The header needs the columns game, round, seat and score (or partita, mano, posto, punti)."


@dataclass(frozen=True)
class PlayedRound:
    """None for what was not written down."""

    game: str
    number: int
    scores: tuple[int, ...]  # by seat
    cards: int | None = None  # in all the piles
    locked: bool | None = None
    minutes: float | None = None


def _heading(title: str) -> str:
    word = letters(re.sub(r"\(.*\)", "", title))
    return _HEADINGS.get(word) or _HEADINGS.get(re.sub("^(?:numero|num|no|n)|(?:number|no|id)$", "", word), "")


_VOCABULARY = Vocabulary(lambda titles: list(map(_heading, titles)), lambda headings: set(_NEEDED) <= set(headings))


def _whole(row: Row, heading: str, low: int, high: int, report: SheetReport) -> int | None:
    text = name_in(row.cell(heading)).replace("−", "-")
    found = re.fullmatch(
        r"(?:(?:seat|player|posto|giocatore|round|mano|[pg#]) ?)?([-+]?[0-9]{1,6})(?:[.,]0{0,2}|[°ºªoa])?", text
    )
    if found and low <= int(found[1]) <= high:
        return int(found[1])
    if text:
        report.problem(
            row.place_of(heading), f"{quoted(text)} is not a whole number from {low:,} to {high:,}. Correct it."
        )
    return None


def _locked(row: Row, report: SheetReport) -> bool | None:
    word = letters(name_in(row.cell("locked")).removesuffix(".0"))
    if word not in (*_YES, *_NO, ""):
        report.problem(
            row.place_of("locked"), f"{quoted(row.cell('locked'))} is neither yes nor no. Write one of them."
        )
    return word in _YES if word else None


def _minutes(row: Row, report: SheetReport) -> float | None:
    text = re.sub(r" ?(?:min(?:ut[ei]s?|s)?\.?|')$", "", name_in(row.cell("minutes")))
    if clock := re.fullmatch(r"(?:0?0:)?([0-9]{1,2}):([0-5][0-9])", text):
        minutes = int(clock[1]) + int(clock[2]) / 60
    else:
        minutes = float(text.replace(",", ".")) if re.fullmatch(r"[0-9]{1,3}(?:[.,][0-9]+)?", text) else 0
    if text and not minutes:
        report.problem(row.place_of("minutes"), f"{quoted(text)} is not a round's minutes. Write a number, as in 12.5.")
    return minutes or None


def _by_round(rows: Iterable[Row], report: SheetReport) -> dict[tuple[str, int], dict[int, Row]]:
    """A game or a round that is left empty is that of the row above."""
    rounds: dict[tuple[str, int], dict[int, Row]] = {}
    game, number, sheets = "", None, dict[str, int]()
    for row in rows:
        if commented_text(row.first_cell) is not None and not re.fullmatch(r"#\d+", tidy(row.first_cell)):
            report.skip(row.place(), "commented out")
        elif any(is_total_label(row.cell(heading)) for heading in _NEEDED[:3]):
            report.skip(row.place(), "totals")
        elif any(name_in(row.cell(heading)) for heading in _NEEDED):
            check_cells(row, report)
            game = re.sub(r"[.,]0+$", "", name_in(row.cell("game"))) or game
            number = _whole(row, "round", 1, SETTINGS["rounds"].high, report) or number
            seat, sheet = _whole(row, "seat", 1, SETTINGS["players"].high, report), row.table.sheet.name
            label = f"{game} of {sheet}" if sheets.setdefault(sheet, len(sheets)) else game
            if not game or not number or not name_in(row.cell("seat")):
                report.problem(row.place(), "a row needs a game, a round and a seat. Fill them in.")
            elif seat and rounds.setdefault((label, number), {}).setdefault(seat, row) != row:
                report.problem(row.place(), f"game {game}, round {number}, seat {seat} is there twice. Keep one.")
    return rounds


def _agreed(values: Sequence[object], rows: Sequence[Row], heading: str, report: SheetReport) -> object:
    """What is about the whole round may be written on any of its rows, or on all."""
    given = [value for value in values if value is not None]
    if len(set(given)) > 1:
        report.problem(
            rows[0].place_of(heading), f"the rows of this round differ in {heading}. It is the whole round's."
        )
    return given[0] if given else None


def _played(game: str, number: int, by_seat: dict[int, Row], players: int, report: SheetReport) -> PlayedRound | None:
    rows = [by_seat[seat] for seat in sorted(by_seat)]
    if not any(name_in(row.cell("score")) for row in rows):  # as in a template
        return None
    if lacking := [
        seat for seat in range(1, players + 1) if seat not in by_seat or not name_in(by_seat[seat].cell("score"))
    ]:
        report.problem(
            rows[0].place(), f"game {game}, round {number} has no score for seat {lacking[0]}. Write 0 for none."
        )
    cards = [_whole(row, "cards", 0, MAX_CARDS, report) for row in rows]
    locked = _agreed([_locked(row, report) for row in rows], rows, "locked", report)
    minutes = _agreed([_minutes(row, report) for row in rows], rows, "minutes", report)
    scores = tuple(_whole(row, "score", -99_999, 99_999, report) or 0 for row in rows)
    return PlayedRound(game, number, scores, None if None in cards else sum(filter(None, cards)), locked, minutes)  # type: ignore[arg-type]


def read_score_sheet(path: Path) -> tuple[list[PlayedRound], list[str]]:
    """The rounds, and warnings of whatever was ignored, skipped or assumed."""
    sheets, report = read_sheets(path), SheetReport()
    try:
        found = find_tables(sheets, _VOCABULARY)
        tables = [table for table in found if _VOCABULARY.is_complete(table.headings)]
        if not tables:
            lacking = [heading for heading in _NEEDED if not found or heading not in found[0].headings]
            raise InputError(f"there is no column for {', '.join(lacking)}. {_CURE}")
        report_unread(sheets, found, tables, report)
        for table in tables:
            check_doubled_columns(table, report)
            check_open_quotes(table, report)
            report_ignored_columns(table, _HEADINGS, report)
        by_round = _by_round((row for table in tables for row in table.rows), report)
        players: dict[str, int] = {}
        for (game, _), by_seat in by_round.items():
            players[game] = max(players.get(game, 2), *by_seat)
        played = [_played(game, number, by_seat, players[game], report) for (game, number), by_seat in by_round.items()]
        report.raise_problems()
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    rounds = list(filter(None, played))
    if not rounds:
        raise InputError(f"{path} has no scores yet. Fill in a row for each round and seat.")
    if {one.locked for one in rounds} == {True, None}:
        report.warn("No round says no under locked, so the rounds where it is empty are read as not locked.")
        rounds = [replace(one, locked=bool(one.locked)) for one in rounds]
    return rounds, report.warnings


def sheet_csv(rows: Iterable[Sequence[object]], *, header: bool = True) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([COLUMNS, *rows] if header else rows)
    return text.getvalue()


def write_score_sheet(path: Path, rows: Sequence[Sequence[object]]) -> None:
    """A new file, with a cell for each of COLUMNS in each row."""
    if path.suffix.lower() == ".csv":
        write_new(path, sheet_csv(rows).encode())
    elif path.suffix.lower() == ".xlsx":
        import xlsxwriter

        content = io.BytesIO()
        with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
            sheet = workbook.add_worksheet("scores")
            sheet.freeze_panes(1, 0)
            for number, row in enumerate([COLUMNS, *rows]):
                sheet.write_row(number, 0, row)
        write_new(path, content.getvalue())
    else:
        raise InputError(f"Cannot tell a format from the name {path}. End it in .csv or .xlsx.")
