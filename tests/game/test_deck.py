"""Cards, decks and the warnings about them."""

import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

from spiaggia.errors import InputError
from spiaggia.game.deck import Card, Deck, default_deck
from spiaggia.game.deck_checks import deck_warnings

PLAIN = Card("luna", "a", ("a",) * 4)


def test_the_built_in_deck_is_as_described():
    deck = default_deck()
    assert (deck.name, deck.reconstructed, len(deck.cards), len(deck.beaches)) == ("reconstructed", True, 56, 28)
    assert deck.jokers == ("spiaggia", "camping", "lido", "alloggio")
    assert deck.series == ("luna", "pesce", "sole", "gabbiano")
    assert Counter(figure for card in deck.cards for figure in card.corners) == dict.fromkeys(deck.figures, 14)
    assert deck_warnings(deck) == []


def test_a_deck_survives_json():
    assert {Deck.from_dict(json.loads(json.dumps(default_deck().to_dict())))} == {default_deck()}


def test_jokers_are_the_specials_centres_and_the_rulebooks_four():
    deck = Deck("mine", (Card("luna", "a", ("lido", "b", "b", "sun")), Card("", "sun", ("a",) * 4)))
    assert (deck.figures, deck.jokers) == (("a", "sun", "lido", "b"), ("sun", "lido"))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Card("luna", "a", ("a",) * 3), "four corners"),
        (lambda: Card("luna", "", ("a",) * 4), "needs a name"),
        (lambda: replace(PLAIN, photo="beach1"), "a or b"),
        (lambda: Deck("x", ()), "1 to 128"),
        (lambda: Deck("x", (PLAIN,) * 129), "1 to 128"),
        (lambda: Deck("x", [replace(PLAIN, centre=f"f{n}") for n in range(32)]), "32 figures"),
        (lambda: Deck("x", [replace(PLAIN, centre="lido")]), "Card 0.*joker"),
        (lambda: Deck("x", [PLAIN, PLAIN, replace(PLAIN, series="")]), "Card 2.*needs a series"),
        (lambda: Deck.from_dict({"name": "x", "cards": [3]}), "needs a name"),
    ],
)
def test_bad_decks_are_refused(build, message):
    with pytest.raises(InputError, match=message):
        build()


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"centre": "tipo1"}, "'tipo1' appears only once, on card 0: probably a typo. Did you mean"),
        ({"centre": "sirena"}, "'sirena', in centres but on no corner"),
        ({"corners": ("ufo", "ufo", "lido", "lido")}, "'ufo', on corners but in no centre"),
        ({"series": "lunna"}, "Did you mean 'luna'?"),
        ({"photo": ""}, "other half of 'beach11b'"),
    ],
)
def test_oddities_get_a_warning(change, warning):
    first, *others = default_deck().cards
    assert warning in "\n".join(deck_warnings(Deck("odd", (replace(first, **change), *others))))


def test_many_specials_and_no_photos_get_warnings():
    photos, series = deck_warnings(Deck("odd", [replace(PLAIN, series="")] * 3))
    assert "No card has a photo" in photos
    assert "3 of the 3 cards have no series" in series


def test_the_data_layer_imports_nothing_heavy():
    modules = ", ".join(f"spiaggia.game.{name}" for name in ("files.decks", "files.rules", "families", "notation"))
    code = f"import sys, {modules}; print(set(sys.modules) & {{'numpy', 'xlsxwriter', 'python_calamine'}})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"


def test_series_that_differ_only_in_punctuation_are_named():
    first, second, *others = default_deck().cards
    cards = (replace(first, series="*luna"), replace(second, series="*luna"), *others)
    (warning,) = deck_warnings(Deck("odd", cards))
    assert warning.startswith("The series '*luna', 'luna' differ only")


def test_a_deck_with_no_jokers_is_told_so():
    (warning,) = deck_warnings(Deck("odd", [Card("luna", "x", ("x",) * 4, photo) for photo in ("ria", "rib")]))
    assert "no specials and no jokers" in warning
