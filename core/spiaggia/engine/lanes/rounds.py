"""Whole rounds on the lanes engine: fresh deals, and rollouts from the scalar engine's positions."""

from spiaggia.engine.jit.bits import byte_at, shift_down
from spiaggia.engine.jit.compiling import Array, Record, entry, hot_routine, phase
from spiaggia.engine.jit.simd.cpu import WIDTH
from spiaggia.engine.jit.simd.loops import any_lane, each_of, lanes_in, rarely, upto
from spiaggia.engine.jit.simd.rows import Lane, Rows
from spiaggia.engine.jit.simd.words import copy_line
from spiaggia.engine.jit.wide import low_half
from spiaggia.engine.lanes.cards import EMPTY, card_number
from spiaggia.engine.lanes.corners import BOTH_SLOTS
from spiaggia.engine.lanes.decks import MARGIN
from spiaggia.engine.lanes.details import note_round_start
from spiaggia.engine.lanes.fits import put_on_table
from spiaggia.engine.lanes.scoring import score_piles
from spiaggia.engine.lanes.state import state_in
from spiaggia.engine.lanes.step import step
from spiaggia.engine.lanes.streams import shuffle, start_stream
from spiaggia.engine.output.round_arrays import RoundArrays, wants_details
from spiaggia.engine.scalar.deck import ring_place
from spiaggia.engine.setup import HAND, JOKER, PAIRS, PLACES, SEATS, SLOTS
from spiaggia.engine.streams import BOTS, stream_key


@phase
def clear_lanes(s: Rows) -> None:
    """Make every lane idle. Until a bot's own phases say otherwise, it sees every corner and foresees no card."""
    s.live = False
    for pair in range(PAIRS):
        s.seen[pair], s.coming[pair] = BOTH_SLOTS, 0


@phase
def deal(setup: Record, one: Lane, shuffled: Lane, column: int, starter: int) -> None:
    """Start a lane's round with the order that waits in another lane."""
    one.live, one.column, one.seat, one.starter = True, column, starter, starter
    one.power = one.laid = one.waves = 0
    one.passes = one.rescues = one.turns_left = 0
    one.waved = one.ran_out = False
    copy_line(shuffled.order, 0, one.deck, 0)
    top, hand_size = 0, setup.hand_size
    for turn in each_of(setup.players):
        for place in upto(hand_size, HAND):
            one.hands[turn, place] = shuffled.order[top + place]
        one.hands[turn, hand_size] = EMPTY
        top += hand_size
    for slot in upto(setup.table_size, SLOTS):
        put_on_table(setup, one, slot, shuffled.order[top + slot])
    one.top = top + setup.table_size
    one.bottom = one.recycled = one.settled = setup.cards


@entry
def play_rounds(
    setups: Array, state: Array, seed: int, first: int, columns: Array, round_: int, out: RoundArrays
) -> None:
    """Play one round of some games. Column 0 of `out` is game number `first`."""
    _play_rounds(setups[0], state, seed, first, columns, round_, out)


@hot_routine
def _play_rounds(
    setup: Record, state: Array, seed: int, first: int, columns: Array, round_: int, out: RoundArrays
) -> None:
    s = state_in(state)
    clear_lanes(s)
    dealt = 0
    while dealt < len(columns) or any_lane(s.live):
        for lane in lanes_in(~s.live):
            if dealt == len(columns):
                break
            column, waiting = columns[dealt], dealt & WIDTH - 1
            if waiting == 0:
                shuffle(setup, s, seed, first, columns[dealt:], round_)
            deal(setup, s[lane], s[waiting], column, out.starter[column])
            start_stream(s[lane].stream, stream_key(seed, first + column, round_, BOTS))
            if rarely(wants_details(out)):
                note_round_start(setup, s[lane], out)
            dealt += 1
        step(setup, s, out)
    score_piles(setup, s, out, columns[-1] + 1)


@phase
def marked(setup: Record, card: int) -> int:
    """A scalar position's card as the lanes hold it."""
    return card_number(card) | setup.centres[card_number(card)] & JOKER


@phase
def take_over(setup: Record, one: Lane, column: int, at: Record) -> None:
    """Carry on from a scalar position that is not over."""
    one.live, one.column, one.seat, one.starter = True, column, at.seat, at.starter
    one.power, one.laid, one.waved, one.waves, one.passes = at.power, at.laid, at.waved, at.waves, at.passes
    one.rescues, one.ran_out, one.turns_left = at.rescues, at.ran_out, max(at.turns_left, 0)
    one.top, one.bottom = MARGIN, MARGIN + at.bottom - at.top
    one.recycled, one.settled = MARGIN + max(at.recycled - at.top, 0), MARGIN + max(at.settled - at.top, 0)
    for index in range(at.bottom - at.top):
        one.deck[MARGIN + index] = marked(setup, at.deck[ring_place(at.top + index)])
    seat = at.seat
    for turn in upto(setup.players, SEATS):
        one.piles[seat] = low_half(at.piles[seat])
        hand, size = at.hands[seat], at.sizes[seat]
        for place in upto(setup.hand_size + 1, PLACES):
            one.hands[turn, place] = marked(setup, hand) if place < size else EMPTY
            hand = shift_down(hand, 8)
        seat = seat + 1 if seat + 1 < setup.players else 0
    for slot in upto(setup.table_size, SLOTS):
        put_on_table(setup, one, slot, marked(setup, at.table[slot]))
        for corner in range(4):
            one.table[slot, corner] = marked(setup, at.attached[4 * slot + corner])
    for pair in range(PAIRS):
        one.free[pair] = byte_at(at.free, pair)
    for word in range(4):
        one.stream[word] = at.stream[word]


@hot_routine
def roll_out(setup: Record, state: Array, positions: Array, games: int, out: RoundArrays) -> None:
    """Play the first `games` positions until their rollouts stop, and score the piles."""
    s = state_in(state)
    clear_lanes(s)
    column = 0
    while column < games or any_lane(s.live):
        for lane in lanes_in(~s.live):
            while column < games and positions[column].over:
                for seat in range(setup.players):
                    out.piles[seat, column] = low_half(positions[column].piles[seat])
                column += 1
            if column == games:
                break
            take_over(setup, s[lane], column, positions[column])
            column += 1
        step(setup, s, out)
    score_piles(setup, s, out, games)
