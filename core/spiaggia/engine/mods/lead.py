"""A side's lead in points, by which bots judge what they try on a copy."""

from numba import int64

from spiaggia.engine.card_sets import each_card, just
from spiaggia.engine.jit.bits import has
from spiaggia.engine.jit.compiling import Record, phase
from spiaggia.engine.scalar.hooks import SCORE, run_hook
from spiaggia.engine.scalar.scoring import points_added
from spiaggia.engine.setup import sides_in


@phase
def _gain(setup: Record, before: Record, at: Record, seat: int) -> int:
    """The seat's points from mods, and what its pile has gained."""
    pile, points = before.piles[seat], int64(at.mod_points[seat])
    for card in each_card(pile & ~at.piles[seat]):
        pile &= ~just(card)
        points -= points_added(setup, pile, card)
    for card in each_card(at.piles[seat] & ~pile):
        points += points_added(setup, pile, card)
        pile |= just(card)
    return points


@phase
def lead_since(setup: Record, before: Record, at: Record, seat: int) -> int:
    """What the seat's side has gained on the other sides' average, if the round ended now. This scores `at`.

    It is multiplied by the number of other sides, so that it stays a whole number.
    """
    for mod in range(setup.mod_count if has(setup.hooks, SCORE) else 0):
        for other in range(setup.players if setup.hook_code[mod, SCORE] else 0):
            run_hook(setup, at, mod, SCORE, None, other + 1, 0, 0)
    lead = 0
    for other in range(setup.players):
        lead += _gain(setup, before, at, other) * (-1 if has(setup.rivals[seat], other + 1) else sides_in(setup) - 1)
    return lead
