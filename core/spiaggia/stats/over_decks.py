"""How a finding varies over decks, with sampling noise told apart from real spread."""

from __future__ import annotations

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any

from spiaggia.stats.estimates import ALPHA, Estimate

ALL, MOST, DEPENDS, TOO_FEW = (
    "holds on all decks",
    "holds on most decks",
    "depends on the deck",
    "too few games to tell",
)
STEADY = "no clear spread"
_MOST = 0.75


def over_decks(estimates: Sequence[Estimate], multiplier: float, claims: Sequence[str | None]) -> dict[str, Any]:
    """`estimates` come from independent games, and reach `multiplier` standard errors each side.

    `claims` has what each deck shows, or None where its games cannot tell; it is empty for a figure that makes no
    claim. The real spread is the variance between decks less the mean sampling variance.
    """
    from scipy import special

    values = [estimate["value"] for estimate in estimates]
    noise = statistics.fmean(((e["high"] - e["low"]) / (2 * multiplier)) ** 2 for e in estimates)
    observed, degrees = statistics.variance(values), len(values) - 1
    varies = observed * degrees > noise * float(special.chdtri(degrees, ALPHA))
    settled = Counter(claim for claim in claims if claim)
    claim, agreeing = settled.most_common(1)[0] if settled else (None, 0)
    if not claims:
        verdict = DEPENDS if varies else STEADY
    elif agreeing == len(claims):
        verdict = ALL
    elif agreeing >= _MOST * len(claims):
        verdict = MOST
    else:
        verdict = DEPENDS if varies and settled else TOO_FEW
    return {
        "claim": claim,
        "verdict": verdict,
        "agreeing": agreeing,
        "decks": len(values),
        "least": min(values),
        "most": max(values),
        "mean": statistics.fmean(values),
        "noise": math.sqrt(noise),
        "real_spread": math.sqrt(max(observed - noise, 0.0)),
        "by_deck": list(estimates),
    }
