"""Taking cards from the deck, putting them under it, and what happens when it is empty."""

from numba import int64

from spiaggia.engine.card_sets import CARDS, just, random_card
from spiaggia.engine.jit.bits import copy_four, eight_bytes
from spiaggia.engine.jit.compiling import Record, hot_routine, phase
from spiaggia.engine.jit.simd.loops import each_of, rarely
from spiaggia.engine.scalar.events import Kind, Log, tell, tell_transfer
from spiaggia.engine.setup import SEATS


@phase
def ring_place(index: int) -> int:
    """`top` and `bottom` only ever grow, so an index between them wraps round the end of `at.deck`."""
    return index & CARDS - 1


@phase
def take(at: Record) -> int:
    """Call `check_deck` once the card is in its new place."""
    card = int64(at.deck[ring_place(at.top)])
    at.top += 1
    return card


@phase
def top_eight(at: Record) -> int:
    """The next eight places of the ring, as a hand. Those past the bottom mean nothing."""
    if not rarely(ring_place(at.top) > CARDS - 8):
        return eight_bytes(at.deck, ring_place(at.top))
    cards = 0
    for place in each_of(8):
        cards |= int64(at.deck[ring_place(at.top + place)]) << 8 * place
    return cards


@phase
def copy_under(at: Record, slot: int) -> None:
    """Copy a slot's four attached cards to just past the bottom, where the ring always has room."""
    if not rarely(ring_place(at.bottom) > CARDS - 4):
        copy_four(at.attached, 4 * slot, at.deck, ring_place(at.bottom))
        return
    for corner in each_of(4):
        at.deck[ring_place(at.bottom + corner)] = at.attached[4 * slot + corner]


@phase
def put_under(at: Record, log: Log, card: int) -> None:
    tell_transfer(log, Kind.TO_DECK, at.seat, card, 0)
    at.deck[ring_place(at.bottom)] = card
    at.bottom += 1


@phase
def check_deck(at: Record, log: Log) -> None:
    if at.top == at.bottom:
        if at.discards:
            reshuffle(at, log)
        else:
            at.ran_out = 1


@hot_routine
def reshuffle(at: Record, log: Log) -> None:
    tell(log, Kind.RESHUFFLE, at.seat, 0)
    at.shown &= ~at.discards
    for seat in range(SEATS):
        at.known[seat] &= ~at.discards
    while at.discards:
        card = random_card(at.reshuffle_stream, at.discards)
        at.discards &= ~just(card)
        put_under(at, log, card)
    at.recycled = at.bottom
