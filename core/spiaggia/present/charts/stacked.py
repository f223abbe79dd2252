"""The charts that stack several variants above each other. Their rows differ in height, so they are laid out here.

In the data, `y` is in pixels from the top.
"""

from __future__ import annotations

import altair as alt

from spiaggia.json_types import Json
from spiaggia.present.charts import kinds
from spiaggia.present.charts.kinds import Shade
from spiaggia.present.charts.parts import (
    FURTHEST_LINE,
    INK,
    LABEL_LETTERS,
    LINE_HEIGHT,
    MUTED,
    PALE_BLUE,
    WIDTH,
    bins,
    dashed,
    data,
    label_lines,
    scaled,
)
from spiaggia.stats.units import Unit, amount, written

_FILLS = {Shade.USUAL: PALE_BLUE, Shade.BASELINE: "#c9ced2", Shade.BETTER: "#93cfa8", Shade.WORSE: "#f0a985"}
_REMARKS = {Shade.BETTER: " (better)", Shade.WORSE: " (worse)"}
_SHORTEST_SCALE = 5  # percent, so that a tiny share does not look like a large one
_LETTER = 6.4  # pixels
_TITLE_LETTERS = 44
_MOST_LINES = 20  # so many that two names which differ only at their ends are still told apart
_BAR, _RIDGE, _GAP = 14, 40, 8  # pixels
_Y, _FILL = alt.Y("y:Q", scale=None), alt.Color("fill:N", scale=None)


def _titles(rows: list[Json]) -> alt.Chart:
    text = data(rows).mark_text(align="left", baseline="top", fontWeight="bold", lineHeight=LINE_HEIGHT)
    return text.encode(_Y, x=alt.value(0), text="lines:N")


def _extent(panels: list[kinds.Panel]) -> tuple[float, float]:
    """From zero or below, so that a bar's length is its value."""
    ends = [panel.unit.scale * end for panel in panels for bar in panel.bars for end in bar.estimate]
    ends += [panel.unit.scale * panel.line.value for panel in panels if panel.line]
    ends += [_SHORTEST_SCALE for panel in panels if panel.unit is not Unit.PLAIN]
    least, most = min(0, *ends), max(0, *ends)
    return least, most if most > least else 1


def _bar_row(bar: kinds.Bar, panel: kinds.Panel, scale: tuple[float, float], y: float) -> Json:
    """`scale` is what to subtract from a value, and then what to divide it by."""
    start, span = scale
    ends = {"zero": 0, **scaled(bar.estimate, panel.unit)}
    remark, name = _REMARKS.get(bar.shade, ""), " ".join(label_lines(f"{panel.title}, {bar.label}", 200))
    return {
        **{end: (value - start) / span for end, value in ends.items()},
        "y": y,
        "top": y - _BAR / 2,
        "bottom": y + _BAR / 2,
        "fill": _FILLS[bar.shade],
        "text": amount(bar.estimate, panel.unit) + remark,
        "spoken": f"{name}: {written(bar.estimate, panel.unit)}{remark}",
    }


def panels(chart: kinds.Panels) -> alt.LayerChart:
    titles: list[Json] = []
    labels: list[Json] = []
    bars: list[Json] = []
    lines: list[Json] = []
    y = 0.0
    for panel in chart.panels:
        least, most = (0, 1) if chart.axis else _extent([panel])
        titles.append({"y": y, "lines": label_lines(panel.title, _TITLE_LETTERS, _MOST_LINES)})
        top = y = y + LINE_HEIGHT * len(titles[-1]["lines"]) + 2
        for bar in panel.bars:
            label = label_lines(bar.label, LABEL_LETTERS, _MOST_LINES)
            height = LINE_HEIGHT * len(label) + 5
            labels.append({"y": y + 3, "lines": label})
            bars.append(_bar_row(bar, panel, (least, most - least), y + height / 2))
            y += height
        if panel.line:
            lines.append({"value": (panel.unit.scale * panel.line.value - least) / (most - least), "y": top, "end": y})
        y += _GAP
    left = _GAP + _LETTER * max(len(line) for label in labels for line in label["lines"])
    right = WIDTH - _GAP - _LETTER * max(len(bar["text"]) for bar in bars)
    scale = alt.Scale(
        domain=list(_extent(list(chart.panels))) if chart.axis else [0, 1], range=[left, right], nice=False
    )
    axis = alt.Axis(title=chart.axis, grid=False, tickCount=4) if chart.axis else None
    x = alt.X("value:Q", scale=scale, axis=axis)
    names = data(labels).mark_text(align="right", baseline="top", lineHeight=LINE_HEIGHT)
    base = data(bars).encode(_Y)
    values = base.mark_text(align="left", aria=True).encode(text="text:N", description="spoken:N")
    layers = [
        base.mark_rect().encode(x, alt.Y("top:Q", scale=None), _FILL, x2="zero:Q", y2="bottom:Q"),
        base.mark_rule(color=INK, strokeWidth=2).encode(alt.X("low:Q", scale=scale, axis=axis), x2="high:Q"),
        values.encode(x=alt.value(right + _GAP)),
        names.encode(_Y, x=alt.value(left - _GAP), text="lines:N"),
        _titles(titles),
    ]
    if lines:
        layers.append(dashed(data(lines)).encode(x, _Y, y2="end:Q"))
    return alt.LayerChart(layer=layers, height=y)


def ridges(chart: kinds.Ridges) -> alt.LayerChart:
    titles: list[Json] = []
    bars: list[Json] = []
    means: list[Json] = []
    spans: list[Json] = []  # each ridge's bottom and top
    y = 0.0
    for ridge, its_bins in zip(
        chart.rows, bins([(one.lowest, one.counts) for one in chart.rows], chart.step), strict=True
    ):
        mean = "" if ridge.mean is None else f": mean {ridge.mean:.1f}"
        *first, last = label_lines(ridge.label, _TITLE_LETTERS - len(mean), _MOST_LINES)
        titles.append({"y": y, "lines": [*first, last + mean]})
        y += LINE_HEIGHT * len(titles[-1]["lines"]) + 2 + _RIDGE
        peak = max(one["share"] for one in its_bins)
        bars += [
            one | {"y": y, "top": y - _RIDGE * one["share"] / peak, "fill": _FILLS[ridge.shade]}
            for one in its_bins
            if one["share"]
        ]
        spans.append({"y": y, "top": y - _RIDGE})
        if ridge.mean is not None:
            means.append({"from": ridge.mean, **spans[-1]})
        y += _GAP
    x = alt.X("from:Q", title=chart.axis, scale=alt.Scale(zero=False, nice=False, padding=4), axis=alt.Axis(grid=False))
    outline = alt.Stroke("fill:N", scale=None)  # which keeps a rare value from vanishing
    layers = [
        data(bars).mark_rect(strokeWidth=0.5).encode(x, _Y, _FILL, outline, x2="to:Q", y2="top:Q"),
        data(means).mark_rule(color=INK, strokeWidth=1.5).encode(x, _Y, y2="top:Q"),
    ]
    if chart.line and chart.line.value <= FURTHEST_LINE * max(bar["to"] for bar in bars):
        rows = data([{"from": chart.line.value, **span} for span in spans])
        layers.append(rows.mark_rule(strokeDash=[5, 3], color=MUTED).encode(x, _Y, y2="top:Q"))
    return alt.LayerChart(layer=[*layers, _titles(titles)], height=y)
