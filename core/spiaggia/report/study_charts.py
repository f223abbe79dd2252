"""Charts of cards, bots, ladders, searches and weights."""

from __future__ import annotations

import itertools

import altair as alt

from spiaggia.report.charts import shares
from spiaggia.report.drawing import INK, MUTED, SEA, Chart, titled
from spiaggia.report.sections import Summary
from spiaggia.report.shapes import data, heat_map, intervals, keys, row_axis, rows_height

_OF_FIGURE = {
    "opening_effect": ("Worth of a figure in the opening hand", "Points in the round, with it minus without", ""),
    "captured": ("How often a figure's cards are captured", "Share of rounds (%)", "%"),
    "blocks": ("Figures left open on a locked table", "Share of stalemates (%)", "%"),
}
_SOURCES = {"deal": "Deal", "seat": "Seat", "player": "Player", "play": "Course of play"}


def figures(summary: Summary, name: str) -> Chart:
    """`name` is `opening_effect`, `captured` or `blocks`."""
    title, axis, unit = _OF_FIGURE[name]
    entries = [(one["figure"] + " ★" * one["joker"], one[name]) for one in summary["figures"] if one[name]]
    entries.sort(key=lambda entry: -entry[1]["value"])
    return intervals(title, entries, axis, unit, signed=not unit, bars=bool(unit), line=None if unit else (0, ""))


def _ranked(summary: Summary) -> list[Summary]:
    return sorted(summary["bots"], key=lambda bot: bot["rank"])


def bots(summary: Summary) -> Chart:
    return shares("Who wins, by bot", [(b["name"], b["win_share"]) for b in _ranked(summary)], summary["fair_share"])


def head_to_head(summary: Summary) -> Chart:
    ranked = _ranked(summary)
    names = [bot["name"] for bot in ranked]
    cells = {
        (row, names.index(rival)): estimate["value"]
        for row, bot in enumerate(ranked)
        for rival, estimate in bot["head_to_head"].items()
    }
    return heat_map("Head to head (%)", names, names, cells, "%", (None, "Rival"))


def _step_names(ladder: Summary) -> list[str]:
    return [f"{step['bot']} against {step['against']}" for step in ladder["steps"]]


def ladder_steps(ladder: Summary, title: str = "The skill ladder") -> Chart:
    """`ladder` is one of a summary's `ladders`. The top rung is drawn on top."""
    entries = [(name, step["win_share"]) for name, step in zip(_step_names(ladder), ladder["steps"], strict=True)]
    return shares(title, entries[::-1], ladder["fair_share"])


def ladder_climb(ladder: Summary, title: str = "How far each rung climbs") -> Chart:
    steps = ladder["steps"]
    heights = [0, *itertools.accumulate(step["doublings"]["value"] for step in steps)][::-1]
    rows = keys([steps[0]["against"], *(step["bot"] for step in steps)][::-1])
    base = data([{"row": row, "value": height} for row, height in zip(rows, heights, strict=True)])
    x = alt.X("value:Q", title="Doublings of the odds of winning", scale=alt.Scale(padding=8))
    base = base.encode(y=row_axis(rows))
    layers = [
        base.mark_line(color=SEA, point={"color": SEA, "size": 70}).encode(x, order="row:O"),
        base.mark_text(align="left", dx=8).encode(x=alt.value("width"), text=alt.Text("value:Q", format=".2f")),
    ]
    return titled(alt.LayerChart(layer=layers, height=rows_height(rows, 30)), title)


def win_sources(ladder: Summary, title: str = "Where a win comes from (%)") -> Chart:
    cells = {
        (row, column): step["sources"][source]["value"]
        for row, step in enumerate(reversed(ladder["steps"]))
        for column, source in enumerate(_SOURCES)
    }
    return heat_map(title, _step_names(ladder)[::-1], list(_SOURCES.values()), cells, "%")


def depths(summary: Summary) -> Chart:
    entries = [(one["name"], one["depth"]) for one in sorted(summary["ladders"], key=lambda one: one["rank"])]
    return intervals("Depth, by variant", entries, "Doublings from the lowest rung to the highest")


def trade_offs(summary: Summary, goal: int) -> Chart:
    """How near the best set of each size comes to one goal, counting goals from 0."""
    about = summary["winner"]["goals"][goal]
    entries = [(entry["name"], entry["goals"][goal]["estimate"]) for entry in summary["trade_offs"]]
    axis = {"%": "Percent", "pp": "Percentage points", "": ""}[about["unit"]]
    return intervals(f"Goal: {about['goal']}", entries, axis, about["unit"], bars=True)


def trials(summary: Summary) -> Chart:
    rows = [{"changes": len(trial["changes"]), "miss": trial["miss"]} for trial in summary["trials"]]
    chart = data(rows).mark_point(color=SEA, size=50, aria=False)
    x = alt.X("changes:O", title="Changes to the rules", axis=alt.Axis(labelAngle=0))
    chart = chart.encode(x, alt.Y("miss:Q", title="Distance from the goals")).properties(height=170)
    return titled(chart, "Every set of changes tried")


def trained(summary: Summary) -> Chart:
    entries = [(f"against {result['against']}", result["win_share"]) for result in summary["results"]]
    return shares("The trained bot's wins", entries, summary["fair_share"])


def weights(summary: Summary) -> Chart:
    rows = keys(list(summary["weights"]))
    points = [
        {"row": row, "when": when, "value": summary[source][name]}
        for when, source in (("start", "starting_weights"), ("trained", "weights"))
        for row, name in zip(rows, summary["weights"], strict=True)
    ]
    base = data(points).encode(alt.X("value:Q", title="Weight"), row_axis(rows))
    shape = alt.Shape("when:N", title=None, scale=alt.Scale(range=["square", "circle"]))
    fill = alt.Fill("when:N", title=None, scale=alt.Scale(range=["white", SEA]))
    layers = [
        base.mark_line(color=MUTED, strokeWidth=1).encode(detail="row:O"),
        base.mark_point(stroke=INK, strokeWidth=1, size=65, opacity=1).encode(shape, fill),
    ]
    return titled(alt.LayerChart(layer=layers, height=rows_height(rows, 20)), "Weights, before and after")
