"""`+aware`: what a capture is worth to a bot that knows the points in force. `engine/aware/` makes its moves.

Its weights `special`, `series_bonus`, `series_near` and `beach` say how much it heeds each source of points. At their
shipped values a point counts the same wherever it comes from, and at 0 the source is ignored.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from spiaggia.bots.weight_files import trained_weights
from spiaggia.bots.weights import Weights
from spiaggia.game.rules import Rules

CAPTURE_SCORING = ("tipo_points", "special_points", "series_size", "series_points", "photo_points")
_BEST_CAPTURE = 30  # the worth of the most that one capture can score; so the scale of the points does not matter
_MOST = 78  # what is left of a byte after a move's value, the prize's, and rounding
_NEAR = 0.25  # of a series bonus, for coming within one card of it


class Worths(NamedTuple):
    """In the units of a move's value. See ranking.py."""

    point: float
    cards: list[int]
    series: int
    series_near: int
    beach: int


def real_worths(weights: Weights | None, rules: Rules, points: Sequence[int], specials: Sequence[bool]) -> Worths:
    """`points` and `specials` go by card. A bot with no weights counts only the points of the capture itself."""
    shipped = trained_weights()

    def heed(name: str) -> float:
        return getattr(weights, name) / getattr(shipped, name) if weights else float(name != "series_near")

    tipo, cards = rules.tipo_points, list(zip(points, specials, strict=True))
    heeded = [tipo + heed("special") * (own - tipo) if is_special else own for own, is_special in cards]
    series, beach = heed("series_bonus") * rules.series_points, heed("beach") * rules.photo_points
    near = heed("series_near") * _NEAR * rules.series_points * (rules.series_size > 1)
    best = max(abs(own) + rules.series_points * (not is_special) for own, is_special in cards) + rules.photo_points
    highest = max(abs(own) + max(series, near) * (not one) for own, one in zip(heeded, specials, strict=True)) + beach
    point = min(_BEST_CAPTURE / max(best, 1), _MOST / max(highest, 1))
    return Worths(
        point,
        [round(point * own) for own in heeded],
        *(round(point * one) for one in (series, near, beach)),
    )
