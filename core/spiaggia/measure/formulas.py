"""What a metric is made of: counters that are summed over games, and a formula that makes a figure of the sums."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from spiaggia.engine.variant import Variant
from spiaggia.measure.batch import Batch, Values, over_rounds
from spiaggia.measure.estimates import Floats, Measure, mean, ratio
from spiaggia.measure.seats import Spread
from spiaggia.measure.tally import GAMES, GROUPS, SAMPLED, Sums, Tally

SAMPLE = 2048  # sampled counters cover this many games, the first


@dataclass(frozen=True)
class Counter:
    """Whole numbers for each game. `name` is stored, so what it counts must never change.

    A `sampled` counter may read the engines' details, which cost time. One that a variant has no use for is zero.
    """

    name: str
    count: Callable[[Batch], Values]
    sampled: bool = False
    applies: Callable[[Variant], bool] = lambda variant: True


ROUNDS = Counter(
    "rounds", lambda batch: over_rounds(batch.played), applies=lambda variant: bool(variant.rules.target_score)
)
SAMPLED_ROUNDS = replace(ROUNDS, name="sampled_rounds", sampled=True)


@dataclass(frozen=True)
class Evidence:
    """The sums of a formula's counters, by group, over the games that have them all."""

    sums: Sums
    variant: Variant
    seconds_per_move: float
    sampled: bool  # whether the games and the rounds are those of the sample

    def __getitem__(self, counter: Counter) -> Floats:
        return self.sums[counter.name].astype(np.float64) if counter.applies(self.variant) else np.zeros(GROUPS)

    @cached_property
    def games(self) -> Floats:
        return self.sums[SAMPLED if self.sampled else GAMES].astype(np.float64)

    @cached_property
    def rounds(self) -> Floats:
        if not ROUNDS.applies(self.variant):
            return self.games * self.variant.rules.rounds
        return self[SAMPLED_ROUNDS if self.sampled else ROUNDS]

    def ratio(self, top: Floats, bottom: Floats, most: float, least: float = 0.0) -> Measure:
        return self._with_swing(ratio(top, bottom, int(self.games.sum()), most, least=least))

    def mean(self, sums: Floats, squares: Floats, most: float, least: float) -> Measure:
        return self._with_swing(mean(sums, squares, self.games, most, least=least))

    def share(self, top: Floats, bottom: Floats, possible: bool = True) -> Measure:
        return ratio(top, bottom, int(self.games.sum()), 1 if possible else 0, is_share=True)

    def _with_swing(self, measure: Measure) -> Measure:
        """A range can be thousands of times any real game's figure, as that of mods' points is."""
        return replace(measure, swing=max(abs(measure.value), len(self.variant.deck.cards)))


Quantity: TypeAlias = Measure | Spread
Bound: TypeAlias = Callable[[Variant], float]  # a value that the metric cannot pass
Possible: TypeAlias = Callable[[Variant], bool]  # whether the rules let a share be above 0


@dataclass(frozen=True)
class Formula:
    """For a metric of each seat, `measure` gives a list. A sampled one that reads the rounds lists SAMPLED_ROUNDS."""

    counters: tuple[Counter, ...]
    measure: Callable[[Evidence], Quantity | Sequence[Quantity]]

    def __post_init__(self) -> None:
        if len({counter.sampled for counter in self.counters}) > 1:
            raise ValueError("A formula's counters must cover the same games. Make them all sampled, or none.")

    @cached_property
    def sampled(self) -> bool:
        return any(counter.sampled for counter in self.counters)

    def evidence(self, tally: Tally, variant: Variant, seconds_per_move: float) -> Evidence | None:
        """None if no game has the counters."""
        counters = self.counters if self.sampled else (*self.counters, ROUNDS)
        sums = tally.covering([SAMPLED, *(counter.name for counter in counters if counter.applies(variant))])
        evidence = Evidence(sums, variant, seconds_per_move, self.sampled) if sums else None
        return evidence if evidence and evidence.games.any() else None


def _with_rounds(counter: Counter) -> tuple[Counter, Counter]:
    return counter, SAMPLED_ROUNDS if counter.sampled else ROUNDS


def per_game(counter: Counter, most: Bound) -> Formula:
    return Formula((counter,), lambda e: e.ratio(e[counter], e.games, most(e.variant)))


def per_round(counter: Counter, most: Bound, jump: Bound = lambda variant: 0) -> Formula:
    """`jump` is what a rare round may add."""

    def measure(e: Evidence) -> Measure:
        return replace(e.ratio(e[counter], e.rounds, most(e.variant)), jump=float(jump(e.variant) / e.rounds.sum()))

    return Formula(_with_rounds(counter), measure)


def per(counter: Counter, each: Counter, most: Bound, least: Bound = lambda variant: 0) -> Formula:
    return Formula((counter, each), lambda e: e.ratio(e[counter], e[each], most(e.variant), least(e.variant)))


def share_of_games(counter: Counter, possible: Possible = lambda variant: True) -> Formula:
    return Formula((counter,), lambda e: e.share(e[counter], e.games, possible(e.variant)))


def share_of_rounds(counter: Counter, possible: Possible = lambda variant: True) -> Formula:
    return Formula(_with_rounds(counter), lambda e: e.share(e[counter], e.rounds, possible(e.variant)))


def share_of(counter: Counter, whole: Counter, possible: Possible = lambda variant: True) -> Formula:
    return Formula((counter, whole), lambda e: e.share(e[counter], e[whole], possible(e.variant)))
