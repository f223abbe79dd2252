"""A tally: integer sums over games, which merge in any order.

Each sum is kept apart for GROUPS groups of games, game k going to group k mod GROUPS. The groups are independent,
so their scatter gives the error of any statistic. Two variants have the same deals in the same groups, so it gives
paired errors too, although the variants never meet in memory.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

GROUPS = 512
WIN = 840  # a whole win: every number of joint winners divides it
Integers = NDArray[np.int64]


def fold(values: NDArray[Any], first: int) -> Integers:
    """Sum the last axis, which is games from number `first` on, into groups."""
    games = values.shape[-1]
    whole = games - games % GROUPS
    sums: Integers = values[..., :whole].reshape(*values.shape[:-1], whole // GROUPS, GROUPS).sum(-2, dtype=np.int64)
    sums[..., : games - whole] += values[..., whole:]
    return np.roll(sums, first % GROUPS, axis=-1) if first % GROUPS else sums


@dataclass
class Tally:
    """The last axis of each of `sums` is the group. `histograms` count games or rounds by a value, the last axis."""

    sums: dict[str, Integers] = field(default_factory=dict)
    histograms: dict[str, Integers] = field(default_factory=dict)

    @property
    def games(self) -> int:
        return int(self.sums["games"].sum()) if self.sums else 0

    def __getitem__(self, name: str) -> NDArray[np.float64]:
        return self.sums[name].astype(np.float64)

    def add(self, other: Tally) -> None:
        for name, sums in other.sums.items():
            self.sums[name] = self.sums[name] + sums if name in self.sums else sums
        for name, counts in other.histograms.items():
            longer, shorter = sorted((self.histograms.get(name, counts[..., :0]), counts), key=lambda c: -c.shape[-1])
            self.histograms[name] = merged = longer.copy()
            merged[..., : shorter.shape[-1]] += shorter

    def same_as(self, other: Tally) -> bool:
        return self.sums.keys() == other.sums.keys() and all(
            np.array_equal(sums, other.sums[name]) for name, sums in self.sums.items()
        )
