"""Questions: how bots answer them, what trying an answer may know, and where the answers are told."""

import random
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numba
import numpy as np
import pytest

import naive
import spiaggia
from agreement import WHIMS
from helpers import bot_move, dealt_game, disguise, generated_variant, play, variant
from spiaggia.bots.person import Person
from spiaggia.bots.roster import make_bot
from spiaggia.engine.card_sets import cards_in
from spiaggia.engine.live.live_game import LiveGame
from spiaggia.engine.mods.trials import best_answer
from spiaggia.engine.output.round_arrays import MOD_POINTS
from spiaggia.engine.scalar.questions import desk_of
from spiaggia.mods.loading import load_mod
from spiaggia.story.narrator import Narrator
from spiaggia.story.replay import tell_game

pytestmark = pytest.mark.xdist_group("choices")
SEARCH = make_bot("search:24")
# Each case asks seat 1 after the deal, and gives it a point if it answers well.
CASES = {
    "a sure gain": ("if game.may(1, 'gain'): game.add_points(1, 1)",),
    "a sure loss": ("if not game.may(1, 'lose'): game.add_points(1, 1)",),
    "a gain after a second question": (
        "if game.may(1, 'try') and game.choose_slot(1, (1, 2, 3)) == 3: game.add_points(1, 1)",
    ),
    "a card just drawn": (
        "game.draw(1)",
        "game.add_points(1, int(game.choose_card(1, game.hand(1)) == game.hand_card(1, 5)))",
    ),
    "its own secret": ("mine = game.deal_secret(1, 2)", "game.add_points(1, int(game.may(1, 'guess') == mine))"),
    "an answer said aloud": ("said = game.may(2, 'say')", "game.add_points(1, int(game.may(1, 'guess') == said))"),
    "a hand that it is shown": (
        "game.choose_card(1, game.hand(2))",
        "game.add_points(1, int(game.may(1, 'guess') == sum(game.hand(2)) % 2))",
    ),
    "one card that it is shown": (
        "first = game.choose_card(1, [game.hand_card(2, 1)])",
        "game.add_points(1, int(game.may(1, 'guess') == first % 2))",
    ),
    "a gain after everyone's roll": (
        "[game.add_points(seat, game.random(12)) for seat in (2, 3, 4)]",
        "game.add_points(1, int(game.may(1, 'gain')))",
    ),
    "a gain after everyone's pick": (
        "picks = [game.choose_card(2 + n % 3, game.hand(2 + n % 3)) for n in range(3)]",
        "[game.bank(2 + n, picks[n]) for n in range(3)]",
        "[game.bank(seat, game.choose_card(seat, game.hand(seat))) for seat in (2, 3, 4)]",
        "game.add_points(1, int(game.may(1, 'gain')))",
    ),
    "the card that a rival drew, of two shown": (
        "[game.bury(2, game.hand_card(2, 1)) for _ in range(3)]",
        "game.draw(2)",
        "game.add_points(1, int(game.choose_card(1, game.hand(2)) == game.hand_card(2, 2)))",
    ),
    "the card that a rival was given, of two shown": (
        "[game.bury(2, game.hand_card(2, 1)) for _ in range(3)]",
        "gift = game.hand_card(3, 1 + game.random(4))",
        "game.give(3, 2, gift)",
        "game.add_points(1, int(game.choose_card(1, game.hand(2)) == gift))",
    ),
    "a roll to come": ("game.add_points(1, int(game.may(1, 'guess') == game.random(2)))",),
    "a roll that is past": ("roll = game.random(2)", "game.add_points(1, int(game.may(1, 'guess') == roll))"),
    "a rival's hand": ("odd = sum(game.hand(2)) % 2", "game.add_points(1, int(game.may(1, 'guess') == odd))"),
    "the deck's top": (
        "said = game.may(1, 'guess')",
        "game.draw(1)",
        "game.add_points(1, int(said == game.hand_card(1, 5) % 2))",
    ),
    "a rival's secret": ("theirs = game.deal_secret(2, 2)", "game.add_points(1, int(game.may(1, 'guess') == theirs))"),
    "a rival's private pick": (
        "odd = game.choose_card(2, (0, 1))",
        "game.add_points(1, int(game.may(1, 'guess') == odd))",
    ),
}
KNOWABLE = list(CASES)[:10]


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    cases = "".join(
        f"    if game.parameters.case == {n}:\n        {'; '.join(code)}\n" for n, code in enumerate(CASES.values())
    )
    file = tmp_path_factory.mktemp("quiz") / "quiz.py"
    file.write_text(f"PARAMETERS = {{'case': 0}}\ndef after_deal(game):\n{cases}    game.end_round()\n")
    return load_mod(file)


