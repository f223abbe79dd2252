"""A study plays what was asked, or says why not."""

import json

import numpy as np
import pytest

import spiaggia
from folders import edit_manifest
from spiaggia.game.rules_files import load_settings


def test_vs_printed_is_the_printed_game(scratch):
    assert load_settings("printed").settings.keys() | {"players"} == spiaggia.Rules().to_dict().keys()
    assert load_settings("printed").rules() == spiaggia.Rules()
    for baseline in ({"settings": {"prize_at": 1}}, {"rules": spiaggia.Rules(players=5, prize_at=1)}):
        printed = spiaggia.compare("printed", games=5, players=3, **baseline).summary()["variants"][1]
        assert (printed["changes"], printed["players"]) == ({"prize_at": 4}, 3)


def test_numpy_values_are_welcome(scratch):
    study = spiaggia.sweep({"players": np.arange(2, 4)}, games=np.int64(5), rounds=np.int64(2), tolerance=np.int64(3))
    assert study.summary()["grid"] == {"players": ["2", "3"]}
    assert study.replay(np.int64(1), 2)["variant"] == "players=2"


@pytest.mark.parametrize("rival", [{"deck": spiaggia.default_deck()}, {"bots": [max, "greedy"]}, spiaggia.Rules()])
def test_objects_as_variants_are_refused_with_the_cure(scratch, rival):
    with pytest.raises(spiaggia.InputError, match="not objects"):
        spiaggia.compare(rival)


def test_a_repeated_allow_adds_values(command):
    found = command("tune --games 20 --allow rounds=2 --allow rounds=4 --goal minutes>99 --json").json()
    assert [trial["name"] for trial in found["trials"]] == ["no change", "rounds=2", "rounds=4"]


def test_a_sweep_needs_no_possible_baseline(command):
    found = command("sweep players=2,3 --set order_bonus=[0,1,2] --games 5 --json").json()
    assert [[one["name"] for one in found[key]] for key in ("variants", "skipped")] == [["players=3"], ["players=2"]]


def test_findings_tell_of_ties_and_of_rungs_out_of_order(command):
    assert "all 4 variants tie" in command("sweep max_rescues=1..3 --games 50").out
    assert "random is weaker than careful" in command("ladder --bots careful,random --games 50").out


def test_a_low_cap_on_precision_still_gives_useful_intervals(scratch):
    shares = [spiaggia.run(games=2000, precision=p).summary()["metrics"]["win_share_1"] for p in (None, 0.01)]
    plain, capped = (share["high"] - share["low"] for share in shares)
    assert 1.5 < capped / plain < 2.3


@pytest.mark.parametrize("edit", [{"seed": 2}, {"kind": "foo"}, {"view": {}}, {"games": 4}])
def test_an_altered_manifest_is_refused_even_by_repair(command, scratch, edit):
    command("run --games 5 --out run")
    manifest = scratch / "run" / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()), indent=4, sort_keys=True))
    assert command("verify run").status == 0
    edit_manifest("run", **edit)
    for said in map(command, ("summary run", "verify run --repair")):
        assert said.status == 1 and "altered" in said.err
