"""Findings in plain sentences, each with its size. The terminal, the report and Markdown all show these."""

from __future__ import annotations

from collections.abc import Iterator

from spiaggia.stats.glossary import amount, metric, seat_of, written
from spiaggia.stats.seats import FAIR, UNFAIR
from spiaggia.studies.kind import Summary

COMMON_STALEMATES = 0.05
HEADLINES = ("seat_spread", "first_seat_edge", "stalemate_rate", "minutes")


def seats_sentence(entry: Summary) -> str:
    fairness, metrics = entry["fairness"], entry["metrics"]
    best, worst, fair = fairness["best_seat"], fairness["worst_seat"], f"{fairness['fair_share']:.1%}"
    within = f"{fairness['tolerance']:g} percentage point{'s' * (fairness['tolerance'] != 1)}"
    shares = (
        f"seat {best} wins {written(metrics[f'win_share_{best}'], '%')} "
        f"and seat {worst} wins {written(metrics[f'win_share_{worst}'], '%')}"
    )
    if fairness["verdict"] == UNFAIR:
        return f"The seats are unfair: {shares}, against a fair share of {fair} and a tolerance of {within}."
    if fairness["verdict"] == FAIR:
        return f"The seats are fair: each is within {within} of {fair}. At the extremes, {shares}."
    return f"Too few games to tell whether every seat is within {within} of {fair}. Play more with --games."


def run_findings(entry: Summary, rules: Summary, seconds_per_move: float) -> Iterator[str]:
    metrics = entry["metrics"]
    yield seats_sentence(entry)
    stalemates = f"{written(metrics['stalemate_rate'], '%')} of rounds end in a stalemate, with every player passing."
    if metrics["stalemate_rate"]["value"] >= COMMON_STALEMATES:
        rescues = [rescue for rescue in ("redeal_table", "swap_hands") if rescue != rules["stalemate"]]
        stalemates += " Try a rescue rule: " + " or ".join(f"--set stalemate={rescue}" for rescue in rescues) + "."
    yield stalemates
    yield (
        f"A round has {written(metrics['moves'])} moves: about {metrics['minutes']['value']:.1f} minutes at "
        f"{seconds_per_move:g} seconds a move, beside the rulebook's ten."
    )


def change_sentence(entry: Summary, baseline: Summary) -> str:
    differences = entry["differences"]
    if not any(estimate[key] for estimate in differences.values() for key in estimate):
        return f"{entry['name']} changes nothing: every difference from the baseline is exactly zero."
    named = [name for name in HEADLINES if name in entry["clear"]]
    if not named:
        others = [name for name in entry["clear"] if not seat_of(name) and baseline["metrics"][name]["value"]]
        named = sorted(others, key=lambda name: -abs(differences[name]["value"] / baseline["metrics"][name]["value"]))[
            :2
        ]
    if not named:
        spread = written(differences["seat_spread"], "pp", signed=True)
        return f"{entry['name']} makes no clear difference to the game as a whole. Seat spread changes by {spread}."
    changes = (
        f"{metric(name).label.lower()} {written(differences[name], metric(name).unit, signed=True)}, "
        f"to {amount(entry['metrics'][name], metric(name).unit)}"
        for name in named
    )
    return f"{entry['name']}: {'; '.join(changes)}."


def deck_range(finding: Summary) -> str:
    unit, width = metric(finding["metric"]).unit, max(finding["noise"], 1e-3)
    ends = ({"value": finding[end], "low": -width, "high": width} for end in ("least", "most"))
    return " to ".join(
        amount(end, unit, finding["difference"] or finding["metric"] == "first_seat_edge") for end in ends
    )


def deck_sentences(decks: Summary, variant: str) -> Iterator[str]:
    """For one variant: its own figures if it is the baseline, else its differences."""
    findings = [finding for finding in decks["findings"] if finding["variant"] == variant]
    compared = any(finding["difference"] for finding in findings)
    for finding in findings:
        has_news = finding["claim"] and (finding["least"] or finding["most"] or not compared)
        if finding["difference"] == compared and finding["metric"] in HEADLINES[:3] and has_news:
            yield (
                f"Over {finding['decks']} drawn decks, {f'with {variant} ' * compared}“{finding['claim']}”: "
                f"{finding['verdict']} ({finding['agreeing']} of {finding['decks']}; {deck_range(finding)})."
            )
