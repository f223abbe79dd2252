"""Each kind of chart in Vega-Lite. Names go in as data, never into an expression.

Charts are as wide as a phone. Position, lightness, shape and printed words carry the meaning, never hue alone.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, TypeAlias

import altair as alt

from spiaggia.json_types import Json
from spiaggia.present.charts import kinds, stacked
from spiaggia.present.charts.parts import (
    BLUE,
    FURTHEST_LINE,
    GRID,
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

Drawing: TypeAlias = alt.Chart | alt.LayerChart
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
    "text": {"fontSize": 12, "color": INK},
}  # fmt: skip
LABEL_LINES = "slice(split(datum.value, '\\n'), 1)"
# For curves, which differ in the shape of their points too. The first is the baseline's.
_COLOURS = ("#929ca3", BLUE, "#c4560a", "#008060", "#a0408a", "#8a6d00", "#2f9bd6", "#000000", "#7a52cc")
_POINTS = (
    "circle",
    "square",
    "triangle-up",
    "diamond",
    "cross",
    "triangle-down",
    "triangle-left",
    "triangle-right",
    "wedge",
)


def _keys(labels: Sequence[str], letters: int = LABEL_LETTERS) -> list[str]:
    """Put a number before each label's lines, to keep shortened labels distinct and in order."""
    return ["\n".join([f"{number:05}", *label_lines(label, letters)]) for number, label in enumerate(labels)]


def _row_axis(rows: Sequence[str], title: str | None = None) -> alt.Y:
    """The vertical axis for a field `row` that holds `_keys`."""
    centred = alt.ExprRef(f"(1 - length({LABEL_LINES})) * {LINE_HEIGHT / 2}")
    axis = alt.Axis(labelExpr=LABEL_LINES, labelLineHeight=LINE_HEIGHT, labelOffset=centred, ticks=False, domain=False)
    axis.labelPadding = 8
    return alt.Y("row:O", title=title, axis=axis, scale=alt.Scale(domain=list(rows)))


def _rows_height(rows: Sequence[str], least: int = 26) -> int:
    return len(rows) * max(least, 12 + LINE_HEIGHT * max(row.count("\n") for row in rows))


def vega_lite(chart: kinds.Chart) -> Json:
    drawing = _draw(chart).properties(
        title=alt.TitleParams(label_lines(chart.title, 40)), width=WIDTH, autosize="fit-x"
    )
    return drawing.to_dict(validate=False) | {"config": THEME}


def _x(field: str, title: str, **scale: Any) -> alt.X:
    return alt.X(f"{field}:Q", title=label_lines(title, 36), scale=alt.Scale(**scale) if scale else alt.Undefined)


def _reference(line: kinds.Line | None, unit: Unit) -> list[alt.Chart]:
    if line is None:
        return []
    at = data([{"value": unit.scale * line.value}]).encode(x="value:Q")
    label = at.mark_text(baseline="bottom", dy=-3, color=MUTED).encode(y=alt.value(0), text=alt.value(line.name))
    return [dashed(at), label] if line.name else [dashed(at)]


@functools.singledispatch
def _draw(chart: kinds.Chart) -> Drawing:
    raise TypeError(f"There is no drawing for {type(chart).__name__}.")


_draw.register(stacked.panels)
_draw.register(stacked.ridges)


@_draw.register
def _intervals(chart: kinds.Intervals) -> Drawing:
    rows, unit, bars = _keys([label for label, _ in chart.rows]), chart.unit, chart.bars
    points = []
    for row, (label, one) in zip(rows, chart.rows, strict=True):
        spoken = f"{' '.join(label_lines(label, 200))}: {written(one, unit, signed=chart.signed)}"
        text = amount(one, unit, signed=chart.signed)
        points.append({"row": row, "text": text, "spoken": spoken, **scaled(one, unit)})
    base = data(points).encode(y=_row_axis(rows))
    x = _x("value", chart.axis, zero=bars, padding=0 if bars else 8)
    marks = base.mark_bar(color=PALE_BLUE, size=17) if bars else base.mark_circle(color=BLUE, size=70)
    layers = [
        marks.encode(x, opacity=alt.value(1)),
        base.mark_rule(color=INK if bars else BLUE, strokeWidth=2).encode(x="low:Q", x2="high:Q"),
        base.mark_text(align="left", dx=8, aria=True).encode(
            x=alt.value("width"), text="text:N", description="spoken:N"
        ),
        *_reference(chart.line, unit),
    ]
    return alt.LayerChart(layer=layers, height=_rows_height(rows))


