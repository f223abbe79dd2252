"""A cached kernel is used again, unless anything that it froze has changed."""

import os
import subprocess
import sys

KERNEL = """
import limits
from helper import scaled
from spiaggia.engine.compiling import entry

@entry
def kernel(x):
    return scaled(x) + limits.OFFSET

print(kernel(1), sum(kernel.stats.cache_hits.values()))
"""
HELPER = """
from limits import FACTOR
from spiaggia.engine.compiling import phase

@phase
def scaled(x):
    return x * FACTOR
"""


def result_and_hits(folder, factor=2, offset=0):
    for name, text in (("kernel", KERNEL), ("helper", HELPER)):
        if not (folder / f"{name}.py").exists():
            (folder / f"{name}.py").write_text(text)
    (folder / "limits.py").write_text(f"FACTOR, OFFSET = {factor}, {offset}")
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    printed = subprocess.check_output([sys.executable, folder / "kernel.py"], env=environment, text=True)
    return tuple(map(int, printed.split()))


def test_constants_from_any_module_are_part_of_the_key(tmp_path):
    changes = [{}, {}, {"factor": 3}, {"offset": 10}, {}]
    assert [result_and_hits(tmp_path, **change) for change in changes] == [(2, 0), (2, 1), (3, 0), (12, 0), (2, 1)]
