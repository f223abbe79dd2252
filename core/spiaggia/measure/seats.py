"""Are the seats fair? The verdict, and the spread between the best and the worst seat."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spiaggia.json_types import Json
from spiaggia.measure.estimates import ENOUGH_GAMES, Confidence, Estimate, Floats, Measure, reach
from spiaggia.measure.tally import Integers

_PLAUSIBLE = 3.5  # standard errors within which a seat may really be the best, or the worst
_FEWEST_GAMES = 30
_FEW_GAMES_DIFFER = 25
_RESAMPLES = 200


class Verdict(StrEnum):
    FAIR = "fair"
    UNFAIR = "unfair"
    TOO_FEW = "too few games to tell"


@dataclass(frozen=True)
class Fairness:
    verdict: Verdict
    tolerance: float  # percentage points
    fair_share: float
    best_seat: int  # or team
    worst_seat: int
    about: str  # seats or teams

    def to_json(self) -> Json:
        return vars(self) | {"verdict": self.verdict.value}


def fairness(shares: Sequence[Measure], confidence: Confidence, tolerance: float, *, teams: bool = False) -> Fairness:
    """Fair if every seat is surely within `tolerance` percentage points of its share; unfair if one is surely not."""
    fair, limit = 1 / len(shares), tolerance / 100
    together = list(map(confidence.among(len(shares)).estimate, shares))
    if shares[0].games >= _FEWEST_GAMES and any(s.low > fair + limit or s.high < fair - limit for s in together):
        verdict = Verdict.UNFAIR
    elif all(fair - limit <= s.low and s.high <= fair + limit for s in together):
        verdict = Verdict.FAIR
    else:
        verdict = Verdict.TOO_FEW
    values = [share.value for share in shares]
    best, worst = values.index(max(values)) + 1, values.index(min(values)) + 1
    return Fairness(verdict, tolerance, fair, best, worst, "teams" if teams else "seats")


class _Gaps(NamedTuple):
    """Best − worst, for each pair of seats that might be those two."""

    best: Integers  # seats, from 0
    worst: Integers
    values: Floats
    scatters: Floats  # the sums of their squared errors


def _errors(shares: Sequence[Measure], best: Integers, worst: Integers) -> Floats:
    """[gap, group]"""
    errors = np.array([share.errors for share in shares])
    return errors.take(best, 0) - errors.take(worst, 0)


@dataclass(frozen=True)
class Spread:
    """The best of some win shares less the worst. It is no ratio, so it has an interval of its own."""

    shares: Sequence[Measure]

    @cached_property
    def _gaps(self) -> _Gaps:
        """Without their errors, since a sweep keeps a spread for every variant."""
        shares = self.shares
        ranked = sorted(range(len(shares)), key=lambda seat: shares[seat].value)

        def near(higher: int, lower: int) -> bool:
            return higher == lower or (gap := shares[higher] - shares[lower]).value <= _PLAUSIBLE * math.sqrt(gap.variance)

        tops = [seat for seat in ranked if near(ranked[-1], seat)]
        bottoms = [seat for seat in ranked if near(seat, ranked[0])]
        pairs = [(top, bottom) for top in tops for bottom in bottoms if top != bottom]
        best, worst = np.array(pairs).T
        values = np.array([shares[top].value - shares[bottom].value for top, bottom in pairs])
        return _Gaps(best, worst, values, (_errors(shares, best, worst) ** 2).sum(1))

    def _gaps_less(self, baseline: Spread | None) -> tuple[Floats, Floats]:
        """[gap, the baseline's gap]: the differences, and the sums of their squared errors."""
        ours = self._gaps
        if baseline is None:
            return ours.values[:, None], ours.scatters[:, None]
        theirs = baseline._gaps
        errors = _errors(self.shares, ours.best, ours.worst), _errors(baseline.shares, theirs.best, theirs.worst)
        scatters = ours.scatters[:, None] + theirs.scatters - 2 * np.einsum("ag,bg->ab", *errors)
        return ours.values[:, None] - theirs.values, scatters

    @property
    def value(self) -> float:
        values = [share.value for share in self.shares]
        return max(values) - min(values)

    def estimate(self, confidence: Confidence, baseline: Spread | None = None) -> Estimate:
        """The spread, or with `baseline` its paired difference from that one's.

        A spread is the largest of several gaps, so noise inflates it. Intervals that hold for all the gaps together
        bound it honestly, and shrink to the plain interval when the best and the worst seat are clear.
        """
        value = self.value - (baseline.value if baseline else 0)
        least, most = -float(baseline.shares[0].most) if baseline else 0.0, float(self.shares[0].most)
        games, groups = self.shares[0].games, self.shares[0].groups
        if games < _FEWEST_GAMES:
            return Estimate(value, least, most)
        gaps, scatters = self._gaps_less(baseline)
        multiplier = confidence.among(gaps.size).multiplier(games, groups)
        halves = multiplier * np.sqrt(np.maximum(scatters, 0) * groups / (groups - 1))
        if scatters.min() * games**2 < _FEW_GAMES_DIFFER:
            halves[scatters < 1e-24] = multiplier**2 / games  # no game varied, so allow for one too rare to have come up
            few = (scatters >= 1e-24) & (scatters * games**2 < _FEW_GAMES_DIFFER) & (games >= ENOUGH_GAMES)
            halves[few] = [reach(multiplier, scatter, 1 / games) for scatter in scatters[few]]
        low, high = (max(map(min, ends.tolist())) for ends in (gaps - halves, gaps + halves))
        return Estimate(value, max(low, least), min(high, most))

    def noise(self, baseline: Spread | None = None) -> float | None:
        """Its standard error, which is far less than its interval suggests. From a seeded multiplier bootstrap."""
        if self.shares[0].games < _FEWEST_GAMES:
            return None
        weights = np.random.default_rng(0).standard_normal((len(self.shares[0].errors), _RESAMPLES))

        def spreads(shares: Sequence[Measure]) -> Floats:
            """Noise has already pushed the shares apart once, so they are first drawn back together."""
            apart = np.array([share.value for share in shares]) - 1 / len(shares)
            kept = max(0.0, 1 - sum(share.variance for share in shares) / max(float(apart @ apart), 1e-24))
            return np.ptp(math.sqrt(kept) * apart[:, None] + [share.errors @ weights for share in shares], axis=0)

        return float(np.std(spreads(self.shares) - (spreads(baseline.shares) if baseline else 0)))
