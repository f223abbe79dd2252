"""The fast bots' choices. They read only the mover's own hand and pile, the table, and cards that all have seen."""

import numpy as np
from numba import from_dtype, int64, types

from spiaggia.bots.ranking import FILL, FORESIGHT, JOKER_ON_JOKER, JOKER_ON_TIPO, MATCH, POWER, SITUATIONS, TWIN
from spiaggia.engine.card_sets import card_number
from spiaggia.engine.jit.addresses import address_caller
from spiaggia.engine.jit.bits import (
    EVERY_BYTE,
    any_byte,
    byte_at,
    count,
    either,
    full_bytes,
    has,
    in_every_byte,
    lowest,
    nth,
)
from spiaggia.engine.jit.compiling import Record, phase, routine
from spiaggia.engine.jit.simd.loops import upto
from spiaggia.engine.output.round_arrays import pile_worth
from spiaggia.engine.scalar.deck import ring_place
from spiaggia.engine.scalar.fits import usual_fits
from spiaggia.engine.scalar.position import EVERY_SLOT, POSITION, STOP, free_corners, move_on, noticed, whole_hand
from spiaggia.engine.setup import (
    GREEDY,
    OPTIONAL,
    PAIRS,
    RANDOM,
    RANKING,
    SETUP,
    SLOTS,
    SWAP_HANDS,
    is_special,
    pairs_in,
)
from spiaggia.engine.streams import below, next_word

AWARE_SIGNATURE = types.int64(from_dtype(SETUP), from_dtype(POSITION), types.int64)
_call_aware = address_caller(AWARE_SIGNATURE)  # by its address, so that it is compiled only for those who use it
# Lookups by the spare jokers and powers, and the missing corners. They save branches that would be mispredicted.
_SHORT = np.array([[max(min(missing, 3) - spare, 0) for missing in range(8)] for spare in range(4)])
_CAN_COVER = np.array([[0 < corners.bit_count() <= spare for corners in range(16)] for spare in range(5)])


@phase
def choose_move(setup: Record, at: Record) -> int:
    bot = setup.seat_bot[at.seat]
    if setup.any_lapses:
        if not look_at_moves(setup, at, bot):
            return STOP
        if at.slipped:
            return choose_random(setup, at)
    if setup.method[bot] == GREEDY:
        return choose_greedy(setup, at)
    if setup.method[bot] == RANDOM:
        return choose_random(setup, at)
    if setup.method[bot] == RANKING:
        return choose_ranked(setup, at, bot)
    if setup.point_worth[bot]:
        return _call_aware(setup.aware_code, (setup, at, bot))
    raise ValueError("The scalar engine has no chooser for this kind of bot.")


@routine
def look_at_moves(setup: Record, at: Record, bot: int) -> bool:
    """Overlook some corners, and perhaps slip. Returns whether any move is seen. Each corner takes a random byte."""
    if setup.miss[bot]:
        at.seen = 0
        for corner in range(0, 4 * setup.table_size, 2):
            word = next_word(at.stream)
            at.seen |= (word & 255 >= setup.miss[bot]) << corner | (word >> 8 >= setup.miss[bot]) << corner + 1
    if setup.slip[bot]:
        at.slipped = next_word(at.stream) >> 8 < setup.slip[bot]
    return noticed(at, 0) | noticed(at, 1) | noticed(at, 2) != 0


@phase
def choose_random(setup: Record, at: Record) -> int:
    first, second, third = noticed(at, 0), noticed(at, 1), noticed(at, 2)
    in_first = count(first)
    in_two = in_first + count(second)
    total = in_two + count(third)
    pick = below(at.stream, total + (setup.play == OPTIONAL and not at.slipped))
    if pick == total:
        return STOP
    past_first, past_second = pick >= in_first, pick >= in_two
    moves = either(past_second, third, either(past_first, second, first))
    skipped = either(past_second, in_two, either(past_first, in_first, 0))
    return move_on(past_first + past_second, nth(moves, pick - skipped))


