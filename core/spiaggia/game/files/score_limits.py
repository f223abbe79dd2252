"""What a score sheet cannot hold under the rules that it is tested against."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from spiaggia.errors import quoted
from spiaggia.game.deck import Deck
from spiaggia.game.files.score_columns import Scores
from spiaggia.game.files.score_sheets import PlayedRound
from spiaggia.game.rules import Rules
from spiaggia.sheets.problems import SheetReport, listed_rows


@dataclass(frozen=True)
class Limits:
    """The scores that are possible under one set of rules. With a mod, any score is."""

    rules: Rules
    deck: Deck
    has_mods: bool

    @cached_property
    def _card_points(self) -> list[int]:
        usual = {True: self.rules.special_points, False: self.rules.tipo_points}
        return sorted(usual[card.special] if card.points is None else card.points for card in self.deck.cards)

    @cached_property
    def _bonuses(self) -> int:
        return sum(self.rules.order_bonus) + sum(self.rules.seat_bonus)

    def _most_points(self, cards: int) -> int:
        """The most that so many cards can score, in one pile or in several."""
        rules = self.rules
        sets = cards // rules.series_size * rules.series_points + cards // 2 * rules.photo_points
        return sum(self._card_points[::-1][:cards]) + sets + self._bonuses

    def allows(self, points: int, cards: int) -> bool:
        return self.has_mods or sum(self._card_points[:cards]) <= points <= self._most_points(cards)

    def fault_in(self, played: PlayedRound) -> str | None:
        """Why this round cannot have been played."""
        size, points = len(self.deck.cards), sum(played.scores)
        cards = played.cards or sum(filter(None, played.source.piles))
        if cards > size:
            return f"has {cards} cards in its piles, but the deck has {size}. Write each pile's own for the round."
        if self.has_mods:
            return None
        advice = "Correct it, or give the rules that you played with --set or --mod."
        least = sum(points for points in self._card_points if points < 0)
        if (lowest := min(played.scores)) < least:
            seat = played.scores.index(lowest)
            who = quoted(played.source.names[seat]) if played.source.names else f"seat {seat + 1}"
            if least:
                return f"has {lowest} points for {who}, but the cards take at most {-least} away. {advice}"
            what = "a running total that falls" if played.source.scores is Scores.RUNNING else "a score below 0"
            return f"has {what} for {who}, but these rules take no points away. {advice}"
        if points > (most := self._most_points(size) - least):
            if played.source.scores is None and played.number > 1:
                advice += " For running totals, add '(running total)' to the heading."
            return f"has {points:,} points in all, but the whole deck makes at most {most:,}. {advice}"
        return None

    def cards_fit_points(self, played: PlayedRound) -> bool:
        counted = [*zip(played.scores, played.source.piles, strict=True), (sum(played.scores), played.cards)]
        return all(cards is None or self.allows(points, cards) for points, cards in counted)


def check_limits(rounds: Sequence[PlayedRound], candidates: Sequence[Limits]) -> list[str]:
    """Refuse the rounds that no candidate allows. Returns warnings: a miscounted pile does not stop the test."""
    report = SheetReport()
    for one in rounds:
        if all(limits.fault_in(one) for limits in candidates):
            report.problem(one.source.place, f"game {one.game}, round {one.number} {candidates[0].fault_in(one)}")
    report.raise_problems()
    if odd := [one.source.place for one in rounds if not any(limits.cards_fit_points(one) for limits in candidates)]:
        report.warn(
            f"In the rounds at {listed_rows(odd)}, that many cards cannot make that score under these rules. "
            "They are tested as written, so check them."
        )
    most = max(limits.rules.rounds for limits in candidates)
    if late := [one.source.place for one in rounds if one.number > most]:
        report.warn(
            f"The rounds at {listed_rows(late)} come after round {most}, the last under these rules, so they are "
            "tested as a new game's. Give longer games with --rounds."
        )
    return report.warnings
