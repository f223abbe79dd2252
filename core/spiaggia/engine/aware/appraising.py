"""What the table's cards, and the moves on them, would really score for the mover.

A *gain* is what something adds to the mover's lead, in the parts of `gain_a_point`. Its *worth* is that in the units
of a move's value. A card is *costly* if its capture's gain is negative.
"""

from spiaggia.engine.aware.sketch import sketch_of
from spiaggia.engine.aware.trying import gain_a_point, tried_gain
from spiaggia.engine.card_sets import card_number
from spiaggia.engine.jit.bits import EVERY_BYTE, bit, count, each_member, either, has, lowest, without_lowest
from spiaggia.engine.jit.compiling import Record, large_routine, phase
from spiaggia.engine.jit.simd.loops import upto
from spiaggia.engine.output.round_arrays import TURNS, pile_worth
from spiaggia.engine.scalar.hooks import AFTER_MOVE
from spiaggia.engine.scalar.position import corner_of, free_corners, move_on, noticed, place_of
from spiaggia.engine.scalar.scoring import points_added
from spiaggia.engine.setup import EMPTY, OPTIONAL, SLOTS

LAST_RESORT = -(1 << 40)  # added to the value of a costly capture


@phase
def moves_score(setup: Record) -> bool:
    """Whether laying a card may score by itself, so that each move must be tried."""
    return setup.sketch != 0 and has(setup.hooks, AFTER_MOVE)


@phase
def moves_on(at: Record, slot: int) -> int:
    """The moves that the mover sees on a slot, in its pair's word."""
    return noticed(at, slot >> 1) & (15 << 4 * (slot & 1)) * EVERY_BYTE


@phase
def _worth_of(setup: Record, bot: int, gain: int) -> int:
    return gain * setup.point_worth[bot] // (256 * gain_a_point(setup)) if gain else 0


@large_routine
def _appraise(setup: Record, at: Record, bot: int, slot: int) -> None:
    card, pile = card_number(at.table[slot]), at.piles[at.seat]
    gain = plain = points_added(setup, pile, card) * gain_a_point(setup)
    if setup.sketch:
        move = move_on(slot >> 1, lowest(moves_on(at, slot)))
        gain = tried_gain(setup, at, move, True) - (tried_gain(setup, at, move, False) if moves_score(setup) else 0)
    at.appraised[slot], at.gains[slot] = card, gain
    at.worths[slot] = pile_worth(setup, bot, pile, card) + _worth_of(setup, bot, gain - plain)


@phase
def appraise_table(setup: Record, at: Record, bot: int) -> None:
    """Fill `at.gains` and `at.worths` for the slots that have a move, if there is more than one to choose from.

    They are kept until the turn's next capture. A capture that can be made now is always tried afresh.
    """
    moment = 1 + (at.counts[at.seat] >> 16 * TURNS << 16 | at.captures << 4 | at.seat)
    kept, at.appraised_at, playable, stale = at.appraised_at == moment, moment, 0, 0
    for slot in upto(setup.table_size, SLOTS):
        is_known = kept & (at.appraised[slot] == at.table[slot])
        at.appraised[slot] = either(is_known, at.table[slot], EMPTY)
        at.gains[slot], at.worths[slot] = at.gains[slot] * is_known, at.worths[slot] * is_known
        playable |= (moves_on(at, slot) != 0) << slot
        stale |= (~is_known | (setup.sketch != 0) & (count(free_corners(at, slot)) == 1)) << slot
    if without_lowest(playable) or setup.play == OPTIONAL:
        for slot in each_member(playable & stale):
            _appraise(setup, at, bot, slot)


@large_routine
def _sunk_cost(setup: Record, at: Record, place: int) -> int:
    """The least that it can cost to lay the card at this place in the hand, as a gain of 0 or less.

    Under forced play the card must be laid anyway, so putting that cost off would only spoil the turn.
    """
    sketch, best = sketch_of(setup), LAST_RESORT
    if not has(sketch.sunk_known, place):
        for slot in range(setup.table_size):
            for index in each_member(moves_on(at, slot) & 255 << 8 * place):
                if best < 0:
                    best = max(best, tried_gain(setup, at, move_on(slot >> 1, index), False))
        sketch.sunk[place], sketch.sunk_known = min(best, 0), sketch.sunk_known | bit(place)
    return sketch.sunk[place]


@phase
def _own_worth(setup: Record, at: Record, bot: int, move: int) -> int:
    """What to add to a move's value for its own points. The worth of a capture is already in that value."""
    slot = corner_of(move) >> 2
    sunk = 0 if setup.play == OPTIONAL else _sunk_cost(setup, at, place_of(move))
    if count(free_corners(at, slot)) > 1:
        return _worth_of(setup, bot, tried_gain(setup, at, move, False) - sunk)
    gain = tried_gain(setup, at, move, True) - sunk
    return _worth_of(setup, bot, gain - at.gains[slot]) + LAST_RESORT * (gain < 0)


@large_routine
def best_scoring(setup: Record, at: Record, bot: int, moves: int, usual: int) -> tuple[int, int]:
    """Try these moves on one card. Returns the best, which is `usual` among equals, and what to add to its value."""
    best, most = usual, _own_worth(setup, at, bot, usual)
    for index in each_member(moves & ~bit(usual & 63)):
        move = move_on(usual >> 6, index)
        worth = _own_worth(setup, at, bot, move)
        if worth > most:
            best, most = move, worth
    return best, most
