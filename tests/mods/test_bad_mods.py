"""The error for a bad mod names its file and line, and says what to do."""

import os
import signal
import time
from pathlib import Path

import pytest

import spiaggia
from folders import process, wait_until
from spiaggia.mods import loops

TURN = "def after_turn(game):\n    "
ENDLESS = f"{TURN}while True:\n        game.memo[0] += 1"
REFUSED = {
    "def after_captur(game, card): pass": (1, "Did you mean 'after_capture'"),
    "def after_capture(game): pass": (1, "def after_capture(game, card)"),
    "def score(game, seat) return 1": (1, "not valid Python"),
    "import helper_beside_it": (1, "one file"),
    "PARAMETERS = {'most': 2.5}": (1, "whole number"),
    "score = 3": (1, "is a hook"),
    f"{TURN}pass\n{TURN}pass": (3, "twice"),
    f"{TURN}game.end_trun()": (2, "Did you mean 'end_turn'"),
    f"{TURN}game.end_turn": (2, "add brackets"),
    f"{TURN}game.add_power(game.parameters.many)": (2, "no parameter 'many'"),
    f"{TURN}game.add_points(1)": (2, "argument"),
    f"{TURN}game.add_points(1, 0.5)": (2, "whole numbers"),
    f"{TURN}game.add_power(game.laid())": (2, "Leave out the brackets"),
    f"{TURN}game.power = 1": (2, "cannot assign"),
    f"{TURN}game.add_power(missing)": (2, "'missing' is not defined"),
    f"{TURN}open('file')": (2, "cannot use 'open'"),
    f"{TURN}game.add_power(1 + 'a')": (2, "cannot be compiled"),
    f"{TURN}after_turn(game)": (1, "calls itself"),
    f"{TURN}help_out(game)\ndef help_out(game):\n    game.draw('me')": (4, "whole numbers"),
    f"import random\n{TURN}game.add_power(random.randint(0, 1))": (2, "game.random(n)"),
    f"import numpy as np\n{TURN}game.add_power(np.random.randint(2))": (2, "game.random(n)"),
    f"SEEN = 0\n{TURN}global SEEN\n    SEEN += 1": (4, "game.memo"),
    "def allows(game, card, slot, corner):\n    game.end_turn()\n    return True": (2, "only answers"),
    "def allows(game, card, slot, corner):\n    game.memo[0] = 1\n    return True": (2, "only answers"),
    "def allows(game, card, slot, corner):\n    if card: return False": (1, "every path"),
    "def score(game, seat): return seat / 2": (1, "whole number"),
    "def score(game, seat):\n    return game.may(seat, 'win')": (2, "Call it from before_turn or an after_ hook"),
    "def allows(game, card, slot, corner):\n    return game.choose_slot(1, [1, 2]) == slot": (2, "only answers"),
    f"{TURN}game.may(1, f'swap {{game.laid}}')": (2, "fixed words in quotes"),
    f"{TURN}game.may('swap')": (2, "argument"),
    f"{TURN}game.choose_card(1, 5)": (2, "a list of whole numbers"),
    f"{TURN}game.choose_seat(1, [1.5, 2.0])": (2, "a list of whole numbers"),
    f"{TURN}game.choose_card(1, game.pile(0.5))": (2, "game.pile takes whole numbers"),
    f"{TURN}game.has_tag(1, 'two words')": (2, "one word in quotes"),
    f"{TURN}for tag in ('a', 'b'):\n        game.has_tag(1, tag)": (3, "one word in quotes"),
    "def before_turn(game, seat): pass": (1, "def before_turn(game)"),
}
FAULTS = {
    "game.hand_size(0)": "no seat 0",
    "game.table_card(4)": "no slot 4",
    "game.is_special(56)": "no card 56",
    "game.hand_card(1, 9)": "no place 9",
    "game.memo[16] = 1": "IndexError",
    "game.steal(1, 2, game.table_card(1))": "not in the giver's pile",
    "game.bury(1, game.table_card(1))": "not in that seat's hand",
    "for _ in range(5): game.draw(1)": "eight cards",
    "game.add_points(1, 10**12)": "limit is 10,000",
    "game.add_power(-1)": "fewer than none",
    "game.random(0)": "from 1 to 65,536",
    "game.series_named('mare')": "no series 'mare'",
    "game.memo[0] = 1 // game.laid": "ZeroDivisionError",
    "raise ValueError('too early')": "ValueError: too early",
    "while True: game.add_points(1, 0)": "100 actions",
    "game.give(1, 2, game.table_card(1))": "not in that seat's hand; choose one from game.hand(seat)",
    "game.bank(1, game.hand_card(2, 1))": "not in that seat's hand",
    "for n in range(5): game.give(2 + n % 3, 1, game.hand_card(2 + n % 3, 1))": "seat 1 cannot take a card",
    "game.steal(2, 1, game.choose_card(1, game.pile(2)))": "an empty slot or choice gives -1",
    "game.choose_seat(1, [2, 5])": "no seat 5",
    "game.deal_secret(1, 0)": "from 1 to 65,536",
    "while True: game.may(1, 'go on')": "100 questions, which is the limit; make its loop end",
}


