"""What a study found, and how to show it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from spiaggia.json_types import Json
from spiaggia.measure.metrics import METRICS
from spiaggia.options.options import Options
from spiaggia.present.blocks import CardFacts, Listing, Row, Rows, ends
from spiaggia.present.charts.kinds import Chart
from spiaggia.stats.estimates import Estimate
from spiaggia.store.manifest import View
from spiaggia.variants.blind_bots import blind_findings
from spiaggia.variants.variant import Variant


@dataclass(frozen=True)
class Result(ABC):
    """If `games` is 0, only `to_json` is called."""

    games: int

    @abstractmethod
    def to_json(self) -> Json:
        """The keys to add to those that every study's JSON has."""

    def findings(self) -> Iterable[str]:
        return ()

    def blind_findings(self, variants: Iterable[Variant]) -> Iterable[str]:
        """Findings on bots that ignore what scores, to follow the others. Return none if `findings` has them."""
        return blind_findings(variants).values()

    def brief_findings(self) -> Iterable[str | Listing]:
        """What to say without --all. A listing holds the figures for the sentence before it."""
        return self.findings()

    def scorecard(self) -> Listing | None:
        """A listing to show before all else."""
        return None

    def scored_rules(self) -> Iterable[Variant]:
        """The sets of rules that a report must explain beside that scorecard."""
        return ()

    def listings(self) -> Iterable[Listing]:
        return ()

    def brief_listings(self) -> Iterable[Listing]:
        """Those to print without --all."""
        return self.listings()

    def charts(self) -> Iterable[Chart]:
        return ()

    def notes(self) -> Iterable[str]:
        return ()

    def card_facts(self) -> CardFacts | None:
        return None

    def next_steps(self, folder: Path) -> Iterable[str]:
        return ()

    def summary_rows(self) -> Iterable[Row]:
        """Every estimate, from `estimate_rows`."""
        return ()

    def exports(self) -> Mapping[str, Rows]:
        """The tables that only this kind of study exports, by name."""
        return {}


@dataclass(frozen=True)
class NoResult(Result):
    """For a study that has stored too little to say anything. Its JSON still has the keys in `lists`, empty."""

    games: int = field(default=0, init=False)
    lists: tuple[str, ...] = ()

    def to_json(self) -> Json:
        return {name: [] for name in self.lists}


def chosen_view(options: Options, usual: View, variants: Iterable[Variant], own_metrics: Iterable[str]) -> View:
    """`usual`, changed by whichever of --tolerance, --seconds-per-move and --rank were given."""
    tolerance = usual.tolerance if options.tolerance is None else options.tolerance
    view = replace(usual, tolerance=tolerance, seconds_per_move=options.seconds_per_move or usual.seconds_per_move)
    if options.rank:
        metric = METRICS.find(options.rank.metric, max(variant.rules.players for variant in variants), own_metrics)
        view = replace(view, rank=metric.name, highest_first=options.rank.highest_first)
    return view


def estimate_rows(
    about: str,
    name: str,
    estimates: Mapping[str, Estimate | None],
    *,
    against: str | None = None,
    variant: str | None = None,
    deck: str | None = None,
) -> Iterator[Row]:
    """Rows of the `summary` table, which has the same columns for every kind of study."""
    where = {"about": about, "name": name, "against": against, "variant": variant, "deck": deck}
    for metric, estimate in estimates.items():
        if estimate is not None:
            yield {**where, "metric": metric, **ends(estimate)}
