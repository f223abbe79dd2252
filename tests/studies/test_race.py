"""sweep --race"""

import pytest

import spiaggia

GRID = {"players": range(2, 7), "hand_size": [3, 4, 5], "table_size": [1, 3]}
OPTIONS = {"rank": "minutes", "keep": "none", "seed": 3, "shard_games": 128}


def figures(study):
    return [(one["name"], one["games"], one["metrics"]) for one in study.summary()["variants"]]


def test_a_race_finds_the_best_group_of_a_whole_sweep_with_a_fifth_of_the_games(tmp_path):
    raced = spiaggia.sweep(GRID, race=True, games=1536, out=tmp_path / "raced", **OPTIONS)
    whole = spiaggia.sweep(GRID, games=1536, out=tmp_path / "whole", **OPTIONS | {"shard_games": 2048}).summary()
    summary = raced.summary()
    assert set(summary["best_group"]) == set(whole["best_group"]) < {one["name"] for one in whole["variants"]}
    assert summary["games_stored"] <= whole["games_stored"] / 5
    assert summary["finished"]
    assert not summary["damage"]
    assert "--race" in summary["command"]
    truth = {one["name"]: one["metrics"]["minutes"]["value"] for one in whole["variants"]}
    covered = [its["minutes"]["low"] <= truth[name] <= its["minutes"]["high"] for name, _, its in figures(raced)]
    assert sum(covered) >= 0.95 * len(covered)


def test_a_race_is_the_same_for_any_threads_and_however_it_was_stopped(tmp_path):
    grid, options = {"players": range(2, 7), "turn_limit": [0, 8]}, OPTIONS | {"rank": "-margin", "race": True}
    straight = figures(spiaggia.sweep(grid, games=900, threads=1, out=tmp_path / "straight", **options))
    assert len({games for _, games, _ in straight}) > 1
    for games in (100, 256, 500, 900):
        stepped = spiaggia.sweep(grid, games=games, threads=3, out=tmp_path / "stepped", **options)
        assert not stepped.summary()["damage"]
    assert figures(stepped) == straight


def test_a_race_drops_none_of_variants_that_are_equally_good(tmp_path):
    options = OPTIONS | {"rank": "first_seat_edge", "rounds": 4, "settings": {"starter": "rotate"}}
    raced = spiaggia.sweep({"prize_at": range(1, 9)}, race=True, games=640, out=tmp_path, **options)
    assert {games for _, games, _ in figures(raced)} == {640}


def test_a_race_refuses_what_it_cannot_go_with(tmp_path):
    with pytest.raises(spiaggia.InputError, match="--race cannot go with --precision"):
        spiaggia.sweep("players=2,3", race=True, precision=1, out=tmp_path)
