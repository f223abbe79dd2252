"""A move in each lane, and what `greedy` and the ranking bots share in choosing one.

`places` bounds the size of the hands that still choose. It falls by one with each move of a step.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from spiaggia.bots.ranking import JOKER_ON_JOKER, JOKER_ON_TIPO, MATCH, POWER, TWIN
from spiaggia.engine.jit.compiling import Array, Record, phase
from spiaggia.engine.jit.simd.loops import each_of, upto
from spiaggia.engine.jit.simd.rows import Rows
from spiaggia.engine.jit.simd.vectors import Lanes, Mask, has_bit, least, only, pick, splat, where
from spiaggia.engine.lanes.cards import EMPTY
from spiaggia.engine.setup import JOKER, PAIRS, PLACES, pairs_in


class Move(NamedTuple):
    """The other fields mean nothing where no move is `made`."""

    made: Mask
    place: Lanes  # in the hand
    pair: Lanes
    corner: Lanes  # as a set of one
    gain: Lanes  # 1 if a joker earns a power there, and -1 if a tipo spends one


def by_kind(values: Mapping[int, int]) -> Array:
    """A lookup for `pick`, with 0 for the other kinds of move."""
    return np.array([values.get(kind, 0) & 255 for kind in range(16)], np.uint8)


_HITS = 8  # above every place
# The card that a kind of move calls for: a joker or a tipo, and whether it should hit a sought corner.
_CALLS_FOR = by_kind({MATCH: _HITS, TWIN: JOKER | _HITS, JOKER_ON_TIPO: JOKER, JOKER_ON_JOKER: JOKER})
_POWER_GAINED = by_kind({TWIN: 1, POWER: -1})


@phase
def decide(s: Rows, move: Move, is_first: bool) -> None:
    """Store a move in the state. After the first, each chooser changes only the lanes in which it moves."""
    if is_first:
        s.moving, s.place, s.pair, s.corner, s.gain = move
    else:
        made = move.made
        s.moving |= made
        s.place, s.pair = where(made, move.place, s.place), where(made, move.pair, s.pair)
        s.corner, s.gain = where(made, move.corner, s.corner), where(made, move.gain, s.gain)


@phase
def choose_card(
    setup: Record, s: Rows, made: Mask, kind: Lanes, pair_chosen: Lanes, corner: Lanes, places: int
) -> Move:
    """The first card that makes this kind of move; of cards to get rid of, the first that matches nothing.

    *Least flaw*: each card gets a byte whose high bits say how it differs from the card that is called for, and whose
    low bits are its place. The least of those bytes names the card.

        bit 7: JOKER differs    6: EMPTY    3: _HITS differs    2–0: the place
    """
    called_for = pick(_CALLS_FOR, kind)
    for pair in upto(pairs_in(setup), PAIRS):
        s.sought[pair] = where(has_bit(called_for, 3), only(pair_chosen == pair, corner), s.free[pair])
    best = splat(255)
    for place in each_of(places):
        hits = splat(0)
        for pair in upto(pairs_in(setup), PAIRS):
            hits |= s.matches[place, pair] & s.sought[pair]
        flaws = (s.hands[0, place] & (JOKER | EMPTY) | only(hits != 0, _HITS)) ^ called_for
        best = least(best, flaws | place)
    return Move(made, best & PLACES - 1, pair_chosen, corner, pick(_POWER_GAINED, kind))
