"""Comparing stored studies, and running the real command."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.parquet as pq

import spiaggia

SPIAGGIA = [sys.executable, "-m", "spiaggia_cli"]

# One small study of each kind, as typed.
STUDIES = {
    "run": "run --games 300",
    "compare": "compare --vs prize_at=1 --vs players=3 --games 300 --decks 2",
    "sweep": "sweep hand_size=3,4 recycle=all --games 300",
    "cards": "cards --games 300",
    "tune": "tune --allow stalemate --allow order_bonus --allow prize_at=0..3 --trials 10 --games 300",
    "tournament": "tournament --bots random,careful --players 3 --games 300",
    "ladder": "ladder --bots random,greedy --players 2 --games 300",
    "train": "train --generations 1 --games 100",
}


def rows(folder, table="games"):
    return pq.read_table(f"{folder}/{table}")


def findings(folder):
    """A summary without the parts that say where and how it was played."""
    summary = spiaggia.open_study(folder).summary()
    return {key: value for key, value in summary.items() if key not in ("folder", "engine", "command")}


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit_manifest(folder, **changes):
    path = Path(folder, "manifest.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def process(words, *more, env=None, **options):
    arguments = [*SPIAGGIA, *words.split(), *map(str, more)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
    return subprocess.Popen(arguments, env=os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {}), **pipes)


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
