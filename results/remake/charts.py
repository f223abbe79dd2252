"""The page's charts, by file name."""

from __future__ import annotations

from collections.abc import Iterator

from results.remake.lookups import BOTS, printed, summary, variant
from results.remake.playing import PLAYERS

from spiaggia.report import charts, shapes, study_charts
from spiaggia.report.drawing import Chart


def _by_players(title: str, name: str) -> Chart:
    cells = {
        (row, column): printed(players, bot)["metrics"][name]["value"]
        for row, bot in enumerate(BOTS)
        for column, players in enumerate(PLAYERS)
    }
    return shapes.heat_map(title, BOTS, list(map(str, PLAYERS)), cells, "%", (None, "Players"))


def page_charts() -> Iterator[tuple[str, Chart]]:
    tables = {"As printed": printed(4), "House rules": variant("house", rules="house", players=4, bots="careful")}
    seats = [
        (f"{name}: {seat.lower()}", share)
        for name, entry in tables.items()
        for seat, share in charts.seat_shares(entry)
    ]
    yield "seats", charts.shares("Who wins, with four careful bots", seats, 1 / 4)
    yield "spread", _by_players("Best seat's win share less the worst's (pp)", "seat_spread")
    yield "stalemates", _by_players("Rounds that lock up as printed (%)", "stalemate_rate")
    for name in ("seat_spread", "stalemate_rate"):
        yield f"open-points-{name.replace('_', '-')}", charts.forest(summary("open-points")["variants"], name)
    yield "ladder", study_charts.ladder_steps(summary("skill")["ladders"][0])
