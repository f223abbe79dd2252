"""The colours, labels and marks that the drawings share."""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Mapping, Sequence

import altair as alt

from spiaggia.stats.estimates import Estimate
from spiaggia.stats.units import Unit

_MOST_BINS = 70
FURTHEST_LINE = 3  # times a histogram's end. Any further off, and its bars would shrink to nothing.
WIDTH = 380
INK, MUTED, GRID, BLUE, PALE_BLUE = "#1b2730", "#4d5b66", "#e3e8ec", "#14608f", "#a9cde4"
LINE_HEIGHT = 13
LABEL_LETTERS = 23  # in a line of a row's label


def label_lines(text: str, width: int, most: int = 6) -> list[str]:
    """Printable lines for a label, broken at spaces and after the commas between settings."""
    text = re.sub(r",(?=[^\W\d])", ", ", "".join(sign if sign.isprintable() else " " for sign in text))
    return textwrap.wrap(text, width, max_lines=most, placeholder="…", break_on_hyphens=False) or [""]


def data(rows: Sequence[Mapping[str, object]]) -> alt.Chart:
    return alt.Chart({"values": list(rows)})


def dashed(at: alt.Chart) -> alt.Chart:
    return at.mark_rule(strokeDash=[5, 3], color=INK)


def scaled(estimate: Estimate, unit: Unit) -> dict[str, float]:
    return {end: unit.scale * number for end, number in estimate._asdict().items()}


def bins(histograms: Sequence[tuple[int, Sequence[int]]], step: float) -> list[list[dict[str, float]]]:
    """Bins with the same edges for each histogram, which is given as its lowest value and its counts."""
    found = [
        {value: count for value, count in enumerate(counts, lowest) if count} or {0: 1} for lowest, counts in histograms
    ]
    least, most = min(map(min, found)), max(map(max, found))
    width = math.ceil((most - least + 1) / _MOST_BINS)

    def bin_at(start: int, counts: Mapping[int, int]) -> dict[str, float]:
        share = 100 * sum(counts.get(value, 0) for value in range(start, start + width)) / sum(counts.values())
        return {"from": step * (start - 0.5), "to": step * (start + width - 0.5), "share": share}

    return [[bin_at(start, counts) for start in range(least, most + 1, width)] for counts in found]
