"""What each variant's games came to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from spiaggia.engine.variant import Variant
from spiaggia.json_types import Json
from spiaggia.measure.estimates import Confidence, Estimate, estimates_json
from spiaggia.measure.formulas import Quantity
from spiaggia.measure.measurements import Comparison, Measurements
from spiaggia.measure.seats import Fairness, Spread, fairness
from spiaggia.measure.tally import Integers
from spiaggia.mods.mod import parameters_of
from spiaggia.store.manifest import View
from spiaggia.store.reader import StudyReader
from spiaggia.studies.variants.spec import Design, confidences


@dataclass(frozen=True)
class VariantOutcome:
    variant: Variant
    games: int
    metrics: Mapping[str, Estimate]
    coverage: Mapping[str, int]  # see `Measurements`
    fairness: Fairness
    histograms: Mapping[str, Integers]
    extremes: tuple[Estimate, Estimate]  # the best and the worst side's shares, allowing for their being picked as such
    ranked_by: Quantity | None  # the view's metric, for comparing variants with each other
    comparison: Comparison | None = None  # None for a baseline
    spread_noise: tuple[float | None, float | None] = (None, None)  # of seat_spread and its difference; in repeats

    @classmethod
    def of(
        cls, measured: Measurements, confidence: Confidence, view: View, comparison: Comparison | None = None
    ) -> VariantOutcome:
        shares = sorted(measured.side_shares, key=lambda share: -share.value)
        worst = min(measured.side_shares, key=lambda share: share.value)
        together = confidence.among(len(shares))
        return cls(
            extremes=(together.estimate(shares[0]), together.estimate(worst)),
            ranked_by=measured.quantities.get(view.rank or "seat_spread"),
            variant=measured.variant,
            games=measured.tally.games,
            metrics=measured.estimates(confidence),
            coverage=measured.coverage,
            fairness=fairness(
                measured.side_shares, confidence, view.tolerance, teams=bool(measured.variant.rules.teams)
            ),
            histograms=measured.tally.histograms,
            comparison=comparison,
        )

    @property
    def name(self) -> str:
        return self.variant.name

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


def read_outcomes(reader: StudyReader, view: View, blocks: Sequence[int] = (0,)) -> tuple[VariantOutcome, ...]:
    """The variants that have games in these blocks of sets, pooled. The baseline is first."""
    manifest, count = reader.manifest, Design.of(reader.manifest).variants
    single, paired = confidences(manifest)
    baselines: dict[tuple[int, ...], Measurements] = {}

    def measure(place: int, shards: tuple[int, ...]) -> Measurements:
        numbers = [block * count + place for block in blocks]
        tally = reader.tally(numbers[0], shards)
        for number in numbers[1:]:
            tally.add(reader.tally(number, shards))
        own = manifest.own_sums(*numbers)
        return Measurements(tally, manifest.game_sets[numbers[0]].variant, view.seconds_per_move, own)

    outcomes = []
    for place in range(count):
        shards = tuple(reader.common_shards([block * count + one for block in blocks for one in (0, place)]))
        if not shards:
            continue
        if shards not in baselines:
            baselines[shards] = measure(0, shards)
        baseline = baselines[shards]
        measured = measure(place, shards) if place else baseline
        outcome = VariantOutcome.of(measured, single, view, measured.compared(baseline, paired) if place else None)
        if any(blocks):
            ours, theirs = Spread(measured.shares), Spread(baseline.shares)
            outcome = replace(outcome, spread_noise=(ours.noise(), ours.noise(theirs)))
        outcomes.append(outcome)
    return tuple(outcomes)


def coverage_notes(coverages: Iterable[Mapping[str, int]]) -> Iterator[str]:
    """Where games that an earlier release played lack a metric's counters."""
    fewest: dict[str, int] = {}
    for coverage in coverages:
        fewest |= {name: min(games, fewest.get(name, games)) for name, games in coverage.items()}
    for covered in sorted(set(fewest.values())):
        names = ", ".join(name for name, games in fewest.items() if games == covered)
        what = f"Only {covered:,} games count for {names}" if covered else f"Left out: {names}"
        yield f"{what}. An earlier release played games here without counting that. A new folder would have it all."
