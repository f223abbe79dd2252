"""The results of a batch of whole games, and the rules that tie one round to the next."""

from __future__ import annotations

from enum import StrEnum

import numpy as np

from spiaggia.engine.compiling import Array, entry
from spiaggia.engine.outcome import BEACHES, FULL_SERIES, SPECIALS, TIPI, Outcome, blank_outcome
from spiaggia.engine.scalar.scoring import points
from spiaggia.engine.setup import SEATS
from spiaggia.game.rules import Rules


class Source(StrEnum):
    """Where points come from."""

    TIPI = "tipi"
    SPECIALS = "specials"
    SERIES = "series"
    PHOTOS = "photos"
    ORDER = "order"


@entry
def _score(setups: Array, out: Outcome, bonuses: Array, scores: Array, totals: Array) -> None:
    setup = setups[0]
    for seat in range(setup.players):
        parts, bonus, score, total = out.parts[:, seat], bonuses[seat], scores[seat], totals[seat]
        for starter in range(setup.players):
            amount = setup.order_bonus[(seat + setup.players - starter) % setup.players & SEATS - 1]
            if amount:
                for game in range(len(score)):
                    bonus[game] = amount if out.starter[game] == starter else bonus[game]
        tipi, specials, full_series, beaches = parts[TIPI], parts[SPECIALS], parts[FULL_SERIES], parts[BEACHES]
        for game in range(len(score)):
            score[game] = bonus[game] + points(setup, tipi[game], specials[game], full_series[game], beaches[game])
        for game in range(len(score)):
            total[game] += score[game]


class Results:
    """Games `first` to `first + games`, counting from 0. The last axis of each array is the game, with padding."""

    def __init__(self, rules: Rules, first: int, games: int, detailed: bool) -> None:
        self.rules, self.first, self.games, self.detailed = rules, first, games, detailed
        self.rounds = blank_outcome(rules.players, games, detailed, (rules.rounds,))
        self.bonuses = np.zeros(self.rounds.piles.shape, np.uint8)  # [round, seat, game]
        self.scores = np.zeros(self.rounds.piles.shape, np.int32)
        self.totals = np.zeros(self.scores.shape[1:], np.int32)
        self.choices: list[bytes] = []  # for each game, the Python bots' picks from the lists of legal moves

    def round(self, round_: int) -> Outcome:
        return Outcome(*(array[round_] for array in self.rounds))

    def open_round(self, round_: int) -> Outcome:
        """The arrays for an engine to fill, with each game's starter set."""
        out = self.round(round_)
        if self.rules.starter == "rotate":
            out.starter[:] = round_ % self.rules.players
        elif self.rules.starter == "trailing":
            lowest = self.totals.min(axis=0)
            for seat in reversed(range(self.rules.players)):
                out.starter[:] += (self.totals[seat] == lowest) * (np.uint8(seat) - out.starter)
        return out

    def close_round(self, setups: Array, round_: int) -> None:
        _score(setups, self.round(round_), self.bonuses[round_], self.scores[round_], self.totals)

    def points(self, source: Source) -> Array:
        """[round, seat, game]"""
        if source is Source.ORDER:
            return self.bonuses
        part, each = {
            Source.TIPI: (TIPI, self.rules.tipo_points),
            Source.SPECIALS: (SPECIALS, self.rules.special_points),
            Source.SERIES: (FULL_SERIES, self.rules.series_points),
            Source.PHOTOS: (BEACHES, self.rules.photo_points),
        }[source]
        return self.rounds.parts[:, part] * np.int16(each)

    def arrays(self) -> tuple[Array, ...]:
        return (*self.rounds, self.bonuses, self.scores, self.totals)
