"""--decks: which findings hold whatever the real deck is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

from spiaggia.json_types import Json
from spiaggia.measure.estimates import ZERO, Estimate
from spiaggia.measure.metric import Metric
from spiaggia.measure.metrics import METRICS
from spiaggia.measure.over_decks import OverDecks, over_decks
from spiaggia.measure.seats import Verdict
from spiaggia.measure.tally import GROUPS
from spiaggia.measure.units import amount
from spiaggia.present.blocks import Row, TextTable, ends
from spiaggia.present.charts.kinds import Chart, Line, Strips
from spiaggia.store.manifest import View
from spiaggia.store.reader import StudyReader
from spiaggia.studies.result import estimate_rows
from spiaggia.studies.variants.charts import MOST_ROWS, NO_CHANGE, axis_title, cut_short
from spiaggia.studies.variants.findings import COMMON_STALEMATES, HEADLINES
from spiaggia.studies.variants.outcomes import VariantOutcome, read_outcomes
from spiaggia.studies.variants.spec import Design, confidences

_TOLD = HEADLINES[:3]
_DOTS = "Each dot is a deck with redrawn corners, and its line a 95% interval."


@dataclass(frozen=True)
class DrawnDeck:
    name: str
    family: str
    games: int


@dataclass(frozen=True)
class DeckFinding:
    variant: str
    metric: Metric
    difference: bool
    over: OverDecks

    @property
    def range(self) -> str:
        width, signed = max(self.over.noise, 1e-3), self.difference or self.metric.signed
        both = (Estimate(end, -width, width) for end in (self.over.least, self.over.most))
        return " to ".join(amount(end, self.metric.unit, signed=signed) for end in both)

    def to_json(self) -> Json:
        return {
            "variant": self.variant,
            "metric": self.metric.name,
            "difference": self.difference,
        } | self.over.to_json()


def _side(estimate: Estimate, line: float, above: str, below: str) -> str | None:
    return above if estimate.low > line else below if estimate.high < line else None


def _level_claims(outcome: VariantOutcome) -> dict[str, str | None]:
    """What a deck shows of each headline metric; None where its games cannot tell."""
    metrics, verdict = outcome.metrics, outcome.fairness.verdict
    locks = f"{COMMON_STALEMATES:.0%} of rounds lock up"
    return {
        "seat_spread": None if verdict is Verdict.TOO_FEW else f"the {outcome.fairness.about} are {verdict}",
        "first_seat_edge": _side(
            metrics["first_seat_edge"], 0, "seat 1 wins more than its share", "seat 1 wins less than its share"
        ),
        "stalemate_rate": _side(metrics["stalemate_rate"], COMMON_STALEMATES, f"over {locks}", f"under {locks}"),
        "minutes": _side(metrics["minutes"], 10, "a round takes over ten minutes", "a round takes under ten minutes"),
    }


def _change_claim(metric: Metric, difference: Estimate) -> str | None:
    change = {1: "up", -1: "down", 0: "unchanged" if difference == ZERO else None}[difference.direction]
    return change and f"{metric.phrase} {change}"


def _findings(
    on_decks: Sequence[VariantOutcome], ranked: Sequence[str], multipliers: Sequence[float]
) -> Iterator[DeckFinding]:
    """For one variant, from its outcome on each deck."""
    variant, claims = on_decks[0].name, list(map(_level_claims, on_decks))

    def errors(name: str, paired: int) -> list[float]:
        """A spread's interval is no guide to its standard error."""
        found = []
        for one in on_decks:
            usual = (one.differences if paired else one.metrics)[name].half_width / multipliers[paired]
            noise = one.spread_noise[paired] if name == "seat_spread" else None
            found.append(usual if noise is None else noise)
        return found

    for name in dict.fromkeys((*HEADLINES, *ranked)):
        if all(name in outcome.metrics for outcome in on_decks):
            shown = [its[name] for its in claims if name in its]
            over = over_decks([outcome.metrics[name] for outcome in on_decks], errors(name, 0), shown)
            yield DeckFinding(variant, METRICS[name], False, over)
    for name in dict.fromkeys((*HEADLINES, "margin", *ranked)):
        if all(name in outcome.differences for outcome in on_decks):
            differences = [outcome.differences[name] for outcome in on_decks]
            shown = [_change_claim(METRICS[name], difference) for difference in differences]
            yield DeckFinding(variant, METRICS[name], True, over_decks(differences, errors(name, 1), shown))


