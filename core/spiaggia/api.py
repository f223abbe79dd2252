"""A function for each command that plays games. Each stores its study, or carries it on, and returns it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from spiaggia.studies.kinds import KINDS
from spiaggia.studies.launching import launch
from spiaggia.studies.options import Options
from spiaggia.studies.study_files import checked_options, read_study
from spiaggia.study import Study

Rival = str | Path | Mapping[str, object]  # "KEY=VALUE,…", a rules file, a preset, a deck file, or a table of changes


def start(kind: str, options: Mapping[str, Any]) -> Study:
    return Study(launch(KINDS[kind], checked_options(KINDS[kind], options)), _just_written=True)


def run(**options: Unpack[Options]) -> Study:
    """Play one variant."""
    return start("run", options)


def compare(vs: Rival | Sequence[Rival], **options: Unpack[Options]) -> Study:
    """Play variants against a baseline, on the same deals."""
    return start("compare", {"vs": vs, **options})


def sweep(
    grid: str | Sequence[str] | Mapping[str, object], *, rank: str | None = None, **options: Unpack[Options]
) -> Study:
    """Play every combination of some values, such as `{"players": range(2, 7)}` or `"players=2..6"`."""
    return start("sweep", {"grid": grid, "rank": rank, **options})


def cards(**options: Unpack[Options]) -> Study:
    """Measure what each card and figure does."""
    return start("cards", options)


def tune(
    goal: str | Sequence[str] | None = None,
    allow: str | Sequence[str] | Mapping[str, object] | None = None,
    *,
    trials: int | None = None,
    **options: Unpack[Options],
) -> Study:
    """Search for the fewest of the allowed changes that meet the goals."""
    return start("tune", {"goal": goal, "allow": allow, "trials": trials, **options})


def tournament(**options: Unpack[Options]) -> Study:
    """Play every seating of `bots`, on the same deals."""
    return start("tournament", options)


def ladder(vs: Rival | Sequence[Rival] | None = None, **options: Unpack[Options]) -> Study:
    """Play each of `bots` against the one before it."""
    return start("ladder", {"vs": vs, **options})


def train(*, generations: int | None = None, against: str | None = None, **options: Unpack[Options]) -> Study:
    """Train the weights of the careful bot."""
    return start("train", {"generations": generations, "against": against, **options})


def run_study(file: str | Path, **options: Unpack[Options]) -> Study:
    """Run a study file. `options` outrank the file's."""
    kind, written, directory = read_study(Path(file))
    if "out" in written:
        written["out"] = directory / str(written["out"])
    return Study(launch(kind, written | checked_options(kind, options), directory), _just_written=True)


def open_study(path: str | Path) -> Study:
    """Open a stored run or study."""
    return Study(path)
