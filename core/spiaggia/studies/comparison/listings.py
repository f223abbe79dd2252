"""Variants' figures as listings to read, and as rows to export."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from spiaggia.game.rules import format_value
from spiaggia.measure.metric import Metric, Topic
from spiaggia.measure.metrics import METRICS
from spiaggia.present.blocks import Bars, Cell, Listing, Row, ends, wide
from spiaggia.stats.estimates import Estimate
from spiaggia.stats.units import Unit, written
from spiaggia.studies.common.result import estimate_rows
from spiaggia.studies.comparison.findings import HEADLINES, largest_changes
from spiaggia.studies.comparison.measured import MeasuredVariant

_PAIRED = (
    "Each difference is variant minus baseline, on the same deals. Its paired 95% interval allows for the number of "
    "variants."
)
_STARS = f"{_PAIRED} A star marks a difference that is still significant after allowing for the number of metrics too."


def _of_topic(estimates: Mapping[str, Estimate], topic: Topic) -> list[Metric]:
    return [metric for metric in map(METRICS.__getitem__, estimates) if metric.topic is topic]


def shown(estimates: Mapping[str, Estimate], topic: Topic) -> list[Metric]:
    """The metrics of a topic, without those that are shown only when they are not zero."""
    return [metric for metric in _of_topic(estimates, topic) if metric.shown_at_zero or estimates[metric.name].value]


def verdict_note(measured: MeasuredVariant) -> str:
    if measured.variant.has_mixed_bots:
        return f"The bots differ, seat by seat: {measured.variant.bot_names}."
    return f"Verdict: {measured.fairness.verdict}."


def seats_listing(measured: MeasuredVariant, title: str = "Seats") -> Listing:
    """With teams, a row is a team, and shows each of its seats' scores."""
    fairness, shares, sides = measured.fairness, list(measured.side_shares.values()), measured.variant.rules.sides
    rows = []
    for side, share in enumerate(shares, 1):
        seats = measured.seats[side - 1 :: sides]
        name = f"{side} (seats {', '.join(map(str, seats))})" if len(seats) > 1 else str(side)
        scores = " + ".join(written(measured.metrics[f"score_{seat}"]) for seat in seats)
        rows.append((name, written(share, Unit.SHARE), scores))
    note = f"{verdict_note(measured)} The fair share is {fairness.fair_share:.1%}. Brackets hold 95% intervals."
    about = fairness.about.capitalize()
    header = (about[:-1], "Win share", "Mean score")
    return Listing(title.replace("Seats", about, 1), header, rows, note, Bars(shares, fairness.fair_share))


def _topic_listings(title: str, metrics: Mapping[str, Estimate], topic: Topic) -> Iterator[Listing]:
    if rows := [(m.title, m.amount(metrics[m.name]), m.interval(metrics[m.name])) for m in _of_topic(metrics, topic)]:
        yield Listing(title, ("Metric", "Estimate", "95% interval"), rows)


def own_metrics_listings(measured: MeasuredVariant) -> Iterator[Listing]:
    return _topic_listings("Your metrics", measured.metrics, Topic.OWN)


def play_listings(measured: MeasuredVariant) -> Iterator[Listing]:
    metrics = measured.metrics
    yield from own_metrics_listings(measured)
    yield from _topic_listings("The play", metrics, Topic.PLAY)
    points = {m.label.split()[0]: metrics[m.name] for m in _of_topic(metrics, Topic.POINTS)}
    total = sum(estimate.value for estimate in points.values() if estimate.value > 0) or 1
    if points:
        shares = {source: f"{one.value / total:.0%}" for source, one in points.items() if one.value > 0}
        rows = [(source, written(estimate), shares.get(source, "")) for source, estimate in points.items()]
        note = (
            "The shares leave out the sources that take points away."
            if any(one.value < 0 for one in points.values())
            else ""
        )
        yield Listing("Where the points come from", ("Source", "Points a round", "Share"), rows, note)


