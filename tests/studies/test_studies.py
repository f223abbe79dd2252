"""compare, sweep, --precision, --decks, cards, tune and study files."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spiaggia
from folders import STUDIES, findings, rows
from spiaggia.engine.lanes.rounds import play_rounds
from spiaggia.store.manifest_file import manifest_text
from spiaggia.studies.kinds.tune.goals import Goal, parse_goal
from spiaggia.studies.launch.job import Job
from spiaggia.studies.launch.request import Request


def half(estimate):
    return (estimate["high"] - estimate["low"]) / 2


def test_a_variant_that_cannot_affect_play_differs_by_exactly_zero(command):
    variants = command("compare --vs max_rescues=3 --games 2000 --json").json()["variants"]
    assert variants[1]["differences"].keys() == variants[0]["metrics"].keys()
    assert all(estimate == {"value": 0, "low": 0, "high": 0} for estimate in variants[1]["differences"].values())
    assert variants[1]["clear"] == []


def test_differences_are_variant_minus_baseline_with_a_paired_interval(command):
    said = command("compare --vs prize_at=1 --games 20k --out study --all")
    assert "variant minus baseline" in said.out and not Path("study/rounds").exists()
    wins = rows("study")["win"].to_numpy().reshape(2, -1, 4)[..., 0]
    difference = findings("study")["variants"][1]["differences"]["win_share_1"]
    assert difference["value"] == pytest.approx((wins[1] - wins[0]).mean())
    assert half(difference) == pytest.approx(1.96 * (wins[1] - wins[0]).std() / 20_000**0.5, rel=0.1)
    many = spiaggia.compare([f"prize_at={n}" for n in (1, 2, 3, 5, 6)], games="20k").summary()["variants"]
    assert half(many[1]["differences"]["win_share_1"]) == pytest.approx(half(difference) * 2.576 / 1.96, rel=0.01)


def test_variants_may_be_settings_rules_files_decks_and_bots(command, scratch):
    (scratch / "mine.toml").write_text("prize_at = 1\n[for_players.3]\norder_bonus = [0, 1, 2]\n")
    spiaggia.save_deck(spiaggia.draw_deck("no-jokers", 1), scratch / "bare.csv")
    words = (
        "compare --players 3 --set prize_at=2 --vs mine.toml --vs bare.csv --vs "
        "bots=random,greedy,random --vs players=5"
    )
    _, rules, deck, bots, five = command(f"{words} --games 200 --json").json()["variants"]
    assert rules["changes"] == {"prize_at": 1, "order_bonus": [0, 1, 2]}
    assert (deck["deck"], bots["bots"]) == ("bare", ["random", "greedy", "random"])
    assert {"seat_spread", "first_seat_edge"} <= five["differences"].keys() and "win_share_1" not in five["differences"]


def test_a_sweep_ranks_skips_the_impossible_and_never_recompiles(command):
    command("run --games 1")
    compiled = list(play_rounds.signatures)
    found = command("sweep players=2..8..2 hand_size=4,7 --rank=-moves --games 300 --json").json()
    assert found["variants"][0]["name"] == "players=4,hand_size=4" and len(found["variants"]) == 7
    assert [skipped["name"] for skipped in found["skipped"]] == ["players=8,hand_size=7"]
    moves = [entry["metrics"]["moves"]["value"] for entry in sorted(found["variants"], key=lambda entry: entry["rank"])]
    assert moves == sorted(moves, reverse=True)
    assert play_rounds.signatures == compiled and len(compiled) == 1
    alone = spiaggia.run(games=300, players=2).summary()["metrics"]
    assert next(entry for entry in found["variants"] if entry["name"] == "players=2,hand_size=4")["metrics"] == alone
    assert command("summary --rank margin --json", found["folder"]).json()["ranked_by"] == "margin"


def test_precision_stops_at_one_place_for_any_thread_count(scratch):
    one, three = (spiaggia.run(precision=1, threads=n, keep="games", out=f"run{n}").summary() for n in (1, 3))
    assert findings("run1") == findings("run3") and one["games"] == three["games"] == len(rows("run1")) / 4
    assert 0.005 < max(half(one["metrics"][f"win_share_{seat}"]) for seat in range(1, 5)) <= 0.01
    capped = spiaggia.run(precision=1, games=5000, keep="games", out="capped").summary()
    assert capped["games"] == 5000 and "Did not reach" in capped["notes"][0]
    spiaggia.run(precision=1, keep="games", out="capped")
    assert findings("capped") == findings("run1")


def test_precision_on_compare_is_about_the_differences(scratch):
    found = spiaggia.compare("photo_points=3", precision=0.5).summary()
    assert max(half(found["variants"][1]["differences"][f"win_share_{seat}"]) for seat in range(1, 5)) <= 0.005
    assert half(found["variants"][0]["metrics"]["win_share_1"]) > 0.005


def test_findings_over_decks(command):
    decks = command("compare --vs stalemate=redeal_table --decks 8 --games 3000 --out study --json").json()["decks"]
    assert len({deck["family"] for deck in decks["drawn"]}) == 4
    found = {
        (f["metric"], f["difference"]): f for f in decks["findings"] if f["difference"] or f["variant"] == "baseline"
    }
    rescue = found["stalemate_rate", True]
    assert (
        rescue["verdict"] == "holds on all decks"
        and rescue["most"] < 0
        and rescue["real_spread"] > 10 * rescue["noise"]
    )
    assert found["first_seat_edge", False]["verdict"] != "holds on all decks"
    assert len(set(rows("study")["deck"].to_pylist())) == 9
    assert command("replay study --json --variant", f"baseline on {decks['drawn'][2]['name']}").json()["checked"]


def test_a_sweep_follows_its_ranked_metric_over_decks(scratch):
    found = spiaggia.sweep("recycle=all", rank="big_pile_rate", decks=4, games=2000).summary()["decks"]["findings"]
    levels = [one for one in found if one["metric"] == "big_pile_rate" and not one["difference"]]
    assert [one["verdict"] for one in levels] == ["depends on the deck", "no clear spread"]
    assert levels[0]["least"] > 0 == levels[1]["most"]  # without recycling, a round has at most 11 captures


def test_cards_agree_with_replays(scratch):
    study = spiaggia.cards(games=25, players=3, settings={"prize_to": "pile"}, bots="random")
    found, deck = study.summary(), spiaggia.default_deck()
    rounds = [told for game in range(1, 26) for told in study.replay(game)["rounds"]]
    locked = [told["events"][-1]["table"] for told in rounds if told["end"] == "stalemate"]
    hands = [(hand, score) for told in rounds for hand, score in zip(told["hands"], told["scores"], strict=True)]
    for number in (0, 17, 55):
        card = found["cards"][number]
        captures = [any(event.get("captured") == number for event in told["events"]) for told in rounds]
        assert card["captured"]["value"] == pytest.approx(np.mean(captures))
        assert card["blocks"]["value"] == pytest.approx(
            np.mean([any(s["card"] == number for s in table) for table in locked])
        )
        held, others = ([score for hand, score in hands if (number in hand) == side] for side in (True, False))
        assert card["opening_effect"]["value"] == pytest.approx(np.mean(held) - np.mean(others))
    free = [
        {deck.cards[s["card"]].corners[c] for s in table for c in range(4) if s["attached"][c] is None}
        for table in locked
    ]
    for figure in found["figures"]:
        assert figure["blocks"]["value"] == pytest.approx(np.mean([figure["figure"] in figures for figures in free]))


def test_tune_removes_a_seat_advantage_and_run_accepts_its_files(command):
    found = command(
        "tune --goal seats=2 --allow order_bonus --allow photo_points=0 --games 10k --out tuned --json"
    ).json()
    assert found["met"] and list(found["winner"]["changes"]) == ["order_bonus"]
    assert found["trade_offs"][0]["goals"][0]["status"] == "missed"
    again = command(
        "run --rules tuned/rules.toml --deck tuned/deck.csv --seed 99 --games 50k --keep none --tolerance 2 --json"
    )
    assert again.json()["fairness"]["verdict"] == "fair"


def test_tune_joins_separate_cures_when_the_budget_is_short(scratch):
    allow = ["stalemate", "starter", "photo_points=0,1", "series_points=0,1", "corners=even"]
    found = spiaggia.tune(["seats=2", "stalemates<0.5%"], allow, players=3, trials=20, games=4000).summary()
    assert found["met"] and found["winner"]["changes"] == {"stalemate": "redeal_table", "starter": "rotate"}


def test_tune_can_change_the_corners_and_says_when_nothing_meets_the_goals(scratch):
    study = spiaggia.tune("stalemates>20%", "corners=no-jokers", games=500)
    assert study.summary()["met"]
    tuned = spiaggia.load_deck(study.path / "deck.csv")
    assert not {corner for card in tuned.cards for corner in card.corners} & set(tuned.jokers)
    hopeless = spiaggia.tune("minutes=40..50", "prize_at=0,1", games=500).summary()
    assert not hopeless["met"] and "Nothing tried meets the goals" in hopeless["findings"][0]


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        ("seats=0,5", ("seats", None, 0.005)),
        ("Stalemates < 0.1%", ("stalemate_rate", None, 0.001)),
        ("minutes=8..12", ("minutes", 8, 12)),
        ("margin>=3", ("margin", 3, None)),
    ],
)
def test_goals_are_read(text, goal):
    assert parse_goal(text, 4) == Goal(*goal)


@pytest.mark.parametrize("kind", STUDIES)
def test_every_study_runs_again_from_its_own_file(command, kind):
    said = command(f"{STUDIES[kind]} --out first")
    assert said.status == 0 and "reconstructed" in said.out
    assert command("study first/study.toml --out second --threads 1").status == 0
    assert findings("second") == findings("first") and findings("first")["findings"]
    assert rows("second").equals(rows("first"))


def test_a_study_file_is_read_as_people_type_it(command, scratch):
    (scratch / "città").mkdir()
    (scratch / "città" / "mine.toml").write_text("prize_at = 1")
    text = 'Study = "Sweep"\r\nGAMES = "2k"\r\nseed = "5"\r\nrules = "mine.toml"\r\nseconds-per-move = "2,5"\r\n'
    text += '[Set]\r\nhand-size = "5"\r\n[Grid]\r\nPlayers = "2..3"\r\nrecycle = [true, false]\r\n'
    (scratch / "città" / "study.toml").write_bytes(text.encode("utf-8-sig"))
    assert command("study città/study.toml --out typed").status == 0
    command(
        "sweep players=2,3 recycle=all --rules città/mine.toml --set hand_size=5 --games 2000 --seed 5 "
        "--seconds-per-move 2.5 --out flags"
    )
    assert findings("typed") == findings("flags")
    assert command("study typed/study.toml --out again").status == 0 and findings("again") == findings("flags")
    (scratch / "slip.toml").write_text('study = "run"\ngmaes = 5')
    assert "Did you mean 'games'" in command("study slip.toml").err


_KEYS = (
    "games seed players bots rules settings deck keep precision decks vs grid rank goal allow "
    "trials against engine directory"
)
_WORDS = st.sampled_from(["", "3", "greedy", "players=2..3", "seats=1", "house", "corners", "a:b", "\0", "..", "[1,2]"])
_VALUES = st.recursive(
    _WORDS | st.integers(-3, 9) | st.floats() | st.booleans() | st.dates(),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["players", "bots", "deck", "x"]), inner, max_size=2)
    ),
    max_leaves=3,
)


@settings(derandomize=True, deadline=None, max_examples=600)
@given(st.sampled_from(list(STUDIES)), st.dictionaries(st.sampled_from(_KEYS.split()), _VALUES, max_size=2))
def test_a_study_file_gives_a_plan_or_the_products_own_error(tmp_path_factory, kind, table):
    import tomli_w

    path = tmp_path_factory.getbasetemp() / "generated-study.toml"
    needed = {"compare": {"vs": "prize_at=1"}, "sweep": {"grid": "players=2..3"}}.get(kind, {})
    path.write_text(tomli_w.dumps({"study": kind, **needed, **table}))
    try:
        job = Job.plan(Request.from_file(path, {}))
    except spiaggia.InputError as error:
        assert str(error)
    else:
        assert (
            job.manifest.game_sets and job.games > 0 and manifest_text(job.manifest) and job.request.files(path.parent)
        )
