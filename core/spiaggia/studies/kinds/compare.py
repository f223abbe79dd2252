"""compare: what some changes do, each against a baseline."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from spiaggia.errors import InputError
from spiaggia.json_types import Json
from spiaggia.options.options import Options
from spiaggia.present.blocks import Listing, Rows
from spiaggia.present.charts.kinds import Chart
from spiaggia.studies.common.kind import StudyKind
from spiaggia.studies.comparison.charts import comparison_charts
from spiaggia.studies.comparison.findings import HEADLINES, change_sentence
from spiaggia.studies.comparison.listings import STARS, difference_rows, differences_listing, overview, variant_rows
from spiaggia.studies.comparison.measured import MeasuredVariant
from spiaggia.studies.comparison.result import VariantsResult
from spiaggia.studies.comparison.spec import DESIGN_WORDS, OPTIONS, VariantsSpec, named_variants
from spiaggia.studies.comparison.verdicts import verdicts_json
from spiaggia.studies.training.adapting import weights_products
from spiaggia.variants.blind_bots import blind_findings
from spiaggia.variants.rivals import with_rivals
from spiaggia.variants.variant import Variant

_MOST_SENTENCES, _MOST_LISTINGS = 12, 6  # one for each variant
_MOST_APART = 4  # variants that get a chart of their own seats, or sentences about --decks and --tables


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

    def own_findings(self) -> Iterable[str]:
        blind = blind_findings(measured.variant for measured in self.variants)
        for measured in self.variants[: 1 + _MOST_SENTENCES]:
            if measured.comparison:
                yield change_sentence(measured, self.variants[0])
                if measured.name in blind:
                    yield blind.pop(measured.name)
                yield from self.adaptation_findings(measured)
        yield from blind.values()
        yield from self.adaptation_findings(self.variants[0])

    def blind_findings(self, variants: Iterable[Variant]) -> Iterable[str]:
        return ()

    def discussed_over_repeats(self) -> Iterable[MeasuredVariant]:
        return self.variants[1 : 1 + _MOST_APART]

    def own_listings(self) -> Iterator[Listing]:
        baseline, *others = self.variants
        if len(others) != 1:
            yield overview("Variants", self.variants)
        in_detail = others[:_MOST_LISTINGS]
        for measured in in_detail:
            yield differences_listing(measured, baseline, STARS if measured is in_detail[-1] else "")

    def own_charts(self) -> Iterable[Chart]:
        return comparison_charts(self.variants, HEADLINES, self.view.seconds_per_move, apart=_MOST_APART)

    def own_exports(self) -> Mapping[str, Rows]:
        return {"variants": lambda: variant_rows(self.variants), "differences": lambda: difference_rows(self.variants)}


KIND = StudyKind(
    name="compare",
    title="Variants compared",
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
