"""A command that is printed runs as it stands, and plays what it says."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

import spiaggia
from helpers import DATA
from spiaggia.store.manifest_file import read_manifest


def follow(command, monkeypatch, said):
    """Run the suggested command as a shell would. Returns the variant that it played."""
    words = shlex.split(said.out.partition("Play the result with: ")[2].splitlines()[0])
    if words[0] == "cd":
        monkeypatch.chdir(words[1])
        words = words[3:]
    return read_manifest(Path(command("", *words[1:], "--games", 2, "--json").json()["folder"])).first_variant


def test_train_suggests_its_own_rules_deck_mods_and_rival(command, scratch, monkeypatch):
    Path("rules.toml").write_text("prize_at = 1\n[for_players.6]\norder_bonus = [0, 1, 2, 3, 4, 5]")
    Path("rival.toml").write_text("capture = 3")
    spiaggia.save_deck(spiaggia.draw_deck("even", 4), "mine.csv")
    game = "--rules rules.toml --players 6 --set teams=3,hand_penalty.tipo=2 --deck mine.csv --mod hand_penalty"
    folder = "it's $a,b"
    said = command(f"train {game} --against careful:rival.toml+miss=0.25 --generations 1 --games 2 --out", folder)
    manifest = read_manifest(Path(folder))
    Path("rules.toml").unlink()
    Path("mine.csv").unlink()
    here = follow(command, monkeypatch, said)
    monkeypatch.chdir(scratch / folder)
    for played in (here, follow(command, monkeypatch, command("summary ."))):
        start = manifest.first_variant
        assert (played.rules, played.deck.cards, played.mods) == (start.rules, start.deck.cards, start.mods)
        assert [bot.weights.to_json() == manifest.outcome["weights"] for bot in played.bots] == [True, False, False] * 2
        assert played.bots[1].to_json() == manifest.design["against"]
    assert spiaggia.open_study(scratch / folder).verify() == []


def test_tune_suggests_the_bots_that_it_tuned_for(command, monkeypatch):
    game = "--bots casual,greedy --players 2 --set slip=0.25 --mod hand_penalty --seconds-per-move 3"
    said = command(f"tune {game} --allow rounds=2 --goal minutes>99 --games 5 --out", "$tuned")
    start, played = read_manifest(Path("$tuned")).first_variant, follow(command, monkeypatch, said)
    assert (played.bots, played.mods) == (start.bots, start.mods) and "--seconds-per-move 3" in said.out


def test_tunes_hints_keep_the_default_changes_allowed(scratch):
    found = spiaggia.tune("minutes<1", trials=1, games=100).summary()
    assert any("Try: --allow stalemate --allow starter" in finding for finding in found["findings"])


def test_an_earlier_releases_training_suggests_its_rules_too(command, monkeypatch):
    shutil.copytree(DATA / "format-2" / "train", "old")
    assert follow(command, monkeypatch, command("summary old")).rules.players == 2


@pytest.mark.parametrize(
    ("kind", "own"),
    [
        ("run", {}),
        ("cards", {}),
        ("tournament", {}),
        ("ladder", {"bots": "random,greedy"}),
        ("train", {"generations": 1}),
        ("tune", {"trials": 1}),
        ("playtests", {"sheet": DATA / "simulated-sheet.csv"}),
    ],
)
def test_the_command_of_a_study_from_python_has_only_flags_that_exist(command, kind, own):
    study = getattr(spiaggia, kind)(games=200, rounds=1, tolerance=2, seconds_per_move=3, keep="games", **own).summary()
    again = command("", *shlex.split(study["command"])[1:], "--out", "again", "--json").json()
    assert again["games_stored"] == study["games_stored"]
    assert kind not in ("run", "tune") or again["findings"] == study["findings"]


def test_a_replay_of_a_damaged_game_names_the_folder_to_mend(command):
    command("run --games 5 --out", "la prova")
    next(Path("la prova/tallies").iterdir()).write_bytes(b"")
    words = shlex.split(command("replay", "la prova").err.partition("Mend it with: ")[2])
    assert json.loads(command("", *words[1:], "--json").out)["ok"]
