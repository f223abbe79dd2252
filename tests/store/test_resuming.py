"""Runs survive interruption, damage and full disks."""

import errno
import os
import shutil
import signal
from pathlib import Path

import pytest

import spiaggia
from folders import STUDIES, contents, edit_manifest, findings, process, rows, wait_until
from spiaggia.store.folder import Folder

posix = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def fill_disk_after(patch, writes):
    real, left = os.fsync, iter(range(writes))

    def fsync(descriptor):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(descriptor)

    patch.setattr(os, "fsync", fsync)


@pytest.mark.parametrize("kind", STUDIES)
def test_every_study_carries_on_after_a_full_disk(command, monkeypatch, kind):
    command(f"{STUDIES[kind]} --out unbroken")
    for writes in (1, 3, 5) if kind in ("run", "cards") else (1, 3, 7):
        with monkeypatch.context() as patch:
            fill_disk_after(patch, min(writes, 4) if kind == "cards" else writes)
            said = command(f"{STUDIES[kind]} --out broken")
        assert said.status == 1 and "Free some space" in said.err
        summary = command("summary broken")
        assert summary.status == 0 and "Unfinished" in summary.out and "Damaged" not in summary.out
    assert command(f"{STUDIES[kind]} --out broken").status == 0
    assert findings("broken") == findings("unbroken")
    assert rows("broken").equals(rows("unbroken"))


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_the_same_command_carries_on_after_a_signal(command, name):
    words = "run --games 600k --keep games --threads 1 --out"
    with process(words, "broken") as running:
        wait_until(lambda: any(Path("broken/tallies").glob("*")))
        running.send_signal(getattr(signal, name))
        _, err = running.communicate()
    if name != "SIGKILL":
        assert running.returncode == 130 and "same command" in err and "Traceback" not in err
    part = command("summary broken --json").json()
    assert not part["finished"] and 0 < part["games"] < 600_000 and len(rows("broken")) >= 4 * part["games"]
    kept = Path("broken/tallies/00000-00000000.tally").stat().st_mtime_ns
    assert command(words, "broken").status == command("run --games 600k --keep games --out unbroken").status == 0
    assert Path("broken/tallies/00000-00000000.tally").stat().st_mtime_ns == kept
    assert findings("broken") == findings("unbroken") and rows("broken").equals(rows("unbroken"))


@posix
def test_ctrl_c_does_not_wait_for_a_slow_bot(scratch):
    (scratch / "slow.py").write_text(
        "import time\ndef bot(seen, moves):\n    open('asked', 'w').close()\n    time.sleep(3600)"
    )
    with process("run --bots slow.py:bot") as running:
        wait_until((scratch / "asked").exists)
        running.send_signal(signal.SIGINT)
        assert running.wait(60) == 130


def test_more_games_extend_a_run(scratch):
    for games in (250, 1000, 2345):
        spiaggia.run(games=games, shard_games=600, out="grown")
    spiaggia.run(games=2345, out="whole")
    assert findings("grown") == findings("whole") and rows("grown", "rounds").equals(rows("whole", "rounds"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("--set prize_at=1", "prize_at is 4 there, and 1 here"),
        ("--seed 2", "seed is 1 there, and 2 here"),
        ("--bots random", "bots is greedy there, and random here"),
        ("--keep games", "keep is rounds there, and games here"),
        ("--deck other.csv", "the deck has other cards"),
        ("--games 50", "games is 100 there"),
        ("--decks 2 --keep rounds", "decks is 0 there, and 2 here"),
    ],
)
def test_other_settings_are_refused_by_name(command, scratch, change, message):
    spiaggia.save_deck(spiaggia.draw_deck("even", 1), "other.csv")
    command("run --games 100 --out run")
    before, said = contents(scratch / "run"), command(f"run --games 100 --out run {change}")
    assert said.status == 2 and message in said.err
    assert contents(scratch / "run") == before


def test_other_versions_and_a_second_writer_are_refused(command):
    command("run --games 100 --out run")
    with Folder(Path("run")).writing():
        said = command("run --games 200 --out run")
        assert said.status == 2 and "Another spiaggia is writing" in said.err
        assert command("summary run").status == 0
    edit_manifest("run", rules_version=0)
    assert "rules version is 0 there" in command("run --games 200 --out run").err
    assert "rules version 0" in command("replay run").err
    assert command("summary run").status == 0
    edit_manifest("run", format_version=99)
    said = command("summary run")
    assert said.status == 2 and "upgrade spiaggia" in said.err
    Path("run/manifest.json").write_text('{"format_version": 1')
    assert "is damaged" in command("summary run").err


def flip(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


HARM = {
    "missing": Path.unlink,
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:50]),
    "altered": flip,
    "": lambda path: shutil.copy(min(path.parent.iterdir()), path),  # another shard's file
}


@pytest.mark.parametrize("table", ["games", "rounds", "tallies"])
@pytest.mark.parametrize("harm", HARM)
def test_damage_is_found_told_and_repaired(command, scratch, table, harm):
    spiaggia.run(games=900, shard_games=300, out="run")
    before, victim = contents(scratch / "run"), sorted((scratch / "run" / table).iterdir())[1]
    assert command("verify run").status == 0
    HARM[harm](victim)
    said = command("verify run")
    assert said.status == 1 and f"{table}/{victim.name}" in said.out and harm in said.out
    assert "Damaged" in command("summary run").out and command("summary run --json").json()["damage"]
    assert "damaged" in command("replay run").err
    assert command(f"export run --table {table.replace('tallies', 'games')} --to out.csv").status == 1
    assert command("verify run --repair").status == 0
    assert contents(scratch / "run") == before


def test_a_stray_table_file_is_reported_and_left_alone(command):
    command("run --games 10 --out run")
    stray = Path(shutil.copy(next(Path("run/games").iterdir()), "run/games/copy.parquet"))
    said = command("verify run --repair")
    assert said.status == 1 and "copy.parquet is not part of this run" in said.out and stray.exists()


def test_a_run_that_will_not_fit_gets_a_warning(command, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: type("Usage", (), {"free": 100_000}))
    assert "the disk has" in command("run --games 5000").err
    assert "the disk has" not in command("run --games 50").err
