"""Where a result comes from: the variance of one seat's win, split four ways.

The same seat is played on the same deal by two different bots. `player` and `seat` are the variances between
those means. `deal` is what the two results share beyond them: their covariance. `play` is the rest.
"""

from __future__ import annotations

import numpy as np

from spiaggia.measure.estimates import ALPHA, Estimate, Floats

_NAMES = ("deal", "seat", "player", "play")
_RESAMPLES = 400
_FEWEST_GAMES = 30


def _split(wins: Floats, squares: Floats, counts: Floats) -> Floats:
    games = counts.sum()
    means = wins.sum(axis=-1) / games
    total = float(squares.sum(axis=-1).mean() / games - means.mean() ** 2)
    if total < 1e-12:
        return np.array([0.0, 0.0, 0.0, 1.0])
    apart = wins - means[..., None] * counts
    deal = (apart[0] * apart[1]).sum(axis=-1).mean() / games
    explained = np.array([deal, means.mean(axis=0).var(), means.mean(axis=1).var()]).clip(0) / total
    return np.append(explained, 1 - explained.sum()).clip(0, 1)


def win_sources(wins: Floats, squares: Floats, counts: Floats) -> dict[str, Estimate]:
    """`wins` and `squares` are [bot, seat, group]. The intervals come from a seeded bootstrap over the groups."""
    values, used = _split(wins, squares, counts), np.flatnonzero(counts)
    lows, highs = np.zeros(4), np.ones(4)
    if counts.sum() >= _FEWEST_GAMES:
        picks = np.random.default_rng(0).choice(used, (_RESAMPLES, len(used)))
        spread = [_split(wins[..., pick], squares[..., pick], counts[pick]) for pick in picks]
        lows, highs = np.quantile(spread, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    return {
        name: Estimate(float(value), float(min(low, value)), float(max(high, value)))
        for name, value, low, high in zip(_NAMES, values, lows, highs, strict=True)
    }
