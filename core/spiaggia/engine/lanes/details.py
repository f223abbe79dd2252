"""The extra counts and trails of a detailed round. None of them changes the game."""

from numba import uint64

from spiaggia.engine.jit.compiling import Record, phase
from spiaggia.engine.jit.simd.loops import each_of, upto
from spiaggia.engine.jit.simd.rows import Lane, Rows
from spiaggia.engine.jit.simd.vectors import Lanes, Mask, most, only, words_of
from spiaggia.engine.lanes.cards import NO_CARDS, card_number, just
from spiaggia.engine.lanes.corners import BOTH_SLOTS
from spiaggia.engine.lanes.luck import count_moves
from spiaggia.engine.lanes.state import CARD
from spiaggia.engine.output.round_arrays import (
    BLOCKING_CARDS,
    CHOICES,
    DECISIONS,
    EARNED,
    FORCED,
    GAINS_NOTED,
    LONGEST_TURN,
    MOVES,
    PRIZED,
    SPENT,
    SUMS,
    TURNS_NOTED,
    RoundArrays,
    note_blocking_figures,
    note_gain,
    note_turn,
)
from spiaggia.engine.setup import HAND, OPTIONAL, TO_PILE


@phase
def note_round_start(setup: Record, one: Lane, out: RoundArrays) -> None:
    one.longest_turn = one.earlier_choices = one.earlier_moves = 0
    one.turns_noted = one.gains_noted = 0
    for row in range(SUMS):
        one.sums[row] = 0
    for turn in each_of(setup.players):
        seat, hand = one.starter + turn, NO_CARDS
        for place in upto(setup.hand_size, HAND):
            hand |= just(one.hands[turn, place])
        out.opening[seat if seat < setup.players else seat - setup.players, one.column] = hand


@phase
def count_choices(setup: Record, s: Rows, choosing: Mask, places: int) -> Lanes:
    """Count the legal moves, seen or not. Where there are none, there is no decision."""
    return only(choosing, count_moves(setup, s, places, BOTH_SLOTS))


@phase
def note_move(setup: Record, s: Rows, moves: Lanes, number: int) -> None:
    """Call this after `attach`, with `moves` from `count_choices`."""
    deciding = moves != 0
    choices = moves + (deciding & (setup.play == OPTIONAL))
    _add(s.sums[DECISIONS], only(deciding, 1))
    _add(s.sums[CHOICES], choices)
    _add(s.sums[FORCED], only(choices == 1, 1))
    _add(s.sums[EARNED], only(s.gain > 0, 1))
    _add(s.sums[SPENT], only(s.gain < 0, 1))
    s.laid_by_then[number], s.longest_turn = s.laid, most(s.longest_turn, s.laid)


@phase
def _add(sums: Rows, amounts: Lanes) -> None:
    sums[0], sums[1] = sums[0] + words_of(amounts, 0), sums[1] + words_of(amounts, 1)


@phase
def note_pile_card(one: Lane, out: RoundArrays, laid: int, card: int) -> None:
    """Note a card that the mover gained after laying this many cards in the turn."""
    note_gain(out, one.column, one.gains_noted, one.earlier_moves + laid, one.seat, card_number(card))
    one.gains_noted += 1


@phase
def note_turn_end(setup: Record, one: Lane, out: RoundArrays) -> None:
    laid = one.laid
    one.earlier_choices += one.sums[CHOICES]  # a whole round's could overflow a word
    one.sums[CHOICES] = 0
    if setup.prize_to == TO_PILE and one.prized:
        out.details[PRIZED, one.column] |= just(one.window[setup.hand_size])
        note_pile_card(one, out, laid, one.window[setup.hand_size])
    note_turn(out, one.column, one.turns_noted, one.earlier_moves, one.seat)  # a pass's entry is overwritten
    one.turns_noted += laid > 0
    one.earlier_moves += laid


@phase
def note_round_end(setup: Record, one: Lane, out: RoundArrays) -> None:
    details, column = out.details, uint64(one.column)
    for row in range(SUMS):
        details[row, column] = one.sums[row]
    details[CHOICES, column], details[LONGEST_TURN, column] = one.earlier_choices, one.longest_turn
    details[MOVES, column] = one.earlier_moves
    details[TURNS_NOTED, column], details[GAINS_NOTED, column] = one.turns_noted, one.gains_noted
    if one.locked:
        for slot in each_of(setup.table_size):
            free = one.free[slot >> 1] >> 4 * (slot & 1)
            details[BLOCKING_CARDS, column] |= just(one.table[slot, CARD])
            note_blocking_figures(setup, details, one.column, card_number(one.table[slot, CARD]), free)
