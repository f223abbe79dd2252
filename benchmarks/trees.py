"""The present code and the release, each of which runs in processes of its own."""

from __future__ import annotations

import functools
import os
import subprocess

from benchmarks.measuring import ROOT, scratch_file

RELEASE = "59235f4"
Environment = dict[str, str]


@functools.cache
def environments() -> dict[str, Environment]:
    """For "now" and "release". Both use the present benchmark."""
    (release := scratch_file("release")).mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE, "core", "cli"], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
    return {
        name: {"PYTHONPATH": os.pathsep.join(map(str, (tree / "core", tree / "cli", ROOT)))}
        for name, tree in (("now", ROOT), ("release", release))
    }