def overview(title: str, variants: Sequence[MeasuredVariant], names: Sequence[str] = HEADLINES) -> Listing:
    """A row for each variant. The first metric gets its interval and its difference, and the others a value."""
    first, *others = (METRICS[name] for name in names)

    def row(measured: MeasuredVariant) -> list[str]:
        metrics, differences = measured.metrics, measured.differences
        return [
            measured.label,
            first.written(metrics[first.name]) if first.name in metrics else "",
            first.change(differences[first.name]) if first.name in differences else "",
            *(metric.amount(metrics[metric.name]) if metric.name in metrics else "" for metric in others),
            "mixed bots" if measured.variant.has_mixed_bots else measured.fairness.verdict.removesuffix(" to tell"),
        ]

    labels = [metric.label.removesuffix(" a round") for metric in (first, *others)]
    header = ("Variant", labels[0], "Difference", *labels[1:], "Seats")
    return Listing(title, header, list(map(row, variants)), _PAIRED)


def change_row(metric: Metric, measured: MeasuredVariant, baseline: MeasuredVariant, *, starred: bool) -> list[str]:
    """The metric, before, after and the change. A cell is empty where a variant lacks the metric."""
    name, difference = metric.name, measured.differences.get(metric.name)
    sides = (metric.amount(side.metrics[name]) if name in side.metrics else "" for side in (baseline, measured))
    change = metric.change(difference) if difference else ""
    return [metric.title, *sides, f"{change} *" if starred and name in measured.clear else change]


def differences_listings(rivals: Sequence[MeasuredVariant], baseline: MeasuredVariant) -> Iterator[Listing]:
    """Every metric of each variant: the user's own, then the clear changes from the largest, and then the rest."""
    for measured in rivals:
        own = (metric.name for metric in _of_topic(measured.metrics, Topic.OWN))
        rest = sorted({**measured.metrics, **baseline.metrics}, key=lambda name: bool(METRICS[name].seat))
        names = dict.fromkeys([*own, *largest_changes(measured, baseline), *rest])
        yield Listing(
            f"{measured.name} against the baseline",
            ("Metric", "Baseline", "Variant", "Difference"),
            [change_row(METRICS[name], measured, baseline, starred=True) for name in names],
            _STARS if measured is rivals[-1] else "",
        )


def summary_rows(variants: Sequence[MeasuredVariant]) -> Iterator[Row]:
    for measured in variants:
        yield from estimate_rows("variant", measured.name, measured.metrics)
        yield from estimate_rows("difference", measured.name, measured.differences, against=variants[0].name)


def _setting(value: object) -> Cell:
    return value if isinstance(value, int | str | None) else format_value(value)


def variant_rows(variants: Sequence[MeasuredVariant], ranks: Mapping[str, int] | None = None) -> Iterator[Row]:
    base, any_mods = variants[0].variant, any(measured.variant.mods for measured in variants)
    changed = dict.fromkeys(name for measured in variants for name in measured.variant.differences(base))
    metrics = dict.fromkeys(name for one in sorted(variants, key=lambda o: -len(o.metrics)) for name in one.metrics)
    for measured in variants:
        variant, settings = measured.variant, measured.variant.settings
        yield {
            "variant": variant.name,
            **({"rank": ranks[variant.name]} if ranks else {}),
            "games": measured.games,
            "players": variant.rules.players,
            # `tipo_points` and its like name both a setting and a metric.
            **{f"set_{name}": _setting(settings.get(name)) for name in changed if name != "players"},
            "bots": ",".join(bot.name for bot in variant.bots),
            "deck": variant.deck.name,
            **({"mods": ",".join(mod.name for mod in variant.mods) or None} if any_mods else {}),
            "seats": measured.fairness.verdict.value,
            **wide({name: measured.metrics.get(name) for name in metrics}),
        }


def difference_rows(variants: Sequence[MeasuredVariant]) -> Iterator[Row]:
    for measured in variants:
        for name, difference in measured.differences.items():
            about = {"variant": measured.name, "baseline": variants[0].name, "metric": name}
            yield {**about, **ends(difference), "clear": name in measured.clear}
