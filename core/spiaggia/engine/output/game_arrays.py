"""The arrays of a batch of whole games, and the rules that tie one round to the next."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Self

import numpy as np

from spiaggia.engine.card_sets import NO_CARDS, count_among, set_at
from spiaggia.engine.jit.compiling import Array, entry
from spiaggia.engine.output.round_arrays import (
    BEACHES,
    FULL_SERIES,
    MOD_POINTS,
    SPECIALS,
    TIPI,
    TOTAL_BEFORE,
    RoundArrays,
    blank_round_arrays,
)
from spiaggia.engine.scalar.scoring import points
from spiaggia.engine.setup import SEATS
from spiaggia.game.rules import Rules
from spiaggia.variants.variant import Variant


class Source(StrEnum):
    """Where points come from."""

    TIPI = "tipi"
    SPECIALS = "specials"
    SERIES = "series"
    PHOTOS = "photos"
    ORDER = "order"
    SEAT = "seat"
    MODS = "mods"


@entry
def _score(setups: Array, out: RoundArrays, played: Array, bonuses: Array, scores: Array, totals: Array) -> None:
    setup = setups[0]
    for seat in range(setup.players):
        parts, bonus, score, total = out.parts[:, seat], bonuses[seat], scores[seat], totals[seat]
        for starter in range(setup.players):
            amount = setup.order_bonus[(seat + setup.players - starter) % setup.players & SEATS - 1]
            if amount:
                for game in range(len(score)):
                    bonus[game] = amount * played[game] if out.starter[game] == starter else bonus[game]
        tipi, specials, full_series, beaches = parts[TIPI], parts[SPECIALS], parts[FULL_SERIES], parts[BEACHES]
        handicap = setup.seat_bonus[seat]
        for game in range(len(score)):
            pile = set_at(out.piles, out.high_piles, seat, game) if setup.own_points else NO_CARDS
            scored = points(setup, pile, tipi[game], specials[game], full_series[game], beaches[game])
            score[game] = bonus[game] + handicap * played[game] + scored
        for game in range(out.modded.shape[2]):
            score[game] += out.modded[MOD_POINTS, seat, game]
        for game in range(len(score)):
            total[game] += score[game]


def standings(rules: Rules, by_seat: Array) -> Array:
    """Points by seat as points by side: with teams, each team's sum."""
    if not rules.teams:
        return by_seat
    return by_seat.reshape(-1, rules.teams, *by_seat.shape[1:]).sum(axis=0, dtype=by_seat.dtype)


class GameArrays:
    """Games `first` to `first + games`, counting from 0. The last axis of each array is the game, with padding.

    A round that a game did not reach, since it had met `target_score`, is not `played`, and has zeros throughout.
    """

    def __init__(self, variant: Variant, first: int, games: int, detailed: bool, setups: Array) -> None:
        rules, self.setups = variant.rules, setups
        self.variant, self.rules, self.first, self.games, self.detailed = variant, rules, first, games, detailed
        self.rounds = blank_round_arrays(variant, games, detailed=detailed, rounds=(rules.rounds,))
        self.played = np.zeros(self.rounds.starter.shape, bool)  # [round, game]
        self.bonuses = np.zeros(self.rounds.piles.shape, np.uint8)  # [round, seat, game]
        self.scores = np.zeros(self.rounds.piles.shape, np.int32)
        self.totals = np.zeros(self.scores.shape[1:], np.int32)
        # For each game, the Python bots' picks from the legal moves or a question's options.
        self.choices: list[bytes] = []

    def round(self, round_: int) -> RoundArrays:
        return RoundArrays(*(array[round_] for array in self.rounds))

    def reaching(self, round_: int) -> Array:
        """The columns of the games that have this round to play, once the one before it is closed."""
        if round_ >= self.rules.rounds:
            return np.arange(0)
        if not self.rules.target_score or not round_:
            return np.arange(self.games)
        short = standings(self.rules, self.totals).max(axis=0) < self.rules.target_score
        return np.flatnonzero(self.played[round_ - 1] & short)

    def open_round(self, round_: int, columns: Array) -> RoundArrays:
        """The arrays for an engine to fill, with each game's starter set."""
        out = self.round(round_)
        self.played[round_, columns if self.rules.target_score else slice(self.games)] = True
        if self.rules.starter == "rotate":
            out.starter[:] = round_ % self.rules.players
        elif self.rules.starter == "trailing":
            lowest = self.totals.min(axis=0)
            for seat in reversed(range(self.rules.players)):
                out.starter[:] += (self.totals[seat] == lowest) * (np.uint8(seat) - out.starter)
        if self.rules.target_score:
            out.starter[:] *= self.played[round_]
        if self.variant.mods:
            out.modded[TOTAL_BEFORE] = self.totals * self.played[round_]
        return out

    def close_round(self, round_: int) -> None:
        out = self.round(round_)
        _score(self.setups, out, self.played[round_], self.bonuses[round_], self.scores[round_], self.totals)

    def each_round(self) -> Iterator[tuple[int, Array, RoundArrays]]:
        """Open each round, yield it with the columns of the games that play it, and then score it."""
        for round_ in range(self.rules.rounds):
            if len(columns := self.reaching(round_)):
                yield round_, columns, self.open_round(round_, columns)
                self.close_round(round_)

    def points(self, source: Source) -> Array:
        """[round, seat, game]"""
        rules = self.rules
        if source is Source.ORDER:
            return self.bonuses
        if source is Source.SEAT:
            return np.array(rules.seat_bonus or [0] * rules.players, np.uint8)[:, None] * self.played[:, None]
        if source is Source.MODS:
            return self.rounds.modded[:, MOD_POINTS] if self.variant.mods else np.zeros_like(self.bonuses)
        part, each = {
            Source.TIPI: (TIPI, rules.tipo_points),
            Source.SPECIALS: (SPECIALS, rules.special_points),
            Source.SERIES: (FULL_SERIES, rules.series_points),
            Source.PHOTOS: (BEACHES, rules.photo_points),
        }[source]
        usual = self.rounds.parts[:, part] * np.int16(each)
        return usual + self._beyond_usual(part == SPECIALS, each) if part in (TIPI, SPECIALS) else usual

    def _beyond_usual(self, special: bool, usual: int) -> Array | int:
        """How much more than `usual` the specials, or the tipi, score because they have points of their own."""
        cards, piles = self.variant.deck.cards, self.rounds.halves("piles")
        own = np.array(
            [card.points if card.special == special and card.points is not None else usual for card in cards]
        )
        return sum(count_among(piles, own == one) * np.int16(one - usual) for one in set(own) - {usual})

    def take_game(self, column: int, single: Self) -> None:
        for ours, its in zip(self._arrays(), single._arrays(), strict=True):
            ours[..., column : column + 1] = its[..., :1]

    def _arrays(self) -> tuple[Array, ...]:
        return (*self.rounds, self.played, self.bonuses, self.scores, self.totals)
