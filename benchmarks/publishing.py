"""The results as a file for each kind of CPU, as a chart, and as the tables of docs/performance.md."""

from __future__ import annotations

import json
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from benchmarks.measuring import ROOT, Figure
from spiaggia.measure.estimates import Estimate
from spiaggia.present.charts.kinds import Intervals
from spiaggia.present.charts.rendering import to_svg

RESULTS, PAGE, CHART = ROOT / "benchmarks/results", ROOT / "docs/performance.md", ROOT / "docs/speed.svg"
Stored = dict[str, Any]  # `machine`, and by part its `parts` of figures and the `commits` that they were measured on


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _cell(found: Figure) -> str:
    spread = f" ({_number(found['low'])}–{_number(found['high'])})" if found["repeats"] > 1 else ""
    return f"{_number(found['median'])} {found['unit']}".rstrip() + spread


def row(found: Figure) -> str:
    """For whoever runs the benchmark, who also sees the target."""
    target = f"at least {found['least']:g}" if found["least"] else f"at most {found['most']:g}" if found["most"] else ""
    return f"{found['what']}: {_cell(found)}" + (f"; {target}: {'met' if found['met'] else 'MISSED'}" if target else "")


def _table(cpus: Sequence[Stored], parts: Sequence[str]) -> Iterator[str]:
    """A column for each kind of CPU that has any of these figures."""
    columns = {}
    for cpu in cpus:
        if commits := dict.fromkeys(cpu["commits"][part] for part in parts if part in cpu["parts"]):
            figures = (found for part in parts for found in cpu["parts"].get(part, []))
            heading = f"{cpu['machine']['vectors']}, at {' and '.join(commits)}"
            columns[heading] = {found["what"]: _cell(found) for found in figures}
    yield f"| What | {' | '.join(columns)} |"
    yield "|---" * (1 + len(columns)) + "|"
    for what in dict.fromkeys(what for cells in columns.values() for what in cells):
        yield f"| {what} | {' | '.join(cells.get(what, '') for cells in columns.values())} |"


def _chart(cpu: Stored) -> str:
    figures = [found for part in ("commands", "engines") for found in cpu["parts"].get(part, [])]
    entries = [
        (found["what"].replace("`", ""), Estimate(found["median"], found["low"], found["high"]))
        for found in figures
        if found["unit"] == "k games/s"
    ]
    title = f"Speed on one {cpu['machine']['vectors']} core"
    return to_svg(Intervals(title=title, rows=entries, axis="Thousands of games a second", bars=True))


def write_page() -> None:
    cpus = [json.loads(path.read_text(encoding="utf-8")) for path in sorted(RESULTS.glob("*.json"))]

    def fill(match: re.Match[str]) -> str:
        machines = (f"- {', '.join(cpu['machine'].values())}." for cpu in cpus)
        lines = machines if match[1] == "machines" else _table(cpus, match[1].split())
        return "\n".join([f"<!-- {match[1]} -->", *lines, "<!-- end -->"])

    page = re.sub(r"<!-- ([\w -]+) -->\n.*?<!-- end -->", fill, PAGE.read_text(encoding="utf-8"), flags=re.DOTALL)
    PAGE.write_text(page, encoding="utf-8")


def publish(machine: Mapping[str, str], part: str, figures: list[Figure]) -> None:
    """The other parts keep their figures, if those are from the same machine."""
    path = RESULTS / f"{machine['vectors'].lower().replace('-', '')}.json"
    stored: Stored = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    if stored.get("machine") != machine:
        stored = {"machine": machine, "commits": {}, "parts": {}}
    last_change = ["git", "log", "-1", "--format=%h", "--", "core", "cli"]
    stored["commits"][part] = subprocess.check_output(last_change, cwd=ROOT, text=True).strip()
    stored["parts"][part] = figures
    path.write_text(json.dumps(stored, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    write_page()
    if part in ("commands", "engines"):
        CHART.write_text(_chart(stored), encoding="utf-8")
