"""How a finding varies over decks, with sampling noise told apart from real spread."""

from __future__ import annotations

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from spiaggia.json_types import Json
from spiaggia.measure.estimates import ALPHA, Estimate

_MOST = 0.75


class Holding(StrEnum):
    ALL = "holds on all decks"
    MOST = "holds on most decks"
    DEPENDS = "depends on the deck"
    TOO_FEW = "too few games to tell"
    STEADY = "no clear spread"


@dataclass(frozen=True)
class OverDecks:
    claim: str | None  # what most decks show
    verdict: Holding
    agreeing: int
    noise: float
    real_spread: float
    by_deck: tuple[Estimate, ...]

    @property
    def least(self) -> float:
        return min(estimate.value for estimate in self.by_deck)

    @property
    def most(self) -> float:
        return max(estimate.value for estimate in self.by_deck)

    def to_json(self) -> Json:
        return {
            "claim": self.claim,
            "verdict": self.verdict.value,
            "agreeing": self.agreeing,
            "decks": len(self.by_deck),
            "least": self.least,
            "most": self.most,
            "mean": statistics.fmean(estimate.value for estimate in self.by_deck),
            "noise": self.noise,
            "real_spread": self.real_spread,
            "by_deck": [estimate.to_json() for estimate in self.by_deck],
        }


def over_decks(estimates: Sequence[Estimate], errors: Sequence[float], claims: Sequence[str | None]) -> OverDecks:
    """`estimates` come from independent games, and have these standard `errors`.

    `claims` has what each deck shows, or None where its games cannot tell; it is empty for a figure that makes no
    claim. The real spread is the variance between decks less the mean sampling variance.
    """
    from scipy import special

    values = [estimate.value for estimate in estimates]
    noise = statistics.fmean(error**2 for error in errors)
    observed, degrees = statistics.variance(values), len(values) - 1
    varies = observed * degrees > noise * float(special.chdtri(degrees, ALPHA))
    settled = Counter(claim for claim in claims if claim)
    claim, agreeing = settled.most_common(1)[0] if settled else (None, 0)
    if not claims:
        verdict = Holding.DEPENDS if varies else Holding.STEADY
    elif agreeing == len(claims):
        verdict = Holding.ALL
    elif agreeing >= _MOST * len(claims):
        verdict = Holding.MOST
    else:
        verdict = Holding.DEPENDS if varies and len(settled) > 1 else Holding.TOO_FEW
    return OverDecks(
        claim, verdict, agreeing, math.sqrt(noise), math.sqrt(max(observed - noise, 0.0)), tuple(estimates)
    )
