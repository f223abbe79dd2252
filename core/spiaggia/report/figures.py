"""Which charts a summary gets, each with a line on how to read it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from spiaggia.report import charts, study_charts, sweep_charts
from spiaggia.report.drawing import Chart
from spiaggia.report.sections import Summary
from spiaggia.stats.glossary import metric
from spiaggia.studies.wording import HEADLINES

_MOST_ROWS, _MOST_APART = 12, 4  # variants in one chart, and variants with a chart each
_WHISKERS = "Solid lines are 95% intervals."


class Figure(NamedTuple):
    chart: Chart
    caption: str


def _seats(entry: Summary, suffix: str = "", upto: float | None = None) -> Figure:
    verdict = f" Verdict: {entry['fairness']['verdict']}." if "fairness" in entry else ""
    return Figure(charts.seats(entry, f"Who wins, by seat{suffix}", upto), _WHISKERS + verdict)


def _play(summary: Summary, entry: Summary, suffix: str = "") -> Iterator[Figure]:
    seconds = summary["seconds_per_move"]
    yield Figure(
        charts.scores(entry, f"Final scores, by seat{suffix}"),
        "Height shows how often a score comes up. The line marks the mean.",
    )
    yield Figure(charts.point_sources(entry, f"Where the points come from{suffix}"), _WHISKERS)
    yield Figure(
        charts.round_lengths(entry, seconds, f"How long a round lasts{suffix}"),
        f"At {seconds:g} seconds a move, the rulebook's ten minutes are {600 / seconds:,.0f} moves.",
    )


def _run(summary: Summary) -> Iterator[Figure]:
    yield _seats(summary)
    yield from _play(summary, summary)


def _some(shown: int, of: int) -> str:
    return f" These are the first {shown} of {of:,} variants; spiaggia export gives them all." * (shown < of)


def _headlines(summary: Summary) -> list[str]:
    return list(dict.fromkeys((summary.get("ranked_by", HEADLINES[0]), *HEADLINES)))


def _compare(summary: Summary) -> Iterator[Figure]:
    baseline, *others = summary["variants"]
    shown = others[:_MOST_ROWS]
    for name in _headlines(summary):
        if any(name in entry["differences"] for entry in shown):
            caption = f"{metric(name).meaning} A 95% interval that crosses the dashed line shows no clear change."
            yield Figure(charts.forest(shown, name), caption + _some(len(shown), len(others)))
    apart = summary["variants"][: 2 if summary["kind"] == "sweep" else _MOST_APART]
    upto = max(share["high"] for entry in apart for _, share in charts.seat_shares(entry))
    yield from (_seats(entry, f": {'baseline' if entry is baseline else entry['name']}", upto) for entry in apart)
    yield from _play(summary, baseline, ": baseline")


def _sweep(summary: Summary) -> Iterator[Figure]:
    for name in filter(lambda name: sweep_charts.has_cells(summary, name), _headlines(summary)):
        mapped = sweep_charts.mapped_settings(summary, name)
        rest = ", ".join(key for key, values in summary["grid"].items() if key not in mapped and len(values) > 1)
        caption = f"{metric(name).meaning} Darker is higher, but close values may differ by chance."
        caption += f" These two settings matter most, and each cell is a mean over {rest}." * bool(rest)
        caption += " A blank cell was not played." * bool(summary["skipped"] or not summary["finished"])
        yield Figure(sweep_charts.sweep_map(summary, name), caption)
    yield from _compare(summary)


def _cards(summary: Summary) -> Iterator[Figure]:
    for name in ("opening_effect", "captured", *["blocks"] * bool(summary["stalemates"])):
        yield Figure(study_charts.figures(summary, name), f"{_WHISKERS} A star marks a joker.")
    yield Figure(charts.point_sources(summary), _WHISKERS)


def _tournament(summary: Summary) -> Iterator[Figure]:
    yield Figure(study_charts.bots(summary), f"Wins for each seat held. {_WHISKERS}")
    yield Figure(study_charts.head_to_head(summary), "How often the row's bot outscores the rival. A tie is half.")


def _ladder(summary: Summary) -> Iterator[Figure]:
    ladders = summary["ladders"]
    if len(ladders) > 1:
        yield Figure(study_charts.depths(summary), f"In a deeper game, skill pays more. {_WHISKERS}")
    for ladder in ladders[:_MOST_APART]:
        suffix = f": {ladder['name']}" * (len(ladders) > 1)
        yield Figure(
            study_charts.ladder_steps(ladder, f"The skill ladder{suffix}"),
            f"One bot against a table of the rung below. {_WHISKERS}",
        )
        yield Figure(
            study_charts.ladder_climb(ladder, f"How far each rung climbs{suffix}"),
            "The steps added up from the lowest rung. Where the line turns upright, more skill stops paying.",
        )
        yield Figure(
            study_charts.win_sources(ladder, f"Where a win comes from (%){suffix}"),
            "Shares of the variance of a seat's result. Darker is more.",
        )


def _tune(summary: Summary) -> Iterator[Figure]:
    winner = summary["winner"]
    for goal in range(len(winner["goals"]) if summary["trade_offs"] else 0):
        yield Figure(study_charts.trade_offs(summary, goal), f"The best found for each number of changes. {_WHISKERS}")
    yield Figure(study_charts.trials(summary), "Each circle is a trial. At zero, its estimates meet every goal.")
    yield _seats(winner, ": best found")
    yield from _play(summary, winner, ": best found")


def _train(summary: Summary) -> Iterator[Figure]:
    yield Figure(study_charts.trained(summary), f"On fresh deals, in every seat in turn. {_WHISKERS}")
    yield Figure(study_charts.weights(summary), "The table of weights says what each one rewards.")


def _decks(summary: Summary) -> Iterator[Figure]:
    findings, others = summary["decks"]["findings"], [entry["name"] for entry in summary.get("variants", ())][1:]
    shown, dots = others[:_MOST_ROWS], "Each dot is a deck with redrawn corners, and its line a 95% interval."
    for name in HEADLINES[:3]:
        yield Figure(
            charts.deck_spread(summary, name), f"{dots} Rows are families of decks, under the baseline's rules."
        )
        if any(one["difference"] and one["metric"] == name and one["variant"] in shown for one in findings):
            yield Figure(charts.deck_differences(summary, name, shown), dots + _some(len(shown), len(others)))


_OF_KIND: dict[str, Callable[[Summary], Iterator[Figure]]] = {
    "run": _run, "compare": _compare, "sweep": _sweep, "cards": _cards, "tournament": _tournament, "ladder": _ladder,
    "tune": _tune, "train": _train,
}  # fmt: skip


def figures(summary: Summary) -> list[Figure]:
    """Empty for a study that has no results yet."""
    if not summary["games"]:
        return []
    return [*_OF_KIND[summary["kind"]](summary), *(_decks(summary) if "decks" in summary else ())]
