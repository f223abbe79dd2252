"""The figures of each variant, from its tallies."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from spiaggia.json_types import Json
from spiaggia.measure.batch import Values
from spiaggia.measure.cohort import Cohort, Comparison, Member, cohort_key, cohorts
from spiaggia.measure.formulas import Quantity
from spiaggia.mods.mod import parameters_of
from spiaggia.stats.estimates import Confidence, Estimate, estimates_json
from spiaggia.stats.seats import Fairness, Spread, fairness
from spiaggia.stats.tally import Integers
from spiaggia.store.manifest import View
from spiaggia.store.reader import StudyReader
from spiaggia.studies.comparison.spec import Design, SetKey, confidences
from spiaggia.variants.rivals import BASELINE
from spiaggia.variants.variant import Variant


def _narrowed(counts: Integers) -> Values:
    """In the least memory, since a sweep keeps them for every variant."""
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))


@dataclass(frozen=True)
class MeasuredVariant:
    variant: Variant
    games: int
    metrics: Mapping[str, Estimate]
    coverage: Mapping[str, int]  # see `Cohort`
    fairness: Fairness
    histograms: Mapping[str, Values]
    extremes: tuple[Estimate, Estimate]  # the best and the worst side's shares, allowing for their being picked as such
    ranked_by: Quantity | None  # the view's metric, for comparing variants with each other
    comparison: Comparison | None = None  # None for a baseline
    spread_noise: tuple[float | None, float | None] = (None, None)  # standard errors of seat_spread and its difference

    @classmethod
    def all_of(cls, cohort: Cohort, confidence: Confidence, view: View) -> Iterator[MeasuredVariant]:
        rank = view.rank or "seat_spread"
        ranked_by = cohort.quantities(rank) if rank in cohort.names else [None] * len(cohort.members)
        found = (cohort.estimates(confidence), cohort.coverages, cohort.shares(teams=True), ranked_by)
        for (tally, variant, _), metrics, coverage, shares, quantity in zip(cohort.members, *found, strict=True):
            best, worst = (extreme(shares, key=lambda share: share.value) for extreme in (max, min))
            together = confidence.among(len(shares))
            yield cls(
                extremes=(together.estimate(best), together.estimate(worst)),
                ranked_by=quantity,
                variant=variant,
                games=tally.games,
                metrics=metrics,
                coverage=coverage,
                fairness=fairness(shares, confidence, view.tolerance, teams=bool(variant.rules.teams)),
                histograms={name: _narrowed(counts) for name, counts in tally.histograms.items()},
            )

    @property
    def name(self) -> str:
        return self.variant.name

    @property
    def label(self) -> str:
        """Its name among other variants. A sweep's baseline may be named for its settings."""
        return self.name if self.comparison or self.name == BASELINE else f"{self.name} (baseline)"

    @property
    def differences(self) -> Mapping[str, Estimate]:
        return self.comparison.differences if self.comparison else {}

    @property
    def clear(self) -> tuple[str, ...]:
        return self.comparison.clear if self.comparison else ()

    @property
    def seats(self) -> range:
        return range(1, self.variant.rules.players + 1)

    @property
    def side_shares(self) -> dict[str, Estimate]:
        """What the verdict is about, as in `Seat 1` or `Team 2`."""
        rules = self.variant.rules
        side, metric = ("Team", "team_share") if rules.teams else ("Seat", "win_share")
        return {f"{side} {number}": self.metrics[f"{metric}_{number}"] for number in range(1, rules.sides + 1)}

    def figures_json(self) -> Json:
        figures = {
            "games": self.games,
            "metrics": estimates_json(self.metrics),
            "coverage": dict(self.coverage),
            "fairness": self.fairness.to_json(),
        }
        if self.comparison:
            return figures | {"differences": estimates_json(self.differences), "clear": list(self.clear)}
        return figures | {"histograms": {name: counts.tolist() for name, counts in self.histograms.items()}}

    def to_json(self, baseline: Variant) -> Json:
        variant, settings = self.variant, self.variant.rules.to_dict() | parameters_of(self.variant.mods)
        return {
            "name": variant.name,
            "changes": {name: settings[name] for name in variant.differences(baseline)},
            "players": variant.rules.players,
            "bots": [bot.name for bot in variant.bots],
            "deck": variant.deck.name,
            "mods": {mod.name: dict(mod.parameters) for mod in variant.mods},
            **self.figures_json(),
        }


def measure_variants(reader: StudyReader, view: View, blocks: Sequence[int] = (0,)) -> tuple[MeasuredVariant, ...]:
    """The figures of each variant that has games, pooled over these blocks. The baseline comes first."""
    manifest, design = reader.manifest, Design.of(reader.manifest)
    single, paired = confidences(manifest)

    def sets_of(variant: int) -> list[int]:
        return [design.number(SetKey(block, variant)) for block in blocks]

    def member(variant: int, shards: tuple[int, ...]) -> Member:
        first, *others = numbers = sets_of(variant)
        tally = reader.tally(first, shards)
        for number in others:
            tally.add(reader.tally(number, shards))
        return Member.of(tally, manifest.game_sets[first].variant, manifest.own_sums(*numbers))

    def measure(cohort: Cohort, baseline: Cohort) -> list[MeasuredVariant]:
        found = list(MeasuredVariant.all_of(cohort, single, view))
        if cohort is not baseline:
            comparisons = zip(found, cohort.compared(baseline, paired), strict=True)
            found = [replace(measured, comparison=comparison) for measured, comparison in comparisons]
        if any(blocks):
            theirs = Spread(baseline.shares(teams=False)[0])
            spreads = zip(found, map(Spread, cohort.shares(teams=False)), strict=True)
            found = [replace(one, spread_noise=(ours.noise(), ours.noise(theirs))) for one, ours in spreads]
        return found

    by_shards: dict[tuple[int, ...], list[int]] = defaultdict(list)  # the shards that they share with the baseline
    for variant in range(design.variants):
        if shards := tuple(reader.common_shards(sets_of(0) + sets_of(variant))):
            by_shards[shards].append(variant)
    measured: dict[int, MeasuredVariant] = {}
    for shards, variants in by_shards.items():
        baseline = Cohort([member(0, shards)], view.seconds_per_move)
        if 0 in variants:
            [measured[0]] = measure(baseline, baseline)
        rivals = sorted(filter(None, variants), key=lambda one: cohort_key(manifest.game_sets[sets_of(one)[0]].variant))
        together = cohorts((member(rival, shards) for rival in rivals), view.seconds_per_move)
        found = (one for cohort in together for one in measure(cohort, baseline))
        measured.update(zip(rivals, found, strict=True))
    return tuple(measured[variant] for variant in sorted(measured))


def coverage_notes(coverages: Iterable[Mapping[str, int]]) -> Iterator[str]:
    """Say which metrics rest on fewer games, because an earlier release did not count what they need."""
    fewest: dict[str, int] = {}
    for coverage in coverages:
        fewest |= {name: min(games, fewest.get(name, games)) for name, games in coverage.items()}
    for covered in sorted(set(fewest.values())):
        names = ", ".join(name for name, games in fewest.items() if games == covered)
        what = f"Only {covered:,} games count for {names}" if covered else f"Left out: {names}"
        yield f"{what}. An earlier release played games here without counting that. A new folder would have it all."