def share_right(quiz, case, bot, games):
    mod = quiz.changed({"quiz.case": list(CASES).index(case)})
    played = replace(variant("rounds=1", f"{bot},random,random,random"), mods=(mod,))
    return play(played, "scalar", games, detailed=False)["modded"][0, MOD_POINTS, 0].mean()


@pytest.mark.parametrize("bot", ["greedy", "careful", "search:16"])
@pytest.mark.parametrize("case", CASES)
def test_a_bot_answers_well_just_where_its_seat_could_know(quiz, case, bot):
    games = 200 if ":" in bot else 2000
    wanted = 1 if case in KNOWABLE else pytest.approx(0.5, abs=2 / games**0.5)
    assert share_right(quiz, case, bot, games) == wanted


@pytest.mark.parametrize(("bot", "share"), [("random", 0.5), ("careful+slip=0.5", 0.75), ("search:16+slip=1", 0.5)])
def test_random_and_a_bot_that_slips_answer_evenly(quiz, bot, share):
    assert share_right(quiz, "a sure gain", bot, 1000) == pytest.approx(share, abs=0.06)


@numba.njit
def tried_answer(setups, stream):
    return best_answer(setups[0], desk_of(setups[0]), stream)


def permute_hidden(live, dice):
    """Change all that the asked seat cannot know, in the position and in the desk's copies of it."""
    seat, desk = live.decider, live._desks[0]
    seen = live.observe(seat)
    now = live.positions.copy()
    live.positions[0] = desk["before"]
    earlier = live.observe(seat)
    live.positions[:] = now
    in_sight = {card for one in (seen, earlier) for card in (*sum(one.hands, one.draw_pile), *sum(one.piles, ()))}
    hidden = [card for card in (*live.draw_pile(), *sum(map(live.hand, range(1, 9)), ())) if card not in in_sight]
    in_sight |= {card for slot in earlier.table for card in (slot.card, *slot.attached)}
    hidden = [card for card in hidden if card not in in_sight]
    disguise((desk["before"], desk["paused"]), hidden, seat, live.rules.players, dice)
    return len(hidden)


@pytest.mark.parametrize("number", range(12))
def test_permuting_hidden_cards_secrets_and_coming_luck_changes_no_answer(number):
    played = generated_variant(number + 400, large=number % 3 == 0) if number > 3 else variant()
    people = (Person("you"),) * played.rules.players
    played = replace(played, rules=replace(played.rules, reshuffle=False), bots=people, mods=(WHIMS,))
    live, dice, permuted = dealt_game(played, game=number), random.Random(number), 0

    def answers():
        return tried_answer(live.setups, np.array([1, 2, 3, 4], np.uint16)), live.searched_answer(SEARCH)

    while not live.round_over and permuted < 400:
        if live.question:
            true, before = live._desks.copy(), answers()
            permuted += 1 + permute_hidden(live, dice)
            assert answers() == before
            live._desks[:] = true
        live.choose(dice.choice(live.choices()))
    assert permuted or not live.decisions


def questions_in(played, games):
    """Each question of some games, with the piles as it was asked."""
    stories = (tell_game(played, 1, game) for game in range(1, games + 1))
    return [step for story in stories for told in story.rounds for step in told.steps if step.deed == "choice"]


