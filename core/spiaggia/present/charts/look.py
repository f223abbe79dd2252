"""The charts' shared look, and their rows of labels.

Charts are as wide as a phone. They use one hue, so that position, lightness, shape and printed numbers carry all
the meaning.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence

import altair as alt

WIDTH = 380
INK, MUTED, GRID, SEA, SHALLOWS = "#1b2730", "#4d5b66", "#e3e8ec", "#14608f", "#a9cde4"
THEME = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "padding": {"left": 30, "right": 26, "top": 6, "bottom": 10},  # a browser without Arial sets text a fifth wider
    "mark": {"aria": False},  # Vega would read the rows' keys out
    "title": {"anchor": "start", "fontSize": 15, "color": INK, "offset": 10},
    "axis": {
        "labelFontSize": 12, "labelColor": INK, "labelLimit": 0, "aria": False,
        "titleFontSize": 12, "titleFontWeight": "normal",
        "titleColor": MUTED, "gridColor": GRID, "domainColor": MUTED, "tickColor": MUTED,
    },
    "axisQuantitative": {"tickCount": 5, "labelFlush": False, "labelSeparation": 6},
    "legend": {"labelFontSize": 12, "titleFontSize": 12, "titleFontWeight": "normal", "orient": "bottom"},
    "header": {"labelFontSize": 12, "labelColor": INK},
    "text": {"fontSize": 12, "color": INK},
}  # fmt: skip
LABEL_LINES = "slice(split(datum.value, '\\n'), 1)"
_LABEL_LETTERS, _LINE = 23, 13


def lines(text: str, width: int, most: int = 6) -> list[str]:
    """Printable lines for a label, broken at spaces and after the commas between settings."""
    text = re.sub(r",(?=[^\W\d])", ", ", "".join(sign if sign.isprintable() else " " for sign in text))
    return textwrap.wrap(text, width, max_lines=most, placeholder="…", break_on_hyphens=False) or [""]


def keys(labels: Sequence[str], letters: int = _LABEL_LETTERS) -> list[str]:
    """Each label's lines after its number, which keeps labels apart and in order when they are cut short."""
    return ["\n".join([f"{number:05}", *lines(label, letters)]) for number, label in enumerate(labels)]


def row_axis(rows: Sequence[str], title: str | None = None) -> alt.Y:
    """For a field `row` that holds `keys`."""
    centred = alt.ExprRef(f"(1 - length({LABEL_LINES})) * {_LINE / 2}")
    axis = alt.Axis(labelExpr=LABEL_LINES, labelLineHeight=_LINE, labelOffset=centred, ticks=False, domain=False)
    axis.labelPadding = 8
    return alt.Y("row:O", title=title, axis=axis, scale=alt.Scale(domain=list(rows)))


def rows_height(rows: Sequence[str], least: int = 26) -> int:
    return len(rows) * max(least, 12 + _LINE * max(row.count("\n") for row in rows))
