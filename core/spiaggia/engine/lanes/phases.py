"""The rules of a round in every lane at once, with the phases of `scalar/phases.py`.

What happens in most lanes is done in vectors, under a mask. What touches a deck or a pile (a capture, the count of
a turn, a rescue) is done in a loop over the lanes concerned.
"""

from __future__ import annotations

from numba import int64

from spiaggia.engine.bits import lowest
from spiaggia.engine.compiling import Record, phase
from spiaggia.engine.lanes.decks import peek, put_under, take
from spiaggia.engine.lanes.state import bump, corners_of, flag, pairs_in, put
from spiaggia.engine.lanes.vectors import Lanes, Mask, lanes_of, least, load, lookup, splat, store, where
from spiaggia.engine.outcome import LONGEST_TURN, Outcome, turn_counts, wants_details
from spiaggia.engine.setup import EMPTY, JOKER, REPLACE_AT_ONCE, TO_PILE

_NO_FIGURE = 0x7F


@phase
def find_fits(setup: Record, s: Record) -> None:
    places = setup.hand_size + 1
    for place in range(places):
        card = load(s.hands[0, place])
        store(s.centres[place], where(card == EMPTY, _NO_FIGURE, lookup(setup.centres, card)))
    for slot in range(setup.table_size):
        card, pair, second = load(s.table[slot]), slot >> 1, slot & 1
        figure_1, figure_2 = lookup(setup.corners[0], card), lookup(setup.corners[1], card)
        figure_3, figure_4 = lookup(setup.corners[2], card), lookup(setup.corners[3], card)
        bit_1, bit_2, bit_3, bit_4 = 1 << 4 * second, 2 << 4 * second, 4 << 4 * second, 8 << 4 * second
        wild = lookup(setup.joker_corners, card)
        store(s.wild[pair], load(s.wild[pair]) | wild << 4 if second else wild)
        for place in range(places):
            centre = load(s.centres[place])
            matches = load(s.matches[pair, place]) & -second
            matches = where(centre == figure_1, matches + bit_1, matches)
            matches = where(centre == figure_2, matches + bit_2, matches)
            matches = where(centre == figure_3, matches + bit_3, matches)
            store(s.matches[pair, place], where(centre == figure_4, matches + bit_4, matches))


@phase
def attach(setup: Record, s: Record, moving: Mask, place: Lanes, pair_chosen: Lanes, corner: Lanes, places: int) -> Mask:
    """Lay the chosen cards. Returns the lanes that filled a card's last corner, and leaves its slot in `s.slot`."""
    place = where(moving, place, 255)
    card, above = splat(EMPTY), splat(EMPTY)
    for index in range(places - 1, -1, -1):  # close the gap in the hand
        here, moves_down = load(s.hands[0, index]), place <= index
        store(s.hands[0, index], where(moves_down, above, here))
        card, above = where(moves_down, here, card), here

    matched, wild, full = splat(0), splat(0), splat(255)
    for pair in range(pairs_in(setup)):
        covered = where(pair_chosen == pair, corner, 0)
        matches, above = splat(0), splat(0)
        for index in range(places - 1, -1, -1):
            here, moves_down = load(s.matches[pair, index]), place <= index
            store(s.matches[pair, index], where(moves_down, above, here))
            matches, above = where(moves_down, here, matches), here
        matched |= covered & matches
        wild |= covered & load(s.wild[pair])
        free = load(s.free[pair]) ^ covered
        store(s.free[pair], free)
        for slot in range(2 * pair, min(2 * pair + 2, setup.table_size)):
            for index in range(4):
                put(covered == 1 << 4 * (slot & 1) + index, s.attached[4 * slot + index], card)
            full = where((covered & corners_of(slot) != 0) & (free & corners_of(slot) == 0), slot, full)

    earned = where((card >= JOKER) & (matched != 0), setup.joker_power, 0)
    spent = where((card < EMPTY) & (matched | wild == 0), 1, 0)
    store(s.power, load(s.power) + earned - spent)
    store(s.earned, earned)
    store(s.spent, spent)
    store(s.card, card)
    store(s.slot, full)
    bump(moving, s.laid)
    put(moving, s.waved, 1)
    return full != 255


