"""Whole rounds on the lanes engine: fresh deals, and rollouts from the scalar engine's positions."""

from __future__ import annotations

from spiaggia.engine.bits import byte_at, shift_down
from spiaggia.engine.compiling import Array, Record, entry, phase, routine
from spiaggia.engine.lanes.decks import MARGIN
from spiaggia.engine.lanes.scoring import score_piles
from spiaggia.engine.lanes.state import STRIP, flag, pairs_in, put
from spiaggia.engine.lanes.step import step
from spiaggia.engine.lanes.streams import shuffle, start_stream
from spiaggia.engine.outcome import Outcome, wants_details
from spiaggia.engine.setup import CARDS, EMPTY, JOKER, PAIRS, PLACES, SEATS, SLOTS
from spiaggia.engine.simd.loops import upto
from spiaggia.engine.simd.vectors import WIDTH, any_lane, lanes_in, store
from spiaggia.engine.simd.words import write_word
from spiaggia.engine.streams import BOTS, stream_key


@phase
def clear_idle_lanes(setup: Record, s: Record) -> None:
    """Set what every round starts with."""
    idle, dealt = ~flag(s.live), setup.players * setup.hand_size + setup.table_size
    for row in (s.power, s.laid, s.waved, s.waves, s.passes, s.rescues, s.ran_out, s.turns_left):
        put(idle, row, 0)
    put(idle, s.top, dealt)
    for row in (s.bottom, s.recycled, s.settled):
        put(idle, row, setup.cards)
    for pair in upto(pairs_in(setup), PAIRS):
        put(idle, s.free[pair], byte_at((1 << 4 * setup.table_size) - 1, pair))
    for turn in upto(setup.players, SEATS):
        put(idle, s.hands[turn, setup.hand_size], EMPTY)


@phase
def deal(setup: Record, s: Record, out: Outcome, lane: int, column: int, shuffled: int) -> None:
    """Start a cleared lane on one of the waiting shuffles."""
    s.live[lane], s.column[lane] = 1, column
    s.seat[lane] = s.starter[lane] = out.starter[column]
    for word in range(CARDS // 8):
        write_word(s.decks, STRIP * lane + 8 * word, s.order_words[word, shuffled])
    card, hand_size = STRIP * lane, setup.hand_size
    for turn in upto(setup.players, SEATS):
        for place in upto(hand_size, PLACES - 1):
            s.hands[turn, place, lane] = s.decks[card + place]
        card += hand_size
    for slot in upto(setup.table_size, SLOTS):
        s.table[slot, lane] = s.decks[card + slot]
    if wants_details(out):
        for turn in upto(setup.players, SEATS):
            seat = (out.starter[column] + turn) % setup.players
            for place in upto(hand_size, PLACES - 1):
                out.opening[seat, column] |= 1 << (s.hands[turn, place, lane] & 63)


@entry
def play_rounds(setups: Array, states: Array, seed: int, first: int, columns: Array, round_: int, out: Outcome) -> None:
    """Play one round of some games. Column 0 of the outcome is game number `first`."""
    setup, s = setups[0], states[0]
    store(s.live, 0)
    dealt = 0
    while dealt < len(columns) or any_lane(flag(s.live)):
        clear_idle_lanes(setup, s)
        for lane in lanes_in(~flag(s.live)):
            if dealt == len(columns):
                break
            if dealt & WIDTH - 1 == 0:
                shuffle(setup, s, seed, first, columns[dealt:], round_)
            deal(setup, s, out, lane, columns[dealt], dealt & WIDTH - 1)
            start_stream(s.stream, lane, stream_key(seed, first + columns[dealt], round_, BOTS))
            dealt += 1
        step(setup, s, out)
    score_piles(setup, s, out, columns[-1] + 1)


@phase
def marked(setup: Record, card: int) -> int:
    """A scalar position's card as the lanes hold it."""
    return EMPTY if card & EMPTY else card | setup.centres[card & 63] & JOKER


@phase
def take_over(setup: Record, s: Record, lane: int, column: int, at: Record) -> None:
    """Carry on from a scalar position that is not over."""
    s.live[lane], s.column[lane], s.seat[lane] = 1, column, at.seat
    s.power[lane], s.laid[lane], s.waved[lane], s.passes[lane] = at.power, at.laid, at.waved, at.passes
    s.waves[lane], s.starter[lane] = at.waves, at.starter
    s.rescues[lane], s.ran_out[lane], s.turns_left[lane] = at.rescues, at.ran_out, max(at.turns_left, 0)
    s.top[lane], s.bottom[lane] = MARGIN, MARGIN + at.bottom - at.top
    s.recycled[lane], s.settled[lane] = MARGIN + max(at.recycled - at.top, 0), MARGIN + max(at.settled - at.top, 0)
    for index in range(at.bottom - at.top):
        s.decks[STRIP * lane + MARGIN + index] = marked(setup, at.deck[at.top + index & 63] & 63)
    seat = at.seat
    for turn in upto(setup.players, SEATS):
        s.piles[seat, lane] = at.piles[seat]
        hand, size = at.hands[seat], at.sizes[seat]
        for place in upto(setup.hand_size + 1, PLACES):
            s.hands[turn, place, lane] = marked(setup, hand & 63) if place < size else EMPTY
            hand = shift_down(hand, 8)
        seat = seat + 1 if seat + 1 < setup.players else 0
    for slot in upto(setup.table_size, SLOTS):
        s.table[slot, lane] = marked(setup, at.table[slot])
        s.free[slot >> 1, lane] = byte_at(at.free, slot >> 1)
        for corner in range(4 * slot, 4 * slot + 4):
            s.attached[corner, lane] = marked(setup, at.attached[corner] & 63)
    for word in range(4):
        s.stream[word, lane] = at.stream[word]


@routine
def roll_out(setup: Record, s: Record, positions: Array, games: int, out: Outcome) -> None:
    """Play the first `games` positions to their horizons, and score the piles."""
    store(s.live, 0)
    clear_idle_lanes(setup, s)
    column = 0
    while column < games or any_lane(flag(s.live)):
        for lane in lanes_in(~flag(s.live)):
            while column < games and positions[column].over:
                for seat in range(setup.players):
                    out.piles[seat, column] = positions[column].piles[seat]
                column += 1
            if column == games:
                break
            take_over(setup, s, lane, column, positions[column])
            column += 1
        step(setup, s, out)
    score_piles(setup, s, out, games)
