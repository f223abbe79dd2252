"""The fast bots' choices, twins of those in `scalar/bots.py`.

A choice is (moving, place, pair, corner): the lanes that lay a card, its place in the hand, the pair of slots,
and the corner as a bit of that pair's byte. `places` bounds the size of the choosing lanes' hands.
"""

from __future__ import annotations

from spiaggia.bots.ranking import FILL, FORESIGHT, JOKER_ON_JOKER, JOKER_ON_TIPO, KINDS, MATCH, POWER, TWIN
from spiaggia.engine.compiling import Record, phase, routine
from spiaggia.engine.lanes.decks import peek
from spiaggia.engine.lanes.state import NO_FIGURE, corners_of, flag, pairs_in, slots_in
from spiaggia.engine.lanes.streams import advance, below, load_streams, put_streams
from spiaggia.engine.outcome import pile_worth
from spiaggia.engine.setup import EMPTY, GREEDY, JOKER, OPTIONAL, PAIRS, PLACES, RANDOM, SLOTS, SWAP_HANDS
from spiaggia.engine.simd.loops import upto
from spiaggia.engine.simd.vectors import (
    Lanes,
    Mask,
    any_lane,
    count_bits,
    lanes_in,
    least,
    load,
    lookup,
    splat,
    store,
    where,
)

Choice = tuple[Mask, Lanes, Lanes, Lanes]
Best = tuple[Lanes, Lanes, Lanes]  # a move's value, its corners, and a label: 8 × its pair + its kind
_ON_MISSING, _ON_JOKERS = 1 << JOKER_ON_TIPO | 1 << POWER, 1 << FILL | 1 << JOKER_ON_JOKER  # sets of kinds
_CAPTURE = 64  # to `greedy`; more than any kind of move is worth


@phase
def choose_move(setup: Record, s: Record, choosing: Mask, places: int) -> Choice:
    chosen = splat(False), splat(0), splat(0), splat(0)
    for bot in range(setup.bot_count):
        mine = choosing if setup.bot_count == 1 else choosing & (lookup(setup.seat_bot, load(s.seat)) == bot)
        slipping = splat(False)
        if setup.any_lapses:
            slipping = look_at_moves(setup, s, mine, places, bot)
        if setup.method[bot] != RANDOM:
            chosen = _merged(chosen, choose_best(setup, s, mine & ~slipping, places, bot))
            mine = slipping
        if any_lane(mine):
            chosen = _merged(chosen, choose_random(setup, s, mine, slipping, places))
    return chosen


@phase
def _merged(earlier: Choice, later: Choice) -> Choice:
    moves = later[0]
    return (
        earlier[0] | moves,
        where(moves, later[1], earlier[1]),
        where(moves, later[2], earlier[2]),
        where(moves, later[3], earlier[3]),
    )


@phase
def has_move(setup: Record, s: Record, places: int) -> Mask:
    held, open_corners = splat(0), splat(0)
    for place in upto(places, PLACES):
        held |= load(s.hands[0, place])
    anywhere = where((held >= JOKER) | flag(s.power), 255, 0)
    for pair in upto(pairs_in(setup), PAIRS):
        fitting = load(s.wild[pair]) | anywhere
        for place in upto(places, PLACES):
            fitting |= load(s.matches[pair, place])
        open_corners |= fitting & load(s.free[pair])
    return (open_corners != 0) & (load(s.hands[0, 0]) != EMPTY)


@routine
def _lapse(setup: Record, s: Record, bot: int) -> None:
    """For the lanes in `s.slipping`, which are then those that slip."""
    deciding, miss, stream = flag(s.slipping), setup.miss[bot], load_streams(s.stream)
    for pair in upto(pairs_in(setup), PAIRS):
        seen = splat(0 if miss else 255)
        for corner in range(0, 4 * slots_in(setup, pair) if miss else 0, 2):
            word, stream = advance(stream)
            seen |= where(word & 255 >= miss, 1 << corner, 0) | where(word >> 8 >= miss, 2 << corner, 0)
        store(s.seen[pair], seen)
    slipping = splat(False)
    if setup.slip[bot]:
        word, stream = advance(stream)
        slipping = deciding & (word >> 8 < setup.slip[bot])
    put_streams(deciding, s.stream, stream)
    store(s.slipping, where(slipping, 1, 0))


@phase
def look_at_moves(setup: Record, s: Record, choosing: Mask, places: int, bot: int) -> Mask:
    """Overlook some corners. Returns the lanes that slip. No luck is used where there is no decision."""
    store(s.slipping, where(choosing & has_move(setup, s, places), 1, 0))
    _lapse(setup, s, bot)
    return flag(s.slipping)


