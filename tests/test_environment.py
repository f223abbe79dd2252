"""The PettingZoo environment."""

import copy
import importlib
import pickle
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from helpers import DATA, barren_deck, dealt_game, variant
from pages import blocks
from spiaggia.environment import env
from spiaggia.errors import InputError
from spiaggia.game.deck import Card, Deck
from spiaggia.story.replay import tell_game

RULES = [None, {"players": 2, "play": "optional", "stalemate": "swap_hands"}, {"players": 8, "table_size": 6}]
# PettingZoo advises against dictionary observations, except in its own card games.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


def finish(game, choose):
    """Each agent's reward and total."""
    ends = {}
    for agent in game.agent_iter():
        observation, reward, over, _, info = game.last()
        if over:
            ends[agent] = reward, info["total"]
        game.step(None if over else choose(agent, observation["action_mask"]))
    return [ends[agent] for agent in game.possible_agents]


@pytest.mark.parametrize("rules", RULES)
def test_pettingzoos_api_test_passes(rules):
    game = env(rules)
    for seed, agent in enumerate(game.possible_agents):
        game.action_space(agent).seed(seed)
    api_test(game, num_cycles=150)


@pytest.mark.parametrize("rules", RULES)
def test_pettingzoos_seed_test_passes(rules):
    seed_test(lambda: env(rules), num_cycles=50)


def test_episodes_are_the_games_of_a_run():
    game = env({"play": "optional"})
    for number, seed in ((1, 7), (2, None)):
        story = tell_game(variant("play=optional"), 7, number).to_json()
        moves = iter(move for told in story["rounds"] for move in told["moves"])

        def choose(agent, mask, moves=moves):
            move = next(moves)
            action = 56 * 12 if "stop" in move else 12 * move["card"] + 4 * move["slot"] + move["corner"] - 5
            assert agent == f"seat_{move['seat']}" and mask[action]
            return action

        game.reset(seed=seed)
        wins = [(seat in story["winners"]) / len(story["winners"]) for seat in range(1, 5)]
        assert finish(game, choose) == list(zip(wins, story["totals"], strict=True))


def test_an_observation_shows_the_own_hand_and_the_table_and_only_the_mover_has_actions():
    game, live = env(), dealt_game(variant(), seed=3)
    game.reset(seed=3)
    seen = game.observe("seat_2")
    rows, counts = seen["observation"][: 13 * 56].reshape(13, 56), seen["observation"][13 * 56 :]
    expected = [(0, card) for card in sorted(live.hand(2))] + list(enumerate((s.card for s in live.slots()), 8))
    assert list(map(tuple, np.argwhere(rows))) == expected
    assert counts.tolist() == [*[1] * 12, *[4] * 4, *[0] * 4, 3, 3, 3, 1, 37, 0, 0, 0, 0]
    assert not seen["action_mask"].any()
    assert game.observe("seat_1")["action_mask"].sum() == len(live.legal_moves())


def test_a_game_without_a_move_is_over_at_once_and_the_win_is_shared():
    game = env(deck=barren_deck())
    game.reset(seed=1)
    assert finish(game, None) == [(0.25, 0)] * 4


def test_rounds_without_a_move_are_skipped():
    deck = Deck("sparse", [*barren_deck(40).cards, Card("", "lido", ("b",) * 4)])
    game, rounds = env({"rounds": 20, "players": 2}, deck), []

    def choose(agent, mask):
        rounds.append(game.unwrapped.observation_of(agent).round)
        return mask.argmax()

    game.reset(seed=1)
    finish(game, choose)
    told = tell_game(variant("rounds=20,players=2", deck=deck), 1, 1).to_json()["rounds"]
    assert rounds == [number for number, round_ in enumerate(told, 1) if round_["moves"]]
    assert 0 < len(rounds) < 20


@pytest.mark.parametrize("action", [None, -1, 56 * 12, 10**6, 1.5, "a"])
def test_an_illegal_action_is_refused(action):
    game = env()
    game.reset(seed=3)
    with pytest.raises(InputError, match="not legal for seat_1"):
        game.step(action)


def test_ansi_rendering_gives_the_movers_view():
    game = env("printed", render_mode="ansi")
    game.reset(seed=3)
    assert "Your hand: " in game.render()
    with pytest.raises(InputError, match="render_mode"):
        env(render_mode="human")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "spiaggia.environment")
    with pytest.raises(ModuleNotFoundError, match=r"pip install .*\[pettingzoo\]"):
        importlib.import_module("spiaggia.environment")


def test_the_example_in_the_docs_runs(capsys):
    exec(blocks("pettingzoo.md", "python")[0], {})
    rewards = [float(line.split()[1]) for line in capsys.readouterr().out.splitlines()]
    assert len(rewards) == 3 and sum(rewards) == pytest.approx(1)


def sights_to_the_end(game):
    seen = []
    for _ in game.agent_iter():
        observation, reward, over, _, info = game.last()
        seen.append((observation["observation"].tobytes(), reward, info))
        game.step(None if over else int(observation["action_mask"].argmax()))
    return seen


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_plays_on_by_itself_and_unseeded_copies_deal_their_own_games(clone):
    game = env({"starter": "trailing"})
    game.reset()
    for _ in range(3):
        game.step(int(game.last()[0]["action_mask"].argmax()))
    twin = clone(game)
    assert sights_to_the_end(twin) == sights_to_the_end(game)
    for original in (game, env()):
        copies = [clone(original) for _ in range(2)]
        for one in copies:
            one.reset()
        assert sights_to_the_end(copies[0]) != sights_to_the_end(copies[1])


@pytest.mark.xdist_group("choices")
def test_agents_answer_questions_and_see_only_their_own_secrets():
    game = env(deck=DATA / "five-series.csv", mods=["secret_series", "pass_left", "wash_away"], render_mode="ansi")
    api_test(game, num_cycles=300)
    game.reset(seed=1)
    inner = game.unwrapped
    for seat in (1, 2, 3, 4):
        seen, (vector, mask) = inner.observation_of(f"seat_{seat}"), game.last()[0].values()
        assert game.agent_selection == f"seat_{seat}" and "Your secret" in game.render()
        assert vector[-4:].tolist() == [seen.secrets["secret_series"], 2, 2, seen.question.line]
        offered = [inner.answers[action - len(inner.moves)] for action in mask.nonzero()[0]]
        assert offered == [("card", card) for card in sorted(seen.hand)]
        assert not game.observe(f"seat_{seat % 4 + 1}")["action_mask"].any()
        twin = pickle.loads(pickle.dumps(game))
        for one in (game, twin):
            one.step(int(mask.argmax()))
        assert twin.unwrapped.observation_of("seat_1") == inner.observation_of("seat_1")
    assert offered[0][1] in inner.observation_of("seat_1").hand
