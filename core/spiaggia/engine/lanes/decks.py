"""Each lane's deck, and the rescues, which are mostly deck work."""

from __future__ import annotations

from numba import int64

from spiaggia.engine.bits import lowest
from spiaggia.engine.compiling import Record, phase, routine
from spiaggia.engine.lanes.state import CROWDED, STRIP, corners_of
from spiaggia.engine.lanes.vectors import WIDTH, Lanes, lanes_in, load, store
from spiaggia.engine.lanes.words import read_word, words_to_rows, write_word
from spiaggia.engine.setup import CARDS, EMPTY, JOKER, REDEAL_TABLE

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
def peek(s: Record, start: Lanes, number: int) -> None:
    """Copy `number` cards of every deck, from its own `start`, into the rows of `s.window`."""
    store(s.offset, start)
    for part in range(number + 7 >> 3):
        for lane in range(WIDTH):
            s.words[lane] = read_word(s.decks, STRIP * lane + 8 * part + s.offset[lane])
        words_to_rows(s.words, s.window[part])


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


@routine
def rescue(setup: Record, s: Record, lane: int) -> None:
    s.rescues[lane] += 1
    s.passes[lane] = 0
    if s.bottom[lane] >= CROWDED - CARDS // 2:
        rewind(s, lane)
    if setup.stalemate == REDEAL_TABLE:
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
        return
    for turn in range(setup.players):
        size = setup.hand_size + (s.hands[turn, setup.hand_size, lane] != EMPTY)
        hand = cards = 0
        for place in range(size):
            hand |= 1 << (s.hands[turn, place, lane] & 63)
        for place in range(size):
            cards |= (lowest(hand) | setup.centres[lowest(hand)] & JOKER) << 8 * place
            hand &= hand - 1
        put_under(s, lane, cards, size)
        for place in range(size):
            s.hands[turn, place, lane] = take(s, lane)