@pytest.mark.parametrize("source", REFUSED, ids=range(len(REFUSED)))
def test_a_mod_that_cannot_be_compiled_is_refused(command, scratch, source):
    Path("bad.py").write_text(source)
    said, (line, words) = command("run --games 5 --mod bad.py"), REFUSED[source]
    assert said.status == 2 and f"bad.py, line {line}: " in said.err and words in said.err, said.err
    assert len(said.err) < 350 and not Path("results").exists()


def test_a_fault_in_play_names_the_mod_the_game_and_the_position(command):
    branches = "".join(f"    if game.parameters.fault == {n}:\n        {code}\n" for n, code in enumerate(FAULTS))
    Path("bad.py").write_text(
        f"PARAMETERS = {{'fault': 0}}\ndef after_deal(game):\n    if game.round < 2: return\n{branches}"
    )
    for number, words in enumerate(FAULTS.values()):
        said = command(f"run --games 5 --mod catch_up --mod bad.py --set bad.fault={number}")
        assert said.status == 1 and words in said.err, said.err
        assert (
            "'bad' failed in after_deal" in said.err and "game 1, round 2, seat 1" in said.err and "Hand: [" in said.err
        )


@pytest.mark.parametrize(
    ("bots", "words"), [("search:20", "in a simulation from game 1"), ("bot.py:first", "in game 1")]
)
def test_a_fault_is_explained_with_any_bot(scratch, bots, words):
    Path("bad.py").write_text(f"{TURN}game.hand_size(9 if game.laid else 1)")
    Path("bot.py").write_text("def first(observation, moves): return moves[0]")
    with pytest.raises(spiaggia.ModError, match=words):
        spiaggia.run(games=2, mods="bad.py", bots=bots)


def test_no_mod_can_keep_a_round_from_ending(scratch):
    Path("stall.py").write_text(f"def allows(game, card, slot, corner): return False\n{TURN}game.skip_next()")
    metrics = spiaggia.run(games=3, mods="stall.py", settings={"stalemate": "redeal_table"}).summary()["metrics"]
    assert (metrics["rescues"]["value"], metrics["stalemate_rate"]["value"], metrics["shut_out_rate"]["value"]) == (
        100,
        1,
        1,
    )


def test_an_endless_loop_meets_a_limit(scratch, monkeypatch):
    monkeypatch.setattr(loops, "LOOP_SECONDS", 0.1)
    Path("endless.py").write_text(ENDLESS)
    with pytest.raises(spiaggia.ModError, match="loop in line 2"):
        spiaggia.run(games=2, mods="endless.py")


@pytest.mark.skipif(os.name != "posix", reason="needs SIGINT")
def test_ctrl_c_ends_an_endless_loop_on_the_main_thread(scratch):
    Path("endless.py").write_text(ENDLESS.replace("while", "print('looping')\n    while"))
    with Path("err").open("w") as err, process("mod check endless.py", stderr=err) as running:
        wait_until(lambda: "looping" in Path("err").read_text())
        time.sleep(0.1)
        running.send_signal(signal.SIGINT)
        assert running.wait(20) == 130
