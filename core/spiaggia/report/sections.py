"""A summary as titled tables of text. The terminal, the HTML report and Markdown all show these."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from spiaggia.bots.ranking import WEIGHTS
from spiaggia.game.rules import Rules, format_value
from spiaggia.stats.glossary import POINT_SOURCES, amount, interval, metric, seat_of, written
from spiaggia.story.words import counted
from spiaggia.studies.wording import HEADLINES, deck_range

Summary = dict[str, Any]
_MOST_IN_DETAIL = 6  # variants of a comparison that get a table each
_PLAY = (
    "tie_rate", "stalemate_rate", "rescues", "turns", "moves", "captures", "minutes", "prizes", "pass_rate",
    "shut_out_rate", "seat_spread", "margin", "lead_changes", "comeback_rate", "largest_pile", "big_pile_rate",
    "longest_turn", "choices", "forced_rate", "powers_earned", "powers_spent",
)  # fmt: skip
_PAIRED = (
    "Each difference is variant minus baseline, on the same deals. Its paired 95% interval allows "
    "for the number of variants"
)


@dataclass(frozen=True)
class Section:
    """`bars` has a share's estimate for each row, to be drawn against `fair_share`."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    bars: Sequence[Summary] = ()
    fair_share: float = 0.0


def heading(summary: Summary) -> str:
    """What was played, in one line."""
    rules, kind = Rules.from_dict(summary["rules"]), summary["kind"]
    changes = [
        f"{name}={format_value(value)}"
        for name, value in rules.differences().items()
        if name not in ("players", "rounds")
    ]
    each = {
        "compare": " a variant",
        "sweep": " a variant",
        "tournament": " a seating",
        "ladder": " a seating",
        "tune": " a trial",
        "train": " a candidate",
    }
    parts = [
        counted(summary["games"], "game") + each.get(kind, "") if summary["games"] else "No results yet",
        f"{rules.players} players",
        counted(rules.rounds, "round"),
        *changes,
    ]
    if kind not in ("tournament", "ladder"):
        parts.append(f"bots {summary['bots'][0] if len(set(summary['bots'])) == 1 else ','.join(summary['bots'])}")
    parts += [f"deck {summary['deck']['name']}", f"seed {summary['seed']}"]
    return ", ".join([*parts, *([f"{summary['engine']} engine"] if summary["engine"] else [])])


def _cell(metrics: Summary, name: str, signed: bool = False) -> str:
    return written(metrics[name], metric(name).unit, signed or name == "first_seat_edge") if name in metrics else ""


def _seats(entry: Summary, title: str = "Seats") -> Section:
    metrics, fair = entry["metrics"], entry["fairness"]["fair_share"]
    seats = range(1, round(1 / fair) + 1)
    rows = [(str(seat), _cell(metrics, f"win_share_{seat}"), _cell(metrics, f"score_{seat}")) for seat in seats]
    note = f"Verdict: {entry['fairness']['verdict']}. The fair share is {fair:.1%}. Brackets hold 95% intervals."
    return Section(
        title, ("Seat", "Win share", "Mean score"), rows, note, [metrics[f"win_share_{seat}"] for seat in seats], fair
    )


def _run(summary: Summary) -> Iterator[Section]:
    metrics = summary["metrics"]
    yield _seats(summary)
    shown = [name for name in _PLAY if name != "rescues" or metrics[name]["value"]]
    rows = [(metric(n).label, amount(metrics[n], metric(n).unit), interval(metrics[n], metric(n).unit)) for n in shown]
    yield Section("The play", ("Metric", "Estimate", "95% interval"), rows)
    total = sum(metrics[name]["value"] for name in POINT_SOURCES)
    rows = [
        (metric(name).label.split()[0], written(metrics[name]), f"{metrics[name]['value'] / total:.0%}")
        for name in POINT_SOURCES
        if metrics[name]["value"]
    ]
    if rows:
        yield Section("Where the points come from", ("Source", "Points a round", "Share"), rows)


