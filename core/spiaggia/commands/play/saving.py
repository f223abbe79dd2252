"""A game that was played in the terminal, as a score sheet."""

from __future__ import annotations

from pathlib import Path

from spiaggia.engine.live_game import LiveGame
from spiaggia.engine.outcome import STALEMATE
from spiaggia.errors import InputError
from spiaggia.game.files.score_sheets import sheet_csv, write_score_sheet
from spiaggia.game.files.text import read_bytes
from spiaggia.whole_files import cannot_write, written_whole


def _earlier_rows(path: Path) -> bytes:
    """Of a sheet that may be added to; empty if there is no file."""
    content = read_bytes(path) if path.exists() else b""
    if path.exists() and not content.startswith(sheet_csv([]).strip().encode()):
        raise InputError(f"{path} exists, and is no CSV sheet that spiaggia wrote. Choose another name.")
    return content


def check_sheet(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"Cannot tell a format from the name {path}. End it in .csv or .xlsx.")
    _earlier_rows(path)


def save_game(live: LiveGame, path: Path) -> str:
    """The rounds that are over, after any games that the file has. Returns what to say."""
    check_sheet(path)
    rounds, results, earlier = live.round - (not live.round_over), live.results, _earlier_rows(path)
    if not rounds:
        return "No round is over yet, so there is nothing to save."
    labels = (line.partition(b",")[0] for line in earlier.splitlines())
    game = 1 + max((int(label) for label in labels if label.isdigit()), default=0)
    rows = [
        (
            game,
            round_ + 1,
            seat + 1,
            int(results.scores[round_, seat, 0]),
            (int(results.rounds.piles[round_, seat, 0]) % 2**64).bit_count(),
            "yes" if results.rounds.end[round_, 0] == STALEMATE else "no",
            "",
        )
        for round_ in range(rounds)
        for seat in range(live.rules.players)
    ]
    if not earlier:
        write_score_sheet(path, rows)
    else:
        try:
            with written_whole(path.resolve(), lambda: None) as file:
                file.write(earlier.rstrip(b"\r\n") + b"\n" + sheet_csv(rows, header=False).encode())
        except OSError as error:
            raise cannot_write(path, error, "Choose another place.") from None
    return f"Saved as game {game} of {path}, for `spiaggia playtests`."
