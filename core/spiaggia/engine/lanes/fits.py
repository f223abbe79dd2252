"""Which of the mover's cards go on which corners."""

from spiaggia.engine.jit.compiling import Record, phase
from spiaggia.engine.jit.simd.loops import each_of, upto
from spiaggia.engine.jit.simd.rows import Lane, Rows
from spiaggia.engine.jit.simd.vectors import Lanes, Mask, has_bit, lookup, only, set_of, splat
from spiaggia.engine.lanes.cards import EMPTY, card_number
from spiaggia.engine.lanes.corners import BOTH_SLOTS, FIRST_SLOT, in_pair
from spiaggia.engine.lanes.state import CARD
from spiaggia.engine.setup import HAND, PAIRS, SLOTS, pairs_in


@phase
def is_joker(code: Lanes) -> Mask:
    """JOKER is the top bit of a card or a figure. A blend reads that bit directly, and `code < 0` tests it too."""
    return has_bit(code, 7)


@phase
def add_to_pair(rows: Rows, slot: int, corners: Lanes) -> None:
    """Store one slot's set. The pair's first slot must come first."""
    rows[slot >> 1] = rows[slot >> 1] | in_pair(corners, 1) if slot & 1 else corners


@phase
def read_table(setup: Record, s: Rows) -> None:
    """*Read once*: the corners are looked up after each refill, and serve both `is_stuck` and the next `find_fits`."""
    for corner in each_of(4):
        for slot in upto(setup.table_size, SLOTS):
            s.figures[slot, corner] = lookup(setup.corners[corner], s.table[slot, CARD])
    for slot in upto(setup.table_size, SLOTS):
        shows = s.figures[slot]
        add_to_pair(s.wild, slot, set_of(shows[0] < 0, shows[1] < 0, shows[2] < 0, shows[3] < 0))


@phase
def put_on_table(setup: Record, one: Lane, slot: int, card: int) -> None:
    """Deal a card to one lane's slot, and do `read_table`'s work for it. A pair's first slot must come first."""
    one.table[slot, CARD], wild = card, setup.joker_corners[card_number(card)]
    if slot & 1:
        one.free[slot >> 1], one.wild[slot >> 1] = BOTH_SLOTS, one.wild[slot >> 1] | wild << 4
    else:
        one.free[slot >> 1], one.wild[slot >> 1] = FIRST_SLOT, wild
    for corner in range(4):
        one.figures[slot, corner] = setup.corners[corner, card_number(card)]


@phase
def find_fits(setup: Record, s: Rows) -> None:
    """Fill `s.matches`, and count the mover's cards."""
    held = jokers = splat(0)
    for place in each_of(setup.hand_size + 1):
        card = s.hands[0, place]
        centre = lookup(setup.centres, card) | card & EMPTY  # no figure has that bit, so nothing matches
        for slot in upto(setup.table_size, SLOTS):
            shows = s.figures[slot]
            matches = set_of(centre == shows[0], centre == shows[1], centre == shows[2], centre == shows[3])
            add_to_pair(s.matches[place], slot, matches)
        held, jokers = held + (card != EMPTY), jokers + (card < 0)
    s.held, s.jokers = held, jokers


@phase
def find_shown(setup: Record, s: Rows, places: int) -> None:
    for pair in upto(pairs_in(setup), PAIRS):
        shown = splat(0)
        for place in each_of(places):
            shown |= s.matches[place, pair]
        s.shown[pair] = shown


@phase
def has_move(setup: Record, s: Rows, has_joker: Mask) -> Mask:
    """The hand must not be empty, and its matches must be in `s.shown`."""
    anywhere, open_corners = only(has_joker | (s.power != 0), BOTH_SLOTS), splat(0)
    for pair in upto(pairs_in(setup), PAIRS):
        open_corners |= s.free[pair] & (s.wild[pair] | s.shown[pair] | anywhere)
    return open_corners != 0


@phase
def is_stuck(setup: Record, s: Rows) -> Mask:
    """Whether the mover has no legal move after a draw. This also fills `s.shown`.

    It is only a shortcut, since the next step would find no move either. So it may miss a stuck hand that has gaps.
    """
    held = splat(0)
    for place in each_of(setup.hand_size):
        held |= s.hands[0, place]
        s.centres[place] = lookup(setup.centres, s.hands[0, place])
    for slot in each_of(setup.table_size):
        shows, a = s.figures[slot], splat(False)
        b = c = d = a
        for place in upto(setup.hand_size, HAND):
            centre = s.centres[place]
            a, b = a | (centre == shows[0]), b | (centre == shows[1])
            c, d = c | (centre == shows[2]), d | (centre == shows[3])
        add_to_pair(s.shown, slot, set_of(a, b, c, d))
    return ~has_move(setup, s, held < 0)