@phase
def coming_corners(setup: Record, at: Record) -> int:
    """The corners that the next few cards will match. Only cards that the mover saw and remembers count."""
    coming = 0
    if at.rescues == 0 or setup.stalemate != SWAP_HANDS:
        remembered = max(at.recycled, at.settled - setup.seat_memory[at.seat])
        for index in range(max(at.top, remembered), min(at.top + FORESIGHT, at.settled)):
            for slot in upto(setup.table_size, SLOTS):
                coming |= int64(setup.matches[card_number(at.table[slot]), at.deck[ring_place(index)]]) << 4 * slot
    return coming


@phase
def sort_moves(setup: Record, at: Record) -> tuple[int, int, int, int]:
    """The corners open to a tipo that fits, to a joker that fits, to one that earns a power, and to a power."""
    by_tipo = by_joker = twins = by_power = 0
    for pair in upto(pairs_in(setup), PAIRS):
        fitting = at.legal[pair] & at.fits[pair]
        by_tipo |= any_byte(fitting & ~at.jokers) << 8 * pair
        by_joker |= any_byte(fitting & at.jokers) << 8 * pair
        twins |= any_byte(fitting & at.jokers & at.matches[pair]) << 8 * pair
        if at.power:
            by_power |= any_byte(at.legal[pair] & ~fitting) << 8 * pair
    return by_tipo, by_joker, twins * setup.joker_power, by_power


@phase
def _preferring(wanted: int, corners: int) -> int:
    return either(corners & wanted != 0, corners & wanted, corners)


@phase
def _slots_with(number: int, counts: int) -> int:
    """All the corners of the slots whose count is `number`. `counts` has a hexadecimal digit, 0 to 4, for each slot.

    counts 0x3141, number 1   XOR 0x1111 → 0x2050   0 where they are equal
                              + 0x7777   → 0x97C7   every other digit reaches 8
                              ~, >> 3, & → 0x0101   × 15 → 0x0F0F
    """
    return (~((counts ^ number * EVERY_SLOT) + 7 * EVERY_SLOT) >> 3 & EVERY_SLOT) * 15


@phase
def choose_greedy(setup: Record, at: Record) -> int:
    """Narrows the corners down, all slots at once, in the order that bots/greedy.py sets out."""
    by_tipo, by_joker, twins, by_power = sort_moves(setup, at)
    unmatched = ~(at.wild | by_tipo)
    corners = (by_tipo | twins | by_joker & (at.wild | unmatched) | by_power & unmatched) & at.seen
    if not corners:
        return first_move(at)
    # Count each slot's free corners: first in every two bits, and then in every four.
    halves = at.free - (at.free >> 1 & 5 * EVERY_SLOT)
    counts, specials = (halves & 3 * EVERY_SLOT) + (halves >> 2 & 3 * EVERY_SLOT), 0
    for slot in upto(setup.table_size, SLOTS):
        specials |= 15 * is_special(setup, at.table[slot]) << 4 * slot
    captures = _slots_with(1, counts)
    corners = _preferring(captures & specials, _preferring(captures, corners))
    corners = _preferring(by_tipo & ~at.wild, _preferring(by_tipo, _preferring(by_tipo | by_joker, corners)))
    corners = either(corners & by_tipo != 0, corners, _preferring(unmatched, corners))
    corners = _preferring(_slots_with(2, counts), _preferring(_slots_with(2, counts) | _slots_with(3, counts), corners))
    corners &= 15 << (lowest(corners) & ~3)  # keep the lowest slot
    corner = lowest(either(corners & by_tipo != 0, corners, _preferring(twins, corners)))
    with_joker = either(has(twins, corner), TWIN, either(has(by_joker, corner), JOKER_ON_TIPO, POWER))
    kind = either(has(by_tipo, corner), either(has(at.wild, corner), FILL, MATCH), with_joker)
    return choose_card(setup, at, kind, corner)


@phase
def first_move(at: Record) -> int:
    """The fallback for when a mod forbids every move that a bot would think of."""
    pair = 0 if noticed(at, 0) else 1 if noticed(at, 1) else 2
    return move_on(pair, lowest(noticed(at, pair)))


@phase
def _ranked(value: int, slot: int, kind: int, corners: int) -> int:
    """The digits value, 7 - slot, 7 - kind and corners, so that the best move is the highest. 0 for no corners."""
    return either(corners & 15 != 0, value << 12 | 7 - slot << 8 | 7 - kind << 4 | corners & 15, 0)


