"""The rules of a round in every lane at once, with the phases of `scalar/phases.py`.

What happens in most lanes is done in vectors, under a mask. What happens in few (a capture, the count of a turn, a
rescue) is done in a loop over the lanes concerned.
"""

import numpy as np

from spiaggia.engine.jit.compiling import Record, phase
from spiaggia.engine.jit.simd.loops import each_of, lanes_in, lanes_to_last, rarely, upto
from spiaggia.engine.jit.simd.rows import Rows
from spiaggia.engine.jit.simd.vectors import Lanes, Mask, at_least, excess, has_bit, least, only, splat, where
from spiaggia.engine.jit.simd.words import own_to_rows
from spiaggia.engine.lanes.cards import EMPTY, just
from spiaggia.engine.lanes.corners import BOTH_SLOTS, FIRST_SLOT, SECOND_SLOT, in_pair
from spiaggia.engine.lanes.details import note_pile_card, note_turn_end
from spiaggia.engine.lanes.state import CARD, WINDOW
from spiaggia.engine.output.round_arrays import PASSES, PLAYS, PRIZES, TURNS, RoundArrays, wants_details
from spiaggia.engine.setup import HAND, PAIRS, PLACES, SEATS, SLOTS, TO_PILE, pairs_in

# `turn_counts` for a plain turn, a pass and a prize. Working it out for each lane takes 1–3% more instructions.
_PASS, _PRIZE = 1, 2
_TURN_COUNTS = np.array([1 << 16 * TURNS | extra for extra in (0, 1 << 16 * PASSES, 1 << 16 * PRIZES)])


@phase
def take_from_hand(setup: Record, s: Rows, places: int) -> Lanes:
    """Return the chosen card, if there is a move. The later cards move down, each with its matches."""
    card, taken = s.hands[0, 0], where(s.moving, s.place, PLACES)
    for place in each_of(places - 1):
        stays, above = taken > place, s.hands[0, place + 1]
        card = where(stays, above, card)
        s.hands[0, place] = where(stays, s.hands[0, place], above)
        for pair in upto(pairs_in(setup), PAIRS):
            s.matches[place, pair] = where(stays, s.matches[place, pair], s.matches[place + 1, pair])
    s.hands[0, places - 1] = where(s.moving, EMPTY, s.hands[0, places - 1])
    s.held, s.jokers = s.held - s.moving, s.jokers - (s.moving & (card < 0))
    return card


@phase
def attach(setup: Record, s: Rows, card: Lanes, number: int) -> None:
    """Lay the card of the step's move with this number.

    *Write everywhere*: the card is written on every corner that was free, and stays only on the one that it covers.
    *Capture later*: a full slot keeps its five cards until the refill, so a capture is only noted, for `collect`.
    """
    for slot in each_of(setup.table_size):
        taken, cards = in_pair(~s.free[slot >> 1], slot + 1), s.table[slot]  # its corners are now the top four bits
        for corner in range(4):
            cards[corner] = where(has_bit(taken, 4 + corner), cards[corner], card)
    moving, left = s.moving, splat(0)
    covered, pair_chosen = only(moving, s.corner), s.pair
    for pair in upto(pairs_in(setup), PAIRS):
        here = pair_chosen == pair
        s.free[pair] = free = s.free[pair] ^ only(here, covered)
        left |= only(here, free)
    is_second = covered & FIRST_SLOT == 0
    s.captures[number] = moving & (left & (FIRST_SLOT ^ only(is_second, BOTH_SLOTS)) == 0)
    s.captured[number] = pair_chosen + pair_chosen + is_second
    s.gain = only(moving & (card ^ s.gain < 0), s.gain)  # the signs differ: a joker earns, or a tipo spends
    s.power += s.gain
    s.laid += moving
    s.waved |= moving


@phase
def collect(setup: Record, s: Rows, out: RoundArrays, number: int) -> None:
    """Put a move's captured cards in the piles, and the cards that were attached to them under the decks."""
    for lane in lanes_in(s.captures[number]):
        one = s[lane]
        cards, bottom = one.table[one.captured[number]], one.bottom
        one.piles[one.seat] |= just(cards[CARD])
        for corner in range(4):
            one.deck[bottom + corner] = cards[corner]
        if rarely(wants_details(out)):
            note_pile_card(one, out, one.laid_by_then[number], cards[CARD])
    s.bottom += only(s.captures[number], 4 * setup.recycle)


