"""Seeded decks."""

from collections import Counter

import pytest

from spiaggia.errors import InputError
from spiaggia.game.deck import Card, Deck, default_deck
from spiaggia.game.deck_checks import deck_warnings
from spiaggia.game.families import FAMILIES, draw_deck, redraw_corners


def faces(deck):
    return [(card.series, card.centre) for card in deck.cards]


@pytest.mark.parametrize(
    ("family", "per_tipo", "per_joker"),
    [("even", {14}, {14}), ("proportional", {16}, {8}), ("one-joker", {14}, {14}), ("no-jokers", {18, 19}, {0})],
)
def test_each_family_spreads_its_corners(family, per_tipo, per_joker):
    for deck in (draw_deck(family, 7), redraw_corners(default_deck(), family, 7)):
        corners = Counter(figure for card in deck.cards for figure in card.corners)
        assert {corners[figure] for figure in deck.figures if figure not in deck.jokers} == per_tipo
        assert {corners[figure] for figure in deck.jokers} == per_joker
        assert (deck.name, deck.reconstructed, deck_warnings(deck)) == (f"{family}-7", True, [])
        assert faces(deck) == faces(default_deck())


def test_one_joker_puts_one_on_every_card_at_any_corner():
    deck = draw_deck("One_Joker", 1)
    places = [[place for place in range(4) if card.corners[place] in deck.jokers] for card in deck.cards]
    assert set(map(tuple, places)) == {(0,), (1,), (2,), (3,)}


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("specials", "tipi", "series"), [(8, 12, 4), (0, 4, 1), (3, 4, 15), (8, 28, 2), (60, 4, 1)])
def test_corners_differ_at_any_size(family, specials, tipi, series):
    deck = draw_deck(family, 3, specials=specials, tipi=tipi, series=series)
    assert [len(set(card.corners)) for card in deck.cards] == [4] * (specials + tipi * series)
    assert (sum(card.special for card in deck.cards), len(deck.series)) == (specials, series)


def test_a_seed_always_draws_the_same_deck():
    first = Card("luna", "tipo01", ("camping", "tipo04", "tipo03", "tipo12"), "beach04a")
    assert draw_deck("one-joker", 1).cards[0] == first
    assert len({draw_deck("even", seed).cards for seed in (-1, 0, 1, 2)}) == 4


@pytest.mark.parametrize(("beaches", "halves", "copies"), [(None, 56, 1), (4, 8, 7), (0, 1, 56)])
def test_photos(beaches, halves, copies):
    photos = Counter(card.photo for card in draw_deck("even", 1, beaches=beaches).cards)
    assert list(photos.values()) == [copies] * halves


def test_redrawing_keeps_the_photos():
    deck = redraw_corners(default_deck(), "even", 2)
    assert [card.photo for card in deck.cards] == [card.photo for card in default_deck().cards]
    assert deck.cards != default_deck().cards


def test_one_joker_borrows_the_rulebooks_jokers_for_a_deck_with_none():
    deck = Deck("mine", [Card("luna", centre, ("a",) * 4) for centre in "abcd"])
    assert set(redraw_corners(deck, "one-joker", 1).jokers) == set(default_deck().jokers)


@pytest.mark.parametrize(
    ("family", "sizes", "message"),
    [
        ("evn", {}, "Did you mean 'even'"),
        ("even", {"series": 11}, "140 cards"),
        ("even", {"specials": -1}, "specials"),
        ("even", {"beaches": 29}, "0 to 28"),
        ("no-jokers", {"tipi": 3}, "Too few figures"),
    ],
)
def test_impossible_decks_are_refused(family, sizes, message):
    with pytest.raises(InputError, match=message):
        draw_deck(family, 1, **sizes)