@phase
def count_moves(setup: Record, s: Record, places: int, only_seen: bool) -> Lanes:
    """Also leaves each card's `legal` corners, and the number of moves `earlier` than those."""
    total, powered = splat(0), flag(s.power)
    for pair in upto(pairs_in(setup), PAIRS):
        free = load(s.free[pair]) & load(s.seen[pair]) if only_seen else load(s.free[pair])
        open_to_all = where(powered, free, load(s.wild[pair]) & free)
        for place in upto(places, PLACES):
            card = load(s.hands[0, place])
            legal = where(card >= JOKER, free, load(s.matches[pair, place]) & free | open_to_all)
            legal = where(card == EMPTY, 0, legal)
            store(s.legal[pair, place], legal)
            store(s.earlier[pair, place], total)
            total += count_bits(legal)
    return total


@phase
def lowest_bit(bits: Lanes) -> Lanes:
    return bits & 0 - bits


@phase
def nth_bit(bits: Lanes, n: Lanes) -> Lanes:
    in_low_half = count_bits(bits & 15)
    high = n >= in_low_half
    bits, n = where(high, bits & 0xF0, bits), where(high, n - in_low_half, n)
    for skipped in range(3):
        bits = where(n > skipped, bits & bits - 1, bits)
    return lowest_bit(bits)


@phase
def choose_random(setup: Record, s: Record, choosing: Mask, slipping: Mask, places: int) -> Choice:
    total = count_moves(setup, s, places, setup.any_lapses != 0)
    choosing &= total != 0
    pick = below(s.stream, choosing, where(slipping, total, total + (setup.play == OPTIONAL)))
    row, corners, earlier = splat(0), splat(0), splat(0)
    for pair in upto(pairs_in(setup), PAIRS):
        for place in upto(places, PLACES):
            reached = load(s.earlier[pair, place]) <= pick
            row = where(reached, 8 * pair + place, row)
            corners = where(reached, load(s.legal[pair, place]), corners)
            earlier = where(reached, load(s.earlier[pair, place]), earlier)
    return choosing & (pick < total), row & 7, row >> 3, nth_bit(corners, pick - earlier)


@phase
def find_coming(setup: Record, s: Record) -> None:
    top, trusted = load(s.top), ~flag(s.rescues) | (setup.stalemate != SWAP_HANDS)
    memory = lookup(setup.seat_memory, load(s.seat))
    peek(s, top, FORESIGHT, s.foreseen)
    for index in range(FORESIGHT):
        seen = trusted & (top + index >= load(s.recycled)) & (top + index < load(s.settled))
        seen &= load(s.settled) - top - index <= memory
        store(s.foreseen_centres[index], where(seen, lookup(setup.centres, load(s.foreseen[0, index])), NO_FIGURE))
    for slot in upto(setup.table_size, SLOTS):
        coming = load(s.coming[slot >> 1]) & -(slot & 1)
        for corner in range(4):
            figure, matched = lookup(setup.corners[corner], load(s.table[slot])), splat(False)
            for index in range(FORESIGHT):
                matched |= load(s.foreseen_centres[index]) == figure
            coming = where(matched, coming + (1 << 4 * (slot & 1) + corner), coming)
        store(s.coming[slot >> 1], coming)


@phase
def weigh_piles(setup: Record, s: Record, choosing: Mask, spare: Lanes, bot: int) -> None:
    """Fill `s.worth` where two cards vie for the spare jokers and powers."""
    rivals = splat(0)
    for slot in upto(setup.table_size, SLOTS):
        store(s.worth[slot], 0)
        covered = load(s.wild[slot >> 1]) | load(s.shown[slot >> 1]) | load(s.coming[slot >> 1])
        missing = load(s.free[slot >> 1]) & corners_of(slot) & ~covered
        rivals += where(count_bits(missing) - 1 < spare, 1, 0)
    for lane in lanes_in(choosing & (rivals > 1)):
        pile = s.piles[s.seat[lane], lane]
        for slot in upto(setup.table_size, SLOTS):
            s.worth[slot, lane] = pile_worth(setup, bot, pile, s.table[slot, lane] & 63)


@phase
def better(best: Best, value: Lanes, corners: Lanes, label: Lanes) -> Best:
    """Keep the first of the best so far. No corners, no move."""
    wins = (corners != 0) & (value > best[0])
    return where(wins, value, best[0]), where(wins, corners, best[1]), where(wins, label, best[2])


@phase
def choose_best(setup: Record, s: Record, choosing: Mask, places: int, bot: int) -> Choice:
    jokers, size = splat(0), splat(0)
    for place in upto(places, PLACES):
        jokers += where(load(s.hands[0, place]) >= JOKER, 1, 0)
        size += where(load(s.hands[0, place]) != EMPTY, 1, 0)
    with_joker, with_tipo = where(jokers != 0, 255, 0), where(jokers < size, 255, 0)
    for pair in upto(pairs_in(setup), PAIRS):
        shown, wild = splat(0), load(s.wild[pair])
        for place in upto(places, PLACES):
            shown |= load(s.matches[pair, place])
        twins, unmatched = shown & wild & -setup.joker_power, ~(wild | shown)
        store(s.shown[pair], shown)
        store(s.open_to[pair, MATCH], shown & ~wild)
        store(s.open_to[pair, FILL], wild & with_tipo)
        store(s.open_to[pair, TWIN], twins)
        store(s.open_to[pair, JOKER_ON_TIPO], unmatched & with_joker)
        store(s.open_to[pair, JOKER_ON_JOKER], wild & ~twins & with_joker)
        store(s.open_to[pair, POWER], where(flag(s.power), unmatched & with_tipo, 0))
    if setup.method[bot] == GREEDY:
        value, corners, label = greediest(setup, s)
    else:
        value, corners, label = highest_ranked(setup, s, choosing, jokers + load(s.power), size, bot)
    enough = max(setup.stop_below[bot], 1) if setup.play == OPTIONAL else 1
    pair_chosen, corner = label >> 3, lowest_bit(corners)
    place = choose_card(setup, s, places, label & 7, pair_chosen, corner)
    return choosing & (value >= enough), place, pair_chosen, corner


