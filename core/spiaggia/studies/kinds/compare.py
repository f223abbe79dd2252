"""compare: what some changes do, each against a baseline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from spiaggia.errors import InputError
from spiaggia.json_types import Json
from spiaggia.options.options import Options
from spiaggia.present.blocks import Advised, Listing, Rows
from spiaggia.present.charts.kinds import Chart
from spiaggia.story.phrases import counted, some_of
from spiaggia.studies.common.kind import StudyKind
from spiaggia.studies.comparison.findings import changes_in_full
from spiaggia.studies.comparison.gist import Gist, rows_each
from spiaggia.studies.comparison.listings import difference_rows, differences_listings, overview, variant_rows
from spiaggia.studies.comparison.measured import MeasuredVariant
from spiaggia.studies.comparison.result import VariantsResult
from spiaggia.studies.comparison.spec import DESIGN_WORDS, OPTIONS, VariantsSpec, named_variants
from spiaggia.studies.comparison.together import comparison_charts
from spiaggia.studies.comparison.verdicts import verdicts_json
from spiaggia.studies.training.adapting import weights_products
from spiaggia.variants.blind_bots import blind_findings
from spiaggia.variants.rivals import with_rivals
from spiaggia.variants.variant import Variant

_MOST_SENTENCES = 12  # one for each variant
_MOST_DISCUSSED = 4  # variants that get sentences about --decks and --tables
Told = TypeVar("Told")


def _read_spec(options: Options) -> VariantsSpec:
    drafts = with_rivals(options.baseline(), options.vs)
    if len(drafts) < 2:
        raise InputError("There is nothing to compare. Add a variant, as in --vs prize_at=1.")
    return VariantsSpec.of([draft.variant(name) for name, draft in drafts.items()], options)


@dataclass(frozen=True)
class CompareResult(VariantsResult):
    def own_json(self) -> Json:
        return {
            "variants": [
                measured.to_json(self.variants[0].variant)
                | verdicts_json(measured, self.view)
                | self.adaptation_json(measured)
                for measured in self.variants
            ]
        }

    def _told(self, changes: Callable[[MeasuredVariant], Iterable[Told]], *, in_full: bool) -> Iterator[Told | str]:
        """Each variant's changes, with any doubts about its bots right after them."""
        blind = blind_findings(measured.variant for measured in self.variants)
        for measured in self.variants[1 : 1 + _MOST_SENTENCES]:
            yield from changes(measured)
            if measured.name in blind:
                yield blind.pop(measured.name)
            yield from self.adaptation_findings(measured, in_full=in_full)
        yield from blind.values()
        yield from self.adaptation_findings(self.variants[0], in_full=in_full)

    def own_findings(self) -> Iterable[str]:
        return self._told(lambda rival: [changes_in_full(rival, self.variants[0])], in_full=True)

    def own_brief(self) -> Iterator[str | Listing]:
        baseline, *rivals = self.variants
        rows = rows_each(len(rivals))
        yield from self._told(lambda rival: Gist(rival, baseline, self.view, rows).told(), in_full=False)
        if untold := rivals[_MOST_SENTENCES:]:
            yield Advised(f"The scorecard has {counted(len(untold), 'more variant')}.", "--all gives every change.")

    def blind_findings(self, variants: Iterable[Variant]) -> Iterable[str]:
        return ()

    def discussed_over_repeats(self) -> Iterable[MeasuredVariant]:
        return self.variants[1 : 1 + _MOST_DISCUSSED]

    def own_listings(self) -> Iterator[Listing]:
        baseline, *others = self.variants
        if len(others) != 1:
            yield overview("Variants", self.variants)
        yield from differences_listings(others, baseline)

    def own_charts(self) -> Iterable[Chart]:
        return comparison_charts(self.variants, self.view)

    def own_exports(self) -> Mapping[str, Rows]:
        return {"variants": lambda: variant_rows(self.variants), "differences": lambda: difference_rows(self.variants)}


KIND = StudyKind(
    name="compare",
    title="Variants compared",
    purpose=lambda manifest: f"A comparison of {some_of([one.name for one in named_variants(manifest)[1:]])} with",
    read_spec=_read_spec,
    read_result=CompareResult.read,
    named_variants=named_variants,
    without_flags=(),
    options=(*OPTIONS, "tables", "adapt", "vs"),
    products=weights_products,
    design_words=DESIGN_WORDS,
    games=1_000_000,
    slow_games=1000,
    games_each="variant",
)
