"""+aware bots play for what the rules in force score, and see nothing hidden."""

import random
from dataclasses import replace

import numpy as np
import pytest

import spiaggia
from helpers import (
    DATA,
    ENGINES,
    assert_same_rows,
    bot_move,
    dealt_game,
    decisions,
    disguise,
    generated_variant,
    play,
    variant,
)
from spiaggia.bots.roster import make_bot, stored_bot
from spiaggia.game.deck import Deck, default_deck
from spiaggia.story.replay import tell_game

pytestmark = pytest.mark.xdist_group("aware")
COSTLY, PEEKING = str(DATA / "costly_specials.py"), str(DATA / "peeking.py")


def win_share(bot, rival, games, settings="", **parts):
    """In every seat in turn."""
    shares = []
    for seat in range(4):
        played = variant(settings, [bot if place == seat else rival for place in range(4)], **parts)
        totals = play(played, "scalar", games, detailed=False)["totals"]
        winners = totals == totals.max(axis=0)
        shares.append((winners[seat] / winners.sum(axis=0)).mean())
    return np.mean(shares)


def test_it_avoids_specials_that_cost_seven_points():
    assert win_share("careful+aware", "careful", 1500, mods=[COSTLY]) > 0.65


@pytest.mark.parametrize("bot", ["greedy", "child", "casual"])
def test_every_kind_gains_by_knowing_the_mod(bot):
    assert win_share(f"{bot}+aware", bot, 400, mods=[COSTLY]) > 0.3


def test_it_does_not_put_off_a_cost_that_forced_play_makes_it_pay(tmp_path):
    mod = tmp_path / "toll.py"
    mod.write_text(
        "def after_move(game, card, slot, corner):\n    game.add_points(game.seat, -2 * game.is_special(card))\n"
    )
    assert win_share("careful+aware", "careful", 600, mods=[str(mod)]) > 0.23


def test_it_reads_the_cards_own_points():
    cards = [replace(card, points=-7) if card.special else card for card in default_deck().cards]
    assert win_share("careful+aware", "careful", 500, deck=Deck("costly", cards)) > 0.6


@pytest.mark.slow
def test_it_is_no_weaker_under_the_printed_rules():
    assert win_share("careful+aware", "careful", 50_000) > 0.247


@pytest.mark.parametrize("number", range(700, 712))
def test_both_engines_play_the_same_games(number):
    played = generated_variant(number, "careful+aware,casual+aware,sharp+aware,greedy", on_lanes=True)
    cards = [card if card.points is None else replace(card, points=abs(card.points)) for card in played.deck.cards]
    played = replace(played, deck=Deck("no costs", cards))
    assert_same_rows(*(play(played, engine, 150) for engine in ENGINES))


@pytest.mark.parametrize("bot", ["greedy+aware", "sharp+aware"])
@pytest.mark.parametrize("mod", [COSTLY, "thief"])
def test_a_game_told_move_by_move_is_the_game_that_was_played(bot, mod):
    played = variant("rounds=1", bot, mods=[mod])
    totals = play(played, "scalar", 4)["totals"]
    assert [list(tell_game(played, 1, game + 1, b"", "scalar").totals) for game in range(4)] == totals.T.tolist()


def shuffle_hidden_cards(live, dice):
    seen, at = live.observe(live.mover), live.positions[0]
    known = set(sum(seen.hands, seen.draw_pile))
    hidden = [card for card in sum(map(live.hand, range(1, 5)), tuple(live.draw_pile())) if card not in known]
    disguise([at], hidden, live.mover, 4, dice)


@pytest.mark.parametrize("bot", ["greedy+aware", "careful+aware"])
def test_no_move_depends_on_hidden_cards_secrets_or_coming_luck(bot):
    played, dice, checked = variant("", bot, mods=[PEEKING]), random.Random(1), 0
    for live in (live for game in range(3) for live in decisions(dealt_game(played, game=game))):
        true, move = live.positions.copy(), bot_move(live)
        live.positions[:] = true
        shuffle_hidden_cards(live, dice)
        assert bot_move(live) == move
        live.positions[:], checked = true, checked + 1
    assert checked > 100


def test_its_name_and_its_stored_form():
    bot = make_bot(" Casual +aware+miss=0.2")
    assert bot.name == "casual+miss=0.2+aware" and stored_bot(bot.to_json()) == bot
    assert bot.to_json()["method"] != make_bot("casual").to_json()["method"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("random+aware", "Only greedy, careful and the named players"),
        ("search:8+aware", "already plays for"),
        ("careful+awre", "aware"),
        ("careful+aware+aware", "once at most"),
        ("careful+adapted", "--adapt"),
    ],
)
def test_a_wrong_option_gets_its_cure(text, words):
    with pytest.raises(spiaggia.InputError, match=words):
        make_bot(text)
