"""The scalar engine one step at a time, for Python to call. Each takes arrays of one setup, position and log."""

from spiaggia.engine.jit.bits import each_member
from spiaggia.engine.jit.compiling import Array, entry
from spiaggia.engine.output.round_arrays import RoundArrays
from spiaggia.engine.scalar import phases, resuming, rounds
from spiaggia.engine.scalar.bots import choose_move
from spiaggia.engine.scalar.knowledge import hide_from_mover, known_to
from spiaggia.engine.scalar.position import copy_position, corner_of, hand_card, move_on, place_of
from spiaggia.engine.scalar.questions import desk_of
from spiaggia.engine.setup import PAIRS


@entry
def shuffle(setups: Array, positions: Array, seed: int, game: int, round_: int) -> None:
    rounds.shuffle_deck(setups[0], positions[0], seed, game, round_)


@entry
def start_round(setups: Array, positions: Array, out: RoundArrays, column: int) -> None:
    rounds.start_round(setups[0], positions[0], out, column)


@entry
def list_moves(positions: Array, listed: Array) -> int:
    """Fill rows of (move, card, slot, corner), and return how many."""
    at, row = positions[0], 0
    for pair in range(PAIRS):
        for index in each_member(at.legal[pair]):
            move = move_on(pair, index)
            listed[row, 0], listed[row, 1] = move, hand_card(at, at.seat, place_of(move))
            listed[row, 2], listed[row, 3] = 1 + (corner_of(move) >> 2), 1 + (corner_of(move) & 3)
            row += 1
    return row


@entry
def fast_move(setups: Array, positions: Array) -> int:
    return choose_move(setups[0], positions[0])


@entry
def note_move(setups: Array, positions: Array, move: int, out: RoundArrays, column: int) -> None:
    rounds.note_move(setups[0], positions[0], move, out, column)


@entry
def lay(setups: Array, positions: Array, logs: Array, move: int) -> bool:
    return phases.lay(setups[0], positions[0], logs[0], move)


@entry
def resolve(setups: Array, positions: Array, logs: Array) -> bool:
    return phases.resolve(setups[0], positions[0], logs[0])


@entry
def finish_round(setups: Array, positions: Array, out: RoundArrays, column: int) -> None:
    rounds.finish_round(setups[0], positions[0], out, column)


@entry
def known_cards(setups: Array, positions: Array, seat: int, known: Array, hidden: Array) -> None:
    """Put the set in `known`, and erase what the mover does not know from `hidden`, a copy of the position."""
    hide_from_mover(setups[0], positions[0], hidden[0])
    known[0] = known_to(positions[0], seat)


@entry
def resume(setups: Array, positions: Array, logs: Array, answer: int) -> bool:
    """Go on from the question that the desk waits on. The bots' luck goes on from there too."""
    setup, at, desk = setups[0], positions[0], desk_of(setups[0])
    desk.script[desk.number].answer, desk.given, desk.waiting = answer, desk.number + 1, 0
    copy_position(setup, at, desk.before)
    for word in range(4):
        at.stream[word] = desk.paused.stream[word]
    return resuming.resume(setup, at, logs[0], desk)