@_draw.register
def _strips(chart: kinds.Strips) -> Drawing:
    rows = _keys(list(chart.groups))
    points = [
        {"row": row, "place": (number + 0.5) / len(group), **scaled(one, chart.unit)}
        for row, group in zip(rows, chart.groups.values(), strict=True)
        for number, one in enumerate(group)
    ]
    fan = alt.YOffset("place:Q", scale=alt.Scale(domain=[-0.3, 1.3]))
    base, few = data(points).encode(y=_row_axis(rows), yOffset=fan), len(points) <= 10 * len(rows)
    x = _x("value", chart.axis, zero=False, padding=8)
    layers = [
        base.mark_rule(color=PALE_BLUE, strokeWidth=2 if few else 1).encode(x="low:Q", x2="high:Q"),
        base.mark_circle(color=BLUE, size=40 if few else 12, opacity=1).encode(x),
        *_reference(chart.line, chart.unit),
    ]
    return alt.LayerChart(layer=layers, height=_rows_height(rows, 44))


@_draw.register
def _heat_map(chart: kinds.HeatMap) -> Drawing:
    rows, columns, scale = chart.rows, chart.columns, chart.unit.scale
    roomy, letters = len(columns) <= 8, max(32 // len(columns), 4)
    upright = roomy and all(len(word) <= letters for name in columns for word in name.split())
    upright |= all(len(name) <= 2 for name in columns)
    row_keys, column_keys = _keys(rows), _keys(columns, letters if upright else 60)
    least, most = (scale * end(chart.cells.values()) for end in (min, max))
    span = most - least or 1
    decimals = 0 if most >= 100 else 1 if span >= 1 or len(columns) > 6 else 2
    values = [
        {"row": row_keys[row], "column": column_keys[column], "value": scale * value}
        for (row, column), value in chart.cells.items()
    ]
    axis = alt.Axis(labelExpr=LABEL_LINES, labelAngle=0 if upright else -90, ticks=False, domain=False)
    axis.labelPadding, axis.labelLimit, axis.labelOverlap = 6, 150, not roomy
    x = alt.X("column:O", title=chart.column_title, axis=axis, scale=alt.Scale(domain=column_keys))
    base = data(values).encode(x, _row_axis(row_keys, chart.row_title))
    shades = alt.Scale(range=["#eef5fa", "#0b3f61"], domain=[least, least + span], interpolate="lab")
    color = alt.Color("value:Q", scale=shades, legend=None if roomy else alt.Legend(title=None))
    layers = [base.mark_rect(stroke="white").encode(color=color)]
    if roomy:
        ink = alt.when(alt.datum.value > least + 0.58 * span).then(alt.value("white")).otherwise(alt.value("black"))
        layers.append(base.mark_text().encode(text=alt.Text("value:Q", format=f".{decimals}f"), color=ink))
    return alt.LayerChart(layer=layers, height=_rows_height(row_keys, 30 if len(rows) <= 12 else 18))


@_draw.register
def _histogram(chart: kinds.Histogram) -> Drawing:
    (its_bins,) = bins([(0, chart.counts)], chart.step)
    x = _x("from", chart.axis, zero=False, padding=8).axis(grid=False)
    bars = data(its_bins).mark_rect(color=PALE_BLUE, stroke=BLUE, strokeWidth=0.5)
    layers = [bars.encode(x, alt.Y("share:Q", title=chart.share_axis), x2="to:Q", y2=alt.datum(0))]
    if chart.line and chart.line.value <= FURTHEST_LINE * its_bins[-1]["to"]:
        line = data([{"from": chart.line.value}]).encode(x="from:Q")
        label = line.mark_text(align="right", baseline="bottom", dx=4, dy=-3)
        layers += [dashed(line), label.encode(y=alt.value(0), text=alt.value(chart.line.name))]
    return alt.LayerChart(layer=layers, height=150)


@_draw.register
def _curves(chart: kinds.Curves) -> Drawing:
    keys = _keys(list(chart.curves), 36)
    points = [
        {"curve": key, "x": x, **scaled(one, chart.unit)}
        for key, curve in zip(keys, chart.curves.values(), strict=True)
        for x, one in curve
    ]
    named = alt.Legend(
        title=None, labelExpr=LABEL_LINES, labelLimit=0, direction="vertical", symbolOpacity=1, aria=False
    )
    legend, colours = (named, _COLOURS) if len(keys) > 1 else (None, (BLUE,))
    colour = alt.Color("curve:N", legend=legend, scale=alt.Scale(domain=keys, range=list(colours)))
    shape = alt.Shape("curve:N", legend=legend, scale=alt.Scale(domain=keys, range=list(_POINTS)))
    base = data(points).encode(alt.X("x:Q", title=chart.across), color=colour)
    layers = [
        base.mark_area(opacity=0.2).encode(alt.Y("low:Q", title=chart.up), y2="high:Q"),
        base.mark_line().encode(y="value:Q"),
        base.mark_point(filled=True, opacity=1, size=30).encode(y="value:Q", shape=shape),
    ]
    if chart.line:
        level = data([{"value": chart.unit.scale * chart.line.value}]).encode(y="value:Q")
        label = level.mark_text(align="right", baseline="bottom", dy=-3, color=MUTED)
        layers += [dashed(level), label.encode(x=alt.value("width"), text=alt.value(chart.line.name))]
    return alt.LayerChart(layer=layers, height=190)


@_draw.register
def _climb(chart: kinds.Climb) -> Drawing:
    rows = _keys([label for label, _ in chart.rows])
    base = data([{"row": row, "value": value} for row, (_, value) in zip(rows, chart.rows, strict=True)])
    base, x = base.encode(y=_row_axis(rows)), _x("value", chart.axis, padding=8)
    layers = [
        base.mark_line(color=BLUE, point={"color": BLUE, "size": 70}).encode(x, order="row:O"),
        base.mark_text(align="left", dx=8).encode(x=alt.value("width"), text=alt.Text("value:Q", format=".2f")),
    ]
    return alt.LayerChart(layer=layers, height=_rows_height(rows, 30))


@_draw.register
def _scatter(chart: kinds.Scatter) -> Drawing:
    points = data([{"x": x, "y": y} for x, y in chart.points]).mark_point(color=BLUE, size=50)
    x = alt.X("x:O", title=chart.across, axis=alt.Axis(labelAngle=0))
    return points.encode(x, alt.Y("y:Q", title=chart.up)).properties(height=170)


@_draw.register
def _before_after(chart: kinds.BeforeAfter) -> Drawing:
    rows = _keys([label for label, *_ in chart.rows])
    points = [
        {"row": row, "when": when, "value": values[side]}
        for side, when in enumerate(chart.names)
        for row, (_, *values) in zip(rows, chart.rows, strict=True)
    ]
    base = data(points).encode(_x("value", chart.axis), _row_axis(rows))
    shape = alt.Shape("when:N", title=None, scale=alt.Scale(range=["square", "circle"]))
    fill = alt.Fill("when:N", title=None, scale=alt.Scale(range=["white", BLUE]))
    layers = [
        base.mark_line(color=MUTED, strokeWidth=1).encode(detail="row:O"),
        base.mark_point(stroke=INK, strokeWidth=1, size=65, opacity=1).encode(shape, fill),
    ]
    return alt.LayerChart(layer=layers, height=_rows_height(rows, 20))
