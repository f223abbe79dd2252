"""The moves and turns tables, queries, and users' own metrics."""

import itertools
import shlex
import shutil
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import naive
import spiaggia
from helpers import DATA
from pages import blocks, rows, text
from spiaggia.story.narrator import Deed
from spiaggia.studies.analysis import database, query

MOST_CARDS = "SELECT game, max(plays) AS value FROM turns GROUP BY game"
TOP_SCORE = "SELECT game, max(score) AS value FROM games GROUP BY game"
RUNS = {
    "printed": {},
    "many rules": {
        "settings": {
            "play": "optional",
            "prize_to": "pile",
            "target_score": 25,
            "teams": 2,
            "stalemate": "swap_hands",
            "replace": "at_once",
        },
        "bots": "random",
    },
    "search": {"bots": "search:9,greedy", "players": 2},
    "python": {"bots": lambda seen, moves: moves[-1], "shard_games": 2},
    "mod": {"mods": "few_captures", "settings": {"deck_out": "equal_turns"}},
}


def waits_and_lead(study, game, rules):
    """The two sampled metrics of one game, from its replay."""
    waits, gone, totals, leads = [], 0, np.zeros(rules.players, int), []
    story, deck = study.replay(game), spiaggia.default_deck()
    for told in story["rounds"]:
        movers = [event["mover"] for event in told["events"] if event["kind"] == "move"]
        for seat in range(1, rules.players + 1):
            runs = itertools.groupby(mover != seat for mover in movers)
            waits.append(max((len(list(run)) for others, run in runs if others), default=0))
        for event in told["events"]:
            gone += event["kind"] == "move"
            leads.append(
                (gone, naive.wins(rules, totals + [naive.score(rules, deck, pile) for pile in event["piles"]]))
            )
        totals += told["scores"]
    final = naive.wins(rules, totals)
    kept = list(itertools.takewhile(lambda lead: lead[1] == final, reversed(leads)))
    return waits, kept[-1][0] / gone if max(final) * rules.players == rules.sides else 1


@pytest.mark.parametrize("name", RUNS)
def test_moves_turns_and_the_felt_metrics_are_those_of_the_replays(scratch, name):
    study = spiaggia.run(games=5, **RUNS[name])
    wanted = [
        (
            game,
            told["round"],
            event["turn"],
            event["mover"],
            event["card"],
            event["slot"],
            event["corner"],
            event["captured"],
            event["earned"] - event["spent"],
        )
        for game in range(1, 6)
        for told in study.replay(game)["rounds"]
        for event in told["events"]
        if event["kind"] == "move"
    ]
    moves = study.table("moves").drop_columns(["wave", "choices"])
    assert [tuple(row.values()) for row in moves.to_pylist()] == wanted
    wrong = study.query("""
        WITH t AS (SELECT game, round, seat, count(*) n, sum(plays) p, sum(captures) c, sum(prize) z, max(score) s
                   FROM turns GROUP BY ALL),
             m AS (SELECT game, round, turn, count(*) plays, max(wave) waves, count(captured) captures
                   FROM moves GROUP BY ALL)
        SELECT game FROM rounds r LEFT JOIN t USING (game, round, seat)
        WHERE [r.turns, r.plays, r.captures, r.prizes, r.score] != [ifnull(x, 0) FOR x IN [n, p, c, z, s]]
        UNION ALL SELECT game FROM (FROM m EXCEPT SELECT game, round, turn, plays, waves, captures FROM turns)
    """)
    assert wrong.num_rows == 0
    summary = study.summary()
    rules, values = spiaggia.Rules(**summary["rules"]), {key: one["value"] for key, one in summary["metrics"].items()}
    waits, decided = zip(*(waits_and_lead(study, game, rules) for game in range(1, 6)), strict=True)
    assert values["longest_wait"] == pytest.approx(np.concatenate(waits).mean() * 5 / 60)
    assert values["decided_at"] == pytest.approx(np.mean(decided), abs=1e-5)
    assert values["game_minutes"] == pytest.approx(len(wanted) / 5 * 5 / 60)
    assert summary["histograms"]["turn_lengths"] == np.bincount(study.table("turns")["plays"]).tolist()
    if rules.play == "forced":
        assert values["choices"] == pytest.approx(pc.mean(study.table("moves")["choices"]).as_py())


