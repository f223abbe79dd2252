"""A ranking bot's choice, as bots/ranking.py sets out."""

from spiaggia.bots.ranking import FILL, FORESIGHT, JOKER_ON_JOKER, JOKER_ON_TIPO, KINDS, MATCH, POWER, TWIN
from spiaggia.engine.jit.compiling import Record, hot_routine, phase
from spiaggia.engine.jit.simd.loops import any_lane, each_of, lanes_in, lanes_to_last, upto
from spiaggia.engine.jit.simd.rows import Rows
from spiaggia.engine.jit.simd.vectors import (
    Lanes,
    Mask,
    at_least,
    excess,
    has_bit,
    if_any,
    least,
    lookup,
    most,
    only,
    pick,
    set_of,
    splat,
    where,
)
from spiaggia.engine.jit.simd.words import own_to_rows
from spiaggia.engine.lanes.cards import EMPTY, card_number
from spiaggia.engine.lanes.corners import BOTH_SLOTS, FIRST_SLOT, by_corners, count_on_slot, first_corner, on_slot
from spiaggia.engine.lanes.fits import add_to_pair, is_joker
from spiaggia.engine.lanes.state import CARD
from spiaggia.engine.output.round_arrays import pile_worth
from spiaggia.engine.setup import OPTIONAL, PAIRS, SLOTS, SWAP_HANDS, pairs_in

Best = tuple[Lanes, Lanes]  # a move's value, and how many were tried after it
_FREE_LESS_ONE = by_corners(lambda free: max(free.bit_count() - 1, 0))  # the two parts of a situation
_FOUR_EACH = by_corners(lambda missing: 4 * min(missing.bit_count(), 3))


@phase
def find_coming(setup: Record, s: Rows) -> None:
    """Only the cards that the mover saw go under the deck, and remembers, are foreseen."""
    remembered = most(s.recycled, excess(s.settled, pick(setup.seat_memory, s.seat)))
    trusted = (s.rescues == 0) | (setup.stalemate != SWAP_HANDS)
    first, end = excess(remembered, s.top), only(trusted, excess(s.settled, s.top))
    foreseeing = s.live & ~at_least(first, least(end, FORESIGHT))
    if not any_lane(foreseeing):  # as in a search's rollouts, early in a round
        for pair in range(PAIRS):
            s.coming[pair] = 0
        return
    s.offset[0] = s.top
    own_to_rows(s.deck, s.offset, s.foreseen, FORESIGHT, lanes_to_last(foreseeing))
    for depth in each_of(FORESIGHT):
        is_known = ~(first > depth) & (end > depth)
        s.foreseen[depth] = where(is_known, lookup(setup.centres, s.foreseen[depth]), EMPTY)
    for slot in each_of(setup.table_size):
        shows = s.figures[slot]
        coming = set_of(_comes(s, shows[0]), _comes(s, shows[1]), _comes(s, shows[2]), _comes(s, shows[3]))
        add_to_pair(s.coming, slot, coming)


@phase
def _comes(s: Rows, figure: Lanes) -> Mask:
    found = splat(False)
    for depth in range(FORESIGHT):
        found |= s.foreseen[depth] == figure
    return found


