"""Charts of variants. An `entry` is a run's summary, one of a study's `variants`, or a tune's `winner`."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import altair as alt

from spiaggia.report.drawing import INK, SEA, SHALLOWS, WIDTH, Chart, titled
from spiaggia.report.sections import Summary
from spiaggia.report.shapes import data, intervals, strips
from spiaggia.stats.glossary import POINT_SOURCES, metric

_MOST_BINS = 70
_RULEBOOK_MINUTES = 10


def axis_title(name: str, difference: bool = False) -> str:
    unit = metric(name).unit
    points = "percentage points" if unit == "pp" or (unit and difference) else unit
    if difference:
        return "Variant minus baseline" + f" ({points})" * bool(points)
    return metric(name).label + f" ({points})" * bool(points)


def seat_shares(entry: Summary) -> list[tuple[str, Any]]:
    metrics = entry["metrics"]
    return [(f"Seat {n}", metrics[f"win_share_{n}"]) for n in range(1, 9) if f"win_share_{n}" in metrics]


def shares(title: str, entries: Sequence[tuple[str, Any]], fair: float, upto: float | None = None) -> Chart:
    """Win shares against the fair line."""
    return intervals(
        title, entries, "Share of games won (%)", "%", bars=True, line=(fair, f"fair: {fair:.1%}"), upto=upto
    )


def seats(entry: Summary, title: str = "Who wins, by seat", upto: float | None = None) -> Chart:
    """`upto` ends the axis, so that several of these can share one."""
    entries = seat_shares(entry)
    return shares(title, entries, 1 / len(entries), upto)


def _bins(histograms: Sequence[Sequence[int]]) -> list[list[dict[str, float]]]:
    """Percentages in bins that all the histograms share."""
    seen = [value for counts in histograms for value, count in enumerate(counts) if count]
    step = math.ceil((max(seen) - min(seen) + 1) / _MOST_BINS)
    return [
        [
            {"from": start - 0.5, "to": start + step - 0.5, "share": 100 * sum(counts[start : start + step]) / total}
            for start in range(min(seen), max(seen) + 1, step)
        ]
        for counts, total in zip(histograms, map(sum, histograms), strict=True)
    ]


def scores(entry: Summary, title: str = "Final scores, by seat") -> Chart:
    rows = []
    for seat, bins in enumerate(_bins(entry["histograms"]["scores"]), 1):
        rows += [{"seat": f"Seat {seat}", **one} for one in bins]
        rows.append({"seat": f"Seat {seat}", "mean": entry["metrics"][f"score_{seat}"]["value"]})
    x = alt.X("from:Q", title="Points in a game", scale=alt.Scale(zero=False, nice=False), axis=alt.Axis(grid=False))
    bars = alt.Chart().mark_rect(color=SHALLOWS, stroke=SHALLOWS, strokeWidth=0.5, aria=False)
    bars = bars.encode(x, alt.Y("share:Q", axis=None, scale=alt.Scale(nice=False)), x2="to:Q", y2=alt.datum(0))
    mean = alt.Chart().transform_filter("isValid(datum.mean)").encode(x="mean:Q")
    label = mean.mark_text(align="left", baseline="bottom", dx=4, dy=-2)
    label = label.encode(y=alt.value("height"), text=alt.Text("mean:Q", format=".1f"))
    layers = alt.LayerChart(layer=[bars, mean.mark_rule(color=INK), label], width=WIDTH - 66, height=36)
    header = alt.Header(labelAngle=0, labelAlign="left")
    return titled(
        layers.facet(row=alt.Row("seat:O", title=None, header=header), data={"values": rows}, spacing=6), title
    )


def point_sources(entry: Summary, title: str = "Where the points come from") -> Chart:
    metrics = entry["metrics"]
    names = [name for name in POINT_SOURCES if name != "order_points" or metrics[name]["value"]]
    entries = [(metric(name).label.removesuffix(" a round"), metrics[name]) for name in names]
    return intervals(title, entries, "Points a round, all seats together", bars=True)


def round_lengths(entry: Summary, seconds_per_move: float, title: str = "How long a round lasts") -> Chart:
    (bins,) = _bins([entry["histograms"]["moves"]])
    x = alt.X("from:Q", title="Moves in a round", scale=alt.Scale(zero=False, padding=8), axis=alt.Axis(grid=False))
    bars = data(bins).mark_rect(color=SHALLOWS, stroke=SEA, strokeWidth=0.5, aria=False)
    layers = [bars.encode(x, alt.Y("share:Q", title="Rounds (%)"), x2="to:Q", y2=alt.datum(0))]
    moves = 60 * _RULEBOOK_MINUTES / seconds_per_move
    if moves <= 3 * bins[-1]["to"]:  # any further off, and the bars would shrink to nothing
        line = data([{"from": moves}]).encode(x="from:Q")
        label = line.mark_text(align="right", baseline="bottom", dx=4, dy=-3)
        layers += [
            line.mark_rule(strokeDash=[5, 3], color=INK),
            label.encode(y=alt.value(0), text=alt.value("ten minutes")),
        ]
    return titled(alt.LayerChart(layer=layers, height=150), title)


def forest(variants: Sequence[Summary], name: str) -> Chart:
    """The variants' differences from the baseline in one metric. At least one of them must have it."""
    entries = [(one["name"], one["differences"][name]) for one in variants if name in one.get("differences", {})]
    title, unit = f"{metric(name).label}: change from the baseline", metric(name).unit
    return intervals(title, entries, axis_title(name, True), unit, signed=True, line=(0, "no change"))


def deck_spread(summary: Summary, name: str, variant: str | None = None) -> Chart:
    """A metric on each drawn deck, by family of decks: for a variant, or else for the baseline."""
    decks = summary["decks"]
    finding = next(
        one
        for one in decks["findings"]
        if one["metric"] == name and not one["difference"] and variant in (None, one["variant"])
    )
    families = defaultdict(list)
    for deck, estimate in zip(decks["drawn"], finding["by_deck"], strict=True):
        families[deck["family"]].append(estimate)
    line = (0, "fair") if name == "first_seat_edge" else None
    return strips(f"{metric(name).label} over drawn decks", families, axis_title(name), metric(name).unit, line)


def deck_differences(summary: Summary, name: str, variants: Sequence[str]) -> Chart:
    """The named variants' differences from the baseline, on each drawn deck."""
    findings = (one for one in summary["decks"]["findings"] if one["metric"] == name and one["difference"])
    by_variant = {one["variant"]: one["by_deck"] for one in findings}
    groups = {variant: by_variant[variant] for variant in variants if variant in by_variant}
    title = f"{metric(name).label}: change on each drawn deck"
    return strips(title, groups, axis_title(name, True), metric(name).unit, (0, "no change"))
