"""A game that was played in the terminal, as a score sheet."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from spiaggia.engine.card_sets import count_among
from spiaggia.engine.live.live_game import LiveGame
from spiaggia.engine.output.round_arrays import STALEMATE
from spiaggia.errors import InputError
from spiaggia.game.files.score_sheets import sheet_csv, sheet_workbook
from spiaggia.sheets.text import read_bytes, write_new
from spiaggia.story.phrases import counted
from spiaggia.whole_files import written_whole

_SeatRound = tuple[int, int, int, int, str, str]  # a row of the sheet, without its game


def _earlier_rows(path: Path) -> bytes:
    """The content of a sheet to add to, or nothing if there is no file."""
    content = read_bytes(path) if path.exists() else b""
    if path.exists() and not content.startswith(sheet_csv([]).strip().encode()):
        raise InputError(f"{path} exists, and is not a CSV sheet that spiaggia wrote. Choose another name.")
    return content


def check_sheet(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"Cannot tell a format from the name {path}. End it in .csv or .xlsx.")
    _earlier_rows(path)


def _finished_rounds(live: LiveGame) -> list[_SeatRound]:
    arrays, pile_sizes = live.arrays, count_among(live.arrays.rounds.halves("piles"))
    return [
        (
            round_ + 1,
            seat + 1,
            int(arrays.scores[round_, seat, 0]),
            int(pile_sizes[round_, seat, 0]),
            "yes" if arrays.rounds.end[round_, 0] == STALEMATE else "no",
            "",
        )
        for round_ in range(live.round - (not live.round_over))
        for seat in range(live.rules.players)
    ]


def _write(path: Path, content: bytes) -> None:
    if not path.exists():
        write_new(path, content)
        return
    with written_whole(path, lambda: None) as file:
        file.write(content)


@dataclass(frozen=True)
class _Saved:
    game: int  # its label in the file
    rows: list[_SeatRound]
    content: bytes  # of the whole file


def _updated_csv(path: Path, rows: list[_SeatRound], saved: _Saved | None) -> _Saved:
    """Saved rows that still hold are left as they are, with any minutes that were typed in since."""
    lines = (_earlier_rows(path) or sheet_csv([]).encode()).rstrip(b"\r\n").splitlines(keepends=True)
    labels = {int(label) for line in lines if (label := line.partition(b",")[0]).isdigit()}
    game, in_file = 1 + max(labels, default=0), []
    if saved and saved.game in labels:
        game, in_file = saved.game, saved.rows
    undone = tuple(f"{game},{row[0]},{row[1]},".encode() for row in in_file if row not in rows)
    kept = b"".join(line for line in lines if not line.startswith(undone)).rstrip(b"\r\n")
    added = sheet_csv([(game, *row) for row in rows if row not in in_file], header=False)
    return _Saved(game, rows, kept + b"\n" + added.encode())


class GameSaver:
    """Remembers what it saved where, so that saving again brings the game up to date and adds no second copy."""

    def __init__(self, live: LiveGame) -> None:
        self._live = live
        self._saved: dict[Path, _Saved] = {}

    def save(self, path: Path) -> str:
        """Save the finished rounds, after any other games in the file. Returns a message for the player."""
        before = self._saved.get(path.resolve()) if path.exists() else None
        if not before or before.content != read_bytes(path):
            check_sheet(path)
        rows = _finished_rounds(self._live)
        if not rows and not before:
            return "No round is over yet, so there is nothing to save."
        if path.suffix.lower() == ".csv":
            saved = _updated_csv(path, rows, before)
        else:
            saved = _Saved(1, rows, sheet_workbook([(1, *row) for row in rows]))
        _write(path, saved.content)
        self._saved[path.resolve()] = saved
        if before and before.game == saved.game:
            rounds = counted(len(rows) // self._live.rules.players, "finished round")
            return f"Brought game {saved.game} of {path} up to date: it has {rounds}."
        return f"Saved as game {saved.game} of {path}, for `spiaggia playtests`."
