"""The kinds of chart, as plain data. Each has a title, and a caption on how to read it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from spiaggia.stats.estimates import Estimate
from spiaggia.stats.units import Unit

WHISKERS = "Solid lines are 95% intervals."


class Line(NamedTuple):
    """A dashed line to compare with."""

    value: float
    name: str = ""


@dataclass(frozen=True, kw_only=True)
class Chart:
    title: str
    caption: str = ""


@dataclass(frozen=True, kw_only=True)
class Intervals(Chart):
    """A row for each estimate: a dot or a bar, its interval, and its value in words."""

    rows: Sequence[tuple[str, Estimate]]
    axis: str
    unit: Unit = Unit.PLAIN
    signed: bool = False
    bars: bool = False
    line: Line | None = None


@dataclass(frozen=True, kw_only=True)
class Strips(Chart):
    """A row for each group, with all its estimates fanned out within it."""

    groups: Mapping[str, Sequence[Estimate]]
    axis: str
    unit: Unit
    line: Line | None = None


@dataclass(frozen=True, kw_only=True)
class HeatMap(Chart):
    """`cells` is keyed by row and column number, and darker is higher. Values are printed where they fit."""

    rows: Sequence[str]
    columns: Sequence[str]
    cells: Mapping[tuple[int, int], float]
    unit: Unit
    row_title: str | None = None
    column_title: str | None = None


class Shade(Enum):
    USUAL = auto()
    BASELINE = auto()
    BETTER = auto()
    WORSE = auto()


class Bar(NamedTuple):
    label: str
    estimate: Estimate
    shade: Shade = Shade.USUAL  # if it is better or worse, that word is printed too


class Panel(NamedTuple):
    title: str
    bars: Sequence[Bar]
    unit: Unit
    line: Line | None = None


@dataclass(frozen=True, kw_only=True)
class Panels(Chart):
    """Groups of bars above each other. They share one axis; or, without an `axis`, each has a scale of its own."""

    panels: Sequence[Panel]
    axis: str | None


class Ridge(NamedTuple):
    label: str
    counts: Sequence[int]
    mean: float | None = None
    lowest: int = 0  # the value that the counts begin at
    shade: Shade = Shade.USUAL


@dataclass(frozen=True, kw_only=True)
class Ridges(Chart):
    """Small histograms above each other on one axis, each as tall as the others, with a line at its mean."""

    rows: Sequence[Ridge]
    axis: str
    line: Line | None = None
    step: float = 1  # on the axis, from one value to the next


@dataclass(frozen=True, kw_only=True)
class Histogram(Chart):
    counts: Sequence[int]  # by value, from 0
    axis: str
    share_axis: str
    line: Line | None = None
    step: float = 1  # on the axis, from one value to the next


@dataclass(frozen=True, kw_only=True)
class Curves(Chart):
    """Estimates along a scale, joined by a line, in a band of their intervals. Several curves get a legend."""

    curves: Mapping[str, Sequence[tuple[float, Estimate]]]
    across: str
    up: str
    unit: Unit
    line: Line | None = None  # across the chart


@dataclass(frozen=True, kw_only=True)
class Climb(Chart):
    """Values joined by a line, from row to row."""

    rows: Sequence[tuple[str, float]]
    axis: str


@dataclass(frozen=True, kw_only=True)
class Scatter(Chart):
    points: Sequence[tuple[int, float]]
    across: str
    up: str


@dataclass(frozen=True, kw_only=True)
class BeforeAfter(Chart):
    rows: Sequence[tuple[str, float, float]]
    axis: str
    names: tuple[str, str]


def win_shares(title: str, rows: Sequence[tuple[str, Estimate]], fair: float, caption: str = WHISKERS) -> Intervals:
    return Intervals(
        title=title,
        caption=caption,
        rows=rows,
        axis="Share of games won (%)",
        unit=Unit.SHARE,
        bars=True,
        line=Line(fair, f"fair: {fair:.1%}"),
    )
