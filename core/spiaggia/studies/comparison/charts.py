"""Charts of how one variant plays, or of several together. `together.py` has those that are only for several."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from spiaggia.measure.metric import Metric, Topic
from spiaggia.present.charts.kinds import (
    WHISKERS,
    Chart,
    Curves,
    Histogram,
    Intervals,
    Line,
    Ridge,
    Ridges,
    Shade,
    win_shares,
)
from spiaggia.stats.estimates import Confidence, Estimate, Measure
from spiaggia.stats.tally import Integers
from spiaggia.stats.units import Unit
from spiaggia.studies.comparison.listings import shown, verdict_note
from spiaggia.studies.comparison.measured import MeasuredVariant

MOST_ROWS = 12  # variants in one chart
NO_CHANGE = Line(0, "no change")
POINTS_AXIS, SCORES_AXIS = "Points a round, all seats together", "Points in a game"
EACH_ROW = "Height shows how often a value comes up, on a scale of its own for each variant."
_RULEBOOK_MINUTES = 10


def axis_title(metric: Metric, *, difference: bool = False) -> str:
    title = "Variant minus baseline" if difference else metric.title
    if metric.unit is Unit.PLAIN:
        return title
    return f"{title} (%)" if metric.unit is Unit.SHARE and not difference else f"{title} (percentage points)"


def cut_short(variants: int) -> str:
    """What to add to the caption of a chart that cannot show them all."""
    if variants <= MOST_ROWS:
        return ""
    return f" These are the first {MOST_ROWS} of {variants:,} variants; spiaggia export gives them all."


def shade_of(measured: MeasuredVariant) -> Shade:
    return Shade.USUAL if measured.comparison else Shade.BASELINE


def seats_chart(measured: MeasuredVariant, suffix: str = "") -> Chart:
    fairness, shares = measured.fairness, list(measured.side_shares.items())
    caption = f"{WHISKERS} {verdict_note(measured)}"
    return win_shares(f"Who wins, by {fairness.about[:-1]}{suffix}", shares, fairness.fair_share, caption)


def points_chart(metrics: Mapping[str, Estimate], suffix: str = "") -> Chart:
    return Intervals(
        title=f"Where the points come from{suffix}",
        caption=WHISKERS,
        rows=[(m.label.removesuffix(" a round"), metrics[m.name]) for m in shown(metrics, Topic.POINTS)],
        axis=POINTS_AXIS,
        bars=True,
    )


def score_counts(measured: MeasuredVariant) -> tuple[int, Integers]:
    """The lowest score that is counted, and each seat's counts from there up."""
    scores = measured.histograms["scores"]
    below_zero = measured.histograms.get("negative_scores", scores[:, :0])
    return -below_zero.shape[1], np.hstack([below_zero[:, ::-1], scores]).astype(np.int64)


def play_charts(measured: MeasuredVariant, seconds_per_move: float, suffix: str = "") -> Iterator[Chart]:
    lowest, counts = score_counts(measured)
    yield Ridges(
        title=f"Final scores, by seat{suffix}",
        caption="Height shows how often a score comes up. The line marks the mean.",
        rows=[
            Ridge(f"Seat {seat}", its, measured.metrics[f"score_{seat}"].value, lowest)
            for seat, its in zip(measured.seats, counts.tolist(), strict=True)
        ],
        axis=SCORES_AXIS,
    )
    yield points_chart(measured.metrics, suffix)
    yield from course_charts([measured], seconds_per_move, suffix)


def _lengths_chart(variants: Sequence[MeasuredVariant], alone: Histogram, histogram: str, mean: str | None) -> Chart:
    """`alone` is the chart for one variant, still without its counts. Several variants get a row each."""
    if len(variants) == 1:
        return replace(alone, counts=variants[0].histograms[histogram].tolist())
    rows = [
        Ridge(
            one.label, one.histograms[histogram].tolist(), one.metrics[mean].value if mean else None, 0, shade_of(one)
        )
        for one in variants
    ]
    caption = f"{alone.caption} {EACH_ROW}" + (" A solid line marks the mean." if mean else "")
    return Ridges(title=alone.title, caption=caption, rows=rows, axis=alone.axis, line=alone.line, step=alone.step)


def _lead_curve(measured: MeasuredVariant) -> list[tuple[float, Estimate]]:
    ahead, games = measured.histograms["winner_ahead"].tolist()
    shares = (Measure(count / games[0], np.zeros(1), games[0], 0, 1, is_share=True) for count in ahead)
    return [(100 * stage / len(ahead), Confidence().estimate(share)) for stage, share in enumerate(shares, 1)]


def _sample_words(variants: Sequence[MeasuredVariant]) -> str:
    """A variant that a race dropped early may have a smaller sample than the others."""
    games = [int(one.histograms["winner_ahead"][1, 0]) for one in variants]
    if min(games) == max(games):
        return f"From the first {games[0]:,} games."
    return f"From the first {min(games):,} to {max(games):,} games."


def course_charts(variants: Sequence[MeasuredVariant], seconds_per_move: float, suffix: str = "") -> Iterator[Chart]:
    """The lengths of rounds, turns and waits, and when the winner leads."""
    moves = 60 * _RULEBOOK_MINUTES / seconds_per_move
    rounds = Histogram(
        title=f"How long a round lasts{suffix}",
        caption=f"At {seconds_per_move:g} seconds a move, the rulebook's ten minutes (dashed) are {moves:,.0f} moves.",
        counts=(),
        axis="Moves in a round",
        share_axis="Rounds (%)",
        line=Line(moves, "ten minutes"),
    )
    yield _lengths_chart(variants, rounds, "moves", "moves")
    if not all("turn_lengths" in one.histograms for one in variants):
        return  # an earlier release's games lack them
    sample = _sample_words(variants)
    turns = Histogram(
        title=f"How long a turn lasts{suffix}",
        caption=f"A turn of no cards is a pass. {sample}",
        counts=(),
        axis="Cards laid in a turn",
        share_axis="Turns (%)",
    )
    yield _lengths_chart(variants, turns, "turn_lengths", None)
    waits = Histogram(
        title=f"How long a player waits{suffix}",
        caption=f"Each player's longest wait in each round, at {seconds_per_move:g} seconds a move. {sample}",
        counts=(),
        axis="Minutes of other players' moves",
        share_axis="Players' rounds (%)",
        step=seconds_per_move / 60,
    )
    has_means = all("longest_wait" in one.metrics for one in variants)  # an older folder may have only the counts
    yield _lengths_chart(variants, waits, "longest_waits", "longest_wait" if has_means else None)
    yield Curves(
        title=f"When the winner leads{suffix}",
        caption=f"The sooner a line rises, the sooner a game is decided. Its band is a 95% interval. {sample}",
        curves={one.label: _lead_curve(one) for one in variants},
        across="Moves of the game gone (%)",
        up="Winner alone in the lead (%)",
        unit=Unit.SHARE,
    )
