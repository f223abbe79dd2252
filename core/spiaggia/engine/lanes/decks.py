"""Each lane's deck, and the rescues, which mostly move cards to and from it."""

from spiaggia.engine.jit.compiling import Record, hot_routine, phase
from spiaggia.engine.jit.simd.loops import lanes_in, upto
from spiaggia.engine.jit.simd.rows import Lane, Rows
from spiaggia.engine.jit.simd.vectors import at_least
from spiaggia.engine.jit.simd.words import copy_line
from spiaggia.engine.jit.wide import low_half
from spiaggia.engine.lanes.cards import (
    ALL_CARDS,
    CARDS,
    EMPTY,
    NO_CARDS,
    SmallSet,
    card_number,
    cards_if,
    first_card,
    just,
    without_first_card,
)
from spiaggia.engine.lanes.corners import is_free
from spiaggia.engine.lanes.fits import put_on_table
from spiaggia.engine.lanes.state import CARD, CROWDED
from spiaggia.engine.output.round_arrays import turn_counts
from spiaggia.engine.setup import JOKER, PLACES, REDEAL_TABLE, SEATS, SLOTS, SWAP_HAND

MARGIN = 8  # `draw` looks up to a hand's length above the top


@hot_routine
def rewind(one: Lane) -> None:
    """Move a deck back to the start of its array."""
    gained = one.top - MARGIN
    if gained > 0:
        copy_line(one.deck, one.top, one.deck, MARGIN)
        one.top, one.bottom = MARGIN, one.bottom - gained
        one.recycled, one.settled = max(one.recycled - gained, MARGIN), max(one.settled - gained, MARGIN)


@phase
def make_room(s: Rows) -> None:
    for lane in lanes_in(at_least(s.bottom, CROWDED)):
        rewind(s[lane])


@phase
def redeal_table(setup: Record, one: Lane) -> None:
    top, bottom = one.top, one.bottom
    for slot in range(setup.table_size):
        one.deck[bottom] = one.table[slot, CARD]
        bottom += 1
        for corner in range(4):  # a free corner's card is written over by the next
            one.deck[bottom] = one.table[slot, corner]
            bottom += is_free(one, slot, corner) ^ 1
    for slot in range(setup.table_size):
        put_on_table(setup, one, slot, one.deck[top + slot])
    one.top, one.bottom = top + setup.table_size, bottom


@hot_routine
def swap_hand(setup: Record, one: Lane, turn: int) -> SmallSet:
    """Swap the hand of the player who is `turn` turns from moving. Returns the new hand."""
    size = setup.hand_size + (one.hands[turn, setup.hand_size] != EMPTY)
    top, bottom = one.top, one.bottom
    hand = held = NO_CARDS
    for place in upto(size, PLACES):
        hand |= just(one.hands[turn, place])
    for place in upto(size, PLACES):
        one.deck[bottom + place] = first_card(hand) | setup.centres[first_card(hand)] & JOKER
        hand = without_first_card(hand)
    for place in upto(size, PLACES):
        one.hands[turn, place] = card = one.deck[top + place]
        held |= just(card)
    one.top, one.bottom, one.recycled = top + size, bottom + size, bottom + size
    return held


@phase
def swap_hands(setup: Record, one: Lane) -> SmallSet:
    held = NO_CARDS
    for turn in range(setup.players):
        held |= swap_hand(setup, one, turn)
    return held


@phase
def fitting_cards(setup: Record, one: Lane) -> SmallSet:
    fitting = NO_CARDS
    for slot in upto(setup.table_size, SLOTS):
        for corner in range(4):
            takers = setup.takers[card_number(one.table[slot, CARD]), corner]
            fitting |= cards_if(is_free(one, slot, corner), low_half(takers))
    return fitting


@phase
def begin_rescue(one: Lane) -> None:
    one.rescues, one.passes = one.rescues + 1, 0
    if one.bottom >= CROWDED - CARDS // 2:
        rewind(one)


@hot_routine
def rescue(setup: Record, one: Lane) -> None:
    begin_rescue(one)
    if setup.stalemate == REDEAL_TABLE:
        redeal_table(setup, one)
        return
    # Some tables stay locked through every swap, so count the passes here, and spend no steps on them.
    fitting = ALL_CARDS if setup.stuck == SWAP_HAND else fitting_cards(setup, one)
    while not swap_hands(setup, one) & fitting and one.rescues < setup.max_rescues and not one.turns_left:
        for seat in upto(setup.players, SEATS):
            one.counts[seat] += setup.patience * turn_counts(0, False)
        begin_rescue(one)
