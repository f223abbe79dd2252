"""What a variant changes, at a glance: one plain sentence, and a short listing of the figures behind it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from spiaggia.measure.metric import Topic
from spiaggia.measure.metrics import METRICS
from spiaggia.measure.sameness import on_one_scale
from spiaggia.present.blocks import Listing
from spiaggia.store.manifest import View
from spiaggia.story.phrases import counted, joined
from spiaggia.studies.comparison.findings import (
    OF_THE_SEATS,
    change_size,
    changes_in_full,
    changes_nothing,
    distinct_changes,
    is_better,
    is_slight,
)
from spiaggia.studies.comparison.listings import change_row
from spiaggia.studies.comparison.measured import MeasuredVariant
from spiaggia.studies.comparison.verdicts import verdicts

DECIDING = {  # the metrics behind each verdict
    "seats": ("team_spread", "seat_spread"),
    "finish": ("stalemate_rate",),
    "play": ("shut_out_rate", "longest_wait"),
    "length": ("game_minutes",),
}
_USUAL = ("seat_spread", "stalemate_rate", "game_minutes")  # to show where nothing clearly changes
_BEFORE_BUT, _AFTER_BUT = 3, 2  # the most changes on each side of a sentence's "but", verdicts apart


def rows_each(rivals: int) -> int:
    """The more variants, the shorter each one's listing."""
    return 6 if rivals == 1 else 5 if rivals <= 3 else 3


def is_comparable(name: str, rival: MeasuredVariant, baseline: MeasuredVariant) -> bool:
    """False for a metric of the seats if the teams differ: partners split each win, which shrinks those figures."""
    return name not in OF_THE_SEATS or on_one_scale(METRICS[name], rival.variant, baseline.variant)


@dataclass(frozen=True)
class Gist:
    rival: MeasuredVariant
    baseline: MeasuredVariant
    view: View
    rows: int  # of its listing, unless the sentence needs more

    def _is_better(self, name: str) -> bool | None:
        return is_better(name, self.rival, self.baseline)

    @cached_property
    def _clear(self) -> list[str]:
        changes = distinct_changes(self.rival, self.baseline)
        return [name for name in changes if is_comparable(name, self.rival, self.baseline)]

    @cached_property
    def _turning(self) -> list[str]:
        """The gains and costs behind the verdicts that differ. A verdict may also come into doubt, or out of it."""
        before, after = verdicts(self.baseline, self.view), verdicts(self.rival, self.view)
        behind = {name for one, names in DECIDING.items() if before[one].good != after[one].good for name in names}
        return [name for name in self._clear if name in behind and self._is_better(name) is not None]

    @cached_property
    def _notable(self) -> list[str]:
        """The changes behind a verdict that differs, and then the others that are not slight, from the largest."""
        large = [name for name in self._clear if not is_slight(name, self.rival, self.baseline)]
        return list(dict.fromkeys([*self._turning, *large]))

    @property
    def _changes(self) -> list[str]:
        """Slight changes count only if there are no others."""
        return self._notable or self._clear

    def _count_turning(self, changes: Sequence[str]) -> int:
        return sum(name in self._turning for name in changes)

    def _first_of(self, changes: list[str], most: int) -> list[str]:
        """The first `most`, or all those behind a verdict if they are more. Those come first in any list."""
        return changes[: max(most, self._count_turning(changes))]

    @cached_property
    def _said(self) -> tuple[list[str], list[str]]:
        """The changes that the sentence names before its "but", and after it.

        Gains come first, unless more verdicts get worse than better. Every change behind a verdict is named.
        """
        gains, costs = ([name for name in self._changes if self._is_better(name) is way] for way in (True, False))
        if not gains and not costs:
            return self._changes[:_AFTER_BUT], []
        costs_lead = not gains or self._count_turning(costs) > self._count_turning(gains)
        before, after = (costs, gains) if costs_lead else (gains, costs)
        rows_before = self.rows - 1 if after else self.rows  # so that the other side has a row
        before = self._first_of(before, min(_BEFORE_BUT, rows_before))
        if self._count_turning(before) >= _BEFORE_BUT:  # two small changes should not seem to balance so many verdicts
            return before, self._first_of(after, 1)
        return before, self._first_of(after, min(_AFTER_BUT, self.rows - len(before)))

    @property
    def listed(self) -> list[str]:
        """The changes that the sentence names, and as many more as there are rows for, with the largest first."""
        said = [name for side in self._said for name in side]
        listed = list(dict.fromkeys([*said, *self._changes]))[: max(self.rows, len(said))]
        return sorted(listed, key=lambda name: change_size(name, self.rival, self.baseline), reverse=True)

    def _sentence(self, name: str) -> str:
        if not self._changes:
            return f"{name} makes no clear difference to the game as a whole, in {counted(self.rival.games, 'game')}."
        told = ", but ".join(
            joined([METRICS[one].trend_words(self.rival.differences[one].value > 0) for one in side])
            for side in self._said
            if side
        )
        if not self._notable:
            return f"With {name}, the only clear changes are slight: {told}."
        return f"With {name}, {told}."

    def _doubts(self, names: Sequence[str]) -> Iterator[str]:
        """What a reader would otherwise misread in a listing of these metrics."""
        rival, baseline = self.rival, self.baseline
        if mixed := [one for one in (rival, baseline) if one.variant.has_mixed_bots]:
            where = joined([one.name for one in mixed])
            yield f"The bots differ by seat in {where}, so the seats' shares are theirs too."
        if not is_comparable("seat_spread", rival, baseline):
            yield "The teams differ, so single seats are not compared."
        if scaled := [METRICS[one] for one in names if not on_one_scale(METRICS[one], rival.variant, baseline.variant)]:
            yield f"Points are on another scale here, which alone may move {joined([one.phrase for one in scaled])}."
        if any(rival.differences[one].direction and one not in rival.clear for one in names):
            yield "Among so many metrics, an interval may exclude zero by chance."
        if rival.games != baseline.games:
            yield f"The changes are over the {counted(rival.games, 'game')} that both played."

    def _listing(self) -> Listing:
        rival, baseline = self.rival, self.baseline
        own = (name for name in rival.differences if METRICS[name].topic is Topic.OWN)
        usual = (name for name in _USUAL if name in rival.differences and is_comparable(name, rival, baseline))
        names = list(dict.fromkeys([*own, *(self.listed or usual)]))
        rows = [change_row(METRICS[name], rival, baseline, starred=False) for name in names]
        header = ("Metric", "Before", "After", "Change (95% interval)")
        return Listing(f"The largest changes with {rival.name}", header, rows, " ".join(self._doubts(names)))

    def told(self, name: str = "") -> Iterator[str | Listing]:
        """`name` takes the place of the variant's own."""
        if changes_nothing(self.rival):
            yield changes_in_full(self.rival, self.baseline)
        else:
            yield from (self._sentence(name or self.rival.name), self._listing())
