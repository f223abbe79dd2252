"""Playing the study files. Each is stored under results/runs/balance/, so a second call plays only what is missing."""

from __future__ import annotations

import functools
from pathlib import Path

import spiaggia

RESULTS = Path(__file__).parents[1]
STUDIES = RESULTS / "studies"
PLAYERS, FAMILY_PLAYERS = range(2, 7), range(3, 7)


@functools.cache
def play(name: str) -> spiaggia.Study:
    print(f"Playing {name}.toml", flush=True)
    return spiaggia.run_study(STUDIES / f"{name}.toml", out=RESULTS / "runs" / "balance" / name)
