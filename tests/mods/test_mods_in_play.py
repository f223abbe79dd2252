"""What mods do to games."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

import spiaggia
from agreement import check_cards_under_every_action
from helpers import assert_same_rows, dealt_game, decisions, generated_variant, play, variant
from spiaggia.engine.card_sets import cards_in
from spiaggia.engine.output.round_arrays import MOD_POINTS
from spiaggia.environment import env
from spiaggia.mods.loading import load_mod, shipped_names
from spiaggia.story.replay import tell_game

pytestmark = pytest.mark.xdist_group("mods")  # so that each is compiled once
IDLE = """
def fits(game, card, slot, corner, usual): return usual
def allows(game, card, slot, corner): return True
def after_deal(game): game.random(6)
def after_move(game, card, slot, corner): game.memo[3] += 1
def after_capture(game, card): pass
def after_turn(game): pass
def score(game, seat): return 0
"""
LIMITS = {
    "turn_limit=5": "def after_move(game, card, slot, corner):\n    if game.laid >= 5: game.end_turn()",
    "turn_limit=3": "def allows(game, card, slot, corner): return game.laid < 3",
    "wave_limit=2": "def allows(game, card, slot, corner): return game.waves < 2",
}


def mod_file(source, name="mine.py"):
    Path(name).write_text(source, encoding="utf-8")
    return name


def assert_same_games(modded, plain, games=200):
    assert_same_rows(play(modded, "scalar", games), play(plain, "scalar", games))


@pytest.mark.parametrize("setting", LIMITS)
@pytest.mark.parametrize("others", ["players=4", "replace=at_once,deck_out=equal_turns,play=optional"])
def test_a_mod_that_restates_a_limit_gives_its_rows(scratch, setting, others):
    assert_same_games(variant(others, mods=[mod_file(LIMITS[setting])]), variant(f"{others},{setting}"))


@pytest.mark.parametrize("bots", ["random", "greedy", "careful", "search:30"])
@pytest.mark.parametrize("settings", ["players=4", "play=optional,reshuffle=true,stalemate=swap_hands"])
def test_a_mod_that_does_nothing_changes_no_row(scratch, bots, settings):
    assert_same_games(
        variant(settings, bots, mods=[mod_file(IDLE)]), variant(settings, bots), 5 if ":" in bots else 200
    )


def test_cards_are_conserved_under_every_action():
    """test_engines.py does the same with bounds checks on."""
    actions = set().union(*(check_cards_under_every_action(generated_variant(number), number) for number in range(60)))
    assert actions >= {"draw", "buries", "steals", "points", "power", "skips", "ends_turn", "ends_round"}


@pytest.mark.parametrize("name", shipped_names())
def test_a_shipped_mod_is_short_changes_games_and_is_told(name):
    mod, played = load_mod(name), variant(bots="greedy", mods=[name])
    assert len(mod.source.splitlines()) < 20 and mod.rule.endswith(".") and "{" not in mod.rule
    totals = play(played, "scalar", 30)["totals"]
    changed = np.flatnonzero((totals != play(variant(bots="greedy"), "scalar", 30)["totals"]).any(axis=0))
    story = tell_game(played, 1, int(changed[0]) + 1)
    assert list(story.totals) == totals[:, changed[0]].tolist()
    assert any("mod" in line.lower() for line in list(story.lines())[2:])


@pytest.mark.parametrize("bots", ["random", "greedy", "careful", "search:20"])
def test_every_bot_obeys(bots):
    played, bound = variant(bots=bots, mods=["specials_first"]), 0
    for game in range(4):
        for live in decisions(dealt_game(played, game=game)):
            specials = {n for n, slot in enumerate(live.slots(), 1) if slot.card is not None and slot.card >= 48}
            assert not specials or {move.slot for move in live.legal_moves()} <= specials
            bound += bool(specials)
    assert bound > 5


@pytest.mark.parametrize("bot", ["greedy", "careful"])
def test_ranking_bots_still_beat_random_ones_under_a_mod(bot):
    totals = play(variant("players=2,starter=rotate,rounds=2", f"{bot},random", mods=["own_series"]), "scalar", 400)
    assert (totals["totals"][0] > totals["totals"][1]).mean() > 0.65


def test_search_plays_the_mod_in_its_simulations(scratch):
    """Where captures cost points, only a bot that plays the mod learns to hold back."""
    costly = mod_file("def after_capture(game, card): game.add_points(game.seat, -10)")
    found = play(variant("players=2,play=optional,rounds=1", "search:60,careful", mods=[costly]), "scalar", 10)
    assert found["modded"][0, MOD_POINTS, 0].sum() > found["modded"][0, MOD_POINTS, 1].sum() / 3


@pytest.mark.parametrize(
    ("settings", "mods"), [("turn_limit=2", []), ("wave_limit=1", []), ("", ["few_captures"]), ("", ["specials_first"])]
)
def test_search_never_rules_out_a_card_that_a_player_holds(settings, mods):
    for game in range(10):
        for live in decisions(dealt_game(variant(settings, "greedy", mods=mods), game=game)):
            for seat in {1, 2, 3, 4} - {live.mover}:
                lacks = live.at["lacks"][seat - 1].tolist()
                assert not any(card in cards_in(lacks[place]) for place, card in enumerate(live.hand(seat)))


def test_the_game_answers_as_the_position_stands(scratch):
    source = """
