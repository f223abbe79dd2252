"""All of one variant's metrics, and their paired differences from another's."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from spiaggia.engine.variant import Variant
from spiaggia.measure.estimates import ZERO, Confidence, Estimate, Measure
from spiaggia.measure.formulas import Evidence, Quantity
from spiaggia.measure.metric import Metric
from spiaggia.measure.metrics import METRICS
from spiaggia.measure.own import OwnSums
from spiaggia.measure.sameness import rescored
from spiaggia.measure.sampled_rounds import with_sampled_rounds
from spiaggia.measure.seats import Spread
from spiaggia.measure.tally import SAMPLED, Tally


def estimate_of(quantity: Quantity, confidence: Confidence, baseline: Quantity | None = None) -> Estimate:
    """With a `baseline`, of the paired difference from it."""
    if isinstance(quantity, Spread):
        assert not isinstance(baseline, Measure)
        return quantity.estimate(confidence, baseline)
    assert not isinstance(baseline, Spread)
    return confidence.estimate(quantity if baseline is None else quantity - baseline)


def _agree(one: Quantity, other: Quantity) -> bool:
    """In every group of games."""
    if isinstance(one, Spread):
        return isinstance(other, Spread) and all(map(_agree, one.shares, other.shares))
    return isinstance(other, Measure) and one.value == other.value and bool((one.errors == other.errors).all())


def _with_evidence(tally: Tally, variant: Variant, seconds_per_move: float) -> Iterator[tuple[Metric, Evidence | None]]:
    """Each metric, with the games that have its counters."""
    everywhere = frozenset(tally.sums)
    found: dict[tuple[frozenset[str], bool], Evidence | None] = {}
    for metric in METRICS:
        rare, sampled = key = frozenset(metric.formula.needs(variant)) - everywhere, metric.formula.sampled
        if key not in found:
            sums = tally.covering(rare)
            found[key] = Evidence(sums, variant, seconds_per_move, sampled) if sums else None
        yield metric, found[key]


class Measurements:
    """`coverage` has the metrics that rest on fewer games than they should, with that number; 0 if one is left out."""

    def __init__(
        self, tally: Tally, variant: Variant, seconds_per_move: float, own: Mapping[str, OwnSums] = {}
    ) -> None:
        self.tally, self.variant = tally, variant
        self.quantities: dict[str, Quantity] = {}
        self.coverage: dict[str, int] = {}
        games, sampled = tally.games, int(tally[SAMPLED].sum())
        for metric, evidence in _with_evidence(with_sampled_rounds(tally, variant), variant, seconds_per_move):
            covered = evidence.game_count if evidence else 0
            if not covered or covered < (sampled if metric.formula.sampled else games):
                self.coverage[metric.name] = covered
            measured = metric.formula.measure(evidence) if evidence and covered else ()
            if isinstance(measured, Measure | Spread):
                self.quantities[metric.name] = measured
            elif measured:
                self.quantities.update(zip(METRICS.names_by_seat(metric), measured, strict=False))
        self.quantities |= {name: sums.measure for name, sums in own.items() if sums.valued}

    def measure(self, name: str) -> Measure:
        found = self.quantities[name]
        assert isinstance(found, Measure)
        return found

    @property
    def shares(self) -> list[Measure]:
        return [self.measure(f"win_share_{seat}") for seat in range(1, self.variant.rules.players + 1)]

    @property
    def side_shares(self) -> list[Measure]:
        """What fairness is about: the teams' shares, or else the seats'."""
        teams = self.variant.rules.teams
        return [self.measure(f"team_share_{team}") for team in range(1, teams + 1)] or self.shares

    def estimate(self, name: str, confidence: Confidence) -> Estimate:
        return estimate_of(self.quantities[name], confidence)

    def estimates(self, confidence: Confidence) -> dict[str, Estimate]:
        return {name: estimate_of(quantity, confidence) for name, quantity in self.quantities.items()}

    def differences(self, baseline: Measurements, confidence: Confidence) -> dict[str, Estimate]:
        """This variant minus the baseline. Seats are compared only between tables of one size.

        A difference is exactly zero where the rules say that it must be, and the tallies bear that out.
        """
        same_table = self.variant.rules.players == baseline.variant.rules.players
        names = [n for n in self.quantities if n in baseline.quantities and (same_table or not METRICS[n].seat)]
        names.sort(key=lambda name: isinstance(self.quantities[name], Spread))
        changed = rescored(self.variant, baseline.variant)

        def difference(name: str) -> Estimate:
            ours, theirs = self.quantities[name], baseline.quantities[name]
            must_agree = changed is not None and changed.isdisjoint(METRICS[name].scoring)
            return ZERO if must_agree and _agree(ours, theirs) else estimate_of(ours, confidence, theirs)

        return {name: difference(name) for name in names}

    def clear_among(
        self, differences: Mapping[str, Estimate], baseline: Measurements, confidence: Confidence
    ) -> tuple[str, ...]:
        """Of these differences, those that stand even allowing for having looked at every metric."""
        strict = confidence.among(len(self.quantities))
        return tuple(
            name
            for name, difference in differences.items()
            if difference.direction and estimate_of(self.quantities[name], strict, baseline.quantities[name]).direction
        )
