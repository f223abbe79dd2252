"""A tally: integer sums over games, which merge in any order.

Each sum is kept apart for GROUPS groups of games, game k going to group k mod GROUPS. The groups are independent,
so their scatter gives the error of any statistic. Two variants have the same deals in the same groups, so it gives
paired errors too, although the variants never meet in memory.

Games that an earlier release played lack the counters that came later. So games are summed apart for each set of
counters, and a figure rests on just those that have all its counters. Shards beyond the sample are summed apart
too, so that a lacking counter can be worked out for the sample alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

GROUPS = 512
WIN = 840  # a whole win: every number of joint winners divides it
GAMES, SAMPLED = "games", "sampled"  # the counters that every tally has: of its games, and of those in the sample
Integers: TypeAlias = NDArray[np.int64]
Sums: TypeAlias = Mapping[str, Integers]  # by counter; the last axis is the group


def fold(values: NDArray[Any], first: int) -> Integers:
    """Sum the last axis, which is games from number `first` on, into groups."""
    games = values.shape[-1]
    whole = games - games % GROUPS
    sums: Integers = values[..., :whole].reshape(*values.shape[:-1], whole // GROUPS, GROUPS).sum(-2, dtype=np.int64)
    sums[..., : games - whole] += values[..., whole:]
    return np.roll(sums, first % GROUPS, axis=-1) if first % GROUPS else sums


class _Layer(NamedTuple):
    """What the games that are summed together have in common."""

    counters: frozenset[str]
    reaches_sample: bool


class Tally:
    """`histograms` count games or rounds by a value, which is their last axis."""

    def __init__(self, sums: Sums | None = None, histograms: Mapping[str, Integers] | None = None) -> None:
        self._layers: dict[_Layer, Sums] = {_Layer(frozenset(sums), bool(sums[SAMPLED].any())): sums} if sums else {}
        self.histograms = dict(histograms or {})

    @property
    def games(self) -> int:
        return sum(int(sums[GAMES].sum()) for sums in self._layers.values())

    @property
    def sums(self) -> Sums:
        """The counters that cover every game."""
        first = next(iter(self._layers.values()), {})
        return self.covering([name for name in first if all(name in one.counters for one in self._layers)]) or {}

    def covering(self, counters: Iterable[str]) -> Sums | None:
        """These counters and GAMES, over the games that have them all. None if no game has."""
        names = dict.fromkeys((GAMES, *counters))
        layers = [sums for layer, sums in self._layers.items() if layer.counters.issuperset(names)]
        if not layers:
            return None
        return {name: sum((sums[name] for sums in layers[1:]), layers[0][name]) for name in names}

    def __getitem__(self, counter: str) -> NDArray[np.float64]:
        """A counter that covers every game. For any other, use `covering`."""
        first, *others = (sums[counter] for sums in self._layers.values())
        return sum(others, first).astype(np.float64)

    def completed(self, counter: str, worked_out: Callable[[Sums], Integers | None]) -> Tally:
        """With a counter added to the games that lack it, wherever it can be worked out from their others."""
        tally = Tally(histograms=self.histograms)
        for sums in self._layers.values():
            found = sums[counter] if counter in sums else worked_out(sums)
            tally.add(Tally(sums if found is None else {**sums, counter: found}))
        return tally

    def add(self, other: Tally) -> None:
        for layer, sums in other._layers.items():
            ours = self._layers.get(layer)
            self._layers[layer] = {name: ours[name] + sums[name] for name in ours} if ours else sums
        for name, counts in other.histograms.items():
            longer, shorter = sorted((self.histograms.get(name, counts[..., :0]), counts), key=lambda c: -c.shape[-1])
            self.histograms[name] = merged = longer.copy()
            merged[..., : shorter.shape[-1]] += shorter
