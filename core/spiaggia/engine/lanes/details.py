"""What a detailed round notes beyond its outcome. None of it changes the game."""

from __future__ import annotations

from spiaggia.engine.bits import bit, either
from spiaggia.engine.compiling import Record, phase
from spiaggia.engine.lanes.corners import BOTH_SLOTS
from spiaggia.engine.lanes.luck import count_moves
from spiaggia.engine.lanes.state import CARD
from spiaggia.engine.outcome import (
    CHOICES,
    DECISIONS,
    EARNED,
    FORCED,
    LONGEST_TURN,
    MOVES,
    PRIZED,
    SPENT,
    TRACE,
    TRACE_FACTOR,
    Outcome,
    note_blocker,
    note_gain,
)
from spiaggia.engine.setup import EMPTY, OPTIONAL, TO_PILE
from spiaggia.engine.simd.loops import each_of, lanes_in
from spiaggia.engine.simd.parts import long_words_of
from spiaggia.engine.simd.rows import Lane, Rows
from spiaggia.engine.simd.vectors import Lanes, Mask, count_bits, only, where


@phase
def note_opening(setup: Record, one: Lane, out: Outcome) -> None:
    for turn in range(setup.players):
        seat, hand = one.starter + turn, 0
        for place in range(setup.hand_size):
            hand |= bit(one.hands[turn, place])
        out.opening[seat if seat < setup.players else seat - setup.players, one.column] = hand


@phase
def count_choices(setup: Record, s: Rows, choosing: Mask, places: int) -> Lanes:
    """The legal moves, seen or not. Where there are none, there is no decision."""
    return only(choosing, count_moves(setup, s, places, BOTH_SLOTS))


@phase
def note_move(setup: Record, s: Rows, out: Outcome, moves: Lanes, card: Lanes, number: int) -> None:
    """After `attach`. `moves` is from `count_choices`. The sums are kept in vectors until the round ends."""
    deciding, moving, noted = moves != 0, s.moving, s.noted
    choices = moves + (deciding & (setup.play == OPTIONAL))
    noted[DECISIONS], noted[CHOICES], noted[FORCED] = only(deciding, 1), choices, only(choices == 1, 1)
    noted[EARNED], noted[SPENT] = only(s.gain > 0, 1), only(s.gain < 0, 1)
    corner = only(moving, (s.pair << 3) + count_bits(s.corner - 1))
    seat, card = only(deciding, s.seat), only(deciding, where(moving, card & 63, EMPTY))
    for part in each_of(4):
        for row in range(TRACE):
            s.details[row, part] += long_words_of(noted[row], part)
        factor = long_words_of(noted[DECISIONS], part) * (TRACE_FACTOR - 1) + 1  # 1 without a decision
        traced = long_words_of(seat, part) << 16 | long_words_of(card, part) << 8
        s.details[TRACE, part] = s.details[TRACE, part] * factor + traced + long_words_of(corner + deciding, part)
    for lane in lanes_in(s.captures[number] | moving & (s.laid == 1)):
        one = s[lane]
        gained = either(one.captures[number], one.table[one.captured[number], CARD] & 63, EMPTY)
        note_gain(out, one.column, out.details[MOVES, one.column] + one.laid, one.seat, gained, one.laid == 1)


@phase
def note_turn(setup: Record, s: Rows, out: Outcome, closing: Mask) -> None:
    for lane in lanes_in(closing):
        one = s[lane]
        column = one.column
        out.details[MOVES, column] += one.laid
        out.details[LONGEST_TURN, column] = max(out.details[LONGEST_TURN, column], one.laid)
        if setup.prize_to == TO_PILE and one.prized:
            prize = one.window[setup.hand_size] & 63
            out.details[PRIZED, column] |= bit(prize)
            note_gain(out, column, out.details[MOVES, column], one.seat, prize, False)


@phase
def note_end(setup: Record, one: Lane, out: Outcome) -> None:
    for row in range(TRACE + 1):
        out.details[row, one.column], one.details[row] = one.details[row], 0
    if one.locked:
        for slot in range(setup.table_size):
            note_blocker(
                setup, out.details, one.column, one.table[slot, CARD] & 63, one.free[slot >> 1] >> 4 * (slot & 1)
            )