@phase
def sort_corners(setup: Record, seen: Lanes, wild: Lanes, shown: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Sort the corners that are seen by what they show.

    Returns four sets: a tipo that the hand matches, any other tipo, a joker, and a joker whose twin would earn a power.
    """
    jokers = seen & wild
    matched = (seen ^ jokers) & shown
    return matched, seen ^ jokers ^ matched, jokers, jokers & shown & -setup.joker_power


@phase
def find_open_corners(setup: Record, s: Rows) -> None:
    has_tipo, has_joker = s.held > s.jokers, s.jokers > 0
    has_power = has_tipo & (s.power != 0)
    for slot in each_of(setup.table_size):
        pair, open_to = slot >> 1, s.open_to[slot]
        seen, shown = on_slot(s.free[pair] & s.seen[pair], slot), on_slot(s.shown[pair], slot)
        matched, unmatched, wild, twins = sort_corners(setup, seen, on_slot(s.wild[pair], slot), shown)
        open_to[MATCH], open_to[FILL], open_to[TWIN] = matched, only(has_tipo, wild), twins
        open_to[JOKER_ON_TIPO], open_to[POWER] = only(has_joker, unmatched), only(has_power, unmatched)
        open_to[JOKER_ON_JOKER] = only(has_joker, wild ^ twins)


@phase
def find_situations(setup: Record, s: Rows) -> Mask:
    """Returns the lanes where two table cards compete for the spare jokers and powers."""
    for pair in upto(pairs_in(setup), PAIRS):
        s.missing[pair] = s.free[pair] & ~(s.wild[pair] | s.shown[pair] | s.coming[pair])
    spare = least(s.power, 4) + s.jokers
    rivals, spare_fours = splat(0), least(spare, 3) << 2
    for slot in each_of(setup.table_size):
        others, missing = pick(_FREE_LESS_ONE, on_slot(s.free[slot >> 1], slot)), on_slot(s.missing[slot >> 1], slot)
        lacking, can_cover = pick(_FOUR_EACH, missing), ~(count_on_slot(missing) > spare)
        s.situations[slot, 0] = others + excess(lacking, spare_fours)
        s.situations[slot, 1] = others + excess(lacking, spare_fours - 4)
        s.in_reach[slot] = can_cover | (others == 0)
        rivals += can_cover & (missing != 0)
    return rivals > 1


@phase
def weigh_piles(setup: Record, s: Rows, vying: Mask, bot: int) -> None:
    """*Weigh once*: this takes a loop over the lanes, so `s.worth` is kept until the pile or the table changes."""
    for lane in lanes_in(vying & ~s.weighed):
        one = s[lane]
        pile = one.piles[one.seat]
        for slot in upto(setup.table_size, SLOTS):
            one.worth[slot] = pile_worth(setup, bot, pile, card_number(one.table[slot, CARD]))
    s.weighed |= vying


@phase
def _better(best: Best, corners: Lanes, value: Lanes) -> Best:
    """Keep the better move, or the earlier of equals. A move with no corners has the value 0.

    *Count back*: the best move is known by how many were tried after it, which takes no constant and no blend.
    """
    highest = most(best[0], if_any(corners, value))
    stays = highest == best[0]
    return highest, only(stays, best[1] + stays)


@hot_routine
def highest_ranked(setup: Record, s: Rows, choosing: Mask, bot: int) -> tuple[Mask, Lanes, Lanes, Lanes]:
    """Returns the same as `greediest`."""
    vying = choosing & (find_situations(setup, s) | (setup.point_worth[bot] != 0))  # an aware bot always weighs
    weigh_piles(setup, s, vying, bot)
    find_open_corners(setup, s)
    to_prize = excess(splat(setup.prize_at), s.laid)
    prize = if_any(to_prize, only(~(to_prize > s.held), setup.prize_worth[bot]))
    values, best = setup.values[bot], (splat(0), splat(0))
    for slot in each_of(setup.table_size):
        open_to, situation = s.open_to[slot], s.situations[slot, 0]
        worth = only(is_joker(s.table[slot, CARD]), setup.special_worth[bot]) + only(vying, s.worth[slot])
        worth = only(s.in_reach[slot], worth)
        onward = worth + prize
        best = _better(best, open_to[MATCH], pick(values[MATCH], situation) + onward)
        best = _better(best, open_to[FILL], pick(values[FILL], situation) + worth)
        best = _better(best, open_to[TWIN], pick(values[TWIN], situation) + onward)
        best = _better(best, open_to[JOKER_ON_TIPO], pick(values[JOKER_ON_TIPO], situation) + onward)
        best = _better(best, open_to[JOKER_ON_JOKER], pick(values[JOKER_ON_JOKER], s.situations[slot, 1]) + worth)
        best = _better(best, open_to[POWER], pick(values[POWER], situation) + onward)
        best = best[0], best[1] + (8 - KINDS)  # each slot counts as 8 tries
    enough = max(setup.stop_below[bot], 1) if setup.play == OPTIONAL else 1
    label = 8 * setup.table_size - 1 - best[1]  # bits 5–4: the pair, 3: its second slot, 2–0: the kind
    kind, pair_chosen, corners = label & 7, label >> 4, FIRST_SLOT ^ only(has_bit(label, 3), BOTH_SLOTS)
    return at_least(best[0], enough), kind, pair_chosen, _corner_for(setup, s, kind, pair_chosen, corners)


@phase
def _corner_for(setup: Record, s: Rows, kind: Lanes, pair_chosen: Lanes, slot_corners: Lanes) -> Lanes:
    """The first corner that is open to this kind of move. A joker or a power goes on a missing corner if it can.

    The kind's three bits choose among the sorted corners, in a tree of blends.
    """
    seen, wild, shown, missing = s.free[0] & s.seen[0], s.wild[0], s.shown[0], s.missing[0]
    for pair in upto(pairs_in(setup), PAIRS):
        here = pair_chosen == pair
        seen, missing = where(here, s.free[pair] & s.seen[pair], seen), where(here, s.missing[pair], missing)
        wild, shown = where(here, s.wild[pair], wild), where(here, s.shown[pair], shown)
    matched, unmatched, wild, twins = sort_corners(setup, seen & slot_corners, wild, shown)
    corners = where(has_bit(kind, 0), wild, matched)
    corners = where(has_bit(kind, 1), where(has_bit(kind, 0), unmatched, twins), corners)
    corners = where(has_bit(kind, 2), where(has_bit(kind, 0), unmatched, wild ^ twins), corners)
    return first_corner(where(corners & missing == 0, corners, corners & missing))
