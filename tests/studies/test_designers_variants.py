"""Teams, targets and cards' own points, from the engines' rows to the figures."""

from pathlib import Path

import numpy as np
import pytest

import naive
import spiaggia
from folders import STUDIES
from helpers import DATA

SETTINGS = {"players": 6, "teams": 3, "target_score": 50, "rounds": 6, "seat_bonus": [0, 0, 1, 0, 0, 2]}


def test_metrics_are_those_of_the_rows_when_games_differ_in_length(scratch):
    study = spiaggia.run(games=500, settings=SETTINGS)
    rules, values = spiaggia.Rules(**SETTINGS), {name: one["value"] for name, one in study.summary()["metrics"].items()}
    rounds, games = study.table("rounds").to_pandas(), study.table("games").to_pandas()
    by_round, lengths = rounds.groupby(["game", "round"]), rounds.groupby("game")["round"].max()
    assert lengths.nunique() > 2 and values["rounds_played"] == pytest.approx(lengths.mean())
    assert values["moves"] == pytest.approx(by_round["plays"].sum().mean())
    assert values["shut_out_rate"] == pytest.approx((by_round["turns"].min() == 0).mean())
    assert values["stalemate_rate"] == pytest.approx((by_round["end"].first() == "stalemate").mean())
    assert values["seat_points"] == 3 == by_round["seat_points"].sum().mean()
    assert sum(study.summary()["histograms"]["moves"]) == lengths.sum()
    comebacks, margins = [], []
    for (_, its), (_, final) in zip(rounds.groupby("game"), games.groupby("game"), strict=True):
        running = its["score"].to_numpy().reshape(-1, 6).cumsum(axis=0)
        assert final["win"].tolist() == pytest.approx(naive.wins(rules, running[-1]))
        before, after = (np.array(naive.wins(rules, totals)) for totals in running[[max(len(running) - 2, 0), -1]])
        comebacks.append(not (before * after).any())
        margins.append(np.diff(np.sort(naive.side_totals(rules, running[-1])[:3]))[-1])
    assert (values["comeback_rate"], values["margin"]) == pytest.approx((np.mean(comebacks), np.mean(margins)))
    assert values["team_share_2"] == pytest.approx(games[games["seat"] % 3 == 2]["win"].sum() / 500)


def test_with_teams_the_verdict_is_about_teams(command):
    said = command("run --games 3000 --set teams=2,seat_bonus=[0,5,0,0] --out run")
    assert "The teams are unfair: team 2 wins" in said.out and "2 (seats 2, 4)" in said.out
    assert command("summary run --json").json()["fairness"]["fair_share"] == 0.5
    assert "won as a team" in command("replay run").out
    assert "divides" in command("run --set teams=3").err


@pytest.mark.parametrize("kind", STUDIES)
def test_every_study_takes_them_and_reports(command, kind):
    settings = "target_score=30,turn_limit=5,stuck=swap_hand,deck_out=equal_turns,reshuffle=true"
    words = STUDIES[kind].replace("--players 3", "").replace("--players 2", "").replace("players=3", "players=6")
    more = ["--deck", DATA / "odd-deck.csv", "--mod", "hand_penalty", "--set", f"{settings},teams=2"]
    assert command(f"{words.replace('300', '40')} --out study", *more).status == 0
    assert command("export study --to summary.csv").status == 0 and command("replay study").status == 0


def test_a_decks_own_points_and_lacking_corners_are_read_saved_and_scored(scratch):
    deck = spiaggia.load_deck(DATA / "odd-deck.csv")
    assert (deck.cards[0].points, deck.cards[2].points, deck.cards[2].corners[3]) == (None, 2, "")
    for name in ("odd.csv", "odd.xlsx"):
        spiaggia.save_deck(deck, name)
        assert spiaggia.load_deck(name).cards == deck.cards
    study = spiaggia.run(games=20, deck=deck)
    rows = study.table("rounds").to_pylist()
    for row in rows:
        wanted = naive.points(spiaggia.Rules(), deck, [card for card in range(56) if row["pile"] >> card & 1])
        assert (row["tipo_points"], row["special_points"], row["score"]) == (wanted.tipo, wanted.special, sum(wanted))
    assert study.summary()["metrics"]["tipo_points"]["value"] == pytest.approx(sum(r["tipo_points"] for r in rows) / 60)
    assert "A sample game" in study.report().read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("row", "cure"), [("-,-,-,-,,", "at least one"), ("a,a,a,a,,21", "0 to 20"), ("a,,a,a,,", "no figure")]
)
def test_a_bad_corner_or_value_is_refused(command, row, cure):
    Path("deck.csv").write_text(
        f"series,centre,corner1,corner2,corner3,corner4,photo,punti\nluna,a,{row}\nsole,a,a,a,a,a,,"
    )
    assert cure in command("deck check deck.csv").err
