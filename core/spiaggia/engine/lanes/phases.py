"""The rules of a round in every lane at once, with the phases of `scalar/phases.py`.

What happens in most lanes is done in vectors, under a mask. What touches a deck or a pile (a capture, the count of
a turn, a rescue) is done in a loop over the lanes concerned.
"""

from __future__ import annotations

from numba import int64

from spiaggia.engine.bits import bit
from spiaggia.engine.compiling import Array, Record, phase
from spiaggia.engine.lanes.decks import peek
from spiaggia.engine.lanes.state import NO_FIGURE, STRIP, bump, corners_of, flag, pairs_in, put, slots_in
from spiaggia.engine.outcome import (
    LONGEST_TURN,
    PASSES,
    PLAYS,
    PRIZED,
    PRIZES,
    TURNS,
    Outcome,
    note_gain,
    wants_details,
)
from spiaggia.engine.setup import EMPTY, JOKER, PAIRS, PLACES, SEATS, SLOTS, TO_PILE
from spiaggia.engine.simd.loops import upto
from spiaggia.engine.simd.vectors import (
    Lanes,
    Mask,
    lanes_in,
    least,
    load,
    lookup,
    splat,
    store,
    where,
    widen,
    widen_fully,
)
from spiaggia.engine.simd.words import write_word

_COVERED, NO_SLOT = 0x7E, 255


@phase
def find_centres(setup: Record, s: Record, places: int) -> None:
    for place in upto(places, PLACES):
        card = load(s.hands[0, place])
        store(s.centres[place], where(card == EMPTY, NO_FIGURE, lookup(setup.centres, card)))


@phase
def is_stuck(setup: Record, s: Record) -> Mask:
    """After a draw: whether the mover has no legal move. Far cheaper than a step that finds none."""
    find_centres(setup, s, setup.hand_size)
    stuck, held = splat(True), splat(0)
    for place in upto(setup.hand_size, PLACES - 1):
        held |= load(s.hands[0, place])
    anywhere = where((held >= JOKER) | flag(s.power), 15, 0)
    for slot in upto(setup.table_size, SLOTS):
        card, free = load(s.table[slot]), load(s.free[slot >> 1]) >> 4 * (slot & 1)
        stuck &= free & (anywhere | lookup(setup.joker_corners, card)) == 0
        figure_1 = where(free & 1 != 0, lookup(setup.corners[0], card), _COVERED)
        figure_2 = where(free & 2 != 0, lookup(setup.corners[1], card), _COVERED)
        figure_3 = where(free & 4 != 0, lookup(setup.corners[2], card), _COVERED)
        figure_4 = where(free & 8 != 0, lookup(setup.corners[3], card), _COVERED)
        for place in upto(setup.hand_size, PLACES - 1):
            centre = load(s.centres[place])
            stuck = stuck & (centre != figure_1) & (centre != figure_2) & (centre != figure_3) & (centre != figure_4)
    return stuck


@phase
def find_fits(setup: Record, s: Record) -> None:
    places = setup.hand_size + 1
    find_centres(setup, s, places)
    for slot in upto(setup.table_size, SLOTS):
        card, pair, second = load(s.table[slot]), slot >> 1, slot & 1
        figure_1, figure_2 = lookup(setup.corners[0], card), lookup(setup.corners[1], card)
        figure_3, figure_4 = lookup(setup.corners[2], card), lookup(setup.corners[3], card)
        bit_1, bit_2, bit_3, bit_4 = 1 << 4 * second, 2 << 4 * second, 4 << 4 * second, 8 << 4 * second
        wild = lookup(setup.joker_corners, card)
        store(s.wild[pair], load(s.wild[pair]) | wild << 4 if second else wild)
        for place in upto(places, PLACES):
            centre = load(s.centres[place])
            matches = load(s.matches[pair, place]) & -second
            matches = where(centre == figure_1, matches + bit_1, matches)
            matches = where(centre == figure_2, matches + bit_2, matches)
            matches = where(centre == figure_3, matches + bit_3, matches)
            store(s.matches[pair, place], where(centre == figure_4, matches + bit_4, matches))


@phase
def remove(rows: Array, place: Lanes, places: int, filler: int) -> Lanes:
    """Take out each lane's entry at `place`, move the later ones down, and return it."""
    removed = here = load(rows[0])
    for index in upto(places - 1, PLACES - 1):
        above, moves_down = load(rows[index + 1]), place <= index
        store(rows[index], where(moves_down, above, here))
        removed, here = where(moves_down, removed, above), above
    store(rows[places - 1 & PLACES - 1], where(place < places, filler, here))
    return removed


@phase
def attach(
    setup: Record, s: Record, moving: Mask, place: Lanes, pair_chosen: Lanes, corner: Lanes, places: int
) -> Lanes:
    """Lay the chosen cards. Returns the slot whose last corner was filled, or NO_SLOT."""
    place = where(moving, place, 255)
    card = where(moving, remove(s.hands[0], place, places, EMPTY), EMPTY)
    matched, wild, full = splat(0), splat(0), splat(NO_SLOT)
    for pair in upto(pairs_in(setup), PAIRS):
        covered = where(pair_chosen == pair, corner, 0)
        matched |= covered & remove(s.matches[pair], place, places, 0)
        wild |= covered & load(s.wild[pair])
        free = load(s.free[pair]) ^ covered
        store(s.free[pair], free)
        for second in upto(slots_in(setup, pair), 2):
            slot = 2 * pair + second
            for index in range(4):
                put(covered == 1 << 4 * (slot & 1) + index, s.attached[4 * slot + index], card)
            full = where((covered & corners_of(slot) != 0) & (free & corners_of(slot) == 0), slot, full)

    earned = where((card >= JOKER) & (matched != 0), setup.joker_power, 0)
    spent = where((card < EMPTY) & (matched | wild == 0), 1, 0)
    store(s.power, load(s.power) + earned - spent)
    store(s.earned, earned)
    store(s.spent, spent)
    store(s.card, card)
    bump(moving, s.laid)
    put(moving, s.waved, 1)
    return full