@phase
def _rather(corners: Lanes, rank: int, otherwise: tuple[Lanes, Lanes]) -> tuple[Lanes, Lanes]:
    return where(corners == 0, otherwise[0], corners), where(corners == 0, otherwise[1], rank)


@phase
def greediest(setup: Record, s: Record) -> Best:
    """In the order that bots/greedy.py sets out. A rank is a multiple of 8, plus the kind of move."""
    best = splat(0), splat(0), splat(0)
    for slot in upto(setup.table_size, SLOTS):
        free, open_to = load(s.free[slot >> 1]) & corners_of(slot), s.open_to[slot >> 1]
        left = count_bits(free)
        if setup.any_lapses:
            free &= load(s.seen[slot >> 1])
        found = free & load(open_to[POWER]), splat(8 + POWER)
        found = _rather(free & load(open_to[JOKER_ON_JOKER]), 16 + JOKER_ON_JOKER, found)
        found = _rather(free & load(open_to[TWIN]), 16 + TWIN, found)
        found = _rather(free & load(open_to[JOKER_ON_TIPO]), 24 + JOKER_ON_TIPO, found)
        found = _rather(free & load(open_to[FILL]), 32 + FILL, found)
        corners, rank = _rather(free & load(open_to[MATCH]), 40 + MATCH, found)
        gain = where(left == 1, where(load(s.table[slot]) >= JOKER, 2 * _CAPTURE, _CAPTURE), 0)
        best = better(best, gain + (rank | 7) - left, corners, (rank & 7) + 8 * (slot >> 1))
    return best


@phase
def highest_ranked(setup: Record, s: Record, choosing: Mask, spare: Lanes, size: Lanes, bot: int) -> Best:
    """As bots/ranking.py sets out."""
    laid, values, plans = load(s.laid), setup.values[bot], setup.plans[bot] != 0
    prize = where((laid < setup.prize_at) & (laid + size >= setup.prize_at), setup.prize_worth[bot], 0)
    if plans:
        weigh_piles(setup, s, choosing, spare, bot)
    best = splat(0), splat(0), splat(0)
    for slot in upto(setup.table_size, SLOTS):
        pair = slot >> 1
        free, open_to, label = load(s.free[pair]) & corners_of(slot), s.open_to[pair], splat(8 * pair)
        missing = free & ~(load(s.wild[pair]) | load(s.shown[pair]))
        if plans:
            missing &= ~load(s.coming[pair])
        left, short = count_bits(free), count_bits(missing)
        worth = where(load(s.table[slot]) >= JOKER, setup.special_worth[bot], 0)
        worth = (
            where((left == 1) | (short <= spare), worth + load(s.worth[slot]), 0)
            if plans
            else where(left == 1, worth, 0)
        )
        if setup.any_lapses:
            free &= load(s.seen[pair])
        to_cover = where(missing & free != 0, missing & free, free)
        for kind in range(KINDS):
            corners = load(open_to[kind]) & (to_cover if _ON_MISSING >> kind & 1 else free)
            value = worth if _ON_JOKERS >> kind & 1 else worth + prize
            usable = least(spare, 3) - (kind == JOKER_ON_JOKER)
            situation = left - 1 + (least(short, 3) - least(least(short, 3), usable) << 2) & 15
            best = better(best, lookup(values[kind], situation) + value, corners, label + kind)
    return best


@phase
def choose_card(setup: Record, s: Record, places: int, kind: Lanes, pair_chosen: Lanes, corner: Lanes) -> Lanes:
    """The first card that makes this kind of move; of cards to get rid of, the first that matches nothing."""
    matching = (kind == MATCH) | (kind == TWIN)
    sort = where((kind == MATCH) | (kind == FILL) | (kind == POWER), 0, JOKER)
    for pair in upto(pairs_in(setup), PAIRS):
        store(s.sought[pair], where(matching, where(pair_chosen == pair, corner, 0), load(s.free[pair])))
    first = splat(255)
    for place in upto(places, PLACES):
        hits = splat(0)
        for pair in upto(pairs_in(setup), PAIRS):
            hits |= load(s.matches[pair, place]) & load(s.sought[pair])
        rank = where((hits != 0) ^ matching, 8 + place, place)
        first = where(load(s.hands[0, place]) & (JOKER | EMPTY) == sort, least(first, rank), first)
    return first & 7