@phase
def capture(setup: Record, s: Record, out: Outcome, capturing: Mask) -> None:
    lanes, recycle, at_once = lanes_of(capturing), setup.recycle, setup.replace == REPLACE_AT_ONCE
    while lanes:
        lane = lowest(lanes)
        lanes &= lanes - 1
        slot = s.slot[lane]
        out.piles[s.seat[lane], s.column[lane]] |= 1 << (s.table[slot, lane] & 63)
        if recycle:
            attached = 0
            for corner in range(4):
                attached |= int64(s.attached[4 * slot + corner, lane]) << 8 * corner
            put_under(s, lane, attached, 4)
        s.table[slot, lane] = EMPTY
        if at_once and s.top[lane] < s.bottom[lane]:
            s.table[slot, lane] = take(s, lane)
            s.free[slot >> 1, lane] |= corners_of(slot)


@phase
def draw(setup: Record, s: Record, drawing: Mask) -> None:
    """Draw up to the hand size, or what there is.

    This leaves in `s.window` the cards around the top of each deck, placed so that row `p` is the card for place
    `p` of the hand, and the rows from `hand_size` on are the cards that come after the draw.
    """
    owed = splat(0)
    for place in range(setup.hand_size):
        owed += where(drawing & (load(s.hands[0, place]) == EMPTY), 1, 0)
    top = load(s.top)
    peek(s, top + owed - setup.hand_size, setup.hand_size + setup.table_size + 1)
    kept, drawn = setup.hand_size - owed, least(owed, load(s.bottom) - top)
    for place in range(setup.hand_size):
        put(place - kept < drawn, s.hands[0, place], load(s.window[0, place]))  # places under `kept` wrap round
    store(s.top, top + drawn)


@phase
def next_card(setup: Record, s: Record, taken: Lanes, most: int) -> Lanes:
    """The deck's top card, when `taken` cards (at most `most`) have gone since the draw."""
    card = splat(EMPTY)
    for gone in range(most + 1):
        row = setup.hand_size + gone
        card = where(taken == gone, load(s.window[row >> 3, row & 7]), card)
    return card


@phase
def refill(setup: Record, s: Record, refilling: Mask) -> Lanes:
    """Fill the empty slots, lowest first, after `draw`. Returns the number of cards taken."""
    taken, left = splat(0), load(s.bottom) - load(s.top)
    for slot in range(setup.table_size):
        takes = refilling & (load(s.table[slot]) == EMPTY) & (taken < left)
        put(takes, s.table[slot], next_card(setup, s, taken, slot))
        put(takes, s.free[slot >> 1], load(s.free[slot >> 1]) | corners_of(slot))
        taken += where(takes, 1, 0)
    store(s.top, load(s.top) + taken)
    return taken


@phase
def take_prize(setup: Record, s: Record, ending: Mask, taken: Lanes) -> None:
    """After `refill`. Leaves the card, or EMPTY, in `s.prize`."""
    earns = ending & (load(s.laid) >= setup.prize_at) & (load(s.top) < load(s.bottom)) & (setup.prize_at > 0)
    card = next_card(setup, s, taken, setup.table_size)
    store(s.prize, where(earns, card, EMPTY))
    bump(earns, s.top)
    if setup.prize_to != TO_PILE:  # the hand is full, or the deck has run out and hands no longer matter
        put(earns, s.hands[0, setup.hand_size], card)


@phase
def count_turn(setup: Record, s: Record, out: Outcome, closing: Mask) -> None:
    lanes, to_pile, detailed = lanes_of(closing), setup.prize_to == TO_PILE, wants_details(out)
    while lanes:
        lane = lowest(lanes)
        lanes &= lanes - 1
        seat, column, laid, prize = s.seat[lane], s.column[lane], int64(s.laid[lane]), s.prize[lane]
        out.counts[seat, column] += turn_counts(laid, prize != EMPTY)
        if to_pile:
            out.piles[seat, column] |= int64(prize != EMPTY) << (prize & 63)
        if detailed:
            out.details[LONGEST_TURN, column] = max(out.details[LONGEST_TURN, column], laid)


@phase
def end_turn(setup: Record, s: Record, ending: Mask) -> Mask:
    """Pass the turn on. Returns the lanes that reached a rollout's horizon."""
    put(ending, s.passes, where(flag(s.laid), 0, load(s.passes) + 1))
    put(ending, s.laid, 0)
    put(ending, s.power, 0)
    seat = load(s.seat) + 1
    put(ending, s.seat, where(seat == setup.players, 0, seat))
    for place in range(setup.hand_size + 1):
        above = load(s.hands[0, place])
        for turn in range(setup.players - 1, -1, -1):
            here = load(s.hands[turn, place])
            store(s.hands[turn, place], where(ending, above, here))
            above = here
    turns_left = load(s.turns_left)
    put(ending & (turns_left != 0), s.turns_left, turns_left - 1)
    return ending & (turns_left == 1)