def _overview(title: str, entries: Sequence[Summary], names: Sequence[str], note: str) -> Section:
    def levels(entry: Summary) -> list[str]:
        metrics = entry["metrics"]
        return [amount(metrics[n], metric(n).unit, n == "first_seat_edge") if n in metrics else "" for n in names[1:]]

    rows = [
        [
            entry["name"] + " (baseline)" * ("differences" not in entry and entry["name"] != "baseline"),
            _cell(entry["metrics"], names[0]),
            _cell(entry.get("differences", {}), names[0], signed=True),
            *levels(entry),
            entry["fairness"]["verdict"].removesuffix(" to tell"),
        ]
        for entry in entries
    ]
    labels = [metric(name).label.removesuffix(" a round") for name in names]
    return Section(title, ("Variant", labels[0], "Difference", *labels[1:], "Seats"), rows, note)


def _compare(summary: Summary) -> Iterator[Section]:
    baseline, *others = summary["variants"]
    if len(others) != 1:
        yield _overview("Variants", summary["variants"], HEADLINES, f"{_PAIRED}.")
    for entry in others[:_MOST_IN_DETAIL]:
        differences, always = entry["differences"], (*HEADLINES, "tie_rate", "margin")
        names = [*always, *(n for n in differences if seat_of(n) and n.startswith("win"))]
        names += [n for n in (*_PLAY, *POINT_SOURCES) if n in entry["clear"] and n not in names]
        rows = [
            (
                metric(name).label,
                _cell(differences, name, signed=True) + " *" * (name in entry["clear"]),
                *(
                    amount(side["metrics"][name], metric(name).unit, name == "first_seat_edge")
                    for side in (baseline, entry)
                ),
            )
            for name in names
        ]
        note = f"{_PAIRED}. A star marks those that stay clear after allowing for every metric too."
        last = entry is others[:_MOST_IN_DETAIL][-1]
        yield Section(
            f"{entry['name']} minus baseline", ("Metric", "Difference", "Baseline", "Variant"), rows, note * last
        )


def _sweep(summary: Summary) -> Iterator[Section]:
    rank, order = summary["ranked_by"], "highest" if summary["highest_first"] else "lowest"
    names = list(dict.fromkeys((rank, "seat_spread", "stalemate_rate", "minutes")))
    ranked = sorted(summary["variants"], key=lambda entry: entry["rank"])
    yield _overview(f"Variants by {metric(rank).label.lower()}, {order} first", ranked, names, f"{_PAIRED}.")
    if summary["skipped"]:
        yield Section(
            "Skipped as impossible", ("Variant", "Reason"), [(s["name"], s["reason"]) for s in summary["skipped"]]
        )


def _cards(summary: Summary) -> Iterator[Section]:
    def cells(entry: Summary) -> tuple[str, ...]:
        captured, effect = entry["captured"], entry["opening_effect"]
        blocks = written(entry["blocks"], "%") if summary["stalemates"] else ""
        return written(captured, "%") if captured else "", blocks, written(effect, signed=True) if effect else ""

    columns = ("Captured", "Blocks", "Opening effect")
    rows = [(figure["figure"], str(figure["corners"]), *cells(figure)) for figure in summary["figures"]]
    note = (
        "Blocks: the share of stalemates with the figure on a free corner. The other two are for cards "
        "with this centre."
    )
    yield Section("Figures", ("Figure", "Corners", *columns), rows, note)
    rows = [
        (str(card["card"]), f"{card['series']} {card['centre']}".strip(), *cells(card)) for card in summary["cards"]
    ]
    note = (
        "Captured: share of rounds. Blocks: share of stalemates with the card on the table. Opening effect: the "
        "round's score with the card in the opening hand, minus without. Brackets hold 95% intervals, one at a time."
    )
    yield Section("Cards", ("Card", "Name", *columns), rows, note)


def _tournament(summary: Summary) -> Iterator[Section]:
    bots, fair = sorted(summary["bots"], key=lambda bot: bot["rank"]), summary["fair_share"]
    rows = [(bot["name"], written(bot["win_share"], "%"), written(bot["score"])) for bot in bots]
    note = f"Wins for each seat held, over {counted(summary['seatings'], 'seating')}. The fair share is {fair:.1%}."
    yield Section("Bots", ("Bot", "Win share", "Mean score"), rows, note, [bot["win_share"] for bot in bots], fair)
    names = [bot["name"] for bot in bots]
    duels = [
        [bot["name"], *(written(bot["head_to_head"][n], "%") if n != bot["name"] else "" for n in names)]
        for bot in bots
    ]
    yield Section(
        "Head to head",
        ("Bot", *names),
        duels,
        "How often the row's bot outscores the column's at one table; a tie is half.",
    )