@phase
def situation_of(free: int, missing: int, spare: int) -> int:
    return free - 1 + 4 * _SHORT[spare & 3, missing & 7] & SITUATIONS - 1


@phase
def choose_ranked(setup: Record, at: Record, bot: int) -> int:
    """The move of highest value, as bots/ranking.py sets out. A tipo that a mod lets fit counts as matching."""
    size, values = at.sizes[at.seat], setup.values[bot]
    spare = (count(at.jokers & whole_hand(at)) >> 3) + at.power
    prize = setup.prize_worth[bot] * ((at.laid < setup.prize_at) & (setup.prize_at <= at.laid + size))
    by_tipo, by_joker, twins, by_power = sort_moves(setup, at)
    wild, unmatched = at.wild, at.free & ~(at.wild | by_tipo)
    missing = unmatched & ~coming_corners(setup, at)
    rivals = 0  # the cards that compete for the spare jokers and powers
    if spare:
        for slot in upto(setup.table_size, SLOTS):
            rivals += _CAN_COVER[min(spare, 4), missing >> 4 * slot & 15]
    by_tipo, by_joker, twins, by_power = by_tipo & at.seen, by_joker & at.seen, twins & at.seen, by_power & at.seen
    best, untried = 0, by_tipo | by_joker | by_power
    while untried:  # only the slots that have a move
        slot = lowest(untried) >> 2
        shift, target = 4 * slot, card_number(at.table[slot])
        untried &= ~(15 << shift)
        free, lacking = count(free_corners(at, slot)), count(missing >> shift & 15)
        situation = situation_of(free, lacking, min(spare, 3))
        worth = setup.special_worth[bot] * is_special(setup, target)
        if rivals > 1:
            worth += pile_worth(setup, bot, at.piles[at.seat], target)
        worth = either((free == 1) | (lacking <= spare), worth, 0)
        onward = worth + prize
        best = max(best, _ranked(values[MATCH, situation] + onward, slot, MATCH, (by_tipo & ~wild) >> shift))
        best = max(best, _ranked(values[FILL, situation] + worth, slot, FILL, (by_tipo & wild) >> shift))
        if spare:
            to_cover = either((missing & at.seen) >> shift & 15 != 0, missing, unmatched) >> shift
            on_joker = (by_joker & wild & ~twins) >> shift
            value = values[JOKER_ON_TIPO, situation] + onward
            best = max(best, _ranked(value, slot, JOKER_ON_TIPO, to_cover & by_joker >> shift))
            best = max(best, _ranked(values[TWIN, situation] + onward, slot, TWIN, twins >> shift))
            value = values[JOKER_ON_JOKER, situation_of(free, lacking, min(spare, 3) - 1)] + worth
            best = max(best, _ranked(value, slot, JOKER_ON_JOKER, on_joker))
            best = max(best, _ranked(values[POWER, situation] + onward, slot, POWER, to_cover & by_power >> shift))
    if setup.play == OPTIONAL and best >> 12 < setup.stop_below[bot]:
        return STOP
    if not best:
        return first_move(at)
    return choose_card(setup, at, 7 - (best >> 4 & 7), 4 * (7 - (best >> 8 & 7)) + lowest(best))


@phase
def moves_of_kind(at: Record, kind: int, corner: int) -> int:
    """The legal moves of this kind on a corner, in its pair's word."""
    pair = corner >> 3
    fitting = at.fits[pair] & either(has(1 << MATCH | 1 << FILL, kind), ~at.jokers, at.jokers)
    moves = either(kind == POWER, ~at.fits[pair], fitting & either(kind == TWIN, at.matches[pair], -1))
    return moves & at.legal[pair] & EVERY_BYTE << (corner & 7)


@phase
def choose_card(setup: Record, at: Record, kind: int, corner: int) -> int:
    """The first card that makes this kind of move; of cards to get rid of, the first that matches nothing."""
    pair, moves, useful = corner >> 3, moves_of_kind(at, kind, corner), 0
    for other in upto(pairs_in(setup), PAIRS):
        matching = at.matches[other] | at.fits[other] & ~usual_fits(at, other)
        useful |= matching & in_every_byte(byte_at(at.free, other))
    spare_cards = moves & ~full_bytes(useful)
    return move_on(pair, lowest(either((spare_cards != 0) & (kind != MATCH), spare_cards, moves)))
