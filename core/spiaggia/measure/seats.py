"""Are the seats fair? The verdict, and the spread between the best and the worst seat."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum

import numpy as np

from spiaggia.json_types import Json
from spiaggia.measure.estimates import ENOUGH_GAMES, Confidence, Estimate, Floats, Measure, reach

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
        return asdict(self) | {"verdict": self.verdict.value}


def fairness(shares: Sequence[Measure], confidence: Confidence, tolerance: float, *, teams: bool = False) -> Fairness:
    """Fair if every seat is surely within `tolerance` percentage points of its share; unfair if one is surely not."""
    fair, limit = 1 / len(shares), tolerance / 100
    together = [confidence.among(len(shares)).estimate(share) for share in shares]
    if shares[0].games >= _FEWEST_GAMES and any(s.low > fair + limit or s.high < fair - limit for s in together):
        verdict = Verdict.UNFAIR
    elif all(fair - limit <= s.low and s.high <= fair + limit for s in together):
        verdict = Verdict.FAIR
    else:
        verdict = Verdict.TOO_FEW
    values = [share.value for share in shares]
    best, worst = values.index(max(values)) + 1, values.index(min(values)) + 1
    return Fairness(verdict, tolerance, fair, best, worst, "teams" if teams else "seats")


def _gaps(shares: Sequence[Measure]) -> tuple[Floats, Floats]:
    """Values and errors of best − worst, for each pair of seats that might be those two."""
    ranked = sorted(shares, key=lambda share: share.value)

    def near(gap: Measure) -> bool:
        return gap.value <= _PLAUSIBLE * math.sqrt(gap.variance)

    tops = [n for n, share in enumerate(ranked) if near(ranked[-1] - share)]
    bottoms = [n for n, share in enumerate(ranked) if near(share - ranked[0])]
    gaps = [ranked[top] - ranked[bottom] for top in tops for bottom in bottoms if top != bottom]
    return np.array([gap.value for gap in gaps]), np.array([gap.errors for gap in gaps])


def _spread(shares: Sequence[Measure], confidence: Confidence, baseline: Sequence[Measure]) -> Estimate:
    """The spread, or with `baseline` its paired difference from that one's.

    A spread is the largest of several gaps, so noise inflates it. Intervals that hold for all the gaps together
    bound it honestly, and shrink to the plain interval when the best and the worst seat are clear.
    """
    values, errors = _gaps(shares)
    others, other_errors = _gaps(baseline) if baseline else (np.zeros(1), np.zeros((1, errors.shape[1])))
    value = float(values.max() - others.max())
    least, most = -float(baseline[0].most) if baseline else 0.0, float(shares[0].most)
    games, groups = shares[0].games, shares[0].groups
    if games < _FEWEST_GAMES:
        return Estimate(value, least, most)
    squares = (errors**2).sum(1)[:, None] + (other_errors**2).sum(1) - 2 * np.einsum("ag,bg->ab", errors, other_errors)
    multiplier = confidence.among(squares.size).multiplier(games, groups)
    halves = multiplier * np.sqrt(squares.clip(0) * groups / (groups - 1))
    halves[squares < 1e-24] = multiplier**2 / games  # no game varied, so allow for one that is too rare to have come up
    few = (squares >= 1e-24) & (squares * games**2 < _FEW_GAMES_DIFFER) & (games >= ENOUGH_GAMES)
    halves[few] = [reach(multiplier, square, 1 / games) for square in squares[few]]
    gaps = values[:, None] - others
    low, high = (float((gaps + side * halves).min(axis=1).max()) for side in (-1, 1))
    return Estimate(value, max(low, least), min(high, most))


@dataclass(frozen=True)
class Spread:
    """The best of some win shares less the worst. It is no ratio, so it has an interval of its own."""

    shares: Sequence[Measure]

    def estimate(self, confidence: Confidence, baseline: Spread | None = None) -> Estimate:
        return _spread(self.shares, confidence, baseline.shares if baseline else ())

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
