"""A later release: this one, with the recipes of docs/development.md and a new weight really added to a copy."""

import json
import re
import runpy
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import spiaggia
from folders import process
from helpers import DATA
from pages import DOCS, blocks

RECIPES = blocks("development.md", "diff")
WEIGHT = """--- core/spiaggia/bots/weights.py
     capture: int = _weight("The move captures a card.")
+    first_corner: int = _weight("The move is the first on a card.")
--- core/spiaggia/bots/weights.py
             + self.one_short * (short == 1)
+            + self.first_corner * (free == 4)
"""
pytestmark = pytest.mark.xdist_group("recipes")


def hunks(recipe):
    return re.findall(r"--- (\S+)\n((?:(?!--- ).*\n)+)", recipe)


def apply(recipe, root):
    for name, hunk in hunks(recipe):
        path, lines = root / name, hunk.splitlines()
        old, new = ("\n".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        text = path.read_text(encoding="utf-8") if old else ""
        assert text.count(old) == 1, f"{name} lacks: {old}"
        path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("later")
    for folder in ("core", "cli"):
        shutil.copytree(DOCS.parent / folder, root / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (root / "tests").mkdir()
    shutil.copy(DOCS.parent / "tests" / "naive_metrics.py", root / "tests")
    for recipe in (*RECIPES, WEIGHT):
        apply(recipe, root)
    (root / "sitecustomize.py").write_text(f"import sys\nsys.path[:0] = {[str(root / 'core'), str(root / 'cli')]}")
    return root


@pytest.fixture(scope="module")
def later(root):
    def run(words, *more):
        with process(words, *more, env={"PYTHONPATH": str(root)}) as running:
            out, err = running.communicate()
        assert running.returncode == 0, err
        return json.loads(out) if "--json" in words else out

    return run


def test_the_recipes_touch_few_files():
    assert [len({name for name, _ in hunks(recipe)}) for recipe in RECIPES] == [2, 2, 1, 2, 3]


@pytest.mark.slow
def test_each_recipe_works(later, scratch):
    found = later("compare --vs free_powers=1 --bots hasty --keep rounds --games 300 --out new --json")
    assert found["engine"] == "scalar" and "cannot seat the bot hasty" in found["notes"][0]
    assert "powers_spent" in found["variants"][1]["clear"]
    assert found["variants"][0]["metrics"]["scoring_rate"]["value"] == 1
    rounds = pq.read_table("new/rounds").to_pydict()
    assert rounds["pile_size"] == [pile.bit_count() for pile in rounds["pile"]]
    assert "cannot play free_powers=1" in later("run --set free_powers=1 --games 5 --json")["notes"][0]
    assert "A round has" in later("length --games 5 --engine scalar")
    with pytest.raises(spiaggia.InputError, match="A newer release wrote it"):
        spiaggia.open_study("new")


def test_the_new_metric_agrees_with_its_twin_and_follows_the_points(root, later, scratch):
    no_points = "tipo_points=0,series_points=0,photo_points=0"
    found = later(f"compare --vs {no_points} --set rounds=1,players=2 --games 200 --engine scalar --json")
    twins = runpy.run_path(str(root / "tests" / "naive_metrics.py"))
    scores = pq.read_table(f"{found['folder']}/games").to_pylist()[400:]
    games = [twins["Game"](None, None, scores[first : first + 2], []) for first in range(0, 400, 2)]
    wanted = twins["TWINS"]["scoring_rate"](games)
    baseline, variant = found["variants"]
    assert variant["metrics"]["scoring_rate"]["value"] == pytest.approx(wanted) and wanted < 0.9
    fall = wanted - baseline["metrics"]["scoring_rate"]["value"]
    assert variant["differences"]["scoring_rate"]["value"] == pytest.approx(fall) and fall < 0


@pytest.mark.slow
def test_the_first_releases_folders_still_open(later, scratch):
    for kind in ("python-bot", "train", "tune"):  # each has careful bots, or stored settings
        assert later("verify --json", DATA / "format-1" / kind)["ok"]
    assert later("summary --json", DATA / "format-1" / "train")["weights"]["first_corner"] == 0
    shutil.copytree(DATA / "format-1" / "run", "old")
    before, recorded = later("summary old --json"), json.loads((DATA / "format-1" / "run.json").read_bytes())
    assert "scoring_rate" not in before["metrics"] and before["coverage"]["scoring_rate"] == 0
    assert later("replay old --json")["totals"] == recorded["first_game"]
    assert (
        later("study old/study.toml --games 20 --out old --engine scalar --json")["metrics"]["scoring_rate"]["value"]
        == 1
    )
    assert "pile_size" not in pq.read_table("old/rounds").column_names


def test_an_extended_run_keeps_its_folder_and_columns_and_says_what_a_new_metric_covers(later, scratch):
    old = spiaggia.run(games=100, shard_games=50, bots="careful").path
    found = later("run --games 300 --bots careful --engine scalar --json")
    assert Path(found["folder"]) == old and not found["damage"]
    assert found["metrics"]["scoring_rate"]["value"] == 1 and found["coverage"] == {"scoring_rate": 200}
    assert "Only 200 games count for scoring_rate" in found["notes"][0]
    fresh = spiaggia.run(games=300, bots="careful", out="fresh")
    assert {name: found["metrics"][name] for name in fresh.summary()["metrics"]} == fresh.summary()["metrics"]
    later(f"export {old} --table rounds --to all.parquet")
    assert pq.read_table("all.parquet").equals(fresh.table("rounds"))
