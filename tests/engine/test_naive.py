"""The naive implementation against the rulebook's example and an independent implementation's figures."""

import json
import random
import statistics

import pytest

import naive
from helpers import DATA
from spiaggia.game.deck import Card, Deck, default_deck
from spiaggia.game.notation import parse_assignments
from spiaggia.game.rules import Rules

EXPECTED = [json.loads(line) for line in (DATA / "expected.jsonl").read_text().splitlines()]
ROUNDS = 100


def first_move(position, moves):
    return moves[0]


def random_round(rules, deck, dice):
    order = dice.sample(range(len(deck.cards)), len(deck.cards))
    return naive.play_round(rules, deck, order, 1, lambda position, moves: dice.choice(moves))


def measure(result, name):
    if name.startswith("score_"):
        return result.scores[int(name.removeprefix("score_")) - 1]
    if name == "stalemate":
        return result.end == "stalemate"
    return result.rescues if name == "rescues" else sum(getattr(result, name))


def test_the_rulebook_example_makes_29_before_photos():
    deck = default_deck()
    pile = set()
    for series, count in {"gabbiano": 9, "sole": 3, "luna": 4, "pesce": 1, "": 2}.items():
        pile.update([number for number, card in enumerate(deck.cards) if card.series == series][:count])
    assert naive.points(Rules(), deck, pile)[:3] == (17, 6, 6)
    assert naive.score(Rules(photo_points=0), deck, pile) == 29


def test_a_card_counts_in_one_beach():
    photos = ["baia", "baia", "baia", "baib", "baib", "cala", ""]
    deck = Deck("photos", [Card("", "lido", ("lido",) * 4, photo) for photo in photos])
    assert naive.points(Rules(), deck, range(7)).photo == 4


@pytest.mark.parametrize(
    ("starter", "seats"), [("same", [1, 1, 1, 1]), ("rotate", [1, 2, 3, 1]), ("trailing", [1, 2, 2, 2])]
)
def test_who_starts_each_round(starter, seats):
    rules = Rules(players=3, starter=starter)
    assert [naive.next_starter(rules, number, [9, 4, 4]) for number in (1, 2, 3, 4)] == seats


def test_a_deck_where_nothing_fits_uses_every_rescue():
    deck = Deck("stuck", [Card("luna", "a", ("b",) * 4)] * 12)
    rules = Rules(players=2, stalemate="swap_hands", max_rescues=3, order_bonus=(0, 5))
    result = naive.play_round(rules, deck, range(12), 2, first_move)
    assert (result.end, result.rescues, result.passes, result.scores) == ("stalemate", 3, [4, 4], [5, 0])


def test_a_turn_cut_short_by_the_last_card_counts_with_its_moves():
    deck = Deck("tight", [Card("luna", "a", ("a",) * 4)] * 6)
    result = naive.play_round(Rules(players=2, hand_size=2, table_size=1), deck, range(6), 1, first_move)
    assert (result.end, result.turns, result.plays, result.longest_turn) == ("deck_out", [1, 0], [2, 0], 2)
    assert (result.decisions, result.choices, result.forced) == (2, 8 + 3, 0)


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row["set"])
def test_random_play_agrees_with_the_expected_figures(row):
    rules, dice = Rules().changed(parse_assignments(row["set"])), random.Random(1)
    results = [random_round(rules, default_deck(), dice) for _ in range(ROUNDS)]
    for name in row.keys() - {"set"}:
        mean, error_of_20_000 = row[name]
        error = error_of_20_000 * (20_000 / ROUNDS) ** 0.5
        found = statistics.fmean(measure(result, name) for result in results)
        assert found == pytest.approx(mean, abs=4 * error + 2 / ROUNDS), name
