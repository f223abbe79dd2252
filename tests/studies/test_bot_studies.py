"""The bots' strength, tournaments, the ladder, training, and users' own bots."""

from collections import Counter
from pathlib import Path

import pytest

import spiaggia
from folders import findings, rows
from pages import blocks
from spiaggia.studies.kinds.tournament import seatings

BOT = """
import pathlib
pathlib.Path("loaded").touch()

def lucky(observation, moves):
    return observation.random.choice(moves)

def cheat(observation, moves):
    return (99, 1, 1)

def crash(observation, moves):
    return 1 / 0
"""


def share_against(bot, rival, games):
    return spiaggia.tournament(bots=[bot, rival, rival, rival], games=games, keep="none").summary()["bots"][0][
        "win_share"
    ]


def test_each_bot_beats_the_one_below(scratch):
    assert 0.82 < share_against("greedy", "random", 3000)["value"] < 0.88
    assert share_against("careful", "greedy", 10_000)["low"] > 0.295
    assert share_against("search:32", "greedy", 25)["low"] > 0.4


@pytest.mark.parametrize("bots", ["greedy,greedy", "random,random,random,random", "careful," * 5 + "careful"])
def test_identical_bots_tie_while_a_plain_run_shows_the_seat_advantage(command, bots):
    for bot in command(f"tournament --bots {bots} --games 500 --json").json()["bots"]:
        assert bot["win_share"]["value"] == pytest.approx(0.25)
        assert [duel["value"] for duel in bot["head_to_head"].values()] == pytest.approx([0.5] * bots.count(","))
    assert command("run --games 5000 --json").json()["metrics"]["first_seat_edge"]["low"] > 0.03


@pytest.mark.parametrize(("entrants", "players", "count"), [(2, 4, 6), (3, 4, 36), (4, 4, 24), (5, 3, 60), (2, 3, 6)])
def test_every_entrant_has_every_seat_equally_often(entrants, players, count):
    tables = list(seatings(entrants, players))
    assert len(set(tables)) == len(tables) == count
    held = Counter(pair for table in tables for pair in enumerate(table))
    assert len(held) == entrants * players and len(set(held.values())) == 1


def test_a_tournaments_unit_is_the_deal(scratch):
    study = spiaggia.tournament(bots="greedy,careful", games=400)
    table = study.table("games").to_pandas()
    by_deal = table[table.bot == "careful"].groupby("game").win.mean()
    share = study.summary()["bots"][1]["win_share"]
    assert share["value"] == pytest.approx(by_deal.mean())
    assert (share["high"] - share["low"]) / 2 == pytest.approx(1.966 * by_deal.sem(), rel=0.01)


def test_the_ladder_ranks_rules_by_depth(command):
    base, bare = command("ladder --bots random,greedy,careful --vs recycle=false --games 1500 --json").json()["ladders"]
    assert (base["rank"], bare["rank"]) == (1, 2) and bare["depth_difference"]["high"] < 0
    assert base["depth"]["value"] == pytest.approx(sum(step["doublings"]["value"] for step in base["steps"]))
    wide, narrow = (step["sources"] for step in base["steps"])
    assert sum(part["value"] for part in wide.values()) == pytest.approx(1)
    assert wide["player"]["low"] > narrow["player"]["high"]


def test_training_improves_bad_weights(command, scratch):
    (scratch / "bad.toml").write_text("Joker-Corner-Used = 10\njoker_spent = '20'\ncapture_in_reach = -10")
    found = command("train --bots careful:bad.toml --generations 3 --games 400 --out trained --json").json()
    assert found["results"][1]["win_share"]["low"] > 0.3
    assert command("run --games 10 --bots careful:trained/weights.toml").status == 0
    (scratch / "slip.toml").write_text("captrue = 1\nbeach = 500")
    said = command("run --bots careful:slip.toml")
    assert said.status == 2 and "Did you mean 'capture'" in said.err and "0 to 20" in said.err


def test_a_stored_run_never_loads_its_bots_code(command, scratch):
    (scratch / "my bot.py").write_text(BOT)
    for out in ("run", "same"):
        assert command("run --games 6 --out", out, "--bots", "my bot.py:lucky,random,greedy,careful").status == 0
    assert rows("run", "rounds").equals(rows("same", "rounds"))
    (scratch / "loaded").unlink()
    assert command("replay run --game 5 --json").json()["checked"]
    for words in ("summary run", "verify run", "report run", "export run --to s.csv"):
        assert command(words).status == 0
    next(Path("run/games").iterdir()).unlink()
    assert "--load-bots" in command("verify run --repair").err
    assert not (scratch / "loaded").exists()
    assert command("verify run --repair --load-bots").status == 0 and findings("run") == findings("same")
    (scratch / "my bot.py").write_text(BOT + "# changed")
    assert "have changed" in command("run --games 9 --out run --bots", "my bot.py:lucky,random,greedy,careful").err


def test_a_bot_may_be_a_module_or_a_function_in_any_study(command, scratch):
    (scratch / "beach_bots.py").write_text(BOT)
    assert (
        command("tournament --bots beach_bots:lucky,greedy --players 2 --games 2 --json").json()["bots"][0]["name"]
        == "beach_bots:lucky"
    )
    assert "cannot call a Python bot" in command("run --bots beach_bots:lucky --engine lanes").err
    assert "Did you mean 'lucky'" in command("run --bots beach_bots:luky").err
    stopper = spiaggia.run(bots=lambda observation, moves: spiaggia.STOP, settings={"play": "optional"}, games=3)
    assert stopper.summary()["metrics"]["stalemate_rate"]["value"] == 1


@pytest.mark.parametrize(("name", "message"), [("cheat", "not a legal move"), ("crash", "ZeroDivisionError")])
def test_a_faulty_bot_is_named_with_the_game_and_the_position(command, scratch, name, message):
    (scratch / "bot.py").write_text(BOT)
    said = command(f"run --games 5 --bots bot.py:{name}")
    assert said.status == 1 and "Traceback" not in said.err
    for words in (f"bot.py:{name}", message, "game 1, round 1", "Hand: [", "Table: card"):
        assert words in said.err


def test_the_example_bot_in_the_docs_beats_random(command, scratch):
    (scratch / "bot.py").write_text(blocks("bots.md", "python")[0])
    found = command(
        "tournament --bots bot.py:collector,random --players 2 --set stalemate=redeal_table --games 10 --json"
    )
    assert found.json()["bots"][0]["win_share"]["low"] > 0.5
