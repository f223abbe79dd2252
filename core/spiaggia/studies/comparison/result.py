"""What the results of run, compare and sweep have in common."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from spiaggia.json_types import Json
from spiaggia.present.blocks import Listing, Row, Rows
from spiaggia.present.charts.kinds import Chart
from spiaggia.store.manifest import View
from spiaggia.store.reader import StudyReader
from spiaggia.studies.common.result import Result
from spiaggia.studies.comparison.adaptation import Adaptation, read_adaptations
from spiaggia.studies.comparison.listings import summary_rows
from spiaggia.studies.comparison.measured import MeasuredVariant, coverage_notes, measure_variants
from spiaggia.studies.comparison.neighbours import LineUpNeighbours, read_line_up_neighbours
from spiaggia.studies.comparison.repeats import Repeats, read_repeats
from spiaggia.studies.comparison.scorecard import scorecard


@dataclass(frozen=True)
class VariantsResult(Result):
    """A subclass's `own_` methods cover the variants as given. This class adds the repeats over decks and line-ups."""

    view: View
    variants: tuple[MeasuredVariant, ...]  # the baseline first
    repeats: tuple[Repeats, ...]
    adaptations: Mapping[str, Adaptation] = field(default_factory=dict, kw_only=True)  # by variant
    neighbours: tuple[LineUpNeighbours, ...] = field(default=(), kw_only=True)

    @classmethod
    def read(cls, reader: StudyReader, view: View) -> VariantsResult:
        variants = measure_variants(reader, view)
        return cls(
            variants[0].games if variants else 0,
            view,
            variants,
            read_repeats(reader, view),
            adaptations=read_adaptations(reader, view, variants),
            neighbours=tuple(read_line_up_neighbours(reader, [measured.name for measured in variants])),
        )

    @abstractmethod
    def own_json(self) -> Json: ...

    @abstractmethod
    def own_findings(self) -> Iterable[str]: ...

    @abstractmethod
    def own_brief(self) -> Iterable[str | Listing]: ...

    @abstractmethod
    def own_listings(self) -> Iterable[Listing]: ...

    @abstractmethod
    def own_charts(self) -> Iterable[Chart]: ...

    @abstractmethod
    def discussed_over_repeats(self) -> Iterable[MeasuredVariant]: ...

    def own_exports(self) -> Mapping[str, Rows]:
        return {}

    def adaptation_json(self, measured: MeasuredVariant) -> Json:
        adaptation = self.adaptations.get(measured.name)
        return {"adaptation": adaptation.to_json(self.view)} if adaptation else {}

    def adaptation_findings(self, measured: MeasuredVariant, *, in_full: bool) -> Iterator[str]:
        if adaptation := self.adaptations.get(measured.name):
            yield adaptation.sentence(measured.name if len(self.variants) > 1 else None, in_full=in_full)

    def to_json(self) -> Json:
        found = self.own_json() | {repeats.key: repeats.to_json() for repeats in self.repeats}
        if self.neighbours and "tables" in found:
            found["tables"]["neighbour_gaps"] = [one.to_json() for one in self.neighbours]
        return found

    def findings(self) -> Iterator[str]:
        yield from self.own_findings()
        yield from self._repeats_findings(in_full=True)

    def brief_findings(self) -> Iterator[str | Listing]:
        yield from self.own_brief()
        yield from self._repeats_findings(in_full=False)

    def _repeats_findings(self, *, in_full: bool) -> Iterator[str]:
        for repeats in self.repeats:
            for measured in self.discussed_over_repeats():
                yield from repeats.sentences(measured.name)
        discussed = {self.variants[0].name, *(measured.name for measured in self.discussed_over_repeats())}
        for neighbours in self.neighbours:
            if neighbours.variant in discussed:
                yield neighbours.sentence(len(self.variants) > 1, in_full=in_full)

    def scorecard(self) -> Listing:
        return scorecard(self.variants, self.view)

    def brief_listings(self) -> Iterable[Listing]:
        return ()

    def listings(self) -> Iterator[Listing]:
        yield from self.own_listings()
        for repeats in self.repeats:
            yield from repeats.listings()

    def charts(self) -> Iterator[Chart]:
        yield from self.own_charts()
        for repeats in self.repeats:
            yield from repeats.charts([measured.name for measured in self.variants[1:]])

    def notes(self) -> Iterator[str]:
        return coverage_notes(measured.coverage for measured in self.variants)

    def summary_rows(self) -> Iterator[Row]:
        yield from summary_rows(self.variants)
        for repeats in self.repeats:
            yield from repeats.summary_rows()
        for name, adaptation in self.adaptations.items():
            yield from adaptation.summary_rows(name)
        for neighbours in self.neighbours:
            yield from neighbours.summary_rows()

    def exports(self) -> Mapping[str, Rows]:
        return {**self.own_exports(), **{repeats.key: repeats.rows for repeats in self.repeats}}
