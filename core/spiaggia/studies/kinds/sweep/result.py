"""A sweep's variants in order."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from spiaggia.json_types import Json
from spiaggia.measure.formulas import Quantity
from spiaggia.measure.measurements import estimate_of
from spiaggia.measure.metric import Metric
from spiaggia.measure.metrics import METRICS
from spiaggia.measure.sameness import on_one_scale
from spiaggia.present.blocks import Listing, Rows
from spiaggia.present.charts.kinds import Chart
from spiaggia.stats.estimates import Confidence
from spiaggia.stats.seats import Verdict
from spiaggia.store.manifest import View
from spiaggia.store.reader import StudyReader
from spiaggia.studies.comparison.findings import HEADLINES, changes_in_full
from spiaggia.studies.comparison.gist import Gist, rows_each
from spiaggia.studies.comparison.listings import difference_rows, differences_listings, overview, variant_rows
from spiaggia.studies.comparison.measured import MeasuredVariant, measure_variants
from spiaggia.studies.comparison.repeats import read_repeats
from spiaggia.studies.comparison.result import VariantsResult
from spiaggia.studies.comparison.scorecard import scorecard
from spiaggia.studies.comparison.spec import confidences
from spiaggia.studies.comparison.together import comparison_charts
from spiaggia.studies.kinds.sweep.maps import heat_maps
from spiaggia.studies.kinds.sweep.race import Race
from spiaggia.studies.kinds.sweep.spec import Grid

_MOST_NAMED = 5
_MOST_SCORED, _MOST_RANKED = 8, 10  # variants on the scorecard, and in the ranking without --all


def _quantity(measured: MeasuredVariant) -> Quantity:
    assert measured.ranked_by is not None
    return measured.ranked_by


@dataclass(frozen=True)
class SweepResult(VariantsResult):
    """After the baseline, the variants are in order of rank."""

    grid: Grid
    metric: Metric  # that ranks them
    ranked: tuple[MeasuredVariant, ...]
    has_gaps: bool  # whether some cells have no games
    confidence: Confidence  # of one variant's figures
    race: Race | None

    @classmethod
    def read(cls, reader: StudyReader, view: View) -> SweepResult:
        variants, grid = measure_variants(reader, view), Grid.from_json(reader.manifest.design)
        name, sign = view.rank or HEADLINES[0], -1 if view.highest_first else 1
        ranked = sorted(variants, key=lambda one: sign * one.metrics[name].value if name in one.metrics else math.inf)
        race, games = Race.of(reader.manifest), variants[0].games if variants else 0
        if race and race.is_ranked_by(view):
            ranked.sort(key=lambda one: one.games < games)
        return cls(
            race=race,
            games=games,
            view=view,
            variants=(*variants[:1], *(measured for measured in ranked if measured.comparison)),
            repeats=read_repeats(reader, view),
            grid=grid,
            metric=METRICS[name],
            ranked=tuple(ranked),
            confidence=confidences(reader.manifest).single,
            has_gaps=bool(grid.skipped) or not reader.manifest.finished,
        )

    @property
    def _ranks(self) -> dict[str, int]:
        return {measured.name: rank for rank, measured in enumerate(self.ranked, 1)}

    @property
    def _scored(self) -> list[MeasuredVariant]:
        return [measured for measured in self.ranked if self.metric.name in measured.metrics]

    def _level_with(
        self, picked: MeasuredVariant, others: Sequence[MeasuredVariant], confidence: Confidence
    ) -> list[MeasuredVariant]:
        """The variants not shown to differ from `picked`, allowing for every pair that might have been compared."""
        strict = confidence.among(math.comb(len(self._scored), 2))
        return [
            one
            for one in others
            if one is picked or not estimate_of(_quantity(one), strict, _quantity(picked)).direction
        ]

    @cached_property
    def best_group(self) -> list[MeasuredVariant]:
        """The variants level with the first. Those that finish a race are judged as in a sweep without one."""
        scored, confidence = self._scored, self.confidence
        if self.race and self.race.is_ranked_by(self.view):
            scored, confidence = [one for one in scored if one.games == self.games], Confidence()
        return self._level_with(scored[0], scored, confidence) if scored else []

    def _group_words(self, group: Sequence[MeasuredVariant], picked: MeasuredVariant, place: str) -> str:
        figure = self.metric.written(estimate_of(_quantity(picked), self.confidence.among(len(self._scored))))
        if len(group) == 1:
            return f"{picked.name} ranks {place}, at {figure}"
        names = "; ".join(one.name for one in group[:_MOST_NAMED]) + ("; …" if len(group) > _MOST_NAMED else "")
        return f"{len(group):,} share {place} place, near {figure}, and are not shown to differ ({names})"

    def _order_words(self) -> str:
        scored, best = self._scored, self.best_group
        if len(best) == len(scored):
            least, most = (self.metric.amount(one.metrics[self.metric.name]) for one in (scored[0], scored[-1]))
            return (
                f"none of the {len(scored):,} variants is shown to differ from the rest: they run from "
                f"{least} to {most}"
            )
        first = self._group_words(best, scored[0], "first")
        worst, leaders = self._level_with(scored[-1], scored, self.confidence)[::-1], {one.name for one in best}
        if any(one.name in leaders for one in worst):
            return f"of {len(scored):,} variants, {first}"
        return f"of {len(scored):,} variants, {first}; and {self._group_words(worst, scored[-1], 'last')}"

    @property
    def _told(self) -> list[MeasuredVariant]:
        return [measured for measured in self._scored[:3] if measured.comparison]

    def own_json(self) -> Json:
        ranks, grid = self._ranks, self.grid.to_json()
        return {
            "variants": [
                one.to_json(self.variants[0].variant) | {"rank": ranks[one.name], "cell": grid["cells"].get(one.name)}
                for one in self.variants
            ],
            "grid": grid["grid"],
            "skipped": grid["skipped"],
            "best_group": [measured.name for measured in self.best_group],
            "ranked_by": self.metric.name,
            "highest_first": self.view.highest_first,
            "race": self.race and self.race.to_json(),
        }

    def notes(self) -> Iterator[str]:
        if self.race:
            dropped, played = sum(one.games < self.games for one in self.ranked), sum(one.games for one in self.ranked)
            yield (
                f"The race dropped {dropped:,} of {len(self.ranked):,} variants, as surely behind on "
                f"{METRICS[self.race.metric].phrase}, and played {played / (self.games * len(self.ranked)):.1%} of a "
                "whole sweep's games. Their figures rest on fewer games. All intervals are widened for the "
                "repeated looks."
            )
        yield from super().notes()

    def own_findings(self) -> Iterator[str]:
        yield from self._ranking_findings()
        yield from (changes_in_full(measured, self.variants[0]) for measured in self._told)
        yield from self._scale_findings()

    def own_brief(self) -> Iterator[str | Listing]:
        yield from self._ranking_findings()
        yield from self._scale_findings()
        for best in self._told[:1]:
            yield from Gist(best, self.variants[0], self.view, rows_each(1)).told()

    def _scale_findings(self) -> Iterator[str]:
        if not all(on_one_scale(self.metric, one.variant, self.ranked[0].variant) for one in self.ranked):
            yield (
                f"These variants put {self.metric.phrase} on different scales, as teams or other points do. "
                "A better rank need not mean a better game."
            )

    def _ranking_findings(self) -> Iterator[str]:
        if len(self._scored) > 1:
            yield f"By {self.metric.phrase}, {self._order_words()}."
            fair = [measured.name for measured in self.ranked if measured.fairness.verdict is Verdict.FAIR]
            such_as = f", such as {fair[0]}" if fair else ""
            yield f"The seats are shown to be fair in {len(fair):,} of {len(self.ranked):,} variants{such_as}."

    def discussed_over_repeats(self) -> Iterable[MeasuredVariant]:
        return self._told[:1]

    def scorecard(self) -> Listing:
        more = len(self.variants) > _MOST_SCORED
        note = f"These are the baseline and the {_MOST_SCORED - 1} best ranked others." if more else ""
        return scorecard(self.variants[:_MOST_SCORED], self.view, note)

    def _ranking(self, *, in_full: bool) -> Listing:
        names = list(dict.fromkeys((self.metric.name, "seat_spread", "stalemate_rate", "minutes")))
        order = "highest" if self.view.highest_first else "lowest"
        ranked = self.ranked if in_full else self.ranked[:_MOST_RANKED]
        width = None if in_full else 2  # columns: the variant, and the metric that ranks it
        listing = overview(f"Variants by {self.metric.phrase}, {order} first", ranked, names)
        header, best = [*listing.header[:width], "Best"], {one.name for one in self.best_group}
        rows = [
            [*row[:width], "yes" if one.name in best else ""] for row, one in zip(listing.rows, ranked, strict=True)
        ]
        if self.race:
            header.append("Games")
            rows = [[*row, f"{one.games:,}"] for row, one in zip(rows, ranked, strict=True)]
        note = "Best: not shown to differ from the first; among those, the order may be chance."
        if in_full:
            note = f"{listing.note} {note}"
        elif len(ranked) < len(self.ranked):
            note = f"These are the first {len(ranked)} of {len(self.ranked):,}. {note}"
        return Listing(listing.title, header, rows, note)

    def _skipped(self) -> Iterator[Listing]:
        if self.grid.skipped:
            yield Listing("Skipped as impossible", ("Variant", "Reason"), list(self.grid.skipped.items()))

    def brief_listings(self) -> Iterator[Listing]:
        yield self._ranking(in_full=False)
        yield from self._skipped()

    def own_listings(self) -> Iterator[Listing]:
        yield self._ranking(in_full=True)
        yield from self._skipped()
        yield from differences_listings(self.variants[1:_MOST_SCORED], self.variants[0])

    def own_charts(self) -> Iterator[Chart]:
        names = list(dict.fromkeys((self.metric.name, *HEADLINES)))
        yield from heat_maps(self.grid, self.variants, [METRICS[name] for name in names], has_gaps=self.has_gaps)
        yield from comparison_charts(self.variants, self.view)

    def own_exports(self) -> Mapping[str, Rows]:
        return {
            "variants": lambda: variant_rows(self.variants, self._ranks),
            "differences": lambda: difference_rows(self.variants),
        }