@phase
def capture(setup: Record, s: Record, full: Lanes, move: int) -> None:
    """Take the card in each lane's `full` slot, if it has one, off the table. `collect` comes later."""
    captured = first = second = third = fourth = splat(EMPTY)
    for slot in upto(setup.table_size, SLOTS):
        here, card = full == slot, load(s.table[slot])
        captured = where(here, card, captured)
        store(s.table[slot], where(here, EMPTY, card))
        first, second = (
            where(here, load(s.attached[4 * slot]), first),
            where(here, load(s.attached[4 * slot + 1]), second),
        )
        third, fourth = (
            where(here, load(s.attached[4 * slot + 2]), third),
            where(here, load(s.attached[4 * slot + 3]), fourth),
        )
    store(s.captured[move], captured)
    store(s.freed[move, 0], widen(first) | widen(second) << 8)
    store(s.freed[move, 1], widen(third) | widen(fourth) << 8)


@phase
def collect(setup: Record, s: Record, move: int) -> None:
    """Put a move's captured cards in the piles, and the cards that were attached to them under the decks."""
    capturing = load(s.captured[move]) != EMPTY
    for lane in lanes_in(capturing):
        bottom, freed = s.bottom[lane], int64(s.freed[move, 0, lane]) | int64(s.freed[move, 1, lane]) << 16
        s.piles[s.seat[lane], lane] |= bit(s.captured[move, lane])
        write_word(s.decks, STRIP * lane + bottom, freed)
    put(capturing, s.bottom, load(s.bottom) + 4 * setup.recycle)


@phase
def draw(setup: Record, s: Record, drawing: Mask) -> None:
    """Draw up to the hand size, or what there is.

    This leaves in `s.window` the cards around the top of each deck, placed so that row `p` is the card for place
    `p` of the hand, and the rows from `hand_size` on are the cards that come after the draw.
    """
    owed = splat(0)
    for place in upto(setup.hand_size, PLACES - 1):
        owed += where(drawing & (load(s.hands[0, place]) == EMPTY), 1, 0)
    top = load(s.top)
    peek(s, top + owed - setup.hand_size, setup.hand_size + setup.table_size + 1, s.window)
    kept, drawn = setup.hand_size - owed, least(owed, load(s.bottom) - top)
    for place in upto(setup.hand_size, PLACES - 1):
        put(place - kept < drawn, s.hands[0, place], load(s.window[0, place]))  # places under `kept` wrap round
    store(s.top, top + drawn)


@phase
def next_card(setup: Record, s: Record, taken: Lanes, most: int) -> Lanes:
    """The deck's top card, when `taken` cards (at most `most`) have gone since the draw."""
    card = splat(EMPTY)
    for gone in upto(most + 1, SLOTS + 1):
        row = setup.hand_size + gone
        card = where(taken == gone, load(s.window[row >> 3, row & 7]), card)
    return card


@phase
def refill(setup: Record, s: Record, refilling: Mask) -> Lanes:
    """Fill the empty slots, lowest first, after `draw`. Returns the number of cards taken."""
    taken, left = splat(0), load(s.bottom) - load(s.top)
    for slot in upto(setup.table_size, SLOTS):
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
    counts = widen_fully(load(s.laid)) << 16 * PLAYS | 1 << 16 * TURNS
    counts = where(flag(s.laid), counts, counts | 1 << 16 * PASSES)
    counts = where(load(s.prize) != EMPTY, counts | 1 << 16 * PRIZES, counts)
    mover = where(closing, load(s.seat), SEATS)
    for seat in range(setup.players):
        put(mover == seat, s.counts[seat], load(s.counts[seat]) + counts)
    if setup.prize_to == TO_PILE:
        for lane in lanes_in(load(s.prize) != EMPTY):
            s.piles[s.seat[lane], lane] |= bit(s.prize[lane])
            if wants_details(out):
                out.details[PRIZED, s.column[lane]] |= bit(s.prize[lane])
                note_gain(out, s.column[lane], int64(s.seat[lane]), s.prize[lane] & 63, False)
    if wants_details(out):
        for lane in lanes_in(closing):
            out.details[LONGEST_TURN, s.column[lane]] = max(out.details[LONGEST_TURN, s.column[lane]], s.laid[lane])


@phase
def next_seat(setup: Record, s: Record) -> Lanes:
    seat = load(s.seat) + 1
    return where(seat == setup.players, 0, seat)


@phase
def pass_turn_on(setup: Record, s: Record, ending: Mask) -> Mask:
    """Returns the lanes that reached a rollout's horizon."""
    put(ending, s.passes, where(flag(s.laid), 0, load(s.passes) + 1))
    put(ending, s.laid, 0)
    put(ending, s.power, 0)
    if setup.wave_limit:
        put(ending, s.waves, 0)
    put(ending, s.seat, next_seat(setup, s))
    for place in upto(setup.hand_size + 1, PLACES):
        first = here = load(s.hands[0, place])
        for turn in upto(setup.players - 1, SEATS - 1):
            above = load(s.hands[turn + 1, place])
            store(s.hands[turn, place], where(ending, above, here))
            here = above
        store(s.hands[setup.players - 1 & SEATS - 1, place], where(ending, first, here))
    turns_left = load(s.turns_left)
    put(ending & (turns_left != 0), s.turns_left, turns_left - 1)
    return ending & (turns_left == 1)