def test_who_is_left_out_is_what_the_rows_say(scratch):
    study = spiaggia.run(games=3000, players=6)
    (wanted,) = study.query("""
        SELECT avg(turns) turns_each, avg((score = 0)::INT) zero_score_rate,
        (SELECT count(DISTINCT game) / 3000 FROM
            (SELECT game FROM rounds GROUP BY game, seat HAVING sum(turns) = 0)) never_played_rate
        FROM rounds
    """).to_pylist()
    assert {name: study.summary()["metrics"][name]["value"] for name in wanted} == pytest.approx(wanted)


@pytest.mark.parametrize("name", ["run", "python-bot", "compare", "train"])
def test_the_first_releases_folders_have_moves(scratch, name):
    study = spiaggia.open_study(shutil.copytree(DATA / "format-1" / name, "old"))
    played = study.query("SELECT count(*) AS n FROM moves UNION ALL SELECT sum(plays) FROM rounds")["n"].to_pylist()
    assert played[0] == played[1] == study.table("moves").num_rows > 0


def test_export_takes_some_games_of_one_variant_on_any_number_of_threads(command):
    command("compare --vs prize_at=1 --games 1500 --out study")
    for threads in (1, 3):
        assert (
            command(
                f"export study --table moves --games 400..1200 --variant 2 --threads {threads} --to {threads}.parquet"
            ).status
            == 0
        )
    one, three = map(pq.read_table, ("1.parquet", "3.parquet"))
    assert one.equals(three) and pc.unique(one["game"]).to_pylist() == list(range(400, 1201))
    assert pc.unique(one["variant"]).to_pylist() == ["prize_at=1"]
    assert spiaggia.open_study("study").table("games", games=range(7, 9)).num_rows == 2 * 2 * 4
    assert "none of those games" in command("export study --table turns --games 2000..3000 --to no.csv").err


def test_a_query_joins_folders_and_plays_only_what_it_needs(command, monkeypatch):
    command("run --games 50 --out", "it's [one]")
    command("compare --vs players=2 --games 30 --out two")
    sql = "SELECT folder, variant, count(DISTINCT game) AS n FROM {} GROUP BY ALL ORDER BY ALL"
    said = command("query --json two", "it's [one]", "--sql", sql.format("games"))
    assert [tuple(row.values()) for row in said.json()["rows"]] == [
        ("it's [one]", "baseline", 50),
        ("two", "baseline", 30),
        ("two", "players=2", 30),
    ]
    assert "Playing" not in said.err + command("query", "it's [one]", "--sql", "SELECT sum(turns) FROM rounds").err
    said = command("query two --games 3..7 --json --sql", sql.format("moves JOIN games USING (folder, variant, game)"))
    assert [row["n"] for row in said.json()["rows"]] == [5, 5] and "Playing 10 games" in said.err
    monkeypatch.setattr(query, "SAMPLE_GAMES", 9)
    said = command("query two --json --sql", sql.format("turns"))
    assert [row["n"] for row in said.json()["rows"]] == [9, 9] and "first 9 games" in said.err


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet", "a.xlsx", "a.md"])
def test_an_answer_goes_to_every_format(command, name):
    command("run --games 5 --out run")
    sql = "SELECT max(game) AS game, sum(score) AS points, list(seat) AS seats, 1.5 AS half, NULL AS nothing FROM games"
    assert command(f"query run --to {name} --sql", sql).status == 0 and Path(name).stat().st_size


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("SELECT scor FROM moves", "scor"),
        ("SELEKT 1", "syntax"),
        ("DROP TABLE games", "one SELECT"),
        ("SELECT bot::INT FROM games", "convert"),
        ("missing.sql", "no file"),
    ],
)
def test_a_bad_query_gets_a_message(command, sql, words):
    command("run --games 5 --out run")
    said = command("query run --sql", sql)
    assert said.status == 2 and words in said.err and "Playing" not in said.err


def top_score(games):
    return games.group_by("game").aggregate([("score", "max")]).rename_columns({"score_max": "value"})


