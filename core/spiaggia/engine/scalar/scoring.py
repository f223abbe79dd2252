"""The cards and bonuses in a pile, and its points."""

from numba import int64

from spiaggia.engine.card_sets import CardSet, count_cards, first_card, just, without_first_card
from spiaggia.engine.jit.compiling import Record, phase
from spiaggia.engine.output.round_arrays import bonus_progress
from spiaggia.engine.setup import POINT_BITS, is_special


@phase
def pile_parts(setup: Record, pile: CardSet) -> tuple[int, int, int, int]:
    """Tipi, specials, full series and beaches."""
    specials = count_cards(pile & setup.specials)
    full_series = beaches = 0
    for series in range(setup.series_count):
        full_series += setup.full_series[count_cards(pile & setup.series[series])]
    halves = pile & setup.first_halves
    while halves:  # a beach's k-th a half counts if the pile has k of its b halves
        card = first_card(halves)
        beaches += count_cards(halves & setup.same_half[card]) <= count_cards(pile & setup.other_half[card])
        halves = without_first_card(halves)
    return count_cards(pile) - specials, specials, full_series, beaches


@phase
def own_points(setup: Record, pile: CardSet) -> int:
    """Add up the cards' own values a binary place at a time: each card with bit 2 in its value adds 4, and so on."""
    total = -count_cards(pile & setup.point_bits[POINT_BITS - 1]) * (1 << POINT_BITS - 1)
    for place in range(POINT_BITS - 1):
        total += count_cards(pile & setup.point_bits[place]) << place
    return total


@phase
def points(setup: Record, pile: CardSet, tipi: int, specials: int, full_series: int, beaches: int) -> int:
    cards = own_points(setup, pile) if setup.own_points else tipi * setup.tipo_points + specials * setup.special_points
    return cards + full_series * setup.series_points + beaches * setup.photo_points


@phase
def pile_points(setup: Record, pile: CardSet) -> int:
    tipi, specials, full_series, beaches = pile_parts(setup, pile)
    return points(setup, pile, tipi, specials, full_series, beaches)


@phase
def points_added(setup: Record, pile: CardSet, card: int) -> int:
    """What a card would add to the points of a pile that lacks it."""
    beach, series = bonus_progress(setup, pile, card)
    special, completes = is_special(setup, card), setup.full_series[series] - setup.full_series[max(series - 1, 0)]
    return points(setup, just(card), 1 - special, special, int64(completes), beach)