def test_careful_steals_the_card_that_adds_most_to_its_lead():
    played = variant("teams=2", "careful", mods=["thief"])
    asked = [step for step in questions_in(played, 10) if step.facts["asked"] == "card"]
    for step in asked:
        piles, thief = list(map(set, step.layout.piles)), step.facts["seat"] - 1

        def gain(victim, card, piles=piles, thief=thief):
            changes = ((piles[thief] | {card}, piles[thief]), (piles[victim], piles[victim] - {card}))
            return sum(
                naive.score(played.rules, played.deck, a) - naive.score(played.rules, played.deck, b)
                for a, b in changes
            )

        gains = {card: gain(victim, card) for victim in range(1 - thief % 2, 4, 2) for card in piles[victim]}
        assert gains[step.facts["answer"]] == max(gains.values())
    assert len(asked) > 50


def test_equal_answers_are_taken_equally_often_and_careful_keeps_its_jokers(scratch):
    Path("point.py").write_text("def after_deal(game): game.add_points(game.choose_seat(1, game.rivals(1)), -1)")
    fines = play(variant("rounds=1", "careful", mods=["point.py"]), "scalar", 3000)["modded"][0, MOD_POINTS]
    assert fines.sum(axis=1) == pytest.approx([0, -1000, -1000, -1000], abs=100)
    assert max(step.facts["answer"] for step in questions_in(variant(bots="careful", mods=["pass_left"]), 10)) < 48


def test_search_draws_the_other_seats_secrets_afresh():
    live = dealt_game(variant(bots="careful", mods=["secret_series"]))
    seen = live.observe(live.mover)
    secrets = seen.sample_worlds(400).positions["secrets"][:, 0, :4]
    assert seen.secrets == {"secret_series": secrets[0, live.mover - 1]}
    assert [len(set(column)) for column in secrets.T] == [1 if seat == live.mover else 4 for seat in range(1, 5)]
    move, hidden = live.compiled_move(SEARCH), seen._lookahead.hidden.tobytes()
    live.at["secrets"][0, :4][np.arange(4) != live.mover - 1] ^= 1
    assert (live.compiled_move(SEARCH), live.observe(live.mover)._lookahead.hidden.tobytes()) == (move, hidden)


def test_what_each_seat_knows_as_cards_change_hands(scratch):
    source = """
def after_deal(game):
    game.choose_card(3, game.hand(1))
    game.choose_card(2, game.hand(1))
    game.give(1, 2, game.choose_card(1, game.hand(1)))
    game.may(1, "go on")
    game.bury(2, game.choose_card(4, game.hand(2)))
    game.bank(3, game.hand_card(3, 1))
    game.may(1, "go on")
"""
    Path("hands.py").write_text(source)
    live = dealt_game(replace(variant(mods=["hands.py"]), bots=(Person("you"),) * 4))

    def known_in_hands():
        return [[sum(card is not None for card in hand) for hand in live.observe(seat).hands] for seat in (1, 2, 3, 4)]

    assert known_in_hands() == [[4, 0, 0, 0], [0, 4, 0, 0], [4, 0, 4, 0], [0, 0, 0, 4]]
    for _ in range(3):
        live.choose(live.choices()[0])
    assert known_in_hands() == [[3, 1, 0, 0], [3, 5, 0, 0], [0, 0, 4, 0], [0, 0, 0, 4]]
    live.choose(True)
    live.choose(buried := live.choices()[0])
    assert known_in_hands() == [[3, 0, 0, 0], [3, 4, 0, 0], [0, 0, 3, 0], [0, 4, 0, 4]]
    assert [live.observe(seat).draw_pile[-1] for seat in (1, 2, 3, 4)] == [None, buried, None, buried]


@pytest.mark.parametrize("game", range(8))
def test_under_every_action_no_world_loses_a_card_and_no_hand_holds_one_that_it_lacks(game):
    live = dealt_game(replace(variant(bots="greedy"), mods=(WHIMS,)), game=game)
    while not live.round_over:
        world = live.observe(live.mover).sample_worlds(1).observe()
        assert sorted(sum(world.hands, world.draw_pile)) == sorted(
            sum(map(live.hand, (1, 2, 3, 4)), tuple(live.draw_pile()))
        )
        for seat in {1, 2, 3, 4} - {live.mover}:
            assert not any(card in cards_in(live.at["lacks"][seat - 1, n]) for n, card in enumerate(live.hand(seat)))
        live.make(bot_move(live))


