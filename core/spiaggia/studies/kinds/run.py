"""run: how one variant plays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from spiaggia.json_types import Json
from spiaggia.options.options import Options
from spiaggia.present.blocks import Listing
from spiaggia.present.charts.kinds import Chart
from spiaggia.store.keep import Keep
from spiaggia.studies.common.kind import StudyKind
from spiaggia.studies.comparison.charts import play_charts, seats_chart
from spiaggia.studies.comparison.listings import own_metrics_listings, play_listings, seats_listing
from spiaggia.studies.comparison.measured import MeasuredVariant
from spiaggia.studies.comparison.result import VariantsResult
from spiaggia.studies.comparison.spec import DESIGN_WORDS, OPTIONS, VariantsSpec, named_variants
from spiaggia.studies.comparison.verdicts import verdicts, verdicts_json
from spiaggia.studies.training.adapting import weights_products
from spiaggia.variants.rivals import BASELINE


def _read_spec(options: Options) -> VariantsSpec:
    return VariantsSpec.of([options.baseline().variant(BASELINE)], options)


@dataclass(frozen=True)
class RunResult(VariantsResult):
    def own_json(self) -> Json:
        if not self.variants:
            return {"metrics": {}}
        return (
            self.variants[0].figures_json()
            | verdicts_json(self.variants[0], self.view)
            | self.adaptation_json(self.variants[0])
        )

    def own_findings(self) -> Iterable[str]:
        yield from (answer.text for answer in verdicts(self.variants[0], self.view).values())
        yield from self.adaptation_findings(self.variants[0], in_full=True)

    def own_brief(self) -> Iterable[str]:
        yield from (answer.gist or answer.text for answer in verdicts(self.variants[0], self.view).values())
        yield from self.adaptation_findings(self.variants[0], in_full=False)

    def brief_listings(self) -> Iterator[Listing]:
        seats = seats_listing(self.variants[0])
        width = 2 if self.variants[0].variant.rules.teams else None  # partners' scores would not fit
        yield replace(seats, title="", header=seats.header[:width], rows=[row[:width] for row in seats.rows], note="")
        yield from own_metrics_listings(self.variants[0])

    def discussed_over_repeats(self) -> Iterable[MeasuredVariant]:
        return self.variants

    def own_listings(self) -> Iterator[Listing]:
        yield seats_listing(self.variants[0])
        yield from play_listings(self.variants[0])

    def own_charts(self) -> Iterator[Chart]:
        yield seats_chart(self.variants[0])
        yield from play_charts(self.variants[0], self.view.seconds_per_move)


KIND = StudyKind(
    name="run",
    title="How the game plays",
    purpose=lambda manifest: "A run of",
    read_spec=_read_spec,
    read_result=RunResult.read,
    named_variants=named_variants,
    without_flags=(),
    options=(*OPTIONS, "tables", "adapt"),
    products=weights_products,
    design_words=DESIGN_WORDS,
    games=1_000_000,
    slow_games=1000,
    keep=Keep.ROUNDS,
)
