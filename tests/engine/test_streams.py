"""Deals: the same for any bots and rules, distinct across games, rounds and seeds, and uniform."""

import math

import numpy as np
import pytest
from scipy.special import chdtrc

from helpers import ENGINES, barren_deck, dealt_game, play, variant
from spiaggia.engine.output.round_arrays import BLOCKING_CARDS
from spiaggia.engine.scalar import stepping


def shuffles(cards, games, seed=1, round_=0):
    live = dealt_game(variant("players=2,hand_size=2,table_size=1", deck=barren_deck(cards)))
    orders, deck = np.zeros((games, cards), int), live.at["deck"]
    for game in range(games):
        stepping.shuffle(live.setups, live.positions, seed, game, round_)
        orders[game] = deck[:cards]
    return orders


def assert_even(counts, freedom=None):
    """A chi-squared test that fails counts that are too uneven, or too even to be luck."""
    statistic = ((counts - counts.mean()) ** 2 / counts.mean()).sum()
    assert 0.0005 < chdtrc(freedom or counts.size - 1, statistic) < 0.9995


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("settings", "bots"), [("", "greedy"), ("", "careful,random,greedy,random"), ("play=optional,prize_at=1", "random")]
)
def test_deals_do_not_depend_on_bots_or_rules(engine, settings, bots):
    found, plain = play(variant(settings, bots), engine, 200), play(variant(), "scalar", 200)
    assert (found["opening"] == plain["opening"]).all()
    assert (found["piles"] != plain["piles"]).any()


def test_the_shuffle_does_not_depend_on_the_number_of_players():
    assert dealt_game(variant("players=2"), game=7).order == dealt_game(variant("players=8"), game=7).order


def test_deals_differ_across_games_rounds_and_nearby_seeds():
    played = variant("rounds=20", deck=barren_deck(56))
    hands = np.concatenate([play(played, "lanes", 500, seed)["opening"] for seed in (0, 1, 2, 3, 128, 2**32 + 1)])
    deals = hands.transpose(0, 2, 1).reshape(-1, 4)
    assert len(np.unique(deals, axis=0)) == 6 * 20 * 500


def test_every_order_of_six_cards_is_as_likely():
    _, counts = np.unique(shuffles(6, 36_000) @ 6 ** np.arange(6), return_counts=True)
    assert len(counts) == math.factorial(6)
    assert_even(counts)


@pytest.mark.parametrize("cards", [56, 64, 128])
def test_every_card_is_as_likely_in_every_place(cards):
    orders = shuffles(cards, 20_000)
    assert (np.sort(orders) == np.arange(cards)).all()
    assert_even(np.bincount((orders + cards * np.arange(cards)).ravel()), freedom=cards * (cards - 1))


@pytest.mark.parametrize("neighbour", ["game", "round", "seed"])
def test_a_deal_says_nothing_about_its_neighbour(neighbour):
    played = variant("players=2,hand_size=2,table_size=1,rounds=2", deck=barren_deck(16))

    def table_cards(seed=1, first=0):
        return np.log2(play(played, "lanes", 50_000, seed, first)["details"][:, BLOCKING_CARDS]).astype(int)

    cards = table_cards()
    others = {"game": lambda: table_cards(first=1)[0], "round": lambda: cards[1], "seed": lambda: table_cards(2)[0]}
    assert_even(np.bincount(16 * cards[0] + others[neighbour](), minlength=256))