def test_an_own_metric_is_a_metric_like_any_other(scratch):
    margin = "SELECT game, max(score, 2)[1] - max(score, 2)[2] AS value FROM games GROUP BY game"
    metrics = {"gap": margin, "top": TOP_SCORE, "same_top": top_score, "most_cards": MOST_CARDS}
    study = spiaggia.sweep("turn_limit=0,5,9", metrics=metrics, rank="most_cards", games=700, keep="none")
    baseline, best, _ = variants = study.summary()["variants"]
    assert (best["name"], best["metrics"]["most_cards"]["value"]) == ("turn_limit=5", 5) and "most_cards" in best[
        "clear"
    ]
    for figures in (*(one["metrics"] for one in variants), best["differences"]):
        assert figures["gap"] == pytest.approx(figures["margin"]) and figures["top"] == figures["same_top"]
    assert "most_cards" in study.table("variants").column_names and "most_cards" in study.report().read_text(
        encoding="utf-8"
    )
    assert baseline["metrics"]["most_cards"]["low"] > 30


def test_an_own_metric_can_be_a_goal(command):
    said = command("tune --allow turn_limit=4,8 --goal most<6 --games 200 --metric", f"most={MOST_CARDS}")
    assert "met by turn_limit=4" in said.out


def test_a_sample_and_games_without_a_value_are_stated(command, monkeypatch):
    monkeypatch.setattr(database, "SAMPLE_GAMES", 300)
    Path("odd.sql").write_text(f"{MOST_CARDS} HAVING game % 2 = 1")
    notes = " ".join(command("run --games 900 --metric odd.sql --json").json()["notes"])
    assert "the first 300 games" in notes and "Only 150 of 300 games" in notes


def test_stored_sql_is_never_run_and_never_stale(command):
    Path("weight.csv").write_text("w\n1")
    words = ("run --games 20 --out run --json --metric", "w=SELECT DISTINCT game, w AS value FROM games, 'weight.csv'")
    command(*words)
    Path("weight.csv").write_text("w\n7")
    assert command(*words).json()["metrics"]["w"]["value"] == 7
    Path("weight.csv").unlink()
    assert command("summary run --json").json()["metrics"]["w"]["value"] == 7
    assert "the first 20 games" in " ".join(command("run --games 40 --out run --json").json()["notes"])


@pytest.mark.parametrize(
    ("metric", "words"),
    [
        ("x=SELECT game, score AS value FROM games", "two values for game 1"),
        ("x=SELECT game FROM games", "game and value"),
        ("x=SELECT DISTINCT game, bot AS value FROM games", "a number"),
        ("x=SELECT DISTINCT game, 'nan'::DOUBLE AS value FROM games", "finite"),
        ("x=SELECT 0 AS game, 1 AS value", "not played"),
        ("x=SELECT nothing FROM moves", "query fails"),
        (f"margin={TOP_SCORE}", "is taken"),
        ("x", "NAME=SQL"),
    ],
)
def test_a_bad_metric_is_refused_before_any_long_play(command, metric, words):
    said = command("run --games 1B --metric", metric)
    assert said.status == 2 and words in said.err and not Path("results").exists()


def test_replay_tells_one_round_and_every_event_is_documented(command):
    command("run --games 2 --out run")
    said = command("replay run --round 2").out
    assert "Round 2." in said and "Round 1." not in said and command("replay run --round 4").status == 2
    assert [told["round"] for told in command("replay run --round 3 --json").json()["rounds"]] == [3]
    assert [row[0] for row in rows("analysis.md", "Events")] == list(Deed)


def test_the_docs_questions_run(command):
    for line in "".join(blocks("analysis.md", "sh")).replace("\\\n", "").splitlines():
        _, *words = shlex.split(line)
        said = command(*words, *(["--games", 100] if words[0] in ("run", "compare", "sweep") else []))
        assert said.status == 0, f"{line}: {said.err}"
    questions = blocks("analysis.md", "sql")
    assert len(questions) == 6
    for sql in questions:
        assert command("query my-run --json --sql", sql).json()["rows"], sql
    exec(blocks("analysis.md", "python")[0].replace("100_000", "100"), {})
    for table in ("moves", "turns"):
        assert all(
            f"`{name}`" in text("analysis.md") for name in spiaggia.open_study("my-run").table(table).column_names
        )
