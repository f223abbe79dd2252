"""Files from other studies, edited ones, and a target that comes down again."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import spiaggia
from folders import contents, edit_manifest, findings, rows
from helpers import DATA
from spiaggia.store import writer
from spiaggia.store.manifest_file import manifest_text, read_manifest


def copy_shard(source, target, stem="00000-00000000", to_stem=None):
    for path in Path(source).glob(f"*/{stem}.*"):
        shutil.copy(path, Path(target, path.parent.name, (to_stem or stem) + path.suffix))


class Interrupted(Exception):
    pass


def interrupted(play, after, **options):
    def progress(done, total):
        if done >= after:
            raise Interrupted

    with pytest.raises(Interrupted):
        play(progress=progress, threads=1, **options)


@pytest.mark.parametrize("games", [100, 200])
def test_a_tally_from_a_twin_that_kept_no_rows(command, games):
    for keep in ("games", "none"):
        spiaggia.run(games=games, shard_games=100, keep=keep, out=keep)
    before = contents(Path("games"))
    copy_shard("none", "games")
    assert command("verify games").status == command("export games --table games --to rows.csv").status == 1
    assert command("verify games --repair").status == 0 and contents(Path("games")) == before


def test_a_runs_shard_in_a_comparison_is_found_and_set_aside(command):
    spiaggia.run(games=50, keep="games", out="run")
    whole = spiaggia.compare("prize_at=1", games=50, out="study").table("games")
    copy_shard("run", "study")
    assert "other games" in command("verify study").out
    assert "was moved" in command("verify study --repair").err
    assert rows("study").equals(whole) and rows("study/foreign/1").equals(rows("run"))


def test_variants_with_the_same_games_keep_their_own_shards(scratch):
    spiaggia.compare("same: prize_at=4", games=50, out="study")
    copy_shard("study", "study", to_stem="00001-00000000")
    assert spiaggia.open_study("study").verify()


def test_in_the_first_format_the_tables_show_where_a_shard_belongs(scratch):
    shutil.copytree(DATA / "format-1" / "sweep", "old")
    manifest = read_manifest(Path("old"))
    renamed = replace(manifest.game_sets[0], labels={"variant": "another"})
    Path("old/manifest.json").write_text(manifest_text(replace(manifest, game_sets=(renamed, manifest.game_sets[1]))))
    assert spiaggia.open_study("old").verify() == [
        "tallies/00000-00000000.tally holds other games than manifest.json describes"
    ]


@pytest.mark.parametrize("other", ["--vs prize_at=1 --seed 2", "--vs prize_at=2", "--vs prize_at=1 --keep none"])
def test_with_another_studys_manifest_nothing_is_overwritten(command, other):
    command("compare --vs prize_at=1 --games 50 --out mine")
    command(f"compare {other} --games 50 --out other")
    shutil.copy("other/manifest.json", "mine")
    before = contents(Path("mine"))
    for words in ("verify mine", "verify mine --repair", f"compare {other} --games 50 --out mine"):
        said = command(words)
        assert said.status == 1 and "own manifest.json back" in said.out + said.err
    assert contents(Path("mine")) == before


@pytest.mark.parametrize("format_", [1, 2])
def test_an_edited_rules_version_is_noticed(command, format_):
    shutil.copytree(DATA / f"format-{format_}" / "run", "run")
    edit_manifest("run", rules_version=7)
    said = command("verify run --repair")
    assert said.status == 1 and "rules version 7, but the games were played under 1" in said.out


@pytest.mark.parametrize(
    "file",
    ["format-1/tune/deck.csv", "format-1/train/weights.toml", "format-2/tune/rules.toml", "format-2/run/study.toml"],
)
def test_a_missing_side_file_is_written_again_and_an_edited_one_is_kept(command, file):
    path = Path(shutil.copytree((DATA / file).parent, "study"), Path(file).name)
    path.unlink()
    assert f"{path.name} is missing" in command("verify study").out
    assert command("verify study --repair").status == 0 and path.read_bytes() == (DATA / file).read_bytes()
    path.write_text("capture = 1")
    assert command("verify study --repair").status == (path.name != "study.toml")
    assert path.read_text() == "capture = 1"


def test_an_interrupted_extension_can_be_called_off_and_taken_up_again(command):
    spiaggia.run(games=150, shard_games=100, out="run")
    before, first_rows = findings("run"), rows("run", "rounds")
    interrupted(spiaggia.run, 500, games="100B", out="run")
    assert "games is 150 there" in command("run --games 100 --out run").err
    assert "surplus" in command("run --games 150 --out run").err
    assert findings("run") == before and rows("run", "rounds").equals(first_rows)
    waiting = Path("run/surplus/games/00000-00000003.parquet").stat().st_ino
    spiaggia.run(games=450, out="run")
    assert Path("run/games/00000-00000003.parquet").stat().st_ino == waiting
    assert findings("run") == findings(spiaggia.run(games=450, out="whole").path)


def test_a_quick_look_leaves_an_unfinished_default_folder_alone(scratch):
    folders = []
    interrupted(spiaggia.run, 300, games="1B", shard_games=100, on_open=folders.append)
    assert spiaggia.run(games=50).path != folders[0]
    assert spiaggia.run(games=50, out=folders[0]).summary()["finished"]


@pytest.mark.slow
def test_a_long_search_writes_few_manifests_and_resumes_without_loss(scratch, monkeypatch):
    written, saved, options = [], [], {"generations": 24, "games": 2, "players": 2, "rounds": 1}
    monkeypatch.setattr(writer, "manifest_text", lambda manifest: written.append(1) or manifest_text(manifest))
    whole = spiaggia.train(out="whole", **options).summary()
    assert len(written) < 18
    interrupted(spiaggia.train, 2 * 32 * 23, out="broken", **options)
    assert spiaggia.open_study("broken").verify() == []
    monkeypatch.setattr(
        writer.StudyWriter, "save", lambda *both, save=writer.StudyWriter.save: saved.append(save(*both))
    )
    assert spiaggia.train(out="broken", **options).summary()["weights"] == whole["weights"]
    assert len(saved) < 2 * 32
