"""audit: each new figure on a case with a known answer, and against a twin that reads the games' rows."""

import re
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pytest

import spiaggia
from folders import findings
from helpers import variant
from spiaggia.bots.weight_files import trained_weights
from spiaggia.studies.kinds.audit import spec
from spiaggia.studies.kinds.audit.habits import HABITS
from spiaggia.studies.training.coach import Budget, Training

pytestmark = pytest.mark.usefixtures("scratch")
MANY_CHOICES = {"table_size": 6, "wave_limit": 1}  # of which card to capture


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr(spec, "_BUDGET", Budget(1, 8, 8, 8))


def table_of(**options):
    (only,) = spiaggia.audit(**{"players": 4, "rounds": 1, "keep": "none"} | options).summary()["variants"]
    return only


def idle(table):
    return {one["rule"] for one in table["idle_rules"]}


def test_the_default_is_two_to_six_casual_players_and_a_scorecard_on_one_screen(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = command("audit --rules second-edition --games 200 --out a").out.splitlines()
    card = lines[: next(number for number, line in enumerate(lines) if line.startswith("- "))]
    assert "Scorecard" in card and len(card) <= 24 and max(map(len, card)) <= 80
    tables = command("summary a --json").json()["variants"]
    assert [(one["name"], one["players"], one["bots"][0]) for one in tables] == [
        ("baseline", n, "casual") for n in range(2, 7)
    ]
    for one in tables:
        assert list(one["verdicts"]) == ["seats", "finish", "play", "length"] and list(one["habits"]) == list(HABITS)
        assert {"skill_edge", "best_response", "seat_spread"} < set(one["metrics"])
        assert ("neighbour_gap" in one["metrics"]) == (one["players"] > 2)
    assert (
        tables[2]["metrics"]["margin"]
        == spiaggia.run(rules="second-edition", bots="casual", games=200).summary()["metrics"]["margin"]
    )


def test_rules_that_are_worth_no_points_are_idle_and_so_are_their_habits():
    nothing = {"series_points": 0, "photo_points": 0, "special_points": 1, "prize_at": 0, "joker_power": False}
    table = table_of(settings=nothing, games=2000)
    assert idle(table) == {"series", "beaches"} and not {"prize", "powers"} & set(table["rule_use"])
    for name in ("series", "beaches", "specials", "prize", "powers"):
        assert table["habits"][name]["value"] == pytest.approx(0, abs=1e-12), name
        assert -0.02 < table["habits"][name]["low"] < 0 < table["habits"][name]["high"] < 0.02


def test_a_rule_that_is_worth_many_points_makes_its_habit_pay():
    table = table_of(settings=MANY_CHOICES | {"photo_points": 20}, games=8000)
    assert table["habits"]["beaches"]["low"] > 0.02 and "beaches" not in idle(table)


def test_the_second_editions_costs():
    table = table_of(rules="second-edition", rounds=4, games=8000)
    assert idle(table) == {"series", "prize", "turn_limit"}
    assert [table["answers"][name]["good"] for name in ("skill", "neighbours")] == [True, False]


def test_skill_and_neighbours_count_for_nothing_where_no_card_scores():
    points = dict.fromkeys(("tipo_points", "special_points", "series_points", "photo_points"), 0)
    table = table_of(settings=points, games=4000)
    assert [table["metrics"][name]["value"] for name in ("skill_edge", "neighbour_gap")] == pytest.approx([0, 0])
    assert [table["answers"][name]["good"] for name in ("skill", "neighbours")] == [False, True]
    assert idle(table) == {"tipi", "specials", "series", "beaches"}


def test_the_scorecard_shows_the_figure_that_decides_and_marks_rough_ones(command):
    rows = command("audit --players 3 --rounds 1 --games 300").out
    assert re.search(r"Everyone plays +NO 3.\d min", rows) and re.search(r"Heed specials +\? ", rows)


def test_with_teams_the_sentences_speak_of_teams():
    answers = table_of(players=6, settings={"teams": 3}, games=30)["answers"]
    assert "one sharp team" in answers["skill"]["text"] and "one child team" in answers["neighbours"]["text"]


@pytest.mark.parametrize(("more", "cause"), [({"adapt": True}, "--adapt"), ({"players": "3,4"}, "players is")])
def test_another_audits_folder_is_refused_for_its_real_difference(more, cause):
    options = {"players": 3, "rounds": 1, "games": 4, "out": "a"}
    spiaggia.audit(**options)
    with pytest.raises(spiaggia.InputError, match=cause) as refusal:
        spiaggia.audit(**options | more)
    assert "sharp" not in str(refusal.value)


def test_the_best_response_finds_a_planted_exploit_and_tells_it(monkeypatch):
    """The table has learnt to shun the specials, which are what wins."""
    take, careless = Training.take, replace(trained_weights(), special=0)

    def taught_badly(training, runner):
        if training.rival:
            return take(replace(training, budget=Budget(8, 600, 0, 0)), runner)
        return replace(take(training, runner), weights=careless)

    monkeypatch.setattr(Training, "take", taught_badly)
    table = table_of(settings=MANY_CHOICES | {"special_points": 20}, games=8000)
    assert table["metrics"]["best_response"]["low"] > 0.02 and table["answers"]["exploit"]["good"] is False
    assert "pay more heed to what specials score" in table["answers"]["exploit"]["text"]


@pytest.mark.parametrize(
    "settings",
    [{"players": 4, "turn_limit": 4, "seat_bonus": [0, 0, 1, 1]}, {"players": 6, "teams": 3, "target_score": 30}],
)
def test_each_new_figure_against_the_rows_of_its_games(settings):
    study = spiaggia.audit(settings=settings, rounds=2, games=120, keep="rounds")
    (table,), sides = study.summary()["variants"], settings.get("teams", settings["players"])

    def by_place(question):
        """The win shares of the challenger, of the side after it, and so on."""
        wins = [[] for _ in range(sides)]
        for side in range(sides):
            name = f"{table['variant']}: {question}, {'team' if 'teams' in settings else 'seat'} {side + 1}"
            for row in study.query("SELECT seat, win FROM games", variant=name).to_pylist():
                wins[(row["seat"] - 1 - side) % sides].append(row["win"] * settings["players"] / sides)
        return list(map(fmean, wins))

    after_child = by_place("one child among casual")[1:]
    twins = {
        "skill_edge": by_place("one sharp among casual")[0] - 1 / sides,
        "neighbour_gap": max(after_child) - min(after_child),
        "best_response": by_place("best response")[0] - 1 / sides,
        "adaptation_gain": by_place("one adapts")[0] - 1 / sides,
    }
    assert {name: table["metrics"][name]["value"] for name in twins} == pytest.approx(twins, abs=1e-6)
    worths = {name: 1 / sides - by_place(f"one ignores {habit.phrase}")[0] for name, habit in HABITS.items()}
    assert {name: worth["value"] for name, worth in table["habits"].items()} == pytest.approx(worths, abs=1e-6)

    rounds, turns, moves = (study.table(name).to_pylist() for name in ("rounds", "turns", "moves"))
    columns = {"tipi": "tipo", "specials": "special", "series": "series", "beaches": "photo", "seat_bonus": "seat"}
    points = {rule: sum(row.get(f"{column}_points", 0) for row in rounds) for rule, column in columns.items()}
    shares = {rule: total / sum(points.values()) for rule, total in points.items() if total or rule != "seat_bonus"}
    shares["prize"] = fmean(bool(turn["prize"]) for turn in turns)
    shares["powers"] = len({(move["game"], move["round"]) for move in moves if move["power"] < 0}) / len(
        {(row["game"], row["round"]) for row in rounds}
    )
    shares |= {"turn_limit": fmean(turn["plays"] == 4 for turn in turns)} if "turn_limit" in settings else {}
    assert {rule: share["value"] for rule, share in table["rule_use"].items()} == pytest.approx(shares)


def test_it_is_stored_resumed_reported_and_exported(command):
    words = "audit --vs family --players 3..4 --adapt --games"
    command(words, 60, "--out", "whole")
    command(words, 30, "--out", "a")
    lost = sorted(Path("a/tallies").iterdir())
    for tally in lost[1::3]:
        tally.unlink()
    assert "Damaged" in command("summary a").out
    assert command("study a/study.toml --games 60 --out a").status == 0 and findings("a") == findings("whole")
    found = findings("a")["variants"]
    assert [(one["name"], one["players"]) for one in found] == [
        (name, n) for name in ("baseline", "family") for n in (3, 4)
    ]
    assert found[3]["bots"][0] == "casual+adapted" and "skill_edge" in found[3]["adaptation"]["before"]["metrics"]
    study = spiaggia.open_study("a")
    assert (
        study.verify() == []
        and study.table("variants")["skill_edge"][3].as_py() == found[3]["metrics"]["skill_edge"]["value"]
    )
    assert {"habit_series", "neighbour_gap", "use_of_prize"} < set(study.table("summary")["metric"].to_pylist())
    assert study.table("games").num_rows == 2 * 60 * (3 + 4)
    for text in (study.report().read_text(), study.export("summary", "a.md").read_text()):
        assert text.index("Scorecard") < text.index("Findings")


def test_numbers_of_players_that_some_rules_cannot_have_are_left_out_with_a_note():
    found = spiaggia.audit("teams=2", players=range(3, 5), games=8, rounds=1).summary()
    assert [one["players"] for one in found["variants"]] == [4, 4] and "Left out with 3 players" in found["notes"][0]
    assert "--players 3,4" in found["command"]


def test_a_rules_object_gives_way_to_the_players():
    found = spiaggia.audit(rules=variant("players=5,rounds=1").rules, players="2,3", games=8).summary()
    assert [one["players"] for one in found["variants"]] == [2, 3]


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        ("audit --players 6..2", "6..2"),
        ("audit --players 2..9", "2 to 8"),
        ("audit --players 3 --set teams=2", "teams"),
        ("audit --players 3..4 --set players=5", "Keep one"),
        ("audit --vs players=3", "--players"),
        ("audit --bots search:8", "one of greedy"),
        ("audit --vs bots=random", "one of greedy"),
        ("audit --bots child,sharp", "one kind of player"),
        ("run --players 2..6", "use audit"),
    ],
)
def test_bad_options_get_a_cure(command, words, cure):
    said = command(words)
    assert said.status == 2 and cure in said.err and not Path("results").exists()


@pytest.mark.slow
def test_the_family_rules_meet_their_goals():
    for table in spiaggia.audit(rules="family", players="3..6", games=60_000, keep="none").summary()["variants"]:
        assert all(answer["good"] for answer in (*table["verdicts"].values(), table["answers"]["neighbours"]))
