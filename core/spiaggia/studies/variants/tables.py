"""Variants' outcomes as tables: to read, and to export."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from spiaggia.game.rules import format_value
from spiaggia.measure.estimates import Estimate
from spiaggia.measure.metric import Metric, Topic
from spiaggia.measure.metrics import METRICS
from spiaggia.measure.units import written
from spiaggia.present.blocks import Bars, Cell, Row, TextTable, ends, wide
from spiaggia.studies.result import estimate_rows
from spiaggia.studies.rivals import BASELINE
from spiaggia.studies.variants.findings import HEADLINES
from spiaggia.studies.variants.outcomes import VariantOutcome

_PAIRED = (
    "Each difference is variant minus baseline, on the same deals. Its paired 95% interval allows for the number of "
    "variants."
)
STARS = f"{_PAIRED} A star marks those that stay clear after allowing for every metric too."


def shown(estimates: Mapping[str, Estimate], topic: Topic) -> list[Metric]:
    """The metrics of a topic that have something to say."""
    found = (metric for metric in METRICS if metric.topic is topic and metric.name in estimates)
    return [metric for metric in found if metric.shown_at_zero or estimates[metric.name].value]


def seats_table(outcome: VariantOutcome, title: str = "Seats") -> TextTable:
    metrics, fairness = outcome.metrics, outcome.fairness
    rows = [
        (str(seat), *(METRICS[name].written(metrics[name]) for name in (f"win_share_{seat}", f"score_{seat}")))
        for seat in outcome.seats
    ]
    note = f"Verdict: {fairness.verdict}. The fair share is {fairness.fair_share:.1%}. Brackets hold 95% intervals."
    bars = Bars([metrics[f"win_share_{seat}"] for seat in outcome.seats], fairness.fair_share)
    return TextTable(title, ("Seat", "Win share", "Mean score"), rows, note, bars)


def play_tables(outcome: VariantOutcome) -> Iterator[TextTable]:
    metrics = outcome.metrics
    rows = [(m.label, m.amount(metrics[m.name]), m.interval(metrics[m.name])) for m in shown(metrics, Topic.PLAY)]
    yield TextTable("The play", ("Metric", "Estimate", "95% interval"), rows)
    points = {m.label.split()[0]: metrics[m.name] for m in shown(metrics, Topic.POINTS) if metrics[m.name].value}
    total = sum(estimate.value for estimate in points.values())
    if points:
        rows = [(source, written(estimate), f"{estimate.value / total:.0%}") for source, estimate in points.items()]
        yield TextTable("Where the points come from", ("Source", "Points a round", "Share"), rows)


def overview(title: str, outcomes: Sequence[VariantOutcome], names: Sequence[str] = HEADLINES) -> TextTable:
    """The first metric with its interval and its difference, and the others' values."""
    first, *others = (METRICS[name] for name in names)

    def row(outcome: VariantOutcome) -> list[str]:
        metrics, differences = outcome.metrics, outcome.differences
        return [
            outcome.name if outcome.comparison or outcome.name == BASELINE else f"{outcome.name} (baseline)",
            first.written(metrics[first.name]) if first.name in metrics else "",
            first.change(differences[first.name]) if first.name in differences else "",
            *(metric.amount(metrics[metric.name]) if metric.name in metrics else "" for metric in others),
            outcome.fairness.verdict.removesuffix(" to tell"),
        ]

    labels = [metric.label.removesuffix(" a round") for metric in (first, *others)]
    header = ("Variant", labels[0], "Difference", *labels[1:], "Seats")
    return TextTable(title, header, list(map(row, outcomes)), _PAIRED)


def differences_table(outcome: VariantOutcome, baseline: VariantOutcome, note: str) -> TextTable:
    names = [*HEADLINES, "tie_rate", "margin", *(f"win_share_{seat}" for seat in outcome.seats)]
    names += [name for name in outcome.clear if name not in names and not METRICS[name].seat]
    rows = [
        (
            METRICS[name].label,
            METRICS[name].change(outcome.differences[name]) + (" *" if name in outcome.clear else ""),
            *(METRICS[name].amount(side.metrics[name]) for side in (baseline, outcome)),
        )
        for name in names
        if name in outcome.differences
    ]
    return TextTable(f"{outcome.name} minus baseline", ("Metric", "Difference", "Baseline", "Variant"), rows, note)


def summary_rows(outcomes: Sequence[VariantOutcome]) -> Iterator[Row]:
    for outcome in outcomes:
        yield from estimate_rows("variant", outcome.name, outcome.metrics)
        yield from estimate_rows("difference", outcome.name, outcome.differences, against=outcomes[0].name)


def _setting(value: object) -> Cell:
    return value if isinstance(value, int | str) else format_value(value)


def variant_rows(outcomes: Sequence[VariantOutcome], ranks: Mapping[str, int] | None = None) -> Iterator[Row]:
    base = outcomes[0].variant.rules
    changed = dict.fromkeys(name for outcome in outcomes for name in outcome.variant.rules.differences(base))
    metrics = dict.fromkeys(name for one in sorted(outcomes, key=lambda o: -len(o.metrics)) for name in one.metrics)
    for outcome in outcomes:
        variant = outcome.variant
        yield {
            "variant": variant.name,
            **({"rank": ranks[variant.name]} if ranks else {}),
            "games": outcome.games,
            "players": variant.rules.players,
            # `tipo_points` and its like name both a setting and a metric.
            **{f"set_{name}": _setting(getattr(variant.rules, name)) for name in changed if name != "players"},
            "bots": ",".join(bot.name for bot in variant.bots),
            "deck": variant.deck.name,
            "seats": outcome.fairness.verdict.value,
            **wide({name: outcome.metrics.get(name) for name in metrics}),
        }


def difference_rows(outcomes: Sequence[VariantOutcome]) -> Iterator[Row]:
    for outcome in outcomes:
        for name, difference in outcome.differences.items():
            about = {"variant": outcome.name, "baseline": outcomes[0].name, "metric": name}
            yield {**about, **ends(difference), "clear": name in outcome.clear}
