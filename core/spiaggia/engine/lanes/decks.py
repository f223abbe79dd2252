"""Each lane's deck, and the rescues, which are mostly deck work."""

from __future__ import annotations

from numba import int64

from spiaggia.engine.bits import bit, lowest
from spiaggia.engine.compiling import Array, Record, phase, routine
from spiaggia.engine.lanes.state import CROWDED, STRIP, corners_of
from spiaggia.engine.outcome import turn_counts
from spiaggia.engine.setup import CARDS, EMPTY, JOKER, PLACES, REDEAL_TABLE, SEATS, SLOTS, SWAP_HAND
from spiaggia.engine.simd.loops import upto
from spiaggia.engine.simd.vectors import WIDTH, Lanes, lanes_in, load, store
from spiaggia.engine.simd.words import read_word, words_to_rows, write_word

MARGIN = 8  # `peek` looks up to a hand's length above the top


@phase
def take(s: Record, lane: int) -> int:
    top = s.top[lane]
    s.top[lane] = top + 1
    return s.decks[STRIP * lane + top]


@phase
def put_under(s: Record, lane: int, cards: int, number: int) -> None:
    """`cards` holds up to eight, a byte each."""
    bottom = s.bottom[lane]
    write_word(s.decks, STRIP * lane + bottom, cards)
    s.bottom[lane] = bottom + number


@phase
def peek(s: Record, start: Lanes, number: int, window: Array) -> None:
    """Copy `number` cards of every deck, from its own `start`, into `window`, eight rows at a time."""
    store(s.offset, start)
    for part in range(number + 7 >> 3):
        for lane in range(WIDTH):
            s.words[lane] = read_word(s.decks, STRIP * lane + 8 * part + s.offset[lane])
        words_to_rows(s.words, window[part])


@phase
def rewind(s: Record, lane: int) -> None:
    """Move a deck back to the start of its strip."""
    top = int64(s.top[lane])
    if top > MARGIN:
        for index in range(0, CARDS, 8):
            write_word(s.decks, STRIP * lane + MARGIN + index, read_word(s.decks, STRIP * lane + top + index))
        for marks in (s.top, s.bottom, s.recycled, s.settled):
            marks[lane] = max(marks[lane] - top, 0) + MARGIN


@phase
def make_room(s: Record) -> None:
    for lane in lanes_in(load(s.bottom) >= CROWDED):
        rewind(s, lane)


@phase
def redeal_table(setup: Record, s: Record, lane: int) -> None:
    for slot in range(setup.table_size):
        cards, number = int64(s.table[slot, lane]), 1
        for corner in range(4):
            covered = ~s.free[slot >> 1, lane] >> 4 * (slot & 1) + corner & 1
            cards |= covered * s.attached[4 * slot + corner, lane] << 8 * number
            number += covered
        put_under(s, lane, cards, number)
    for slot in range(setup.table_size):
        s.table[slot, lane] = take(s, lane)
        s.free[slot >> 1, lane] |= corners_of(slot)


@phase
def swap_hand(setup: Record, s: Record, lane: int, turn: int) -> int:
    """Of the player who is `turn` turns from moving. Returns the cards that are now in the hand."""
    size = setup.hand_size + (s.hands[turn, setup.hand_size, lane] != EMPTY)
    hand = cards = held = 0
    for place in upto(size, PLACES):
        hand |= bit(s.hands[turn, place, lane])
    for place in upto(size, PLACES):
        cards |= (lowest(hand) | setup.centres[lowest(hand)] & JOKER) << 8 * place
        hand &= hand - 1
    put_under(s, lane, cards, size)
    top = s.top[lane]
    s.top[lane], s.recycled[lane] = top + size, s.bottom[lane]
    for place in upto(size, PLACES):
        s.hands[turn, place, lane] = card = s.decks[STRIP * lane + top + place]
        held |= bit(card)
    return held


@phase
def swap_hands(setup: Record, s: Record, lane: int) -> int:
    held = 0
    for turn in range(setup.players):
        held |= swap_hand(setup, s, lane, turn)
    return held


@phase
def fitting_cards(setup: Record, s: Record, lane: int) -> int:
    fitting = 0
    for slot in upto(setup.table_size, SLOTS):
        free, takers = s.free[slot >> 1, lane] >> 4 * (slot & 1), setup.takers[s.table[slot, lane] & 63]
        for corner in range(4):
            fitting |= takers[corner] & -(free >> corner & 1)
    return fitting


@phase
def begin_rescue(s: Record, lane: int) -> None:
    s.rescues[lane] += 1
    s.passes[lane] = 0
    if s.bottom[lane] >= CROWDED - CARDS // 2:
        rewind(s, lane)


@routine
def rescue(setup: Record, s: Record, lane: int) -> None:
    begin_rescue(s, lane)
    if setup.stalemate == REDEAL_TABLE:
        redeal_table(setup, s, lane)
        return
    # Some tables stay locked through every swap, so count the passes here, and spend no steps on them.
    fitting = -1 if setup.stuck == SWAP_HAND else fitting_cards(setup, s, lane)
    while not swap_hands(setup, s, lane) & fitting and s.rescues[lane] < setup.max_rescues and not s.turns_left[lane]:
        for seat in upto(setup.players, SEATS):
            s.counts[seat, lane] += setup.patience * turn_counts(0, False)
        begin_rescue(s, lane)
