"""The results as a file, as a chart, and as the tables of docs/performance.md."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.measuring import Figure
from spiaggia.measure.estimates import Estimate
from spiaggia.present.charts.kinds import Intervals, Line
from spiaggia.present.charts.rendering import to_svg

ROOT = Path(__file__).parents[1]
RESULTS, PAGE, CHART = ROOT / "benchmarks/results.json", ROOT / "docs/performance.md", ROOT / "docs/speed.svg"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def row(found: Figure) -> str:
    spread = f"{_number(found['low'])}–{_number(found['high'])}" if found["repeats"] > 1 else ""
    target = f"≥ {found['least']:g}" if found["least"] else f"≤ {found['most']:g}" if found["most"] else ""
    target += {True: ", met", False: ", **missed**", None: ""}[found["met"]]
    return f"| {found['what']} | {_number(found['median'])} {found['unit']} | {spread} | {target} |".replace(
        "  |", " |"
    )


def _table(figures: Sequence[Figure]) -> str:
    return "\n".join(["| What | Median | Middle half | Target |", "|---|---|---|---|", *map(row, figures)])


def _chart(figures: Sequence[Figure]) -> str:
    entries = [
        (found["what"].replace("`", ""), Estimate(found["median"], found["low"], found["high"])) for found in figures
    ]
    axis = "Times the speed of scalar C"
    return to_svg(Intervals(title="Speed on one core", rows=entries, axis=axis, bars=True, line=Line(1, "C")))


def publish(machine: dict[str, Any], parts: dict[str, list[Figure]]) -> None:
    """Parts that were not run keep their figures, if those are from the same kind of machine."""
    stored = json.loads(RESULTS.read_text(encoding="utf-8")) if RESULTS.exists() else {}
    parts = (stored["parts"] if stored.get("machine") == machine else {}) | parts
    RESULTS.write_text(
        json.dumps({"machine": machine, "parts": parts}, indent=1, ensure_ascii=False) + "\n", encoding="utf-8"
    )

    def fill(match: re.Match[str]) -> str:
        names = match[1].split()
        body = (
            ", ".join(machine.values()) + "."
            if names == ["machine"]
            else _table([f for name in names for f in parts.get(name, [])])
        )
        return f"<!-- {match[1]} -->\n{body}\n<!-- end -->"

    PAGE.write_text(
        re.sub(r"<!-- ([\w -]+) -->\n.*?<!-- end -->", fill, PAGE.read_text(encoding="utf-8"), flags=re.DOTALL),
        encoding="utf-8",
    )
    against_c = [found for figures in parts.values() for found in figures if found["unit"] == "× C"]
    CHART.write_text(_chart(sorted(against_c, key=lambda found: -found["median"])), encoding="utf-8")
