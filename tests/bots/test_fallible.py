"""Bots that miss, slip and forget, and the named players."""

import random
from pathlib import Path

import numpy as np
import pytest

import spiaggia
from agreement import check
from helpers import ENGINES, bot_move, dealt_game, decisions, generated_variant, play, variant
from spiaggia.bots.roster import make_bot, stored_bot
from spiaggia.engine.encoding import encode_all_as
from spiaggia.engine.scalar.imagining import deal_again
from spiaggia.story.replay import tell_game
from spiaggia.studies.comparison.line_ups import LINE_UPS, seating_count, seatings


def fallible(dice):
    chances = (dice.choice((0, 0.05, 0.3, 0.9, 1)) for _ in range(2))
    return "{}+miss={}+slip={}+memory={}".format(
        dice.choice(("random", "greedy", "careful")), *chances, dice.choice((0, 3, 12, 30, "all"))
    )


@pytest.mark.parametrize("number", range(60))
def test_both_engines_give_the_same_rows_within_the_rules(number):
    dice = random.Random(number)
    check(
        generated_variant(number, [fallible(dice) for _ in range(1 + number % 3)], on_lanes=True),
        number,
        ENGINES,
        followed=[0],
    )


@pytest.mark.parametrize(
    "bots", ["child", "casual", "sharp", "search:12+miss=0.3+slip=0.2+memory=6,search:12,casual,random"]
)
def test_the_printed_game_too(bots):
    check(variant(bots=bots), 1, ENGINES, games=4 if "search" in bots else 300, followed=[0, 3])


def test_options_at_their_defaults_change_nothing():
    assert make_bot("Careful + slip=0+memory=all+MISS=0%") == make_bot("careful")
    bot = make_bot("casual+memory=8+miss=20%")
    assert bot.name == "casual+miss=0.2+memory=8" and stored_bot(bot.to_json()) == bot == make_bot(bot.name)


def test_each_corner_is_overlooked_on_its_own_with_the_chance_given():
    live = dealt_game(variant("table_size=6", "greedy+miss=0.25"))
    seen = np.array([(bot_move(live), int(live.at["seen"]))[1] for _ in range(8000)])[:, None] >> np.arange(24) & 1
    assert np.abs(seen.mean(axis=0) - 0.75).max() < 0.02
    assert np.abs(np.corrcoef(seen.T) - np.eye(24)).max() < 0.05


def test_a_bot_that_always_slips_plays_like_a_random_one():
    slipping, plain = (
        play(variant(bots=bots), "lanes", 4000)["totals"].mean() for bots in ("careful+slip=1", "random")
    )
    assert slipping == pytest.approx(plain, rel=0.03)


@pytest.mark.parametrize("memory", [0, 5, 16])
def test_a_searcher_places_only_the_last_cards_to_go_under(memory):
    played, checked = variant(bots="greedy"), 0
    setups = encode_all_as(played, make_bot(f"search+memory={memory}"))
    for live in decisions(dealt_game(played, game=1)):
        if live.at["top"] > 56 and len(deck := live.draw_pile()) > memory + 3:
            worlds = np.zeros(40, live.positions.dtype)
            deal_again(setups, live.positions, worlds, np.zeros(4, np.uint16), checked)
            ring = np.arange(live.at["top"], live.at["bottom"]) % len(live.at["deck"])
            assert (worlds["deck"][:, ring] == deck).all(axis=0).tolist() == [False] * (len(deck) - memory) + [
                True
            ] * memory
            checked += 1
    assert checked > 10


def test_the_named_players_come_weakest_first(scratch):
    summary = spiaggia.ladder(bots="child,casual,sharp,careful", games=20_000).summary()
    assert all(step["win_share"]["low"] > 0.25 for step in summary["ladders"][0]["steps"])
    assert any("assumed, not measured" in note for note in summary["notes"])


def test_a_replay_shows_what_was_overlooked():
    text = "\n".join(tell_game(variant(bots="child"), 1, 1).lines())
    assert "assumed, not measured" in text and "slipped" in text and "saw none to make" in text


def test_the_options_are_keys_for_every_seat(command):
    said = command(
        "compare --bots greedy,careful --players 2 --vs miss=0.5 --vs bots=random,careful+slip=0.1 --games 9 --json"
    ).json()
    assert [one["bots"] for one in said["variants"][1:]] == [
        ["greedy+miss=0.5", "careful+miss=0.5"],
        ["random", "careful+slip=0.1"],
    ]
    said = command("sweep miss=0..0.2..0.1 memory=0,all --bots careful --games 9 --json").json()
    assert said["grid"] == {"miss": ["0", "0.1", "0.2"], "memory": ["0", "all"]} and len(said["variants"]) == 6


def test_a_plus_in_a_files_name_is_no_option(scratch):
    Path("a+miss=1.py").write_text("def go(observation, moves): return moves[0]")
    Path("w+slip=1.toml").write_text("capture = 1")
    assert make_bot("a+miss=1.py:go").flaws.miss == make_bot("careful:w+slip=1.toml").flaws.slip == 0
    assert make_bot("careful:w+slip=1.toml+miss=0.5").flaws.miss == 128
    with pytest.raises(spiaggia.InputError, match="Only a built-in bot"):
        make_bot("a+miss=1.py:go+slip=0.1")


@pytest.mark.parametrize(
    ("bot", "advice"), [("greedy+miss=2", "0 to 1"), ("greedy+mis=0.1", "'miss'"), ("careful+memory=-1", "or all")]
)
def test_a_bad_option_gets_advice(bot, advice):
    with pytest.raises(spiaggia.InputError, match=advice):
        make_bot(bot)


def test_tables_say_which_findings_hold_whoever_plays(command):
    said = command("compare --vs turn_limit=6 --tables --games 2000 --out study --json").json()
    games = {one["name"]: one["games"] for one in said["tables"]["played"]}
    assert (games["children"], games["a family"], games["card counters"]) == (2000, 8000, 100)
    waits = next(one for one in said["tables"]["findings"] if one["metric"] == "longest_wait" and one["difference"])
    assert (waits["claim"], waits["verdict"]) == ("longest wait down", "holds on all tables")
    assert "--tables" in said["command"] and any("assumed" in note for note in said["notes"])
    seated = spiaggia.open_study("study").query(
        "SELECT count(*) n FROM games WHERE seating LIKE 'a family%' GROUP BY seat, bot"
    )
    assert sorted(seated["n"].to_pylist()) == [2 * 2000] * 8 + [4 * 2000] * 4  # two of the four are children
    assert command("export study --table tables --to tables.csv").status == command("report study").status == 0


@pytest.mark.parametrize("players", range(2, 9))
def test_a_mixed_line_up_keeps_its_players_and_gives_each_every_seat(players):
    one = variant(f"players={players}")
    for line_up in LINE_UPS:
        seated = [[bot.name for bot in its.bots] for _, its in seatings(one, line_up, seating_count([one], line_up))]
        assert len({tuple(sorted(names)) for names in seated}) == 1
        assert len({tuple(sorted(names)) for names in zip(*seated, strict=True)}) == 1
