"""A mod is a variant like any other, and its stored code runs only with --load-mods."""

import shlex
from pathlib import Path

import pytest

import spiaggia
from folders import findings, rows
from pages import blocks
from spiaggia.engine.scalar.rounds import play_rounds

pytestmark = pytest.mark.xdist_group("mods")
MARKED = """
import pathlib
pathlib.Path("ran").touch()
PARAMETERS = {"Bonus": 2}
def score(game, seat): return game.parameters.Bonus * (seat == 4)
"""


@pytest.fixture
def marked(scratch):
    Path("Last-Seat.py").write_text(MARKED, encoding="utf-8-sig")
    return "Last-Seat.py"


def mod_points(study):
    return {one["name"]: one["metrics"]["mod_points"]["value"] for one in study["variants"]}


def test_mods_are_compared_combined_and_swept_without_compiling_the_engine(command, marked):
    said = command(
        f"compare --mod {marked} --vs last_seat.bonus=7 --vs mod=none --vs catch_up --games 50 --json"
    ).json()
    points = mod_points(said)
    assert [points[name] for name in ("baseline", "last_seat.bonus=7", "mod=none")] == [2, 7, 0] and points[
        "catch_up"
    ] > 4
    assert said["variants"][1]["changes"] == {"last_seat.bonus": 7}
    said = command(f"sweep mod=none,{marked} last_seat.bonus=-1..1 --games 50 --json").json()
    assert sorted(mod_points(said).values()) == [-1, 0, 0, 1] and len(said["skipped"]) == 3
    assert len(play_rounds.signatures) == 1


def test_a_parameter_is_tuned_and_the_result_can_be_played(command, marked):
    said = command(f"tune --mod {marked} --allow last_seat.bonus=0..5 --goal mod_points=3.5..4.5 --games 200")
    assert "last_seat.bonus=4 (1 change)" in said.out
    words = shlex.split(said.out.rpartition("Play the result with: spiaggia ")[2])
    assert command(*words, "--games", 5, "--json").json()["mods"] == {"last_seat": {"Bonus": 4}}


def test_a_run_with_mods_is_extended_and_made_again_from_its_study_file(marked):
    options = {"mods": [marked, "few_captures"], "settings": {"few_captures": {"most": 1}}, "shard_games": 16}
    spiaggia.run(games=20, out="grown", **options)
    spiaggia.run(games=50, out="grown", **options)
    spiaggia.run_study("grown/study.toml", out="again")
    assert findings("grown") == findings("again") and rows("grown", "rounds").equals(rows("again", "rounds"))


def test_stored_code_runs_only_with_load_mods(command, marked):
    command(f"run --games 5 --mod {marked} --out run")
    for path in ("ran", marked, *Path("run/rounds").iterdir()):
        Path(path).unlink()
    for words in ("summary run", "report run", "export run --table games --to games.csv"):
        assert command(words).status == 0
    assert "--load-mods" in Path("run/report.html").read_text(encoding="utf-8")
    for words in ("replay run", "verify run --repair", "verify run --repair --load-bots"):
        said = command(words)
        assert said.status == 2 and "--load-mods" in said.err
    assert not Path("ran").exists()
    assert "mods 2" in command("replay run --load-mods").out
    assert command("verify run --repair --load-mods").status == 0


def test_a_shipped_mod_runs_without_load_mods(command):
    command("run --games 5 --mod few_captures --out run")
    assert "Mod few_captures: seat" in command("replay run").out


@pytest.mark.parametrize("edited", ["mine.py", "bonus.txt"])
def test_an_edited_mod_never_gets_the_old_results(command, edited):
    Path("bonus.txt").write_text("1")
    Path("mine.py").write_text("BONUS = int(open('bonus.txt').read())\ndef score(game, seat): return BONUS * 1")
    first = command("run --games 5 --mod mine.py --json").json()
    Path(edited).write_text(Path(edited).read_text().replace("1", "3"))
    second = command("run --games 5 --mod mine.py --json").json()
    assert [one["metrics"]["mod_points"]["value"] for one in (first, second)] == [4, 12]
    assert "has been edited" in command("run --games 5 --mod mine.py --out", first["folder"]).err


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("run --mod few_capture", "Did you mean 'few_captures'"),
        ("run --mod few_captures --set few_captures.mots=1", "Did you mean 'few_captures.most'"),
        ("run --set few_captures.most=1", "--mod"),
        ("run --mod few_captures --mod few_captures", "one name"),
        ("run --mod few_captures --engine lanes", "cannot play mods"),
        ("sweep few_captures.most=all --mod few_captures", "Give a range"),
        ("mod new rule.txt", ".py"),
    ],
)
def test_a_mistake_gets_advice(command, words, advice):
    said = command(words)
    assert said.status == 2 and advice in said.err


def test_the_template_is_a_mod_even_with_every_hook_uncommented(command):
    command("mod new mine.py")
    start, hooks = Path("mine.py").read_text(encoding="utf-8").split("game.end_turn()\n")
    Path("mine.py").write_text(start + "game.end_turn()\n" + hooks.replace("\n# ", "\n"), encoding="utf-8")
    said = command("mod check mine.py --games 10 --json").json()
    assert len(said["hooks"]) == 8 and said["hooks"]["after_deal"] == {"calls": 30, "effects": 30}
    assert said["changed"] == 10 and said["hooks"]["fits"]["effects"] == 0 and command("mod new mine.py").status == 2


def test_the_docs_page_can_be_followed(command):
    Path("catch_up_power.py").write_text(blocks("mods.md", "python")[0])
    for line in "".join(blocks("mods.md", "sh")).splitlines():
        _, *words = shlex.split(line, comments=True)
        said = command(*words, *(["--games", 50] if words[0] in ("run", "compare", "sweep", "tune") else []))
        assert said.status == 0, f"{line}: {said.err}"
