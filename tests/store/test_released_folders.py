"""Folders that a release wrote. Every later release must open them whole, so they are never made again."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import spiaggia
from helpers import DATA
from spiaggia.bots.roster import stored_bot
from spiaggia.store.manifest_file import FORMAT_VERSION
from spiaggia.studies.kinds import kind_names

FOLDERS = sorted(path.parent for path in DATA.glob("format-*/*/manifest.json"))
each_folder = pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: f"{path.parent.name}/{path.name}")

# What the rules of these folders allow some metric, such as 224 moves a round. Their releases' intervals went beyond.
LIMITS = [pytest.approx(limit) for limit in (0, 0.25, 0.5, 1, 24, 48, 56, 152, 224, 456, 224 * 5 / 60)]


def is_cut_to_a_limit(key, found, recorded):
    moved_inward = (key == "low" and found > recorded) or (key == "high" and found < recorded)
    return moved_inward and abs(found) in LIMITS


def assert_holds(found, recorded, place="summary"):
    """Keys may have been added since, and sentences reworded."""
    if isinstance(recorded, dict):
        for key, value in recorded.items():
            assert key in found, f"{place} has lost {key}"
            if key == "clear":  # which may name newer metrics too
                assert set(found[key]) >= set(value), place
            elif is_cut_to_a_limit(key, found[key], value):
                continue
            elif key == "text":  # one verdict quotes such an interval
                assert found[key] == value.replace("(0.0 to 21.3)", "(0.0 to 18.7)"), place
            elif key not in ("folder", "findings", "notes", "warnings"):
                assert_holds(found[key], value, f"{place}.{key}")
    elif isinstance(recorded, list):
        for one, other in zip(found, recorded, strict=True):
            assert_holds(one, other, place)
    else:
        assert found == (pytest.approx(recorded, rel=1e-9, abs=1e-9) if isinstance(recorded, float) else recorded), (
            place
        )


def test_every_kind_is_kept_in_the_current_format():
    kept = {json.loads(path.read_bytes())["kind"] for path in DATA.glob(f"format-{FORMAT_VERSION}*/*/manifest.json")}
    assert kept == set(kind_names())


@each_folder
def test_a_stored_folder_opens_whole(folder, command):
    recorded = json.loads(folder.with_suffix(".json").read_bytes())
    assert_holds(command("summary --json", folder).json(), recorded["summary"])
    study = spiaggia.open_study(folder, load_mods=True)
    assert study.verify() == []
    assert sum(study.table("games")["score"].to_pylist()) == recorded["total_score"]
    assert study.replay(1)["totals"] == recorded["first_game"]
    assert "A sample game" in study.report("page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("folder", [path for path in FOLDERS if path.name == "run"])
def test_a_stored_run_is_repaired_and_extended_from_its_own_study_file(folder, scratch):
    shutil.copytree(folder, "old")
    next(Path("old/rounds").iterdir()).unlink()
    assert spiaggia.open_study("old").verify(repair=True) == []
    extended, fresh = (spiaggia.run_study("old/study.toml", games=20, out=out) for out in ("old", "new"))
    released_columns = pq.read_schema(next((folder / "rounds").iterdir())).names
    assert extended.table("rounds").equals(fresh.table("rounds").select(released_columns))


@pytest.mark.parametrize("name", ["audit", "adapted"])
def test_a_stored_study_that_trained_is_extended_with_the_weights_that_it_has(name, scratch):
    shutil.copytree(DATA / "format-2-added" / name, "old")
    weights = Path("old/adapted-1.toml").read_text(encoding="utf-8")
    extended = spiaggia.run_study("old/study.toml", games=12, out="old")
    assert extended.summary()["games"] == 12 and extended.verify() == []
    assert Path("old/adapted-1.toml").read_text(encoding="utf-8") == weights


def test_a_stored_tunes_rules_and_deck_and_trained_weights_are_still_read(scratch):
    tuned, trained = DATA / "format-1" / "tune", DATA / "format-1" / "train" / "weights.toml"
    played = spiaggia.run(games=1, rules=tuned / "rules.toml", deck=tuned / "deck.csv", bots=[f"careful:{trained}"])
    assert played.summary()["rules"].items() >= spiaggia.open_study(tuned).summary()["winner"]["rules"].items()


def test_an_unknown_kind_of_bot_is_an_error(scratch):
    with pytest.raises(spiaggia.InputError, match="Unknown kind of bot 'oracle'"):
        stored_bot({"name": "delphi", "method": "oracle"})


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("run --decks 4 --set order_bonus=[0,1,2,3]", "run-4p-greedy-00d15e"),
        ("compare --vs max_rescues=3", "compare-4p-greedy-dbfdbd"),
        ("tournament --bots random,careful,careful --players 3", "tournament-3p-cc34a5"),
        ("sweep bots=random,greedy --decks 2", "sweep-4p-greedy-872d2d"),
    ],
)
def test_a_command_finds_the_folder_that_it_had_in_the_first_release(command, words, name):
    assert Path(command(f"{words} --games 1 --json").json()["folder"]).name == name