def _ladder(summary: Summary) -> Iterator[Section]:
    ladders = summary["ladders"]
    if len(ladders) > 1:
        rows = [
            (
                one["name"],
                written(one["depth"]),
                written(one["depth_difference"], signed=True) if "depth_difference" in one else "",
            )
            for one in sorted(ladders, key=lambda ladder: ladder["rank"])
        ]
        yield Section("Variants by depth", ("Variant", "Depth in doublings", "Minus baseline"), rows)
    for ladder in ladders:
        steps, name = ladder["steps"], f": {ladder['name']}" * (len(ladders) > 1)
        pairs = [f"{step['bot']} against {step['against']}" for step in steps]
        rows = [
            (pair, written(step["win_share"], "%"), written(step["doublings"]))
            for pair, step in zip(pairs, steps, strict=True)
        ]
        note = (
            "One bot, in every seat in turn, against a table of the rung below. The fair share is "
            f"{ladder['fair_share']:.1%}."
        )
        yield Section(
            f"Ladder{name}",
            ("Step", "Win share", "Doublings"),
            rows,
            note,
            [s["win_share"] for s in steps],
            ladder["fair_share"],
        )
        parts = [
            [pair, *(written(part, "%") for part in step["sources"].values())]
            for pair, step in zip(pairs, steps, strict=True)
        ]
        yield Section(
            f"Where a win comes from{name}",
            ("Step", "Deal", "Seat", "Player", "Course of play"),
            parts,
            "Shares of the variance of a seat's result.",
        )


def _tune(summary: Summary) -> Iterator[Section]:
    winner = summary["winner"]
    rows = [
        [
            str(len(entry["changes"])),
            entry["name"],
            *(f"{written(g['estimate'], g['unit'])}, {g['status']}" for g in entry["goals"]),
        ]
        for entry in summary["trade_offs"]
    ]
    header = ("Changes", "Best found", *(goal["goal"].capitalize() for goal in winner["goals"]))
    yield Section("Trade-offs", header, rows, "The closest to the goals for each number of changes.")
    yield _seats(winner, f"Seats with {winner['name']}, on fresh deals")


def _train(summary: Summary) -> Iterator[Section]:
    results = summary["results"]
    rows = [(result["against"], written(result["win_share"], "%")) for result in results]
    yield Section(
        "The trained bot", ("Against", "Win share"), rows, "", [r["win_share"] for r in results], summary["fair_share"]
    )
    weights = [
        (n, str(summary["starting_weights"][n]), str(value), WEIGHTS[n]["meaning"])
        for n, value in summary["weights"].items()
    ]
    yield Section("Weights", ("Weight", "Start", "Trained", "Feature"), weights)


def _decks(summary: Summary) -> Iterator[Section]:
    decks, named = summary["decks"], "variants" in summary
    for difference, title in ((False, "Over drawn decks"), (True, "Differences from the baseline, over drawn decks")):
        rows = []
        for finding in (finding for finding in decks["findings"] if finding["difference"] == difference):
            scale = 100 if metric(finding["metric"]).unit else 1
            spread = f"{scale * finding['real_spread']:.2f} / {scale * finding['noise']:.2f}"
            verdict = f"{finding['claim']}: {finding['verdict']}" if finding["claim"] else finding["verdict"]
            rows.append(
                [*[finding["variant"]] * named, metric(finding["metric"]).label, deck_range(finding), spread, verdict]
            )
        note = (
            f"{len(decks['drawn'])} decks with redrawn corners. Real / noise: standard deviations between "
            "decks, and from sampling."
        )
        if rows:
            yield Section(title, (*["Variant"] * named, "Metric", "Range", "Real / noise", "Finding"), rows, note)


_OF_KIND: dict[str, Callable[[Summary], Iterator[Section]]] = {
    "run": _run, "compare": _compare, "sweep": _sweep, "cards": _cards, "tournament": _tournament, "ladder": _ladder,
    "tune": _tune, "train": _train,
}  # fmt: skip


def sections(summary: Summary) -> list[Section]:
    """Empty for a study that has no results yet."""
    if not summary["games"]:
        return []
    return [*_OF_KIND[summary["kind"]](summary), *(_decks(summary) if "decks" in summary else ())]
