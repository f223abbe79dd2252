"""The scalar engine's events as rows: one for each move, each turn, and each question of a mod."""

from typing import NamedTuple

import numpy as np

from spiaggia.engine.card_sets import count_cards
from spiaggia.engine.jit.compiling import Array, Record, entry, phase
from spiaggia.engine.output.round_arrays import RoundArrays
from spiaggia.engine.scalar.bots import choose_move
from spiaggia.engine.scalar.events import Kind
from spiaggia.engine.scalar.phases import lay, resolve
from spiaggia.engine.scalar.position import count_choices
from spiaggia.engine.scalar.rounds import finish_round, shuffle_deck, start_round
from spiaggia.engine.scalar.scoring import pile_points

MOVE_FIELDS = ("turn", "wave", "seat", "card", "slot", "corner", "captured", "power", "choices")
TURN_FIELDS = ("turn", "seat", "plays", "waves", "captures", "prize", "score")
QUESTION_FIELDS = ("turn", "seat", "mod", "topic", "line", "wording", "options", "answer")
_COUNTS = ("moves", "turns", "questions", "turn", "seat", "plays", "waves", "captures", "prize", "passed", "choices")
_STATE = np.dtype([(name, np.int64) for name in _COUNTS])


class Tape(NamedTuple):
    """In the rows, all but cards and mods count from 1, and `captured` is -1 for none."""

    states: Array  # one record: the rows written, and the turn so far
    moves: Array  # [row, field]
    turns: Array
    questions: Array  # nothing limits these usefully, so any that do not fit are only counted


def blank_tape(moves: int, turns: int, questions: int) -> Tape:
    """Rows that are never written cost no memory."""
    return Tape(
        np.zeros(1, _STATE),
        np.empty((moves, len(MOVE_FIELDS)), np.int16),
        np.empty((turns, len(TURN_FIELDS)), np.int32),
        np.empty((questions, len(QUESTION_FIELDS)), np.int32),
    )


@phase
def _begin_turn(state: Record, turn: int, seat: int) -> None:
    state.turn, state.seat = turn, seat
    state.plays = state.waves = state.captures = state.prize = state.passed = 0


@phase
def _end_turn(setup: Record, at: Record, tape: Tape) -> None:
    state = tape.states[0]
    if state.plays or state.passed:  # a mod may end the round before any turn
        row = tape.turns[state.turns]
        row[0], row[1], row[2], row[3] = state.turn, state.seat + 1, state.plays, state.waves
        row[4], row[5] = state.captures, state.prize
        row[6] = pile_points(setup, at.piles[state.seat]) + at.mod_points[state.seat]
        state.turns += 1


@phase
def _record_question(question: Record, tape: Tape) -> None:
    state = tape.states[0]
    if state.questions < len(tape.questions):
        row = tape.questions[state.questions]
        row[0], row[1], row[2], row[3] = state.turn, question.seat + 1, question.mod, question.topic
        row[4], row[5], row[6], row[7] = question.line, question.wording, count_cards(question.options), question.answer
    state.questions += 1


@phase
def _record_step(setup: Record, at: Record, log: Record, tape: Tape) -> None:
    state = tape.states[0]
    for index in range(log.count):
        event = log.events[index]
        if event.kind == Kind.MOVE:
            laid, after, row = log.events[index + 1], log.events[index + 2], tape.moves[state.moves]
            captures = index + 2 < log.count and after.kind == Kind.TO_PILE
            state.plays, state.waves, state.captures = state.plays + 1, at.waves + 1, state.captures + captures
            row[0], row[1], row[2], row[3] = state.turn, state.waves, event.seat + 1, laid.card
            row[4], row[5], row[6] = (laid.spot >> 2) + 1, (laid.spot & 3) + 1, after.card if captures else -1
            row[7], row[8] = event.amount, state.choices
            state.moves += 1
        elif event.kind == Kind.MOD_ASKS:
            _record_question(log.questions[index], tape)
        elif event.kind == Kind.TURN or event.kind == Kind.END:
            _end_turn(setup, at, tape)
            _begin_turn(state, state.turn + 1, event.seat)
        else:
            state.prize |= event.kind == Kind.PRIZE
            state.passed |= event.kind == Kind.PASS
    state.choices = count_choices(setup, at)


@entry
def record_deal(positions: Array, tape: Tape) -> None:
    _begin_turn(tape.states[0], 1, positions[0].seat)


@entry
def record_step(setups: Array, positions: Array, logs: Array, tape: Tape) -> None:
    _record_step(setups[0], positions[0], logs[0], tape)


@entry
def record_rounds(
    setups: Array,
    positions: Array,
    logs: Array,
    tape: Tape,
    sizes: Array,
    seed: int,
    first: int,
    columns: Array,
    round_: int,
    out: RoundArrays,
) -> None:
    """Like `play_rounds`. `sizes` gets each round's numbers of moves, turns and questions."""
    setup, at, log, state = setups[0], positions[0], logs[0], tape.states[0]
    for column in columns:
        moves, turns, questions, wave_over = state.moves, state.turns, state.questions, True
        shuffle_deck(setup, at, seed, first + column, round_)
        start_round(setup, at, out, column)
        _begin_turn(state, 1, at.seat)
        while not at.over:
            log.count = 0
            wave_over = resolve(setup, at, log) if wave_over else lay(setup, at, log, choose_move(setup, at))
            _record_step(setup, at, log, tape)
        finish_round(setup, at, out, column)
        sizes[0, column], sizes[1, column] = state.moves - moves, state.turns - turns
        sizes[2, column] = state.questions - questions