@dataclass(frozen=True)
class DecksResult:
    drawn: tuple[DrawnDeck, ...]
    variants: tuple[str, ...]  # the baseline first
    findings: tuple[DeckFinding, ...]

    @classmethod
    def read(cls, reader: StudyReader, view: View) -> DecksResult | None:
        """None unless at least two drawn decks have games of every variant."""
        design, drawn, by_deck = Design.of(reader.manifest), [], []
        for number, family in enumerate(design.families, 1):
            outcomes = read_outcomes(reader, view, number)
            if len(outcomes) == design.variants:
                drawn.append(DrawnDeck(outcomes[0].variant.deck.name, family, outcomes[0].games))
                by_deck.append(outcomes)
        if len(drawn) < 2:
            return None
        games, ranked = drawn[0].games, [view.rank] if view.rank else []
        multipliers = [confidence.multiplier(games, min(games, GROUPS)) for confidence in confidences(reader.manifest)]
        by_variant = zip(*by_deck, strict=True)
        findings = tuple(finding for on_decks in by_variant for finding in _findings(on_decks, ranked, multipliers))
        return cls(tuple(drawn), tuple(outcome.name for outcome in by_deck[0]), findings)

    def to_json(self) -> Json:
        return {"drawn": list(map(asdict, self.drawn)), "findings": [finding.to_json() for finding in self.findings]}

    def sentences(self, variant: str) -> Iterator[str]:
        """For one variant: its own figures if it is the baseline, else its differences."""
        compared = variant != self.variants[0]
        for finding in self.findings:
            over = finding.over
            has_news = over.claim and (over.least or over.most or not compared)
            if (
                (finding.variant, finding.difference) == (variant, compared)
                and finding.metric.name in _TOLD
                and has_news
            ):
                about = f"with {variant} “{over.claim}”" if compared else f"“{over.claim}”"
                yield (
                    f"Over {len(self.drawn)} drawn decks, {about}: {over.verdict} "
                    f"({over.agreeing} of {len(self.drawn)}; {finding.range})."
                )

    def tables(self) -> Iterator[TextTable]:
        header, first = ("Variant", "Metric", "Range", "Real / noise", "Finding"), 0 if len(self.variants) > 1 else 1
        note = (
            f"{len(self.drawn)} decks with redrawn corners. Real / noise: standard deviations between decks, and from "
            "sampling."
        )
        for difference, title in (
            (False, "Over drawn decks"),
            (True, "Differences from the baseline, over drawn decks"),
        ):
            if rows := [_cells(finding)[first:] for finding in self.findings if finding.difference == difference]:
                yield TextTable(title, header[first:], rows, note)

    def charts(self, others: Sequence[str]) -> Iterator[Chart]:
        """`others` are the variants to set against the baseline, in order."""
        found = {(finding.variant, finding.metric.name, finding.difference): finding.over for finding in self.findings}
        for metric in (METRICS[name] for name in _TOLD):
            families = defaultdict(list)
            for deck, estimate in zip(self.drawn, found[self.variants[0], metric.name, False].by_deck, strict=True):
                families[deck.family].append(estimate)
            yield Strips(
                title=f"{metric.label} over drawn decks",
                caption=f"{_DOTS} Rows are families of decks, under the baseline's rules.",
                groups=families,
                axis=axis_title(metric),
                unit=metric.unit,
                line=Line(0, "fair") if metric.signed else None,
            )
            if others:
                yield Strips(
                    title=f"{metric.label}: change on each drawn deck",
                    caption=_DOTS + cut_short(len(others)),
                    groups={variant: found[variant, metric.name, True].by_deck for variant in others[:MOST_ROWS]},
                    axis=axis_title(metric, difference=True),
                    unit=metric.unit,
                    line=NO_CHANGE,
                )

    def _by_deck(self) -> Iterator[tuple[DeckFinding, DrawnDeck, Estimate]]:
        for finding in self.findings:
            yield from ((finding, *pair) for pair in zip(self.drawn, finding.over.by_deck, strict=True))

    def rows(self) -> Iterator[Row]:
        for finding, deck, estimate in self._by_deck():
            where: Row = {"deck": deck.name, "family": deck.family, "games": deck.games, "variant": finding.variant}
            yield {**where, "metric": finding.metric.name, "difference": finding.difference, **ends(estimate)}

    def summary_rows(self) -> Iterator[Row]:
        for finding, deck, estimate in self._by_deck():
            about, against = ("difference", self.variants[0]) if finding.difference else ("variant", None)
            estimates = {finding.metric.name: estimate}
            yield from estimate_rows(about, finding.variant, estimates, against=against, deck=deck.name)


def _cells(finding: DeckFinding) -> tuple[str, ...]:
    over, scale = finding.over, finding.metric.unit.scale
    spread = f"{scale * over.real_spread:.2f} / {scale * over.noise:.2f}"
    verdict = f"{over.claim}: {over.verdict}" if over.claim else over.verdict.value
    return finding.variant, finding.metric.label, finding.range, spread, verdict
