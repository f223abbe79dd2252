"""Games played again for their moves, turns and questions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from spiaggia.bots.python import PythonBot
from spiaggia.engine.encoding import encode
from spiaggia.engine.jit.compiling import Array
from spiaggia.engine.live.live_game import Choice, LiveGame
from spiaggia.engine.mods.faults import faults_explained
from spiaggia.engine.output.game_arrays import GameArrays
from spiaggia.engine.scalar.events import LOG
from spiaggia.engine.scalar.position import POSITION
from spiaggia.engine.support import Engine
from spiaggia.errors import DamageError
from spiaggia.variants.variant import Variant

_QUESTIONS_A_ROUND = 64  # room for them at first; games with more are played again
_Rows = tuple[Array, ...]  # one round's moves, turns and questions


@dataclass(frozen=True)
class Recording:
    """The rows of the tape, game by game."""

    arrays: GameArrays
    moves: Array
    turns: Array
    questions: Array
    sizes: Array  # [moves, turns or questions; game; round]


def misfit(live: LiveGame) -> DamageError:
    return DamageError(f"The stored choices of the Python bots do not fit game {live.game + 1}. Play the run again.")


def stored_choice(live: LiveGame, picks: Iterator[int]) -> Choice:
    """The next move or answer. Python bots are never called: `picks` has their choices, as indexes into `choices`."""
    bot = live.variant.bots[live.decider - 1]
    if not isinstance(bot, PythonBot):
        return live.compiled_move(bot)
    choices, pick = live.choices(), next(picks, None)
    if pick is None or pick >= len(choices):
        raise misfit(live)
    return choices[pick]


def record_games(
    variant: Variant, seed: int, first: int, games: int, engine: Engine, picks: Sequence[bytes]
) -> Recording:
    """`picks` has an entry for each game, if there are Python bots. `engine` is for a search's simulations."""
    room = _QUESTIONS_A_ROUND * variant.asks
    while True:
        arrays = GameArrays(variant, first, games, detailed=False, setups=encode(variant))
        sizes = np.zeros((3, games, variant.rules.rounds), np.int64)
        if variant.fast:
            pieces = _in_compiled_code(arrays, seed, sizes, room)
        else:
            pieces = list(_a_move_at_a_time(arrays, seed, sizes, room, engine, picks))
        moves, turns, questions = (np.concatenate(rows) for rows in zip(*pieces, strict=True))
        if len(questions) == sizes[2].sum():
            return Recording(arrays, moves, turns, questions, sizes)
        room = int(sizes[2].max())


def _in_compiled_code(arrays: GameArrays, seed: int, sizes: Array, room: int) -> list[_Rows]:
    from spiaggia.engine.scalar.tape import blank_tape, record_rounds

    variant, games = arrays.variant, arrays.games
    setups, positions, logs = arrays.setups, np.zeros(1, POSITION), np.zeros(1, LOG)
    pieces: dict[tuple[int, int], _Rows] = {}
    for round_, columns, out in arrays.each_round():
        tape = blank_tape(games * variant.most_moves, games * variant.most_turns, games * room)
        its_sizes = np.zeros((3, games), np.int64)
        with faults_explained(variant, seed, [setups], positions):
            record_rounds(setups, positions, logs, tape, its_sizes, seed, arrays.first, columns, round_, out)
        sizes[..., round_], move, turn, asked = its_sizes, 0, 0, 0
        for game, (moves, turns, questions) in enumerate(its_sizes.cumsum(axis=1).T.tolist()):
            pieces[game, round_] = tape.moves[move:moves], tape.turns[turn:turns], tape.questions[asked:questions]
            move, turn, asked = moves, turns, questions
    return [pieces[key] for key in sorted(pieces)]


def _a_move_at_a_time(
    arrays: GameArrays, seed: int, sizes: Array, room: int, engine: Engine, picks: Sequence[bytes]
) -> Iterator[_Rows]:
    from spiaggia.engine.scalar.tape import blank_tape, record_deal, record_step

    variant = arrays.variant
    live, tape = LiveGame(variant, seed, engine), blank_tape(variant.most_moves, variant.most_turns, room)
    live.recorder = lambda logs: record_step(live.setups, live.positions, logs, tape)
    for column in range(arrays.games):
        live.start_game(arrays.first + column)
        unused = iter(picks[column] if picks else b"")
        while not live.game_over:
            tape.states[:] = 0
            live.start_round(settle=False)
            record_deal(live.positions, tape)
            live.settle()
            while not live.round_over:
                live.choose(stored_choice(live, unused))
            moves, turns, questions = sizes[:, column, live.round - 1] = tape.states[0].tolist()[:3]
            yield tape.moves[:moves].copy(), tape.turns[:turns].copy(), tape.questions[:questions].copy()
        arrays.take_game(column, live.arrays)
