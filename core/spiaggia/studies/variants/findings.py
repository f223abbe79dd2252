"""Findings about variants in plain sentences, each with its size."""

from __future__ import annotations

from collections.abc import Iterator

from spiaggia.measure.metrics import METRICS
from spiaggia.measure.seats import Verdict
from spiaggia.measure.units import Unit, amount, written
from spiaggia.studies.variants.outcomes import VariantOutcome

COMMON_STALEMATES = 0.05
HEADLINES = ("seat_spread", "first_seat_edge", "stalemate_rate", "minutes")


def seats_sentence(outcome: VariantOutcome) -> str:
    fairness = outcome.fairness
    fair = f"{fairness.fair_share:.1%}"
    within = "1 percentage point" if fairness.tolerance == 1 else f"{fairness.tolerance:g} percentage points"
    sides = list(outcome.side_shares.items())
    extremes = (sides[number - 1] for number in (fairness.best_seat, fairness.worst_seat))
    shares = " and ".join(f"{side.lower()} wins {written(share, Unit.SHARE)}" for side, share in extremes)
    about = fairness.about
    if fairness.verdict is Verdict.UNFAIR:
        return f"The {about} are unfair: {shares}, against a fair share of {fair} and a tolerance of {within}."
    if fairness.verdict is Verdict.FAIR:
        return f"The {about} are fair: each is within {within} of {fair}. At the extremes, {shares}."
    return f"Too few games to tell whether every {about[:-1]} is within {within} of {fair}. Play more with --games."


def run_findings(outcome: VariantOutcome, seconds_per_move: float) -> Iterator[str]:
    metrics = outcome.metrics
    yield seats_sentence(outcome)
    locked = metrics["stalemate_rate"]
    stalemates = f"{written(locked, Unit.SHARE)} of rounds end in a stalemate, with every player passing."
    if locked.value >= COMMON_STALEMATES:
        rescues = [rescue for rescue in ("redeal_table", "swap_hands") if rescue != outcome.variant.rules.stalemate]
        stalemates += " Try a rescue rule: " + " or ".join(f"--set stalemate={rescue}" for rescue in rescues) + "."
    yield stalemates
    yield (
        f"A round has {written(metrics['moves'])} moves: about {metrics['minutes'].value:.1f} minutes at "
        f"{seconds_per_move:g} seconds a move, beside the rulebook's ten."
    )


def change_sentence(outcome: VariantOutcome, baseline: VariantOutcome) -> str:
    differences = outcome.differences
    if not any(map(any, differences.values())):
        return f"{outcome.name} changes nothing: every difference from the baseline is exactly zero."
    named = [name for name in HEADLINES if name in outcome.clear]
    if not named:
        others = [name for name in outcome.clear if not METRICS[name].seat and baseline.metrics[name].value]
        named = sorted(others, key=lambda name: -abs(differences[name].value / baseline.metrics[name].value))[:2]
    if not named:
        spread = METRICS["seat_spread"].change(differences["seat_spread"])
        return f"{outcome.name} makes no clear difference to the game as a whole. Seat spread changes by {spread}."
    changes = (
        f"{metric.label.lower()} {metric.change(differences[metric.name])}, "
        f"to {amount(outcome.metrics[metric.name], metric.unit)}"
        for metric in map(METRICS.__getitem__, named)
    )
    return f"{outcome.name}: {'; '.join(changes)}."
