"""Decks with question marks."""

import random
from dataclasses import replace

import numpy as np
import pytest

import spiaggia
from spiaggia.game.partly_known import fill_unknown

TRUE = spiaggia.draw_deck("proportional", 5)


def typed_in(cards):
    known = random.Random(1).sample(range(56), cards)
    blank = {"corners": ("?",) * 4, "photo": "?"}
    return spiaggia.Deck("mine", [card if n in known else replace(card, **blank) for n, card in enumerate(TRUE.cards)])


def joker_corners(deck):
    return sum(deck.uses(joker)[1] for joker in deck.jokers)


@pytest.mark.parametrize("cards", [0, 13, 55])
def test_only_the_unknown_cells_are_drawn(cards):
    partial = typed_in(cards)
    filled = fill_unknown(partial, 3)
    assert filled == fill_unknown(partial, 3) and not filled.unknown
    assert filled != fill_unknown(partial, 4, typical=False)
    assert all(ours == known for ours, known in zip(filled.cards, partial.cards, strict=True) if known.photo != "?")
    assert len({card.photo for card in filled.cards}) == 56 and len(filled.beaches) == 28
    assert all(len(set(card.corners)) == 4 for card in filled.cards) or cards == 0


def test_the_jokers_close_in_on_the_truth_as_more_is_known():
    counts = [
        [joker_corners(fill_unknown(typed_in(n), seed, typical=False)) for seed in range(60)] for n in (0, 14, 42)
    ]
    assert np.std(counts[0]) > 2 * np.std(counts[1]) > 4 * np.std(counts[2])
    assert min(counts[2]) <= joker_corners(TRUE) <= max(counts[2])


def test_a_run_fills_them_and_says_so(command):
    ranges = []
    for cards in (6, 50):
        spiaggia.save_deck(typed_in(cards), f"{cards}.csv")
        assert f"{4 * cards} of its 224 corners" in command(f"deck check {cards}.csv").out
        said = command(f"run --deck {cards}.csv --decks 8 --games 1500 --json").json()
        notes = " ".join(said["notes"])
        assert (
            "partly known" in notes
            and "type your cards" not in notes
            and said["metrics"]["stalemate_rate"]["value"] < 1
        )
        ranges += [one["most"] - one["least"] for one in said["decks"]["findings"] if one["metric"] == "stalemate_rate"]
    assert ranges[0] > 2 * ranges[1] and command("deck check 6.csv").err == ""


def test_an_owner_is_not_told_to_type_in_cards_that_are_typed_in(command):
    spiaggia.save_deck(TRUE, "box.csv")
    assert "type your cards" not in " ".join(command("run --deck box.csv --decks 2 --games 9 --json").json()["notes"])
