"""The few kinds of chart that the others are made from. Names go in as data, never into an expression."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt

from spiaggia.report.drawing import INK, MUTED, SEA, SHALLOWS, Chart, lines, titled
from spiaggia.stats.glossary import amount

Estimate = Mapping[str, Any]
_LABEL_LETTERS, _LINE = 23, 13
_LABEL_LINES = "slice(split(datum.value, '\\n'), 1)"


def data(rows: Sequence[Mapping[str, Any]]) -> alt.Chart:
    return alt.Chart({"values": list(rows)})


def keys(labels: Sequence[str], letters: int = _LABEL_LETTERS) -> list[str]:
    """Each label's lines after its number, which keeps labels apart and in order when they are cut short."""
    return ["\n".join([f"{number:05}", *lines(label, letters)]) for number, label in enumerate(labels)]


def row_axis(rows: Sequence[str], title: str | None = None) -> alt.Y:
    """For a field `row` that holds `keys`."""
    centred = alt.ExprRef(f"(1 - length({_LABEL_LINES})) * {_LINE / 2}")
    axis = alt.Axis(labelExpr=_LABEL_LINES, labelLineHeight=_LINE, labelOffset=centred, ticks=False, domain=False)
    axis.labelPadding = 8
    return alt.Y("row:O", title=title, axis=axis, scale=alt.Scale(domain=list(rows)))


def rows_height(rows: Sequence[str], least: int = 26) -> int:
    return len(rows) * max(least, 12 + _LINE * max(row.count("\n") for row in rows))


def _scale(unit: str) -> int:
    return 100 if unit else 1


def _reference(value: float, name: str) -> list[alt.Chart]:
    line = data([{"value": value}]).encode(x="value:Q")
    label = line.mark_text(baseline="bottom", dy=-3, color=MUTED).encode(y=alt.value(0), text=alt.value(name))
    return [line.mark_rule(strokeDash=[5, 3], color=INK), *([label] if name else [])]


def intervals(
    title: str,
    entries: Sequence[tuple[str, Estimate]],
    axis: str,
    unit: str = "",
    *,
    signed: bool = False,
    bars: bool = False,
    line: tuple[float, str] | None = None,
    upto: float | None = None,
) -> Chart:
    """A row for each estimate: a dot or a bar, its interval, and its value in words. `line` is a named reference."""
    rows, scale = keys([label for label, _ in entries]), _scale(unit)
    base = data(
        [
            {"row": row, "text": amount(one, unit, signed)}
            | {end: scale * one[end] for end in ("value", "low", "high")}
            for row, (_, one) in zip(rows, entries, strict=True)
        ]
    ).encode(y=row_axis(rows))
    ends = alt.Scale(domain=[0, scale * upto], nice=True) if upto else alt.Scale(zero=bars, padding=0 if bars else 8)
    x = alt.X("value:Q", title=axis, scale=ends)
    layers = [
        base.mark_bar(color=SHALLOWS, size=17).encode(x) if bars else base.mark_circle(color=SEA, size=70).encode(x),
        base.mark_rule(color=INK if bars else SEA, strokeWidth=2).encode(x="low:Q", x2="high:Q"),
        base.mark_text(align="left", dx=8).encode(x=alt.value("width"), text="text:N"),
        *(_reference(scale * line[0], line[1]) if line else []),
    ]
    layers[0] = layers[0].encode(opacity=alt.value(1))
    return titled(alt.LayerChart(layer=layers, height=rows_height(rows)), title)


def strips(
    title: str, groups: Mapping[str, Sequence[Estimate]], axis: str, unit: str, line: tuple[float, str] | None = None
) -> Chart:
    """A row for each group, with all its estimates fanned out within it."""
    rows, scale = keys(list(groups)), _scale(unit)
    points = [
        {"row": row, "place": (number + 0.5) / len(group)} | {end: scale * one[end] for end in ("value", "low", "high")}
        for row, group in zip(rows, groups.values(), strict=True)
        for number, one in enumerate(group)
    ]
    fan = alt.YOffset("place:Q", scale=alt.Scale(domain=[-0.3, 1.3]))
    base, few = data(points).encode(y=row_axis(rows), yOffset=fan), len(points) <= 10 * len(rows)
    x = alt.X("value:Q", title=axis, scale=alt.Scale(zero=False, padding=8))
    layers = [
        base.mark_rule(color=SHALLOWS, strokeWidth=2 if few else 1, aria=False).encode(x="low:Q", x2="high:Q"),
        base.mark_circle(color=SEA, size=40 if few else 12, opacity=1, aria=False).encode(x),
        *(_reference(scale * line[0], line[1]) if line else []),
    ]
    return titled(alt.LayerChart(layer=layers, height=rows_height(rows, 44)), title)


def heat_map(
    title: str,
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Mapping[tuple[int, int], float],
    unit: str,
    names: tuple[str | None, str | None] = (None, None),
) -> Chart:
    """`cells` is keyed by row and column number, and darker is higher. Values are printed where they fit."""
    roomy, scale = len(columns) <= 8, _scale(unit)
    letters = max(32 // len(columns), 4)
    upright = roomy and all(len(word) <= letters for name in columns for word in name.split())
    upright |= all(len(name) <= 2 for name in columns)
    row_keys, column_keys = keys(rows), keys(columns, letters if upright else 60)
    least, most = (scale * end(cells.values()) for end in (min, max))
    span = most - least or 1
    decimals = 0 if most >= 100 else 1 if span >= 1 or len(columns) > 6 else 2
    values = [
        {"row": row_keys[row], "column": column_keys[column], "value": scale * value}
        for (row, column), value in cells.items()
    ]
    axis = alt.Axis(labelExpr=_LABEL_LINES, labelAngle=0 if upright else -90, ticks=False, domain=False)
    axis.labelPadding, axis.labelLimit, axis.labelOverlap = 6, 150, not roomy
    x = alt.X("column:O", title=names[1], axis=axis, scale=alt.Scale(domain=column_keys))
    base = data(values).encode(x, row_axis(row_keys, names[0]))
    shades = alt.Scale(range=["#eef5fa", "#0b3f61"], domain=[least, least + span], interpolate="lab")
    layers = [
        base.mark_rect(stroke="white", aria=False).encode(
            color=alt.Color("value:Q", scale=shades, legend=None if roomy else alt.Legend(title=None))
        )
    ]
    if roomy:
        ink = alt.when(alt.datum.value > least + 0.58 * span).then(alt.value("white")).otherwise(alt.value("black"))
        layers.append(base.mark_text().encode(text=alt.Text("value:Q", format=f".{decimals}f"), color=ink))
    return titled(alt.LayerChart(layer=layers, height=rows_height(row_keys, 30 if len(rows) <= 12 else 18)), title)
