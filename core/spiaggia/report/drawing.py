"""The charts' shared look, and a chart as SVG or PNG.

Charts are as wide as a phone. They use one hue, so that position, lightness, shape and printed numbers carry all
the meaning.
"""

from __future__ import annotations

import re
import textwrap
from typing import Any, TypeAlias

import altair as alt
import vl_convert

Chart: TypeAlias = alt.Chart | alt.LayerChart | alt.FacetChart
WIDTH = 400
INK, MUTED, GRID, SEA, SHALLOWS = "#1b2730", "#4d5b66", "#e3e8ec", "#14608f", "#a9cde4"
THEME: dict[str, Any] = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "title": {"anchor": "start", "fontSize": 15, "color": INK, "offset": 10},
    "axis": {
        "labelFontSize": 12, "labelColor": INK, "labelLimit": 0, "titleFontSize": 12, "titleFontWeight": "normal",
        "titleColor": MUTED, "gridColor": GRID, "domainColor": MUTED, "tickColor": MUTED,
    },
    "axisQuantitative": {"tickCount": 5, "labelFlush": False, "labelSeparation": 6},
    "legend": {"labelFontSize": 12, "titleFontSize": 12, "titleFontWeight": "normal", "orient": "bottom"},
    "header": {"labelFontSize": 12, "labelColor": INK},
    "text": {"fontSize": 12, "color": INK},
}  # fmt: skip


def lines(text: str, width: int, most: int = 6) -> list[str]:
    """Printable lines for a label, broken at spaces and after the commas between settings."""
    text = re.sub(r",(?=[^\W\d])", ", ", "".join(sign if sign.isprintable() else " " for sign in text))
    return textwrap.wrap(text, width, max_lines=most, placeholder="…", break_on_hyphens=False) or [""]


def titled(chart: Chart, title: str) -> Chart:
    """A chart with its title, and fitted to the common width unless it is a facet chart, which cannot be."""
    chart = chart.properties(title=alt.TitleParams(lines(title, 48)))
    return chart if isinstance(chart, alt.FacetChart) else chart.properties(width=WIDTH, autosize="fit-x")


def _spec(chart: Chart) -> dict[str, Any]:
    return chart.to_dict(validate=False) | {"config": THEME}


def to_svg(chart: Chart) -> str:
    return vl_convert.vegalite_to_svg(_spec(chart), allowed_base_urls=[])


def to_png(chart: Chart, scale: float = 2) -> bytes:
    return vl_convert.vegalite_to_png(_spec(chart), scale=scale, allowed_base_urls=[])
