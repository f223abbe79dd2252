"""A sweep's variants in order."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from spiaggia.json_types import Json
from spiaggia.measure.metric import Metric
from spiaggia.measure.metrics import METRICS
from spiaggia.measure.seats import Verdict
from spiaggia.present.blocks import Rows, TextTable
from spiaggia.present.charts.kinds import Chart
from spiaggia.store.manifest import View
from spiaggia.store.reader import StudyReader
from spiaggia.studies.kinds.sweep.maps import heat_maps
from spiaggia.studies.kinds.sweep.spec import Grid
from spiaggia.studies.variants.charts import comparison_charts
from spiaggia.studies.variants.decks import DecksResult
from spiaggia.studies.variants.findings import HEADLINES, change_sentence
from spiaggia.studies.variants.outcomes import VariantOutcome, read_outcomes
from spiaggia.studies.variants.result import VariantsResult, baseline_games
from spiaggia.studies.variants.tables import difference_rows, overview, variant_rows


@dataclass(frozen=True)
class SweepResult(VariantsResult):
    """After the baseline, the outcomes are in order of rank."""

    grid: Grid
    metric: Metric  # that ranks them
    ranked: tuple[VariantOutcome, ...]
    has_gaps: bool  # whether some cells have no games

    @classmethod
    def read(cls, reader: StudyReader, view: View) -> SweepResult:
        outcomes, grid = read_outcomes(reader, view), Grid.from_json(reader.manifest.design)
        name, sign = view.rank or HEADLINES[0], -1 if view.highest_first else 1
        ranked = sorted(outcomes, key=lambda one: sign * one.metrics[name].value if name in one.metrics else math.inf)
        return cls(
            games=baseline_games(outcomes),
            view=view,
            outcomes=(*outcomes[:1], *(outcome for outcome in ranked if outcome.comparison)),
            decks=DecksResult.read(reader, view),
            grid=grid,
            metric=METRICS[name],
            ranked=tuple(ranked),
            has_gaps=bool(grid.skipped) or not reader.manifest.finished,
        )

    @property
    def _ranks(self) -> dict[str, int]:
        return {outcome.name: rank for rank, outcome in enumerate(self.ranked, 1)}

    @property
    def _scored(self) -> list[VariantOutcome]:
        return [outcome for outcome in self.ranked if self.metric.name in outcome.metrics]

    @property
    def _told(self) -> list[VariantOutcome]:
        return [outcome for outcome in self._scored[:3] if outcome.comparison]

    def own_json(self) -> Json:
        ranks, grid = self._ranks, self.grid.to_json()
        return {
            "variants": [
                one.to_json(self.outcomes[0].variant) | {"rank": ranks[one.name], "cell": grid["cells"].get(one.name)}
                for one in self.outcomes
            ],
            "grid": grid["grid"],
            "skipped": grid["skipped"],
            "ranked_by": self.metric.name,
            "highest_first": self.view.highest_first,
        }

    def own_findings(self) -> Iterator[str]:
        scored, metric = self._scored, self.metric
        if len(scored) > 1:
            first, last = (outcome.metrics[metric.name] for outcome in (scored[0], scored[-1]))
            if first.value == last.value:
                order = f"all {len(scored):,} variants tie at {metric.written(first)}"
            else:
                order = (
                    f"{scored[0].name} at {metric.written(first)} ranks first of {len(scored):,}, "
                    f"and {scored[-1].name} at {metric.written(last)} ranks last"
                )
            yield f"By {metric.label.lower()}, {order}."
            fair = [outcome.name for outcome in self.ranked if outcome.fairness.verdict is Verdict.FAIR]
            such_as = f", such as {fair[0]}" if fair else ""
            yield f"The seats are shown to be fair in {len(fair):,} of {len(self.ranked):,} variants{such_as}."
        for outcome in self._told:
            yield change_sentence(outcome, self.outcomes[0])

    def told_over_decks(self) -> Iterable[VariantOutcome]:
        return self._told[:1]

    def own_tables(self) -> Iterator[TextTable]:
        names = list(dict.fromkeys((self.metric.name, "seat_spread", "stalemate_rate", "minutes")))
        order = "highest" if self.view.highest_first else "lowest"
        yield overview(f"Variants by {self.metric.label.lower()}, {order} first", self.ranked, names)
        if self.grid.skipped:
            yield TextTable("Skipped as impossible", ("Variant", "Reason"), list(self.grid.skipped.items()))

    def own_charts(self) -> Iterator[Chart]:
        names = list(dict.fromkeys((self.metric.name, *HEADLINES)))
        yield from heat_maps(self.grid, self.outcomes, [METRICS[name] for name in names], has_gaps=self.has_gaps)
        yield from comparison_charts(self.outcomes, names, self.view.seconds_per_move, apart=2)

    def own_exports(self) -> Mapping[str, Rows]:
        return {
            "variants": lambda: variant_rows(self.outcomes, self._ranks),
            "differences": lambda: difference_rows(self.outcomes),
        }
