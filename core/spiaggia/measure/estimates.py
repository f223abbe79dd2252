"""Estimates and their intervals.

Every figure is a ratio of sums over games, or is built from such ratios. A `Measure` carries, beside its value,
each group of games' share in its error (the delta method). Shares add and subtract as the values do, so a
difference between two variants is paired without more ado.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spiaggia.json_types import Json
from spiaggia.measure.tally import GROUPS

ALPHA = 0.05
Floats = NDArray[np.float64]
ENOUGH_GAMES = 100  # to tell rare events from common ones
_ENOUGH_EVENTS = 10  # to trust a share's observed variance
_FEW_EVENTS = 25  # when an error rests on fewer, the normal approximation is not trusted
# A run may stop long before its horizon, at a cap or on a paired difference: (times sooner, part of the error rate).
_HORIZONS = ((1, 0.8), (30, 0.08), (30**2, 0.04), (30**3, 0.04), (30**4, 0.04))
# Fisher's expansion of Student's t, which is right to nine digits for a normal quantile under _SERIES_HOLDS.
_FISHER = (
    ((1,), 1), ((1, 1), 4), ((5, 16, 3), 96), ((3, 19, 17, -15), 384), ((79, 776, 1482, -1920, -945), 92160),
    ((27, 339, 930, -1782, -765, 17955), 368640),
)  # fmt: skip
_SERIES_HOLDS = 8
_ONES = np.ones(GROUPS)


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

    def to_json(self) -> Json:
        return {"value": self.value, "low": self.low, "high": self.high}


ZERO = Estimate(0.0, 0.0, 0.0)


def estimates_json(estimates: Mapping[str, Estimate | None]) -> Json:
    return {name: None if estimate is None else estimate.to_json() for name, estimate in estimates.items()}


@dataclass(slots=True, eq=False)
class Measure:
    """Never changed once made. It is not frozen only because a sweep makes a hundred for each variant."""

    value: float
    errors: Floats  # by group
    games: int
    least: float  # the range that the true value cannot leave
    most: float
    is_share: bool = False
    exact_variance: float | None = None  # from sums of squares, where the tally has them
    origin: float = 0.0  # what has been taken off a share
    jump: float = 0.0  # what one of the rare, large events that the rules allow would add
    swing: float = math.inf  # how far one game is taken to stray from a figure that never varied, within the range
    parts: tuple[Measure, ...] = ()  # of a difference
    groups: int = field(init=False)
    scatter: float = field(init=False)  # the sum of the squared errors
    variance: float = field(init=False)
    _rare_event: float | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self.groups = groups = self.games if self.games < GROUPS else GROUPS
        self.scatter = scatter = float(self.errors.dot(self.errors))
        if self.exact_variance is None:
            self.variance = scatter * groups / (groups - 1 if groups > 1 else 1)
        else:
            self.variance = self.exact_variance

    @property
    def grain(self) -> float:
        """About how far one game that goes quite another way moves the value."""
        if self.parts:
            return max(self.parts[0].grain, self.parts[1].grain)
        if self.is_share or self.variance < 1e-24:
            return min(self.most - self.least, self.swing) / (self.games or 1)
        return 2 * math.sqrt(self.variance / self.games)

    @property
    def rare_event(self) -> float:
        """The size of the events behind the error, if they are few; else 0."""
        if self._rare_event is None:
            self._rare_event = self.grain if self.scatter < 1e-24 else self._size_of_few_events()
        return self._rare_event

    def _size_of_few_events(self) -> float:
        squares = np.square(self.errors)
        size = math.sqrt(float(squares.dot(squares)) / self.scatter)
        return max(size, self.grain if self.parts else 0) if self.scatter < _FEW_EVENTS * size * size else 0.0

    def __sub__(self, other: Measure) -> Measure:
        games = self.games if self.games < other.games else other.games
        least, most = self.least - other.most, self.most - other.least
        value, errors = self.value - other.value, self.errors - other.errors
        jump = self.jump if self.jump > other.jump else other.jump
        return Measure(value, errors, games, least, most, jump=jump, parts=(self, other))

    def less(self, constant: float) -> Measure:
        shifted = (self.value - constant, self.least - constant, self.most - constant)
        return replace(self, value=shifted[0], least=shifted[1], most=shifted[2], origin=self.origin + constant)

    def scaled(self, factor: float) -> Measure:
        """For a factor above 0."""
        least, most, jump, swing = (size * factor for size in (self.least, self.most, self.jump, self.swing))
        return Measure(self.value * factor, self.errors * factor, self.games, least, most, jump=jump, swing=swing)


def total(by_group: Floats) -> float:
    return float(np.add.reduce(by_group))


def ratio(
    top: Floats,
    bottom: Floats,
    games: int,
    most: float,
    is_share: bool = False,
    least: float = 0.0,
    *,
    squares: Floats | None = None,
    jump: float = 0.0,
    swing: float = math.inf,
) -> Measure:
    """Σ top / Σ bottom, for sums by group. With nothing below, the ratio is unknown.

    A mean over games whose `squares` were summed gets the usual sample variance. Its swing is never under its value.
    """
    below = float(bottom.dot(_ONES))  # a count, so the order of adding does not matter
    if below == 0:
        return Measure(0.0, np.zeros(GROUPS), 0, min(least, 0.0), most, is_share, jump=jump, swing=swing)
    value = total(top) / below
    exact = None if squares is None else max(0.0, total(squares) / games - value**2) / max(games - 1, 1)
    errors = (top - value * bottom) / below
    return Measure(value, errors, games, least, most, is_share, exact, jump=jump, swing=max(swing, abs(value)))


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


def reach(z: float, variance: float, event: float) -> float:
    """`z` standard errors, allowing for more events of this size than were seen: a Poisson score interval."""
    allowance = z * z * event / 2
    return math.sqrt(z * z * variance + allowance * allowance) + allowance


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
        """Standard errors each side."""
        return _multiplier(ALPHA / self.comparisons, self.horizon, games, groups)

    def estimate(self, measure: Measure) -> Estimate:
        value, variance, games = measure.value, measure.variance, measure.games
        if measure.is_share and games:
            low, high = self._wilson(measure)
            low, high = low - measure.origin, high - measure.origin
        elif games < 2 or (variance < 1e-24 and games < ENOUGH_GAMES):
            low, high = measure.least, measure.most
        else:
            z = self.multiplier(games, measure.groups)
            event = measure.rare_event if games >= ENOUGH_GAMES else 0.0
            down = up = reach(z, variance, event)
            if measure.jump > event:
                up = reach(z, variance, measure.jump)
                down = up if measure.parts else down
            low, high = value - down, value + up
        low, high = measure.least if measure.least > low else low, measure.most if measure.most < high else high
        return Estimate(float(value), float(value if value < low else low), float(value if value > high else high))

    def _wilson(self, measure: Measure) -> tuple[float, float]:
        """Wilson's interval, for the number of coin tosses that would be as precise.

        With few events that number is the games: a game's share lies between 0 and 1, so it varies no more than a coin.
        """
        share, games = min(max(measure.value + measure.origin, 0.0), 1.0), measure.games
        trusted = min(share, 1 - share) * games >= _ENOUGH_EVENTS and measure.variance > 1e-24
        tosses = share * (1 - share) / measure.variance if trusted else games
        z = self.multiplier(games, measure.groups if trusted else 0)
        centre = (share + z * z / (2 * tosses)) / (1 + z * z / tosses)
        half = z * math.sqrt(share * (1 - share) / tosses + (z / (2 * tosses)) ** 2) / (1 + z * z / tosses)
        return max(centre - half, 0.0) if share else 0.0, min(centre + half, 1.0) if share < 1 else 1.0


def sequential(precision: float | None) -> Confidence:
    """For a run that stops at `precision` percentage points, if any. A win share's deviation is about 0.43."""
    return Confidence(horizon=None if precision is None else (3 * 0.43 * 100 / precision) ** 2)
