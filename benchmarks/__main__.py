"""Run the benchmark, or some parts of it, with nothing else running. Needs Linux on x86-64, gcc and git."""

from __future__ import annotations

import argparse
import importlib
import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

from benchmarks.measuring import Figure
from benchmarks.publishing import publish, row
from spiaggia.engine.compiling import FEATURES

_PARTS = {
    "release": ("engines", "commands", "waits"),
    "kernels": ("against_c", "avx2", "variants", "mods", "one_slot", "instructions"),
    "commands": ("whole", "threads", "memory", "sweep", "wide_sweep", "race", "moves_table", "hundred_million"),
    "arm": ("arm",),
    "cluster": ("dask",),
    "peers": ("peers", "search"),
}


def _machine() -> dict[str, str]:
    cpu = dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    return {
        "cpu": f"{cpu['model name']} (family {cpu['cpu family']}, model {cpu['model']})",
        "vectors": "AVX-512" if "avx512bw" in FEATURES else "AVX2" if "avx2" in FEATURES else "SSE",
        "cores": f"{len(os.sched_getaffinity(0))} cores",
        "python": f"Python {platform.python_version()}",
        **{name: f"{name} {version(name)}" for name in ("numba", "pyarrow")},
        "gcc": "gcc " + subprocess.check_output(["gcc", "-dumpfullversion"], text=True).strip(),
    }


def main() -> None:
    homes = {part: module for module, parts in _PARTS.items() for part in parts}
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(homes)}; by default all")
    parser.add_argument(
        "--dry", action="store_true", help="print the figures, and leave the results file and docs alone"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(homes):
        parser.error(f"there is no part {min(unknown)}")
    machine = _machine()
    print(", ".join(machine.values()))
    found: dict[str, list[Figure]] = {}
    for part in arguments.parts or homes:
        try:
            for figure in getattr(importlib.import_module(f"benchmarks.{homes[part]}"), part)():
                found.setdefault(part, []).append(figure)
                print(row(figure), flush=True)
        except FileNotFoundError as error:
            print(f"Skipped {part}, which needs {error.filename}.")
        except ModuleNotFoundError as error:
            print(f"Skipped {part}, which needs {error.name}: pip install -e '.[dask,peers]'")
        if part in found and not arguments.dry:
            publish(machine, part, found[part])


if __name__ == "__main__":
    main()
