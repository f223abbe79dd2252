"""The cross-entropy method: scatter candidates round some weights, and move to the mean of the best quarter."""

from __future__ import annotations

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from random import Random

from spiaggia.bots.weights import WEIGHTS, Weights
from spiaggia.game.rules import Rules

CANDIDATES, _BEST = 32, 8
_FIRST_SCATTER, _LEAST_SCATTER = 0.15, 0.02  # of a weight's range


def _span(name: str) -> int:
    return WEIGHTS[name].high - WEIGHTS[name].low


def _rounded(values: Mapping[str, float]) -> Weights:
    return Weights(
        **{name: min(max(round(one), WEIGHTS[name].low), WEIGHTS[name].high) for name, one in values.items()}
    )


@dataclass(frozen=True)
class Population:
    centre: Mapping[str, float]
    scatter: Mapping[str, float]  # standard deviations, for the weights that can change a move

    @classmethod
    def around(cls, weights: Weights, rules: Rules) -> Population:
        names = (name for name in WEIGHTS if name != "stop" or rules.play == "optional")
        return cls(asdict(weights), {name: _FIRST_SCATTER * _span(name) for name in names})

    @property
    def weights(self) -> Weights:
        return _rounded(self.centre)

    def candidates(self, luck: Random) -> list[Weights]:
        def drawn() -> dict[str, float]:
            return {name: luck.gauss(self.centre[name], scatter) for name, scatter in self.scatter.items()}

        return [_rounded({**self.centre, **drawn()}) for _ in range(CANDIDATES)]

    def next_generation(self, candidates: Sequence[Weights], wins: Sequence[float]) -> Population:
        best = [candidates[number] for number in sorted(range(CANDIDATES), key=lambda n: -wins[n])[:_BEST]]
        centre, scatter = dict(self.centre), dict(self.scatter)
        for name in scatter:
            values = [getattr(weights, name) for weights in best]
            centre[name] = statistics.fmean(values)
            scatter[name] = max(0.6 * scatter[name] + 0.4 * statistics.stdev(values), _LEAST_SCATTER * _span(name))
        return Population(centre, scatter)