def test_everyone_remembers_the_card_that_they_passed():
    live = dealt_game(replace(variant(mods=["pass_left"]), bots=(Person("you"),) * 4))
    passed = []
    while live.question:
        passed.append(live.choices()[0])
        live.choose(passed[-1])
    assert [live.observe(seat).hands[seat % 4] for seat in (1, 2, 3, 4)] == [(one, None, None, None) for one in passed]


def test_naming_a_card_shows_none_and_a_person_is_told_of_a_single_look(command):
    source = """
def after_deal(game):
    held = game.hand(2)
    game.add_points(1, int(game.choose_card(1, range(game.cards)) in held))
    game.choose_card(1, [game.hand_card(3, 1)])
    game.may(1, "go on")
"""
    Path("fish.py").write_text(source)
    played = variant("rounds=1", "careful", mods=["fish.py"])
    assert play(played, "scalar", 500)["modded"][0, MOD_POINTS, 0].mean() == pytest.approx(4 / 49, abs=0.04)
    live = LiveGame(replace(played, bots=(Person("you"),) * 4), 1)
    live.start_game(0)
    live.start_round(settle=False)
    steps = []
    Narrator(live, steps.append, viewer=1)
    live.settle()
    assert set(live.observe(1).draw_pile) == set(live.observe(1).hands[1]) == {None}
    live.choose(0)
    assert steps[-1].text.startswith("Mod fish: you saw ") and f"#{live.hand(3)[0]}." in steps[-1].text


def test_answers_that_no_world_explains_are_counted_in_a_warning(command):
    source = "def after_deal(game):\n    game.add_points(2, game.random(20000) - 10000)\n    game.may(1, 'go on')"
    Path("rare.py").write_text(source)
    (warning,) = command("run --mod rare.py --games 10 --json").json()["warnings"]
    assert re.match(r"Bots gave (2\d|30) of their answers at random", warning)
    assert warning in " ".join(command("mod check rare.py --games 10").err.split())


def test_endless_washing_stops_after_100_and_the_round_ends(scratch):
    Path("tide.py").write_text("def after_move(game, card, slot, corner):\n    game.wash(slot)")
    study = spiaggia.run(
        games=20, mods="tide.py", deck=spiaggia.draw_deck("even", 1, specials=40), settings={"rounds": 1}
    )
    washes = [sum(e.get("action") == "washes" for e in study.replay(game)["rounds"][0]["events"]) for game in (1, 2)]
    moves = study.summary()["metrics"]["moves"]
    assert washes == [100, 100] and moves["low"] < moves["value"] < moves["high"]


def test_banked_cards_are_not_captures(scratch):
    Path("bank.py").write_text("def after_deal(game):\n    game.bank(1, game.hand_card(1, 1))\n    game.end_round()")
    study = spiaggia.run(games=20, mods="bank.py")
    metrics = study.summary()["metrics"]
    assert (metrics["captures"]["value"], metrics["largest_pile"]["value"]) == (0, 1)
    assert set(study.table("rounds")["captures"].to_pylist()) == {0}
    assert {card["captured"]["value"] for card in spiaggia.cards(games=20, mods="bank.py").summary()["cards"]} == {0}


def test_lists_are_lists_and_short_ones_ask_nothing(command):
    source = """
def before_turn(game):
    hand, rivals = game.hand(game.seat), game.rivals(game.seat)
    hand.append(55)
    assert hand[0] == game.hand_card(game.seat, 1) and len(hand + game.pile(1)) == len(hand) + game.pile_size(1)
    assert rivals == [seat for seat in (1, 2, 3, 4) if (seat - game.seat) % 2] and game.team(3) == 1
    nobody = [seat for seat in game.rivals(game.seat) if seat > 9]
    assert game.choose_seat(1, nobody) == -1 and game.choose_card(2, [7, 7]) == 7 and game.secret(1) == -1
    game.add_points(1, game.choose_slot(1, range(2, 3)) + game.choose_card(1, []) + game.choose_seat(1, ()))
"""
    Path("lists.py").write_text(source)
    said = command("mod check lists.py --games 5 --set teams=2 --json")
    assert said.json()["questions"] == [] and "no question was ever asked" in said.err


