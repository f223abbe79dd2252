"""A sweep as a heat map, however many settings it has."""

from __future__ import annotations

import itertools
import math
import statistics
from collections import defaultdict
from collections.abc import Sequence

from spiaggia.report.charts import axis_title
from spiaggia.report.drawing import Chart
from spiaggia.report.sections import Summary
from spiaggia.report.shapes import heat_map
from spiaggia.stats.glossary import metric

_MOST_ROWS, _MOST_COLUMNS = 24, 8


def _means(summary: Summary, name: str, settings: Sequence[str]) -> dict[tuple[str, ...], float]:
    """The metric for each combination of these settings, averaged over the others."""
    groups = defaultdict(list)
    for entry in summary["variants"]:
        if entry["cell"] and name in entry["metrics"]:
            groups[tuple(entry["cell"][key] for key in settings)].append(entry["metrics"][name]["value"])
    return {cell: statistics.fmean(values) for cell, values in groups.items()}


def has_cells(summary: Summary, name: str) -> bool:
    return bool(_means(summary, name, ()))


def mapped_settings(summary: Summary, name: str) -> list[str]:
    """The map's settings, with that of its columns last. If all would not fit, the two that move the metric most."""
    grid = summary["grid"]
    settings = [key for key in grid if len(grid[key]) > 1] or list(grid)[:1]

    def columns_last(keys: Sequence[str]) -> list[str]:
        def suits(key: str) -> tuple[bool, int]:
            fits = len(grid[key]) <= _MOST_COLUMNS and len(grid[key]) * max(map(len, grid[key])) <= 32
            return fits, len(grid[key]) if fits else -len(grid[key])

        across = max(reversed(keys), key=suits)
        return [*(key for key in keys if key != across), across]

    rows = columns_last(settings)[:-1]
    if len(rows) > 3 or (len(rows) > 1 and math.prod(len(grid[key]) for key in rows) > _MOST_ROWS):
        ranked = sorted(settings, key=lambda key: -statistics.pvariance(_means(summary, name, [key]).values()))
        settings = [key for key in settings if key in ranked[:2]]
    return columns_last(settings)


def sweep_map(summary: Summary, name: str) -> Chart:
    grid, settings = summary["grid"], mapped_settings(summary, name)
    down, across = (settings[:-1], settings[-1:]) if len(settings) > 1 else (settings, [])
    rows, columns = (list(itertools.product(*(grid[key] for key in keys))) for keys in (down, across))
    means = _means(summary, name, settings)
    cells = {
        (r, c): means[row + column]
        for (r, row), (c, column) in itertools.product(enumerate(rows), enumerate(columns))
        if row + column in means
    }
    row_labels, column_labels = ([", ".join(values) for values in side] for side in (rows, columns))
    names = ", ".join(down), ", ".join(across) or None
    return heat_map(axis_title(name), row_labels, column_labels, cells, metric(name).unit, names)
