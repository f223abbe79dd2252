"""All of one variant's metrics, and their paired differences from another's."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from spiaggia.engine.variant import Variant
from spiaggia.measure.estimates import ZERO, Confidence, Estimate, Measure
from spiaggia.measure.formulas import Evidence, Quantity
from spiaggia.measure.metric import Metric
from spiaggia.measure.metrics import METRICS
from spiaggia.measure.own import OwnSums
from spiaggia.measure.sameness import rescored
from spiaggia.measure.sampled_rounds import with_sampled_rounds
from spiaggia.measure.seats import Gaps, Spread
from spiaggia.measure.tally import SAMPLED, Tally


def _less(quantity: Quantity, baseline: Quantity) -> Measure | Gaps:
    if isinstance(quantity, Spread):
        assert isinstance(baseline, Spread)
        return quantity.gaps(baseline)
    assert isinstance(baseline, Measure)
    return quantity - baseline


def _estimate(figure: Quantity | Gaps, confidence: Confidence) -> Estimate:
    return confidence.estimate(figure) if isinstance(figure, Measure) else figure.estimate(confidence)


def estimate_of(quantity: Quantity, confidence: Confidence, baseline: Quantity | None = None) -> Estimate:
    """With a `baseline`, of the paired difference from it."""
    return _estimate(quantity if baseline is None else _less(quantity, baseline), confidence)


def _agree(one: Quantity, other: Quantity) -> bool:
    """In every group of games."""
    if isinstance(one, Spread):
        return isinstance(other, Spread) and all(map(_agree, one.shares, other.shares))
    return isinstance(other, Measure) and one.value == other.value and bool((one.errors == other.errors).all())


def _with_evidence(tally: Tally, variant: Variant, seconds_per_move: float) -> Iterator[tuple[Metric, Evidence | None]]:
    """Each metric, with the games that have its counters."""
    everywhere = tally.sums
    patchy = {one.name for one in METRICS.counters if one.name not in everywhere and one.applies(variant)}
    found: dict[tuple[frozenset[str], bool], Evidence | None] = {}
    for metric in METRICS:
        wanted, sampled = key = metric.formula.needs & patchy, metric.formula.sampled
        if key not in found:
            sums = tally.covering(wanted)
            found[key] = Evidence(sums, variant, seconds_per_move, sampled) if sums else None
        yield metric, found[key]


@dataclass(frozen=True)
class Comparison:
    """Variant minus baseline. The `clear` metrics differ even allowing for having looked at every one."""

    differences: Mapping[str, Estimate]
    clear: tuple[str, ...]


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
            if isinstance(measured, Quantity):
                self.quantities[metric.name] = measured
            elif measured:
                self.quantities.update(zip(METRICS.names_by_seat(metric), measured, strict=False))
        self.quantities |= {name: sums.measure for name, sums in own.items() if sums.valued}

    def measure(self, name: str) -> Measure:
        found = self.quantities[name]
        assert isinstance(found, Measure)
        return found

    @cached_property
    def shares(self) -> list[Measure]:
        return [self.measure(f"win_share_{seat}") for seat in range(1, self.variant.rules.players + 1)]

    @cached_property
    def side_shares(self) -> list[Measure]:
        """What fairness is about: the teams' shares, or else the seats'."""
        teams = self.variant.rules.teams
        return [self.measure(f"team_share_{team}") for team in range(1, teams + 1)] or self.shares

    def estimate(self, name: str, confidence: Confidence) -> Estimate:
        return estimate_of(self.quantities[name], confidence)

    def estimates(self, confidence: Confidence) -> dict[str, Estimate]:
        return {name: _estimate(quantity, confidence) for name, quantity in self.quantities.items()}

    def compared(self, baseline: Measurements, confidence: Confidence) -> Comparison:
        """Seats are compared only between tables of one size.

        A difference is exactly zero where the rules say that it must be, and the tallies bear that out.
        """
        same_table = self.variant.rules.players == baseline.variant.rules.players
        names = [n for n in self.quantities if n in baseline.quantities and (same_table or not METRICS[n].seat)]
        names.sort(key=lambda name: isinstance(self.quantities[name], Spread))
        changed, strict = rescored(self.variant, baseline.variant), confidence.among(len(self.quantities))
        differences, clear = {}, []
        for name in names:
            ours, theirs = self.quantities[name], baseline.quantities[name]
            if changed is not None and changed.isdisjoint(METRICS[name].scoring) and _agree(ours, theirs):
                differences[name] = ZERO
                continue
            difference = _less(ours, theirs)
            differences[name] = _estimate(difference, confidence)
            if differences[name].direction and _estimate(difference, strict).direction:
                clear.append(name)
        return Comparison(differences, tuple(clear))
