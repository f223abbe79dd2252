"""What the files and folders in a study's folder are called."""

from __future__ import annotations

import re
from pathlib import Path

from spiaggia.measure.columns import StoredTable

RUNS = Path("results", "runs")  # where a folder goes without --out
MANIFEST, STUDY_FILE, TALLIES, LOCK, PARTIAL = "manifest.json", "study.toml", "tallies", ".lock", ".partial"
SURPLUS = "surplus"  # for shards beyond the games that are wanted now
FOREIGN = "foreign"  # for other studies' shards that were found among this one's


def is_own_name(name: str) -> bool:
    """Whether a study needs the file or folder of this name. `input-` files are copies of objects that it was given."""
    return name in (*StoredTable, TALLIES, MANIFEST) or bool(
        re.fullmatch(r"input-(deck|rules)(-\d+)?\.(csv|toml)", name)
    )