@phase
def draw(setup: Record, s: Rows, drawing: Mask) -> None:
    """Draw up to the hand size, or what there is.

    *One window*: the decks are read only here. Each is read from just above its top, so that row `p` of `s.window` is
    the card for place `p` of the hand. The rows from `hand_size` on are the cards for the refill and the prize.
    """
    wanted = only(drawing, excess(setup.hand_size, s.held))
    kept, drawn = setup.hand_size - wanted, least(wanted, s.bottom - s.top)
    s.offset[0] = s.top - kept
    if setup.hand_size + setup.table_size < 9:  # each row beyond eight costs more, and nine serve the usual games
        own_to_rows(s.deck, s.offset, s.window, 9, lanes_to_last(s.live))
    else:
        own_to_rows(s.deck, s.offset, s.window, WINDOW, lanes_to_last(s.live))
    for place in upto(setup.hand_size, HAND):
        takes = ~(kept > place) & (kept + drawn > place)
        s.hands[0, place] = where(takes, s.window[place], s.hands[0, place])
    s.top += drawn


@phase
def refill(setup: Record, s: Rows, refilling: Mask) -> None:
    """Fill the empty slots, lowest first, after `draw`. The window moves up past each card that is taken."""
    left, top = s.bottom - s.top, setup.hand_size
    for slot in upto(setup.table_size, SLOTS):
        corners = SECOND_SLOT if slot & 1 else FIRST_SLOT
        takes = refilling & (s.free[slot >> 1] & corners == 0) & (left > 0)
        s.table[slot, CARD] = where(takes, s.window[top], s.table[slot, CARD])
        s.free[slot >> 1] |= only(takes, corners)
        left -= takes
        for depth in upto(setup.table_size - slot, SLOTS):
            s.window[top + depth] = where(takes, s.window[top + depth + 1], s.window[top + depth])
    s.top = s.bottom - left


@phase
def take_prize(setup: Record, s: Rows, ending: Mask) -> None:
    """Call this after `refill`."""
    s.prized = ending & at_least(s.laid, setup.prize_at) & (s.top != s.bottom) & (setup.prize_at > 0)
    s.top += s.prized
    if setup.prize_to == TO_PILE:
        for lane in lanes_in(s.prized):
            one = s[lane]
            one.piles[one.seat] |= just(one.window[setup.hand_size])
    else:  # the hand is full, or the deck has run out and hands no longer matter
        s.hands[0, setup.hand_size] = where(s.prized, s.window[setup.hand_size], s.hands[0, setup.hand_size])


@phase
def count_turn(setup: Record, s: Rows, out: RoundArrays, closing: Mask) -> None:
    s.turn_kind = only(s.laid == 0, _PASS) | only(s.prized, _PRIZE)
    for lane in lanes_in(closing):
        one = s[lane]
        one.counts[one.seat] += _TURN_COUNTS[one.turn_kind] + (one.laid << 16 * PLAYS)
        if rarely(wants_details(out)):
            note_turn_end(setup, one, out)


@phase
def next_seat(setup: Record, s: Rows) -> Lanes:
    return only(s.seat + 1 != setup.players, s.seat + 1)


@phase
def pass_turn_on(setup: Record, s: Rows, ending: Mask) -> Mask:
    """Returns the lanes whose rollout is over."""
    s.passes = where(ending, only(s.laid == 0, s.passes + 1), s.passes)
    s.laid, s.power, s.waves = only(~ending, s.laid), only(~ending, s.power), only(~ending, s.waves)
    s.seat = where(ending, next_seat(setup, s), s.seat)
    for place in each_of(setup.hand_size + 1):
        first = here = s.hands[0, place]
        for turn in upto(setup.players - 1, SEATS):
            above = s.hands[turn + 1, place]
            s.hands[turn, place] = where(ending, above, here)
            here = above
        s.hands[setup.players - 1, place] = where(ending, first, here)
    stopping = ending & (s.turns_left == 1)
    s.turns_left -= ending & (s.turns_left != 0)
    return stopping
