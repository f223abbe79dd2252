"""What a metric is made of: counters that are summed over games, and a formula that makes a figure of the sums."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from spiaggia.engine.variant import Variant
from spiaggia.measure.batch import Batch, Values, over_rounds
from spiaggia.measure.estimates import Floats, Measure, ratio, total
from spiaggia.measure.seats import Spread
from spiaggia.measure.tally import GAMES, GROUPS, SAMPLED, Sums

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


class Evidence:
    """Counters' sums by group, over some of a variant's games. All the formulas that rest on those games share it."""

    def __init__(self, sums: Sums, variant: Variant, seconds_per_move: float, sampled: bool) -> None:
        """`sampled` says whether the games and the rounds are those of the sample."""
        self.variant, self.seconds_per_move, self._sums, self._sampled = variant, seconds_per_move, sums, sampled
        self.games: Floats = sums[SAMPLED if sampled else GAMES].astype(np.float64)
        self.game_count = int(total(self.games))
        self._swing = len(variant.deck.cards)  # a range can be thousands of times any real figure, as with mods' points
        self._found: dict[Callable[[Evidence], list[Measure]], list[Measure]] = {}

    def __getitem__(self, counter: Counter) -> Floats:
        return self._sums[counter.name].astype(np.float64) if counter.applies(self.variant) else np.zeros(GROUPS)

    @cached_property
    def rounds(self) -> Floats:
        if not ROUNDS.applies(self.variant):
            return self.games * self.variant.rules.rounds
        return self[SAMPLED_ROUNDS if self._sampled else ROUNDS]

    def once(self, measure: Callable[[Evidence], list[Measure]]) -> list[Measure]:
        """For measures that several formulas use."""
        if measure not in self._found:
            self._found[measure] = measure(self)
        return self._found[measure]

    def ratio(self, top: Floats, bottom: Floats, most: float, least: float = 0.0, jump: float = 0.0) -> Measure:
        return ratio(top, bottom, self.game_count, most, least=least, jump=jump, swing=self._swing)

    def mean(self, sums: Floats, squares: Floats, most: float, least: float) -> Measure:
        return ratio(sums, self.games, self.game_count, most, least=least, squares=squares, swing=self._swing)

    def share(self, top: Floats, bottom: Floats, possible: bool = True) -> Measure:
        return ratio(top, bottom, self.game_count, 1 if possible else 0, is_share=True)

    def mean_share(self, sums: Floats, squares: Floats, most: float) -> Measure:
        return ratio(sums, self.games, self.game_count, most, is_share=True, squares=squares)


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

    @cached_property
    def needs(self) -> frozenset[str]:
        """The counters that games must have to count, where they apply."""
        return frozenset(counter.name for counter in (self.counters if self.sampled else (*self.counters, ROUNDS)))


def _with_rounds(counter: Counter) -> tuple[Counter, Counter]:
    return counter, SAMPLED_ROUNDS if counter.sampled else ROUNDS


def per_game(counter: Counter, most: Bound) -> Formula:
    return Formula((counter,), lambda e: e.ratio(e[counter], e.games, most(e.variant)))


def per_round(counter: Counter, most: Bound, jump: Bound = lambda variant: 0) -> Formula:
    """`jump` is what a rare round may add."""

    def measure(e: Evidence) -> Measure:
        rare = jump(e.variant)
        return e.ratio(e[counter], e.rounds, most(e.variant), jump=rare and rare / total(e.rounds))

    return Formula(_with_rounds(counter), measure)


def per(counter: Counter, each: Counter, most: Bound, least: Bound = lambda variant: 0) -> Formula:
    return Formula((counter, each), lambda e: e.ratio(e[counter], e[each], most(e.variant), least(e.variant)))


def share_of_games(counter: Counter, possible: Possible = lambda variant: True) -> Formula:
    return Formula((counter,), lambda e: e.share(e[counter], e.games, possible(e.variant)))


def share_of_rounds(counter: Counter, possible: Possible = lambda variant: True) -> Formula:
    return Formula(_with_rounds(counter), lambda e: e.share(e[counter], e.rounds, possible(e.variant)))


def share_of(counter: Counter, whole: Counter, possible: Possible = lambda variant: True) -> Formula:
    return Formula((counter, whole), lambda e: e.share(e[counter], e[whole], possible(e.variant)))
