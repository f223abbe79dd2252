"""Games with users' own bots at the table."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from pathlib import Path

from spiaggia.bots import Bot
from spiaggia.bots.observation import Move
from spiaggia.engine.results import Results
from spiaggia.engine.table import Table
from spiaggia.errors import BotError


def _position(table: Table) -> str:
    seen = table.observe(table.mover)
    slots = "; ".join(f"card {slot.card} with free corners {list(slot.free)}" for slot in seen.table)
    return (
        f"game {table.game + 1}, round {table.round}, move {table.decisions + 1}, seat {seen.seat} "
        f"(seed {table.seed}). Hand: {list(seen.hand)}. Table: {slots}. Powers: {seen.power}."
    )


def python_move(table: Table, bot: Bot) -> Move:
    if bot.function is None:
        raise BotError(f"The code of the bot '{bot.name}' is not loaded.")
    moves = table.legal_moves()
    try:
        choice = bot.function(table.observe(table.mover), list(moves))
    except (Exception, SystemExit) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        raise BotError(
            f"The bot '{bot.name}' raised {type(error).__name__}: {error} ({Path(frame.filename).name}, "
            f"line {frame.lineno}) in {_position(table)}"
        ) from error
    try:
        return moves[moves.index(choice)]
    except (ValueError, TypeError):
        raise BotError(
            f"The bot '{bot.name}' chose {repr(choice)[:200]}, which is not a legal move, in {_position(table)} "
            f"It must return one of the moves that it is given: {[tuple(move) for move in moves]}."
        ) from None


def play_games(table: Table, results: Results, check: Callable[[], None]) -> None:
    """Fill `results`. `check` may raise to stop early."""
    for column in range(results.games):
        table.start_game(results.first + column, results.detailed)
        picks = bytearray()
        for _ in range(table.rules.rounds):
            table.start_round()
            while not table.round_over:
                check()
                bot = table.variant.bots[table.mover - 1]
                if bot.method == "python":
                    move = python_move(table, bot)
                    picks.append(table.legal_moves().index(move))
                else:
                    move = table.compiled_move(bot)
                table.make(move)
        results.choices.append(bytes(picks))
        for ours, its in zip(results.arrays(), table.results.arrays(), strict=True):
            ours[..., column : column + 1] = its[..., :1]
