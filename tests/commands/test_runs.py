"""`spiaggia runs` says what each stored folder is."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from helpers import DATA
from spiaggia.store.manifest_file import manifest_text, read_manifest


def test_results_are_found_and_described_with_the_newest_first(command):
    assert "There are no results" in command("runs").out
    default = command("run --games 30 --bots careful,random --players 2 --rules house --set prize_at=1 --json").json()
    command("compare --games 20 --seed 7 --mod catch_up --out idea --vs", "Short turns: turn_limit=5")
    os.utime("idea/manifest.json", (0, 86_400 * 365.5))
    Path("site").mkdir()
    Path("site/manifest.json").write_text("{}")
    newer, older = command("runs --json").json()["runs"]
    assert (newer["folder"], older["folder"]) == (default["folder"], "idea")
    assert newer["description"] == "A run of the house rules (but prize_at=1), for 2 players (careful, random)"
    assert older["description"].startswith("A comparison of “Short turns” with the printed rules and the mod catch_up")
    assert older["bytes"] == sum(path.stat().st_size for path in Path("idea").rglob("*") if path.is_file())
    assert (older["games"], older["games_stored"], older["finished"]) == (20, 40, True)
    assert f"20 games a variant, seed 7, {older['bytes'] / 1000:.1f} kB, finished" in command("runs").out
    assert "1971-01-0" in command("runs idea idea").out and len(command("runs idea . --json").json()["runs"]) == 2
    assert command("runs nowhere").status == 2


def test_a_folder_in_trouble_is_listed_as_such_beside_the_others(command):
    for name in ("sound", "stopped", "damaged", "broken"):
        shutil.copytree(DATA / "format-2" / "run", name)
    Path("stopped/manifest.json").write_text(
        manifest_text(replace(read_manifest(Path("stopped")), games=50, finished=False))
    )
    next(Path("damaged/games").iterdir()).write_bytes(b"")
    Path("broken/manifest.json").write_text("{")
    entries = {entry.split()[0]: " ".join(entry.split()) for entry in command("runs").out.split("\n\n")}
    assert entries["sound"].endswith(", finished") and entries["damaged"].endswith("finished, but damaged")
    assert "6 of 50 games" in entries["stopped"] and entries["stopped"].endswith(", unfinished")
    assert "manifest.json is damaged" in entries["broken"] and entries["broken"].endswith("unreadable")


def test_every_released_folder_is_described_in_words_of_its_kind(command):
    found = command("runs --json", *DATA.glob("format-*")).json()["runs"]
    assert len(found) == len(list(DATA.glob("format-*/*/manifest.json")))
    kinds = {(" ".join(one["description"].split()[:2]), one["kind"]) for one in found if one["finished"]}
    command("sweep players=2..4 bots=greedy,random --games 1")
    assert command("runs --json").json()["runs"][0]["description"].endswith("for 2 to 4 players")
    assert len(kinds) == len(dict(kinds)) == 10
