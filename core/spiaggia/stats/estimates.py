"""Estimates and their intervals.

Every figure is a ratio of sums over games, or is built from such ratios. A `Measure` carries, beside its value,
what each group of games adds to its error (the delta method). These errors subtract as the values do, so the
difference between two variants is paired.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from spiaggia.json_types import Json
from spiaggia.stats.tally import GROUPS

ALPHA = 0.05
Floats = NDArray[np.float64]
Number = TypeVar("Number", float, Floats)
ENOUGH_GAMES = 100  # to tell rare events from common ones
ENOUGH_EVENTS = 10  # to trust a share's observed variance
FEW_EVENTS = 25  # when an error rests on fewer, the normal approximation is not trusted
# A run may stop long before its horizon, so the error rate is split: (times sooner, part of the error rate).
_HORIZONS = ((1, 0.8), (30, 0.08), (30**2, 0.04), (30**3, 0.04), (30**4, 0.04))
# Fisher's expansion of Student's t, which is right to nine digits for a normal quantile under _SERIES_HOLDS.
_FISHER = (
    ((1,), 1), ((1, 1), 4), ((5, 16, 3), 96), ((3, 19, 17, -15), 384), ((79, 776, 1482, -1920, -945), 92160),
    ((27, 339, 930, -1782, -765, 17955), 368640),
)  # fmt: skip
_SERIES_HOLDS = 8


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    @property
    def direction(self) -> int:
        """1 or -1 if the interval lies wholly above or below zero, else 0."""
        return (self.low > 0) - (self.high < 0)

    def is_apart_from(self, other: Estimate) -> bool:
        return self.high < other.low or other.high < self.low

    def to_json(self) -> Json:
        return {"value": self.value, "low": self.low, "high": self.high}


ZERO = Estimate(0.0, 0.0, 0.0)


def estimates_json(estimates: Mapping[str, Estimate | None]) -> Json:
    return {name: None if estimate is None else estimate.to_json() for name, estimate in estimates.items()}


@dataclass(frozen=True)
class Measure:
    value: float
    errors: Floats  # by group
    games: int
    least: float  # the range that the true value cannot leave
    most: float
    is_share: bool = False
    exact_variance: float | None = None  # from sums of squares, where the tally has them
    origin: float = 0.0  # the constant that was subtracted from a share
    jump: float = 0.0  # what one of the rare, large events that the rules allow would add
    swing: float = math.inf  # how far one game is assumed able to differ, if no game has differed
    parts: tuple[Measure, ...] = ()  # the two sides of a difference

    @functools.cached_property
    def grain(self) -> float:
        """Roughly how far one very different game would move the value."""
        if self.parts:
            return max(part.grain for part in self.parts)
        if self.is_share or self.variance < 1e-24:
            return min(self.most - self.least, self.swing) / max(self.games, 1)
        return 2 * math.sqrt(self.variance / self.games)

    @functools.cached_property
    def rare_event(self) -> float:
        """If a few events cause most of the error, their size; else 0."""
        squares = self.errors * self.errors
        total = float(squares.sum())
        if total < 1e-24:
            return self.grain
        size = math.sqrt(float(squares @ squares) / total)
        return max(size, self.grain if self.parts else 0) if total < FEW_EVENTS * size * size else 0.0

    @property
    def groups(self) -> int:
        return min(self.games, GROUPS)

    @functools.cached_property
    def variance(self) -> float:
        if self.exact_variance is not None:
            return self.exact_variance
        return float(self.errors @ self.errors) * self.groups / max(self.groups - 1, 1)

    def __sub__(self, other: Measure) -> Measure:
        games = min(self.games, other.games)
        least, most = self.least - other.most, self.most - other.least
        value, errors, jump = self.value - other.value, self.errors - other.errors, max(self.jump, other.jump)
        return Measure(value, errors, games, least, most, jump=jump, parts=(self, other))

    def scaled(self, factor: float) -> Measure:
        """`factor` must be above 0."""
        least, most, jump, swing = (size * factor for size in (self.least, self.most, self.jump, self.swing))
        return Measure(self.value * factor, self.errors * factor, self.games, least, most, jump=jump, swing=swing)


def ratio(
    top: Floats, bottom: Floats | float, games: int, most: float, is_share: bool = False, least: float = 0.0
) -> Measure:
    """Σ top / Σ bottom, for sums by group. If the divisor is 0, the ratio is unknown."""
    total = float(np.sum(bottom))
    if total == 0:
        return Measure(0.0, np.zeros(GROUPS), 0, min(least, 0.0), most, is_share)
    value = float(top.sum()) / total
    return Measure(value, (top - value * bottom) / total, games, least, most, is_share)


def _student(degrees: int, normal: float) -> float:
    """The t quantile with the same tail as this normal quantile. Importing SciPy takes a fifth of a short run."""
    if degrees == GROUPS - 1 and normal < _SERIES_HOLDS:
        terms = (np.polyval(top, normal**2) / bottom / degrees**order for order, (top, bottom) in enumerate(_FISHER))
        return normal * float(sum(terms))
    from scipy import special

    return float(-special.stdtrit(degrees, max(special.ndtr(-normal), 1e-300)))


def _mixture(alpha: float, progress: float) -> float:
    """Robbins's normal-mixture boundary in standard errors, which is lowest where `progress` is 1."""
    information = progress * (-2 * math.log(alpha) + math.log(1 - 2 * math.log(alpha)))
    return math.sqrt((1 + 1 / information) * math.log((1 + information) / alpha**2))


