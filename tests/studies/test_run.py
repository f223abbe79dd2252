"""`run`, `summary` and `replay`: the rows, the summary and the messages."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import naive
import spiaggia
from folders import contents, findings, rows
from spiaggia.measure.metrics import METRICS


def column(table, name, *shape):
    return table[name].to_numpy().reshape(-1, *shape)


def test_rows_and_summary_are_the_same_for_any_threads_shards_and_engine(scratch):
    ways = [{"threads": 1}, {"threads": 3, "shard_games": 700}, {"engine": "scalar", "shard_games": 1111}]
    common = {"games": 2500, "bots": "random,greedy,careful,random", "settings": {"starter": "trailing"}}
    first, *others = (spiaggia.run(out=f"run{n}", **common, **way).path for n, way in enumerate(ways))
    for other in others:
        assert rows(other).equals(rows(first))
        assert rows(other, "rounds").equals(rows(first, "rounds"))
        assert findings(other) == findings(first)


def test_joint_winners_share_exactly_one_win(scratch):
    study = spiaggia.run(games=3000, players=6, rounds=1, bots="random", settings={"recycle": False})
    scores, wins = (column(study.table("games"), name, 6) for name in ("score", "win"))
    best = scores == scores.max(axis=1, keepdims=True)
    assert set(best.sum(axis=1)) >= {1, 2, 3}
    assert (wins == best / best.sum(axis=1, keepdims=True)).all()
    shares = [study.summary()["metrics"][f"win_share_{seat}"]["value"] for seat in range(1, 7)]
    assert shares == pytest.approx(wins.mean(axis=0), abs=1e-12)


@pytest.mark.parametrize("settings", [{}, {"prize_to": "pile", "starter": "trailing", "order_bonus": [0, 1, 2, 5]}])
def test_the_summary_agrees_with_the_rows(scratch, settings):
    study = spiaggia.run(games=3000, settings=settings)
    metrics, table = study.summary()["metrics"], study.table("rounds")
    of = {name: column(table, name, 3, 4) for name in table.column_names}
    running = of["score"].cumsum(axis=1)
    leads = running == running.max(axis=2, keepdims=True)
    changed = ~(leads[:, 1:] & leads[:, :-1]).any(axis=2)
    ranked = np.sort(running[:, -1], axis=1)
    parts = [f"{part}_points" for part in ("tipo", "special", "series", "photo", "order")]
    largest = np.bitwise_count(of["pile"]).max(axis=2)
    wanted = {
        "largest_pile": largest.mean(),
        "big_pile_rate": (largest >= 19).mean(),
        "score_2": running[:, -1, 1].mean(),
        "tie_rate": (ranked[:, -1] == ranked[:, -2]).mean(),
        "margin": (ranked[:, -1] - ranked[:, -2]).mean(),
        "lead_changes": changed.sum(axis=1).mean(),
        "comeback_rate": changed[:, -1].mean(),
        "stalemate_rate": (of["end"] == "stalemate").mean(),
        "pass_rate": of["passes"].sum() / of["turns"].sum(),
        "shut_out_rate": (of["turns"] == 0).any(axis=2).mean(),
        "moves": of["plays"].sum(axis=2).mean(),
        "minutes": of["plays"].sum(axis=2).mean() * 5 / 60,
        **{name: of[name].sum(axis=2).mean() for name in ("turns", "captures", "prizes", *parts)},
    }
    assert {name: metrics[name]["value"] for name in wanted} == pytest.approx(wanted)
    assert (sum(of[part] for part in parts) == of["score"]).all()
    assert (running[:, -1] == column(study.table("games"), "score", 4)).all()
    half = 1.96 * running[:, -1, 1].std(ddof=1) / 3000**0.5
    assert metrics["score_2"]["high"] - metrics["score_2"]["value"] == pytest.approx(half, rel=0.005)


def test_replays_agree_with_the_naive_rules_and_with_the_stored_rows(command):
    settings = {"play": "optional", "prize_to": "pile", "starter": "rotate", "stalemate": "redeal_table"}
    study = spiaggia.run(games=12, bots="random", settings=settings, out="run")
    rules, stored, rounds = spiaggia.Rules(**settings), iter(study.table("rounds").to_pylist()), []
    for game in range(1, 13):
        for told in command(f"replay run --game {game} --json").json()["rounds"]:
            moves = iter(None if "stop" in m else (m["card"], m["slot"], m["corner"]) for m in told["moves"])
            result = naive.play_round(
                rules, spiaggia.default_deck(), told["order"], told["starter"], lambda *_, m=moves: next(m)
            )
            rounds.append(result)
            for seat in range(4):
                row = next(stored)
                assert (row["score"], row["end"], row["rescues"]) == (result.scores[seat], result.end, result.rescues)
                assert row["pile"] == sum(1 << card for card in result.piles[seat])
                for name in ("turns", "plays", "captures", "passes", "prizes"):
                    assert row[name] == getattr(result, name)[seat]
    metrics = study.summary()["metrics"]
    total = {name: sum(getattr(r, name) for r in rounds) for name in ("choices", "decisions", "forced", "longest_turn")}
    assert metrics["choices"]["value"] == pytest.approx(total["choices"] / total["decisions"])
    assert metrics["forced_rate"]["value"] == pytest.approx(total["forced"] / total["decisions"])
    assert metrics["longest_turn"]["value"] == pytest.approx(total["longest_turn"] / 36)
    assert "Round 3" in command("replay run --game 12").out


def test_the_summary_says_what_a_designer_needs(command):
    said = command("run --games 20k --players 2 --bots random --out two")
    text = " ".join(said.out.split())
    for words in ("20,000 games", "The seats are", "stalemate=redeal_table", "deck is reconstructed", "│"):
        assert words in text
    assert command("summary two").out == said.out
    assert command("summary two --json --tolerance 20").json()["fairness"]["verdict"] == "fair"
    assert "redeal_table or" not in command("run --games 2000 --players 6").out


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ("--games 20k", "unfair"),
        ("--games 50k --rounds 4 --set starter=rotate", "fair"),
        ("--games 20", "too few games to tell"),
    ],
)
def test_verdicts(command, options, verdict):
    assert command(f"run {options} --keep none --json").json()["fairness"]["verdict"] == verdict


@pytest.mark.parametrize(
    "options", ["--games 1", "--games 2", "--games 500 --players 8 --set hand_size=6,table_size=6"]
)
def test_intervals_are_sane_at_the_edges(command, options):
    metrics = command(f"run {options} --json").json()["metrics"]
    assert {re.sub(r"_\d$", "_N", name) for name in metrics} == {m.name for m in METRICS if "team" not in m.name}
    for name, estimate in metrics.items():
        assert estimate["low"] <= estimate["value"] <= estimate["high"], name
        if name.startswith("win_share") or name.endswith("_rate"):
            assert 0 <= estimate["low"] < estimate["high"] <= 1, name
    if options == "--games 1":
        assert metrics["win_share_1"]["high"] - metrics["win_share_1"]["low"] > 0.75


def test_results_are_never_overwritten(command, scratch):
    first = command("run --games 100 --json").json()["folder"]
    assert Path(first).parent == Path("results/runs")
    before = contents(Path(first))
    assert command("run --games 100 --json").json()["folder"] == first
    assert command("run --games 50 --json").json()["folder"] != first
    assert command("run --games 100 --seed 2 --json").json()["folder"] != first
    assert command("run --games 100 --seed 2 --out", first).status == 2
    assert contents(Path(first)) == before
    (scratch / "mine").mkdir()
    (scratch / "mine" / "notes.txt").write_text("keep me")
    assert command("run --games 10 --out mine").status == 2
    assert list(contents(scratch / "mine")) == ["notes.txt"]


def test_the_folder_holds_what_made_it(command, scratch):
    command("run --games 10 --keep games --seed 7 --set prize_at=1 --out run")
    manifest = json.loads((scratch / "run" / "manifest.json").read_text())
    assert manifest["rules"] == spiaggia.Rules(prize_at=1).to_dict()
    assert spiaggia.Deck.from_dict(manifest["decks"][0]) == spiaggia.default_deck()
    assert (manifest["seed"], manifest["bots"]) == (7, ["greedy"] * 4)
    assert not (scratch / "run" / "rounds").exists()
    assert rows("run").column_names == ["game", "seat", "bot", "score", "win"]
    assert command(manifest["command"].removeprefix("spiaggia ") + " --out again").status == 0
    assert rows("again").equals(rows("run"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run --set hand_sise=4", "Did you mean 'hand_size'"),
        ("run --bots gredy", "Did you mean 'greedy'"),
        ("run --players 9", "8"),
        ("run --players 8 --set hand_size=7", "must leave one"),
        ("run --players 3 --set players=4", "disagree"),
        ("run --deck nowhere.csv", "nowhere.csv"),
        ("run --rules nowhere.toml", "nowhere.toml"),
        ("run --bots greedy,random", "2 bots"),
        ("run --bots search:1e9", "limit"),
        ("run --bots nowhere.py:bot", "no bot file"),
        ("run --games 0", "positive"),
        ("run --games 1e15", "limit"),
        ("run --threads 0", "--threads"),
        ("run --threads 99999", "1,024"),
        ("run --seed -1", "--seed"),
        ("run --engine lane", "Did you mean 'lanes'"),
        ("run --keep all", "--keep"),
        ("run --tolerance nan", "--tolerance"),
        ("run --precision 0", "--precision"),
        ("run --decks 1", "--decks"),
        ("compare", "--vs"),
        ("compare --vs prise_at=1", "Did you mean 'prize_at'"),
        ("compare --vs prize_at=1 --vs prize_at=1", "twice"),
        ("sweep players", "KEY=VALUES"),
        ("sweep players=2..3 --rank stalemate", "Did you mean 'stalemate_rate'"),
        ("sweep prize_at=all tipo_points=all photo_points=all series_points=all", "limit is 20,000"),
        ("tournament --bots greedy", "two bots"),
        ("tournament --players 8 --bots random,greedy,careful,search:1,search:2,search:3,search:4,search:5", "limit"),
        ("run --mod=", "--mod is empty"),
        ("tune --goal seats", "Cannot read the goal"),
        ("tune --allow prize_at=4", "nothing to change"),
        ("tune --allow players --rules house", "each number on its own"),
        ("tune --goal seats>1", "upper limit"),
        ("tune --goal stalemates=0", "above 0"),
        ("tune --goal minutes<50%", "not a share"),
        ("tune --goal minutes>8..12", "Cannot read"),
        ("sweep players=2..3 --rank win_share_8", "game of 4 lacks"),
        ("train --bots greedy", "--bots careful"),
        ("study nowhere.toml", "nowhere.toml"),
        ("summary nowhere", "not a folder"),
        ("bench --engine turbo", "--engine"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(command, scratch, words, message):
    said = command(words)
    assert (said.status, said.out) == (2, "")
    assert message in said.err
    assert not list(scratch.iterdir())


def test_replay_refuses_a_game_that_is_not_there(command):
    command("run --games 10 --out run")
    for words, message in (("--game 11", "1 to 10"), ("--game 0", "1 to 10"), ("--variant other", "no variant")):
        said = command(f"replay run {words}")
        assert said.status == 2 and message in said.err


def test_a_decks_name_cannot_drive_the_terminal(scratch, command):
    spiaggia.run(games=10, deck=spiaggia.Deck("[red]\x1b[2J", spiaggia.draw_deck("even", 1).cards), out="run")
    out = command("summary run").out
    assert "[red]" in out and "\x1b" not in out


def test_bench_sets_variants_side_by_side(command, scratch):
    timed = command("bench --bots random --vs players=2 --engine lanes,scalar --seconds 0.01 --json").json()["variants"]
    assert [(row["name"], row["engine"]) for row in timed] == [
        (n, e) for n in ("baseline", "players=2") for e in ("lanes", "scalar")
    ]
    assert timed[0]["moves_per_second"]["median"] / timed[0]["games_per_second"]["median"] == pytest.approx(
        287, rel=0.02
    )
    assert not list(scratch.iterdir())


def test_the_public_api_is_all_there():
    assert all(getattr(spiaggia, name) is not None for name in spiaggia.__all__)
    with pytest.raises(spiaggia.InputError, match="Did you mean 'games'"):
        spiaggia.run(gmaes=10)
