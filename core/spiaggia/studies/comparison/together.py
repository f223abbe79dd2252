"""Charts that draw several variants together, the baseline first."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from statistics import fmean

from spiaggia.measure.metric import Metric, Topic
from spiaggia.measure.metrics import METRICS
from spiaggia.present.charts.kinds import WHISKERS, Bar, Chart, Line, Panel, Panels, Ridge, Ridges, Shade
from spiaggia.stats.units import Unit
from spiaggia.store.manifest import View
from spiaggia.studies.comparison.charts import EACH_ROW, POINTS_AXIS, SCORES_AXIS, course_charts, score_counts, shade_of
from spiaggia.studies.comparison.findings import is_better, is_slight
from spiaggia.studies.comparison.gist import DECIDING, Gist, is_comparable, rows_each
from spiaggia.studies.comparison.listings import shown
from spiaggia.studies.comparison.measured import MeasuredVariant

_MOST_TOGETHER = 9
_MOST_BARS = 45  # in the chart of changes, unless the scorecard's metrics and the user's own need more


def _charted_metrics(variants: Sequence[MeasuredVariant], view: View) -> list[Metric]:
    """Those of the scorecard, the user's own, and then the variants' largest changes, taken from each in turn."""
    baseline, *rivals = variants
    deciding = [name for names in DECIDING.values() for name in names]
    own = [metric.name for metric in shown(baseline.metrics, Topic.OWN)]
    measured = {name for one in variants for name in one.metrics}
    always = [name for name in dict.fromkeys([view.rank, *deciding, *own]) if name and name in measured]
    largest = itertools.zip_longest(*(Gist(one, baseline, view, rows_each(len(rivals))).listed for one in rivals))
    names = list(dict.fromkeys([*always, *filter(None, itertools.chain(*largest))]))
    return [METRICS[name] for name in names[: max(len(always), _MOST_BARS // len(variants))]]


def _changes_chart(variants: Sequence[MeasuredVariant], view: View, suffix: str, more: str) -> Chart:
    def bar(measured: MeasuredVariant, name: str) -> Bar:
        shade, better = shade_of(measured), is_better(name, measured, variants[0])
        if better is not None and not is_slight(name, measured, variants[0]):
            shade = Shade.BETTER if better else Shade.WORSE
        return Bar(measured.label, measured.metrics[name], shade)

    def bars(name: str) -> list[Bar]:
        having = [one for one in variants if name in one.metrics]
        return [bar(one, name) for one in having if is_comparable(name, one, having[0])]

    panels = [Panel(metric.title, bars(metric.name), metric.unit) for metric in _charted_metrics(variants, view)]
    caption = (
        "Each metric has a scale of its own, from zero. “Better” and “worse” mark clear changes from the baseline, "
        f"unless they are slight. {WHISKERS}{more}"
    )
    return Panels(title=f"What changes{suffix}", caption=caption, panels=panels, axis=None)


def _seats_chart(variants: Sequence[MeasuredVariant], suffix: str) -> Chart:
    panels = [
        Panel(
            f"{one.label} ({one.variant.bot_names})" if one.variant.has_mixed_bots else one.label,
            [Bar(side, share, shade_of(one)) for side, share in one.side_shares.items()],
            Unit.SHARE,
            Line(one.fairness.fair_share),
        )
        for one in variants
    ]
    sides = " or ".join(dict.fromkeys(one.fairness.about[:-1] for one in variants))
    caption = f"The dashed line is the fair share. {WHISKERS}"
    return Panels(title=f"Who wins, by {sides}{suffix}", caption=caption, panels=panels, axis="Share of games won (%)")


def _scores_chart(variants: Sequence[MeasuredVariant], suffix: str) -> Chart:
    rows = []
    for one in variants:
        lowest, counts = score_counts(one)
        mean = fmean(one.metrics[f"score_{seat}"].value for seat in one.seats)
        rows.append(Ridge(one.label, counts.sum(axis=0).tolist(), mean, lowest, shade_of(one)))
    caption = f"The scores of all seats. {EACH_ROW} A solid line marks the mean."
    return Ridges(title=f"Final scores{suffix}", caption=caption, rows=rows, axis=SCORES_AXIS)


def _points_chart(variants: Sequence[MeasuredVariant], suffix: str) -> Chart:
    sources = {metric.name: metric for one in variants for metric in shown(one.metrics, Topic.POINTS)}
    panels = [
        Panel(
            metric.label.removesuffix(" a round"),
            [Bar(one.label, one.metrics[name], shade_of(one)) for one in variants if name in one.metrics],
            Unit.PLAIN,
        )
        for name, metric in sources.items()
    ]
    return Panels(title=f"Where the points come from{suffix}", caption=WHISKERS, panels=panels, axis=POINTS_AXIS)


def comparison_charts(variants: Sequence[MeasuredVariant], view: View, suffix: str = "") -> Iterator[Chart]:
    drawn, more = variants[:_MOST_TOGETHER], ""
    if len(drawn) < len(variants):
        more = (
            f" These charts have the first {len(drawn)} of {len(variants):,} variants; spiaggia export gives them all."
        )
    if len(drawn) > 1:  # an unfinished study may have only its baseline
        yield _changes_chart(drawn, view, suffix, more)
    yield _seats_chart(drawn, suffix)
    yield _scores_chart(drawn, suffix)
    yield from course_charts(drawn, view.seconds_per_move, suffix)
    yield _points_chart(drawn, suffix)