@functools.lru_cache(maxsize=4096)
def _multiplier(alpha: float, horizon: float | None, games: int, groups: int) -> float:
    from statistics import NormalDist

    if horizon is None:
        normal = -NormalDist().inv_cdf(alpha / 2)
    else:
        normal = min(_mixture(alpha * part, max(games, 1) * sooner / horizon) for sooner, part in _HORIZONS)
    return _student(groups - 1, round(normal, 6)) if groups > 1 else normal


def reach(z: Number, variance: Number, event: Number) -> Number:
    """`z` standard errors, allowing for more events of this size than were seen: a Poisson score interval."""
    allowance = z * z * event / 2
    return np.sqrt(z * z * variance + allowance * allowance) + allowance


def wilson(share: Number, tosses: Number, z: Number) -> tuple[Number, Number]:
    """Wilson's interval for the share of heads in so many coin tosses."""
    centre = (share + z * z / (2 * tosses)) / (1 + z * z / tosses)
    half = z * np.sqrt(share * (1 - share) / tosses + (z / (2 * tosses)) ** 2) / (1 + z * z / tosses)
    return centre - half, centre + half


@dataclass(frozen=True)
class Confidence:
    """How wide intervals must be: 95% for `comparisons` of them together (Bonferroni).

    With `horizon`, they are a confidence sequence, which holds at every number of games at once, and so at whichever
    one a run stops. It is tightest near `horizon` games.
    """

    comparisons: int = 1
    horizon: float | None = None

    def among(self, comparisons: int) -> Confidence:
        return Confidence(self.comparisons * max(comparisons, 1), self.horizon)

    def multiplier(self, games: int, groups: int) -> float:
        """The interval's half-width in standard errors."""
        return _multiplier(ALPHA / self.comparisons, self.horizon, games, groups)

    def estimate(self, measure: Measure) -> Estimate:
        value, variance = measure.value, measure.variance
        if measure.is_share and measure.games:
            low, high = (end - measure.origin for end in self._wilson(measure))
        elif measure.games < 2 or (variance < 1e-24 and measure.games < ENOUGH_GAMES):
            low, high = measure.least, measure.most
        else:
            z = self.multiplier(measure.games, measure.groups)
            event = measure.rare_event if measure.games >= ENOUGH_GAMES else 0.0
            up = reach(z, variance, max(event, measure.jump))
            down = up if measure.parts else reach(z, variance, event)
            low, high = value - down, value + up
        low, high = max(low, measure.least), min(high, measure.most)
        return Estimate(float(value), float(min(low, value)), float(max(high, value)))

    def _wilson(self, measure: Measure) -> tuple[float, float]:
        """Wilson's interval, for the number of coin tosses that would be as precise.

        With few events that number is the games: a game's share lies between 0 and 1, so it varies no more than a coin.
        """
        share, games = min(max(measure.value + measure.origin, 0.0), 1.0), measure.games
        trusted = min(share, 1 - share) * games >= ENOUGH_EVENTS and measure.variance > 1e-24
        tosses = share * (1 - share) / measure.variance if trusted else games
        low, high = wilson(share, tosses, self.multiplier(games, measure.groups if trusted else 0))
        return max(low, 0.0) if share else 0.0, min(high, 1.0) if share < 1 else 1.0


def sequential(precision: float | None) -> Confidence:
    """The confidence for a run that stops at `precision` percentage points. A win's deviation is about 0.43."""
    return Confidence(horizon=None if precision is None else (3 * 0.43 * 100 / precision) ** 2)
