"""All of one variant's metrics, and their paired differences from another's."""

from __future__ import annotations

from typing import Any

from spiaggia.engine.variant import Variant
from spiaggia.runs.tally import Tally
from spiaggia.stats.estimates import Confidence, Estimate, direction
from spiaggia.stats.glossary import seat_of
from spiaggia.stats.metrics import measures, win_shares
from spiaggia.stats.seats import spread


class Reading:
    def __init__(self, tally: Tally, variant: Variant, seconds_per_move: float) -> None:
        self.tally, self.variant = tally, variant
        self.measures = measures(tally, variant, seconds_per_move)
        self.shares = win_shares(self.measures)

    def metrics(self, confidence: Confidence) -> dict[str, Estimate]:
        found = {name: confidence.estimate(measure) for name, measure in self.measures.items()}
        first, fair = found["win_share_1"], 1 / len(self.shares)
        found["first_seat_edge"] = {
            "value": first["value"] - fair,
            "low": first["low"] - fair,
            "high": first["high"] - fair,
        }
        by_seat = {name: estimate for name, estimate in found.items() if seat_of(name)}
        return by_seat | {"seat_spread": spread(self.shares, confidence)} | found

    def differences(self, baseline: Reading, confidence: Confidence) -> dict[str, Estimate]:
        """This variant minus the baseline. Seats are compared only between tables of one size."""
        same_table = len(self.shares) == len(baseline.shares)
        names = [name for name in self.measures if same_table or not seat_of(name)]
        gaps = {name: self.measures[name] - baseline.measures[name] for name in names}
        if self.tally.same_as(baseline.tally) and not any(gap.value for gap in gaps.values()):
            return {name: {"value": 0.0, "low": 0.0, "high": 0.0} for name in (*names, "seat_spread")}
        found = {name: confidence.estimate(gap) for name, gap in gaps.items()}
        return found | {"seat_spread": spread(self.shares, confidence, baseline.shares)}

    def clear_differences(self, baseline: Reading, confidence: Confidence) -> list[str]:
        """The metrics that differ even allowing for having looked at every one."""
        strict = self.differences(baseline, confidence.among(len(self.measures) + 1))
        return [name for name, estimate in strict.items() if direction(estimate)]

    def histograms(self) -> dict[str, Any]:
        return {name: counts.tolist() for name, counts in self.tally.histograms.items()}
