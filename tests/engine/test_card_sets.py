"""Sets of cards against Python's sets, and the bit tricks' worked examples."""

import numba
import numpy as np
import pytest

from spiaggia.engine import card_sets
from spiaggia.engine.card_sets import CARDS, NO_CARDS, cards_in, each_card, holds, just, whole_deck
from spiaggia.engine.scalar.bots import _slots_with
from spiaggia.engine.setup import EMPTY


@numba.njit
def rebuilt(sets, flags):
    """Returns whether the set can be made again from its flagged cards; those in order; and whether it holds each."""
    cards = sets[0]
    again, listed = NO_CARDS, [card_sets.nth_card(cards, n) for n in range(card_sets.count_cards(cards))]
    for card in each_card(cards):
        again |= just(card | flags)
    return again == cards, listed, [holds(cards, card | flags) for card in range(CARDS)]


@pytest.mark.parametrize("flags", [0, EMPTY])
@pytest.mark.parametrize(
    "members", [[], [0], [63], [64], [CARDS - 1], [1, 2, 5, 63, 64, CARDS - 1], list(range(CARDS))]
)
def test_a_set_has_just_its_cards_whatever_their_flags(members, flags):
    chosen = [card in members for card in range(CARDS)]
    sets = card_sets.card_sets([chosen])
    assert rebuilt(sets, flags) == (True, members, chosen)
    assert cards_in(sets[0]) == tuple(members)
    assert card_sets.count_among(tuple(sets.view(np.int64)[:, None])).tolist() == [len(members)]


def test_a_whole_deck_of_any_size_has_all_its_cards():
    deck_of = numba.njit(lambda size: list(each_card(whole_deck(size))))
    assert [deck_of(size) for size in range(CARDS + 1)] == [list(range(size)) for size in range(CARDS + 1)]


def test_the_slots_with_a_count_are_those_of_the_worked_example():
    assert numba.njit(lambda: _slots_with(1, 0x3141))() == 0x0F0F
