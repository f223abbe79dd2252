"""The `order_bonus` that should even out the seats, from a run's win shares."""

from __future__ import annotations

import math

import numpy as np

from spiaggia.game.rules import SETTINGS
from spiaggia.measure.measurements import Measurements

_BEST_OF = (0.564, 0.846, 1.029, 1.163, 1.267, 1.352, 1.424)  # the mean largest of 2, 3, … standard normals


def fitted_bonus(measured: Measurements) -> tuple[int, ...]:
    """One Newton step from the variant's own bonus, treating totals as normal. Empty for no bonus."""
    rules = measured.variant.rules
    players, now = rules.players, np.array(rules.order_bonus or [0] * rules.players)
    deviation = math.sqrt(measured.measure("score_1").variance * measured.tally.games * players / (players - 1))
    slope = _BEST_OF[players - 2] / ((players - 1) * max(deviation, 1.0))
    places = np.zeros((players, players))  # the rounds in which a seat is known to have a place
    for round_ in range(1 if rules.starter == "trailing" else rules.rounds):
        places += np.roll(np.eye(players), round_ if rules.starter == "rotate" else 0, axis=0)
    effect = slope * (places - places.mean(axis=0))
    gaps = np.array([share.value for share in measured.shares]) - 1 / players
    exact = now + np.linalg.lstsq(effect, -gaps, rcond=None)[0]
    roundings = [np.floor(exact + offset) for offset in np.arange(16) / 16]
    best = min(roundings, key=lambda bonus: round(float(np.abs(gaps + effect @ (bonus - now)).max()), 9))
    bonus = tuple(int(points) for points in (best - best.min()).clip(0, SETTINGS["order_bonus"].high))
    return bonus if any(bonus) else ()
