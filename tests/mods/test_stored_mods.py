"""Results are used again only for the very same mod. `data/unguarded-mods` has runs that commit 59235f4 stored."""

import json
import shutil
from pathlib import Path

import pytest

import spiaggia
from folders import contents
from helpers import DATA
from spiaggia.mods.loading import load_mod

pytestmark = [pytest.mark.usefixtures("scratch"), pytest.mark.xdist_group("stored mods")]
NOTE = "An earlier release played the mod"
CHOICE = "import math, numpy\nHARSH = open('mode.txt').read() == 'harsh'\n"


def stored_run(name):
    """Copies it, and writes its mod beside it. Returns the command that made it."""
    shutil.copytree(DATA / "unguarded-mods" / name, name)
    (mod,) = json.loads(Path(name, "manifest.json").read_bytes())["mod_definitions"]
    Path(f"{name}.py").write_text(mod["source"])
    return f"run --keep none --mod {name}.py --out {name} --games"


def mod_points(said):
    return said.json()["metrics"]["mod_points"]["value"]


@pytest.mark.parametrize(
    "rest",
    [
        "if HARSH:\n    def score(game, seat): return 5\nelse:\n    def score(game, seat): return 1",
        "if HARSH:\n    def after_deal(game): pass\nelse:\n    def after_turn(game): pass",
        "score = (lambda game, seat: 5) if HARSH else (lambda game, seat: 1)",
        "def a(): return 5\ndef b(): return 1\ncost = a if HARSH else b\ndef score(game, seat): return cost()",
        "cut = math.ceil if HARSH else math.floor\ndef score(game, seat): return cut(seat / 2)",
        "ZERO = numpy.zeros(1, bool if HARSH else int)\ndef score(game, seat): return ZERO[0]",
        "def cost(*, each=5 if HARSH else 1): return each\ndef score(game, seat): return cost()",
    ],
    ids=range(7),
)
def test_whatever_a_top_level_chooses_makes_another_mod(rest):
    Path("mine.py").write_text(CHOICE + rest)
    codes = []
    for mode in ("harsh", "mild", "harsh"):
        Path("mode.txt").write_text(mode)
        codes.append(load_mod("mine.py").code)
    assert codes[0] == codes[2] and not codes[0].may_be(codes[1])


def test_a_hook_chosen_from_a_file_never_gets_the_other_hooks_results(command):
    stored_run("switch")
    found = {}
    for mode in ("harsh", "mild"):
        Path("mode.txt").write_text(mode)
        found[mode] = command("run --games 20 --mod switch.py --json")
    assert mod_points(found["harsh"]) == pytest.approx(5 * mod_points(found["mild"]))
    said = command("run --games 40 --mod switch.py --out", found["harsh"].json()["folder"])
    assert said.status == 2 and "or something that it reads, has been edited" in said.err


def test_a_mod_that_was_right_keeps_its_folder_and_its_rows(command):
    again = stored_run("right")
    before = command("summary right --json")
    assert any(NOTE in note for note in before.json()["notes"])
    after = command(f"{again} 20 --json")
    assert after.json()["metrics"] == before.json()["metrics"] and NOTE not in after.out
    fresh = command("run --keep none --mod right.py --games 40 --json").json()
    assert Path(fresh["folder"]).name == "run-4p-greedy-b10ecb"
    assert command(f"{again} 40 --json").json()["metrics"] == fresh["metrics"]
    assert spiaggia.open_study("right").verify() == []
    assert load_mod("right.py").bindings == "98867d8b27e8efce"  # stored, so no release may change it


@pytest.mark.parametrize(
    ("name", "words"), [("halving", "now plays other games"), ("switch", "now plays other"), ("big_pile", "no value")]
)
@pytest.mark.parametrize("games", [20, 40])
def test_games_that_a_mod_no_longer_plays_are_neither_shown_again_nor_extended(command, name, words, games):
    again, before = stored_run(name), contents(DATA / "unguarded-mods" / name)
    Path("mode.txt").write_text("mild")
    said = command(f"{again} {games}")
    assert said.status and words in said.err and contents(Path(name)) == before
    assert NOTE in " ".join(command(f"summary {name}").out.split())


def test_moves_are_given_only_where_the_mod_still_plays_the_stored_games(command):
    stored_run("right")
    stored_run("halving")
    right, wrong = (
        command(f"query --load-mods {name} --sql", "SELECT count(*) FROM moves") for name in ("right", "halving")
    )
    assert right.status == 0 and wrong.status == 2 and "now plays other games" in wrong.err
