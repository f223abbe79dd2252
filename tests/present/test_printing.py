"""The rules sheet and the print-and-play cards, as Chromium prints them."""

import re
from pathlib import Path

import pytest

from spiaggia.game.deck import Card, Deck, default_deck
from spiaggia.limits import MAX_FIGURES
from spiaggia.mods.loading import load_mod, shipped_names
from spiaggia.present.printing import symbols

WORDY = "teams=2,turn_limit=5,wave_limit=2,stuck=swap_hand,stalemate=redeal_table,max_rescues=3,target_score=50"


def pages_of(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True)))


@pytest.mark.parametrize(("language", "words"), [("en", "at most 5 cards"), ("it", "al massimo 5 carte")])
def test_the_longest_sheet_is_one_page_with_its_mods(command, visit, language, words):
    wordiest = sorted(shipped_names(), key=lambda name: -len(load_mod(name).meaning))
    mods = " ".join(f"--mod {name}" for name in list(dict.fromkeys(["catch_up", "own_series", *wordiest]))[:8])
    done = command(f"rules --sheet --language {language} --set {WORDY} {mods} --set catch_up.bonus=17 --title <b>")
    assert (done.status, done.err) == (0, "")
    page = visit("rules-sheet.html")
    text, mod = page.inner_text("body"), load_mod("own_series")
    assert all(part in text for part in (words, "17", "<b>", mod.rule if language == "en" else mod.italian_rule))
    assert pages_of(page) == 1


def test_a_sheet_warns_of_an_untranslated_mod_and_overwrites_nothing(command):
    Path("mine.py").write_text('"""All gain a point."""\ndef score(game, seat):\n    return 1\n')
    assert "Italiano:" in command("rules --sheet --language italiano --mod mine.py").err
    assert "All gain a point." in Path("rules-sheet.html").read_text(encoding="utf-8")
    for words, message in (("--sheet", "--overwrite"), ("--sheet --to a.pdf", ".html"), ("--language it", "--sheet")):
        assert message in command(f"rules {words}").err


def test_each_back_is_printed_behind_its_front(command, visit):
    assert command("deck print").status == 0
    page, cards = visit("cards.html", width=900), default_deck().cards
    assert pages_of(page) == 14
    places = (
        "all => all.map(one => [one.offsetLeft, one.offsetTop - one.parentNode.firstElementChild.offsetTop, "
        "one.innerText])"
    )
    leaves, found = page.locator(".page").all(), []
    for fronts, backs in zip(leaves[::2], leaves[1::2], strict=True):
        behind = sorted(backs.locator(".back").evaluate_all(places), key=lambda one: (one[1], -one[0]))
        found += zip(fronts.locator(".front").all_inner_texts(), (text for *_, text in behind), strict=True)
    for card, (front, back) in zip(cards, found, strict=True):
        assert front.split() == [*card.corners, card.series or "special", card.centre]
        assert back.split() == [card.beach, "·", card.half]


def test_every_figure_has_a_symbol_of_its_own_even_in_grey():
    deck = Deck("many", [Card("sole", f"figure{n}", (f"figure{n}",) * 4) for n in range(MAX_FIGURES)])
    assert len({(symbol.path, symbol.is_solid) for symbol in symbols(deck).values()}) == MAX_FIGURES
