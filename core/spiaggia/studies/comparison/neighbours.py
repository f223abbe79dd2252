"""Whether it matters whom you sit after: the win shares of equal players, by their places after a weaker one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spiaggia.json_types import Json
from spiaggia.present.blocks import Row
from spiaggia.stats.estimates import Confidence, Estimate
from spiaggia.stats.units import Unit, written
from spiaggia.store.reader import StudyReader
from spiaggia.studies.common.probes import Places, one_among_words
from spiaggia.studies.common.result import estimate_rows
from spiaggia.studies.comparison.line_ups import MIXED_LINE_UPS, one_among
from spiaggia.studies.comparison.spec import Design, confidences


@dataclass(frozen=True)
class Neighbours:
    weaker: str
    others: str
    gap: Estimate
    shares: Sequence[Estimate]  # from the place after the weaker player on; their intervals hold together
    are_teams: bool

    @classmethod
    def of(cls, places: Places, weaker: str, others: str, confidence: Confidence) -> Neighbours:
        shares = list(map(confidence.among(len(places.shares) - 1).estimate, places.shares[1:]))
        return cls(weaker, others, places.neighbour_gap.estimate(confidence), shares, places.sides.are_teams)

    def _place_words(self, place: int) -> str:
        where = {0: "just after", len(self.shares) - 1: "just before"}.get(place, f"{place + 1} places after")
        return f"{written(self.shares[place], Unit.SHARE)} {where} that {'team' if self.are_teams else 'player'}"

    @property
    def gap_words(self) -> str:
        who = one_among_words(self.weaker, self.others, self.are_teams)
        return f"with {who}, the neighbour gap is {written(self.gap, Unit.GAP)}"

    @property
    def words(self) -> str:
        """The best and the worst place are named only if there is a clear gap."""
        told = self.gap_words
        worst, *_, best = sorted(range(len(self.shares)), key=lambda place: self.shares[place].value)
        return f"{told}: they win {self._place_words(best)}, and {self._place_words(worst)}" if self.gap.low else told

    def to_json(self) -> Json:
        shares = [share.to_json() for share in self.shares]
        return {"weaker": self.weaker, "others": self.others, "neighbour_gap": self.gap.to_json(), "by_place": shares}


@dataclass(frozen=True)
class LineUpNeighbours:
    """--tables: a mixed line-up's weakest player, among its strongest."""

    variant: str
    line_up: str
    neighbours: Neighbours

    def sentence(self, is_named: bool, *, in_full: bool) -> str:
        words = self.neighbours.words if in_full else self.neighbours.gap_words
        return f"For {self.line_up}{f' under {self.variant}' if is_named else ''}, {words}."

    def to_json(self) -> Json:
        return {"variant": self.variant, "table": self.line_up, **self.neighbours.to_json()}

    def summary_rows(self) -> Iterator[Row]:
        return estimate_rows("line_up", self.line_up, {"neighbour_gap": self.neighbours.gap}, variant=self.variant)


def read_line_up_neighbours(reader: StudyReader, variants: Sequence[str]) -> Iterator[LineUpNeighbours]:
    if not Design.of(reader.manifest).line_ups:
        return
    confidence = confidences(reader.manifest).single
    for variant in variants:
        for line_up, (weaker, others) in MIXED_LINE_UPS.items():
            if places := Places.read(reader, variant, one_among(weaker, others)):
                yield LineUpNeighbours(variant, line_up, Neighbours.of(places, weaker, others, confidence))
