"""Choices by chance: the `random` bot, and the lapses of fallible players."""

from spiaggia.engine.jit.compiling import Record, hot_routine, phase
from spiaggia.engine.jit.simd.loops import each_of, upto
from spiaggia.engine.jit.simd.rows import Rows
from spiaggia.engine.jit.simd.vectors import (
    Lanes,
    Mask,
    as_bytes,
    as_words,
    at_least,
    count_bits,
    excess,
    least,
    only,
    splat,
    where,
    word_mask,
)
from spiaggia.engine.lanes.cards import EMPTY
from spiaggia.engine.lanes.corners import BOTH_SLOTS, count_on_slot, nth_corner
from spiaggia.engine.lanes.fits import is_joker
from spiaggia.engine.lanes.moves import Move
from spiaggia.engine.lanes.streams import advance, below, load_streams, put_streams
from spiaggia.engine.setup import OPTIONAL, PAIRS, SLOTS, pairs_in


@phase
def _noticed(word: Lanes, miss: int) -> Lanes:
    """1 in each byte of the words that is `miss` or more. That may be 256."""
    return as_words(least(excess(as_bytes(word), miss - 1), 1))


@hot_routine
def overlook(setup: Record, s: Rows, deciding: Mask, bot: int) -> Mask:
    """Fill `s.seen`, and return the lanes that slip. Each corner takes a random byte, and so does the slip.

    *Bytes in place*: a word's two bytes are compared where they lie. Its low byte gathers a slot's first and third
    corners, and its high byte the others, and they are brought together once for each pair of slots:

        high byte .3.1, low byte .2.0  →  word | word >> 7  →  3210
    """
    miss, slip, luck = setup.miss[bot], setup.slip[bot], s.luck
    s.deciding[0], s.deciding[1] = word_mask(deciding, 0), word_mask(deciding, 1)
    for part in each_of(2):
        streams = load_streams(s.stream, part)
        if miss:
            for slot in each_of(setup.table_size):
                first, streams = advance(streams)
                second, streams = advance(streams)
                luck[slot, part] = _noticed(first, miss) | _noticed(second, miss) << 2
        if slip:
            luck[SLOTS, part], streams = advance(streams)
        put_streams(s.deciding[part], s.stream, part, streams)
    for pair in each_of(pairs_in(setup)):
        even, odd = luck[2 * pair, 0] | luck[2 * pair + 1, 0] << 4, luck[2 * pair, 1] | luck[2 * pair + 1, 1] << 4
        seen = as_bytes((even | even >> 7) & 0xFF | (odd << 8 | odd << 1) & 0xFF00)
        s.seen[pair] = seen if miss else splat(BOTH_SLOTS)
    slips = as_bytes(luck[SLOTS, 0] >> 8 | luck[SLOTS, 1] & 0xFF00)
    return deciding & at_least(splat(slip - 1), slips) & (slip > 0)


@phase
def count_moves(setup: Record, s: Rows, places: int, also_seen: int) -> Lanes:
    """Count the legal moves on the corners that are seen, or in `also_seen`. Also fills `s.legal` and `s.earlier`.

    They are numbered as in the scalar engine: by pair of slots, then by card, then by corner.
    """
    total, anywhere = splat(0), only(s.power != 0, BOTH_SLOTS)
    for pair in each_of(pairs_in(setup)):
        seen = s.free[pair] & (s.seen[pair] | also_seen)
        for_any = seen & (s.wild[pair] | anywhere)
        is_half = 2 * pair + 1 == setup.table_size  # with one slot, counting takes one instruction
        for place in each_of(places):
            card = s.hands[0, place]
            legal = only(card != EMPTY, where(is_joker(card), seen, s.matches[place, pair] & seen | for_any))
            s.legal[pair, place], s.earlier[pair, place] = legal, total
            total += count_on_slot(legal) if is_half else count_bits(legal)
    return total


@phase
def choose_random(setup: Record, s: Rows, choosing: Mask, slipping: Mask, places: int) -> Move:
    """Draw a move's number, and find its card and corner.

    *Least rest*: for each card on each pair of slots, subtract the earlier moves from that number. For a later card the
    rest wraps round to 64 or more. So the least rest is the right card's, and says which of its corners to take.
    Counting the cards up to it gives its pair and its place, since each pair has `places` of them.
    """
    total = count_moves(setup, s, places, 0)
    choosing &= total != 0
    number = below(s.stream, choosing, total + (~slipping & (setup.play == OPTIONAL)))
    rest, tried, corners, matched = number, splat(0), splat(0), splat(0)
    for pair in each_of(pairs_in(setup)):
        for place in each_of(places):
            its_rest = number - s.earlier[pair, place]
            rest = least(rest, its_rest)
            reached = rest == its_rest
            tried += reached
            corners = where(reached, s.legal[pair, place], corners)
            matched = where(reached, s.matches[place, pair], matched)
    place_chosen, pair_chosen, corner, wild = tried - 1, splat(0), nth_corner(corners, rest), s.wild[0]
    for pair in upto(pairs_in(setup), PAIRS):
        if pair:
            is_later = place_chosen >= places
            place_chosen, pair_chosen = place_chosen - only(is_later, places), pair_chosen + is_later
            wild = where(is_later, s.wild[pair], wild)
    gain = least(matched & corner, setup.joker_power) - ((matched | wild) & corner == 0)
    return Move(choosing & (number != total), place_chosen, pair_chosen, corner, gain)