@pytest.mark.parametrize("bots", ["careful", "search:8,random,casual,greedy"])
def test_the_table_the_replay_and_mod_check_have_the_same_answers(command, bots):
    flags = f"--bots {bots} --games 3 --seed 4"
    command(f"run --mod wash_away {flags} --out run")
    study, fields = spiaggia.open_study("run"), ("turn", "seat", "mod", "line", "question", "answer")
    told = [
        (game, round_["round"], event["asked"], len(event["options"]), *(event[field] for field in fields))
        for game in (1, 2, 3)
        for round_ in study.replay(game)["rounds"]
        for event in round_["events"]
        if event["kind"] == "choice"
    ]
    rows = study.query(f"SELECT game, round, kind, options, {', '.join(fields)} FROM choices").to_pylist()
    assert [tuple(row.values()) for row in rows] == told
    taken = Counter((row["kind"], row["answer"]) for row in rows)
    may, slot = command(f"mod check wash_away {flags} --json").json()["questions"]
    assert (
        may["answers"] == {"yes": taken["may", 1], "no": taken["may", 0]}
        and may["question"] == "wash away a table card"
    )
    assert slot["answers"] == {str(answer): times for (kind, answer), times in taken.items() if kind == "slot"}
    assert "said yes to 'wash away a table card'" in command("replay run").out


def test_the_table_holds_any_number_of_questions(scratch):
    Path("nag.py").write_text("def after_deal(game):\n    for _ in range(90):\n        game.may(2, 'nod')")
    assert spiaggia.run(games=2, mods="nag.py", bots="random").table("choices").num_rows == 2 * 3 * 90
    assert spiaggia.run(games=2).table("choices").num_rows == 0


BOTS = """
def old(seen, moves):
    return moves[0]

def new(seen, moves, question=None):
    assert question == seen.question
    assert question is None or (question.seat, moves) == (seen.seat, list(question.options))
    return moves[-1]

def wrong(seen, moves, question):
    return 99 if question else moves[0]
"""


def test_a_python_bot_is_asked_if_it_takes_a_question_and_is_replayed_without_its_code(command):
    Path("bots.py").write_text(BOTS)
    found = command(
        "run --mod pass_left --bots bots.py:new,bots.py:old,careful,random --games 4 --out run --json"
    ).json()
    assert [note for note in found["notes"] if "careful answers" in note] == [
        "The bot bots.py:old has no `question` parameter, so careful answers the mods' questions for it."
    ]
    assert command("run --mod pass_left --bots bots.py:new,bots.py:old,careful,random --games 6 --out run").status == 0
    failed = command("run --mod pass_left --bots bots.py:wrong --games 1")
    assert failed.status == 1 and "gave 99 when the mod pass_left asked" in failed.err and "options: [" in failed.err
    Path("bots.py").unlink()
    study = spiaggia.open_study("run")
    asked = [event for event in study.replay(6)["rounds"][0]["events"] if event["kind"] == "choice"]
    assert asked[0]["answer"] == asked[0]["options"][-1] and study.table("choices").num_rows == 6 * 3 * 4


def test_a_released_mods_own_before_turn_is_still_a_helper(scratch):
    Path("old.py").write_text(
        "def before_turn(game, n):\n    game.add_points(1, n)\ndef after_deal(game):\n    before_turn(game, 2)"
    )
    found = spiaggia.run(games=2, mods="old.py").summary()
    assert found["metrics"]["mod_points"]["value"] == 2 and "not the hook" in found["warnings"][0]


def test_special_steals_keeps_its_source_and_says_that_it_robs_partners(command):
    assert "partner" in load_mod("special_steals").rule and "partner" in command("mod new --from special_steals").out
    assert "partner" not in load_mod("special_steals").source  # by which stored folders know it as a shipped mod
