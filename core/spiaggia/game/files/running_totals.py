"""Telling running totals from each round's own scores, when a sheet does not say which it has.

Running totals never fall. A round's own score is as likely to fall as to rise.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from spiaggia.game.files.score_columns import Scores

GameScores = Sequence[Sequence[int]]  # [round, seat], with the rounds in order

_RUNNING_CHANCE = 0.001  # scores that would never fall less often than this, by luck, are running totals
_ODD_GAME_CHANCE = 0.02  # of doubting some game, on a sheet that has only rounds' own scores
_MOSTLY_RISING_DEVIATIONS = 4


@dataclass(frozen=True)
class Steps:
    """From each seat's round to its next."""

    rises: int
    falls: int

    @classmethod
    def of(cls, games: Iterable[GameScores]) -> Steps:
        changes = [
            after - before for game in games for seat in zip(*game, strict=True) for before, after in pairwise(seat)
        ]
        return cls(sum(change > 0 for change in changes), sum(change < 0 for change in changes))

    @property
    def mostly_rise(self) -> bool:
        """Far more often than a coin's tosses would."""
        return self.rises - self.falls > _MOSTLY_RISING_DEVIATIONS * math.sqrt(self.rises + self.falls)


def _chance_of_no_fall(game: GameScores) -> float:
    """If each seat's scores came in any order."""
    chance = 1.0
    for seat in zip(*game, strict=True):
        chance *= math.prod(map(math.factorial, Counter(seat).values())) / math.factorial(len(seat))
    return chance


def shown_by_totals(game: GameScores, totals: Sequence[int | None]) -> Scores | None:
    """A game's totals repeat its last running totals, or else add up its rounds."""
    are_last, are_sums = list(totals) == list(game[-1]), list(totals) == list(map(sum, zip(*game, strict=True)))
    if are_last == are_sums:
        return None
    return Scores.RUNNING if are_last else Scores.OF_THE_ROUND


def nearly_add_up(game: GameScores, totals: Sequence[int | None]) -> bool:
    """Whether the totals are right for some seats, but not for all: the sign of a slip."""
    for expected in (game[-1], list(map(sum, zip(*game, strict=True)))):
        if all(total in (None, right) for total, right in zip(totals, expected, strict=True)):
            return False
    return any(total in (seat[-1], sum(seat)) for total, seat in zip(totals, zip(*game, strict=True), strict=True))


def look_like_running_totals(games: Sequence[GameScores]) -> bool:
    return not Steps.of(games).falls and math.prod(map(_chance_of_no_fall, games)) < _RUNNING_CHANCE


def doubtful_games(games: Mapping[str, GameScores]) -> list[str]:
    """Those whose scores, though read as each round's own, may be running totals."""
    # A game with no points before its last round is the same either way.
    rising = [label for label, game in games.items() if any(map(any, game[:-1])) and not Steps.of([game]).falls]
    if not Steps.of(games.values()).falls:
        return rising
    return [label for label in rising if _chance_of_no_fall(games[label]) * len(games) < _ODD_GAME_CHANCE]