def check(game, card, slot, corner):
    target = game.table_card(slot)
    assert not game.is_free(slot, corner) and not game.in_pile(game.seat, target) and game.laid > 0
    assert game.is_special(card) == (card >= 48) == game.is_joker(game.centre(card)) == (game.series(card) < 0)
    assert (game.series(card) == game.series_named("Pesce")) == (12 <= card < 24)
    assert (game.centre(card) == game.figure_named("tipo03")) == (card % 12 == 2 and card < 48)
    shown = game.corner(target, corner)
    game.memo[0] += shown == game.centre(card)

def after_move(game, card, slot, corner):
    check(game, card, slot, corner)

def score(game, seat):
    return game.memo[0] * (seat == game.starter) + 100 * game.round * (game.points(seat) > 0) - game.total(seat) // 50
"""
    played, totals = variant("starter=rotate", mods=[mod_file(source)]), np.zeros(4, int)
    cards = played.deck.cards
    for number, told in enumerate(tell_game(played, 1, 1).rounds, 1):
        before = [told.deal, *(step.layout for step in told.steps)]
        laid = [(step.facts, layout) for step, layout in zip(told.steps, before, strict=False) if step.deed == "move"]
        matches = sum(
            cards[m["card"]].centre == cards[at.table[m["slot"] - 1].card].corners[m["corner"] - 1] for m, at in laid
        )
        for seat, score in enumerate(told.scores, 1):
            wanted = matches * (seat == number) + 100 * number * (score.parts["tipi"] + score.parts["specials"] > 0)
            assert score.parts["mods"] == wanted - totals[seat - 1] // 50
        totals += [score.total for score in told.scores]


def test_negative_scores_reach_every_table_and_chart(scratch):
    study = spiaggia.run(games=300, mods="hand_penalty", settings={"hand_penalty.tipo": 5})
    summary, rounds, scores = study.summary(), study.table("rounds"), study.table("games")["score"].to_numpy()
    assert summary["metrics"]["score_1"]["low"] < scores[::4].mean() < summary["metrics"]["score_1"]["high"] < 0
    assert summary["metrics"]["mod_points"]["value"] == pytest.approx(rounds["mod_points"].to_numpy().sum() / 900)
    assert (
        sum(rounds[name].to_numpy() for name in rounds.column_names if name.endswith("_points")).tolist()
        == rounds["score"].to_pylist()
    )
    assert sum(summary["histograms"]["negative_scores"][0]) == (scores[::4] < 0).sum()
    assert "−20" in study.report().read_text(encoding="utf-8")


def test_stolen_cards_are_not_captures(scratch):
    study = spiaggia.run(games=1, mods="special_steals")
    moves = [
        event for told in study.replay(1)["rounds"] for event in told["events"] if event.get("captured") is not None
    ]
    captures = study.table("rounds")["captures"].to_numpy().reshape(3, 4).sum(axis=0)
    assert captures.tolist() == [sum(move["mover"] == seat for move in moves) for seat in (1, 2, 3, 4)]


def test_the_environment_plays_mods_and_can_be_copied():
    game = env({"few_captures.most": 1, "teams": 2, "target_score": 5}, mods=["few_captures", "hand_penalty"])
    game.reset(seed=3)
    paid = []
    for one in (copy.deepcopy(game), pickle.loads(pickle.dumps(game)), game):
        rewards = {}
        for agent in one.agent_iter():
            seen, rewards[agent], over, _, _ = one.last()
            assert one.observation_space(agent).contains(seen)
            one.step(None if over else int(seen["action_mask"].argmax()))
        paid.append(rewards)
    assert paid[0] == paid[1] == paid[2] and rewards["seat_1"] == rewards["seat_3"] != rewards["seat_2"]
