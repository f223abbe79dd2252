"""Mods' actions and questions against the naive rules, move by move. Those check that cards are conserved."""

import itertools
import json
import random
from collections import deque
from dataclasses import replace

import numpy as np
import pytest

from agreement import CHAOS, WHIMS, assert_same_position
from helpers import DATA, bot_move, generated_variant, lifeguard_deck, play, variant
from naive_mods import ModdedRound
from spiaggia import load_deck
from spiaggia.bots.person import Person
from spiaggia.bots.roster import make_bots
from spiaggia.engine.live.live_game import LiveGame
from spiaggia.engine.output.round_arrays import PLAYS, STALEMATE, TURNS, End
from spiaggia.engine.scalar.events import Kind
from spiaggia.engine.scalar.questions import Topic
from spiaggia.story.layout import Layout
from spiaggia.story.narrator import Narrator

pytestmark = pytest.mark.xdist_group("choices")  # so that each mod is compiled once


def follow(played, seed, game=0):
    """Play one round beside the naive rules. People choose at random. Returns the scores, and the steps told."""
    live, dice, steps = LiveGame(played, seed), random.Random(seed), []
    asked, reshuffles = deque(), deque()
    live.start_game(game)
    live.start_round(settle=False)
    mods = list(zip((mod.source for mod in played.mods), live.at["mod_streams"].tolist(), strict=False))
    narrator = Narrator(live, steps.append)
    narrate = live.listener

    def listen(events):
        narrate(events)
        asked.extend(event.asked for event in events if event.asked)
        for index in (index for index, event in enumerate(events) if event.kind is Kind.RESHUFFLE):
            moved = itertools.takewhile(lambda later: later.kind is Kind.TO_DECK, events[index + 1 :])
            reshuffles.append([later.card for later in moved])

    def answer_questions():
        while live.question:
            live.choose(dice.choice(live.choices()))
        assert narrator.layout == Layout.of(live)

    def answer(seat, kind, options):
        question = asked.popleft()
        assert (question.seat + 1, Topic(question.topic).name.lower(), list(question.options)) == (seat, kind, options)
        return question.answer

    def choose(at, moves):
        assert not asked and not live.round_over
        assert_same_position(live, at, moves)
        move = dice.choice(live.choices()) if isinstance(played.bots[live.mover - 1], Person) else bot_move(live)
        live.choose(move)
        answer_questions()
        return None if move.stop else tuple(move)

    live.listener = listen
    live.settle()
    answer_questions()
    arguments = (played.rules, played.deck, live.order, 1, choose, lambda discards: reshuffles.popleft())
    round_ = ModdedRound(*arguments, mods=mods, answer=answer)
    round_.may_overlook = any(bot.flaws.miss for bot in played.bots)
    result = round_.play()
    assert live.round_over and not asked
    assert (End(live.at["end"]).word, list(live.totals)) == (result.end, result.scores)
    assert [set(pile) for pile in live.piles()] == result.piles
    return result.scores, steps


def whimsical(number, kinds):
    played, dice = generated_variant(number, large=number % 2 == 1), random.Random(number)
    rules = replace(played.rules, rounds=1, max_rescues=2)
    bots = tuple(dice.choice(kinds) for _ in range(rules.players))
    return replace(played, rules=rules, bots=bots, mods=dice.choice([(WHIMS,), (WHIMS, CHAOS), (CHAOS, WHIMS)]))


@pytest.mark.parametrize("number", range(60))
def test_people_and_bots_follow_the_naive_rules_under_every_action_and_question(number):
    follow(whimsical(number, [Person("you"), *make_bots("random,careful")]), number)


@pytest.mark.parametrize("number", range(60, 84))
def test_a_batch_has_the_games_that_are_followed(number):
    played = whimsical(number, make_bots("random,greedy,casual" + ",search:8" * (number % 3 == 0)))
    assert follow(played, number, game=2)[0] == play(played, "scalar", 3, number)["totals"][:, 2].tolist()


def test_the_whims_take_every_action_and_ask_every_question():
    steps = [step for seed in range(4) for step in follow(replace(variant("rounds=1"), mods=(WHIMS,)), seed)[1]]
    assert {step.facts.get("action") for step in steps} >= {"gives", "banks", "washes", "secret", "steals", "buries"}
    assert {step.facts.get("asked") for step in steps} >= {"may", "card", "seat", "slot"}


@pytest.mark.parametrize("mod", ["thief", "swap_when_stuck", "secret_series", "pass_left", "wash_away", "lifeguard"])
@pytest.mark.parametrize("settings", ["players=3", "teams=2,hand_size=7,deck_out=finish_turn"])
def test_each_expansion_follows_the_naive_rules(mod, settings):
    mods = [DATA / "lifeguard.py" if mod == "lifeguard" else mod]
    played = variant(f"{settings},rounds=1", "careful", lifeguard_deck(), mods)
    assert any(step.deed == "mod" for seed in range(25) for step in follow(played, seed)[1])


@pytest.mark.parametrize("line", (DATA / "expected-expansions.jsonl").read_text().splitlines(), ids=["thief", "five"])
def test_random_play_agrees_with_the_expected_figures(line):
    row, rounds = json.loads(line), 60_000
    deck = load_deck(DATA / row.pop("deck")) if "deck" in row else None
    played = variant(f"{row.pop('set')},rounds=1", "random", deck, [row.pop("mod")] if "mod" in row else [])
    found = play(played, "scalar", rounds, detailed=False)
    measures = {
        "plays": (found["counts"][0] >> 16 * PLAYS & 0xFFFF).sum(axis=0),
        "turns": (found["counts"][0] >> 16 * TURNS & 0xFFFF).sum(axis=0),
        "captures": found["parts"][0, :2].sum(axis=(0, 1)),
        "rescues": found["rescues"][0],
        "stalemate": found["end"][0] == STALEMATE,
        **{f"score_{seat}": scores for seat, scores in enumerate(found["totals"], 1)},
    }
    assert row.keys() == measures.keys()
    for name, (mean, its_error) in row.items():
        error = np.hypot(its_error, measures[name].std() / rounds**0.5)
        assert measures[name].mean() == pytest.approx(mean, abs=4 * error + 0.00005), name
