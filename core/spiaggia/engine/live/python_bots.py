"""Games that need Python: those with users' own bots, and those in which `search` answers questions."""

import os
import traceback
from collections.abc import Callable
from numbers import Real
from pathlib import Path

import numpy as np

from spiaggia.bots.observation import Move
from spiaggia.bots.python import PythonBot
from spiaggia.engine.live.live_game import Choice, LiveGame
from spiaggia.engine.output.game_arrays import GameArrays
from spiaggia.errors import BotError

_PACKAGE = str(Path(__file__).parents[2]) + os.sep


def _position(live: LiveGame) -> str:
    seen = live.observe(live.decider)
    slots = "; ".join(f"card {slot.card} with free corners {list(slot.free)}" for slot in seen.table)
    return (
        f"game {live.game + 1}, round {live.round}, move {live.decisions + 1}, seat {seen.seat} "
        f"(seed {live.seed}). Hand: {list(seen.hand)}. Table: {slots}. Powers: {seen.power}."
    )


def python_choice(live: LiveGame, bot: PythonBot) -> Choice:
    if bot.function is None:
        raise BotError(f"The code of the bot '{bot.name}' is not loaded.")
    choices, question = live.choices(), live.question
    try:
        choice = bot.function(
            live.observe(live.decider), list(choices), **({"question": question} if bot.answers else {})
        )
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        frame = ([one for one in frames if not one.filename.startswith(_PACKAGE)] or frames)[-1]
        raise BotError(
            f"The bot '{bot.name}' raised {type(error).__name__}: {error} ({Path(frame.filename).name}, "
            f"line {frame.lineno}) in {_position(live)}"
        ) from error
    if question:
        if isinstance(choice, Real | np.bool_) and choice in question.options:
            return question.options[question.options.index(choice)]
        raise BotError(
            f"The bot '{bot.name}' gave {repr(choice)[:200]} when the mod {question.mod} asked '{question.words}', "
            f"in {_position(live)} It must return one of the options: {list(question.options)}."
        )
    moves = live.legal_moves()
    try:
        return moves[moves.index(Move(*choice))]  # a list or a NumPy row will do
    except (ValueError, TypeError):
        raise BotError(
            f"The bot '{bot.name}' chose {repr(choice)[:200]}, which is not a legal move, in {_position(live)} "
            f"It must return one of the moves that it is given: {[tuple(move) for move in moves]}."
        ) from None


def play_games(live: LiveGame, arrays: GameArrays, check: Callable[[], None]) -> None:
    for column in range(arrays.games):
        live.start_game(arrays.first + column, arrays.detailed)
        picks = bytearray()
        while not live.game_over:
            live.start_round()
            while not live.round_over:
                check()
                bot = live.variant.bots[live.decider - 1]
                if isinstance(bot, PythonBot):
                    choice = python_choice(live, bot)
                    picks.append(live.choices().index(choice))
                else:
                    choice = live.compiled_move(bot)
                live.choose(choice)
        arrays.choices.append(bytes(picks))
        arrays.take_game(column, live.arrays)
