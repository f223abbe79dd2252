"""The fast bots' choices. They read only the mover's own hand and pile, the table, and cards that all have seen."""

from __future__ import annotations

from spiaggia.bots.ranking import FILL, FORESIGHT, JOKER_ON_JOKER, JOKER_ON_TIPO, KINDS, MATCH, POWER, TWIN
from spiaggia.engine.bits import count, either, has, lowest, nth
from spiaggia.engine.compiling import Record, phase, routine
from spiaggia.engine.outcome import pile_worth
from spiaggia.engine.scalar.position import STOP, free_corners, hand_card, legal, move_of
from spiaggia.engine.setup import OPTIONAL, RANDOM, RANKING, SWAP_HANDS
from spiaggia.engine.streams import below


@phase
def choose_move(setup: Record, at: Record) -> int:
    bot = setup.seat_bot[at.seat]
    if setup.method[bot] == RANDOM:
        return choose_random(setup, at)
    if setup.method[bot] == RANKING:
        return choose_ranked(setup, at, bot)
    raise ValueError("The scalar engine has no chooser for this kind of bot.")


@phase
def choose_random(setup: Record, at: Record) -> int:
    first, second, third = legal(at, 0), legal(at, 1), legal(at, 2)
    in_first = count(first)
    in_two = in_first + count(second)
    total = in_two + count(third)
    pick = below(at.stream, total + (setup.play == OPTIONAL))
    if pick == total:
        return STOP
    past_first, past_second = pick >= in_first, pick >= in_two
    moves = either(past_second, third, either(past_first, second, first))
    skipped = either(past_second, in_two, either(past_first, in_first, 0))
    return nth(moves, pick - skipped) + 64 * (past_first + past_second)


@phase
def _shown(setup: Record, at: Record, slot: int) -> int:
    """The slot's free corners that show the centre of a card in the mover's hand."""
    shown = 0
    for place in range(at.sizes[at.seat]):
        shown |= setup.matches[at.table[slot] & 63, hand_card(at, at.seat, place)]
    return shown & free_corners(at, slot)


@phase
def _coming(setup: Record, at: Record, slot: int) -> int:
    """The slot's corners that the next few cards will match, of those that everyone saw go under the deck."""
    coming = 0
    if at.rescues == 0 or setup.stalemate != SWAP_HANDS:
        for index in range(max(at.top, setup.cards), min(at.top + FORESIGHT, at.settled)):
            coming |= setup.matches[at.table[slot] & 63, at.deck[index & 63]]
    return coming


@routine
def choose_ranked(setup: Record, at: Record, bot: int) -> int:
    """The move of highest value, as bots/ranking.py sets out."""
    seat, size = at.seat, at.sizes[at.seat]
    jokers = 0
    for place in range(size):
        jokers += has(setup.specials, hand_card(at, seat, place))
    spare = jokers + at.power
    prize = setup.prize_worth[bot] * (at.laid < setup.prize_at <= at.laid + size)
    rivals = 0  # the cards that vie for the spare jokers and powers
    for slot in range(setup.table_size if setup.plans[bot] and spare else 0):
        covered = setup.joker_corners[at.table[slot] & 63] | _shown(setup, at, slot) | _coming(setup, at, slot)
        rivals += 0 < count(free_corners(at, slot) & ~covered) <= spare
    best, best_kind, best_corner = 0, 0, 0
    for slot in range(setup.table_size):
        free, target = free_corners(at, slot), at.table[slot]
        if not free:
            continue
        wild, shown = free & setup.joker_corners[target], _shown(setup, at, slot)
        matched, twins, unmatched = shown & ~wild, shown & wild * setup.joker_power, free & ~(wild | shown)
        missing = unmatched & ~_coming(setup, at, slot) if setup.plans[bot] else unmatched
        to_cover = missing if missing else unmatched
        situation = count(free) - 1 + 4 * min(count(missing), 3) + 16 * min(spare, 3)
        worth = 0
        if count(free) == 1 or (setup.plans[bot] and count(missing) <= spare):
            worth = setup.special_worth[bot] * has(setup.specials, target)
            if rivals > 1:
                worth += pile_worth(setup, bot, at.piles[seat], target)
        for kind in range(KINDS):
            if kind == MATCH:
                corners = matched
            elif kind == FILL:
                corners = wild * (jokers < size)
            elif kind == TWIN:
                corners = twins
            elif kind == JOKER_ON_TIPO:
                corners = to_cover * (jokers > 0)
            elif kind == JOKER_ON_JOKER:
                corners = (wild & ~twins) * (jokers > 0)
            else:
                corners = to_cover * (at.power > 0 and jokers < size)
            value = setup.values[bot, kind, situation] + worth + prize * (kind != FILL and kind != JOKER_ON_JOKER)
            if corners and value > best:
                best, best_kind, best_corner = value, kind, 4 * slot + lowest(corners)
    if setup.play == OPTIONAL and best < setup.stop_below[bot]:
        return STOP
    return move_of(_choose_card(setup, at, best_kind, best_corner), best_corner)


@phase
def _choose_card(setup: Record, at: Record, kind: int, corner: int) -> int:
    """The first card that makes this kind of move; of cards to get rid of, the first that matches nothing."""
    fallback = -1
    for place in range(at.sizes[at.seat]):
        card = hand_card(at, at.seat, place)
        if has(setup.specials, card) == (kind in (MATCH, FILL, POWER)):
            continue
        if kind in (MATCH, TWIN):
            ideal = has(setup.matches[at.table[corner >> 2], card], corner & 3)
        else:
            ideal = True
            for slot in range(setup.table_size):
                ideal &= setup.matches[at.table[slot] & 63, card] & free_corners(at, slot) == 0
        if ideal:
            return place
        if fallback < 0:
            fallback = place
    return fallback
