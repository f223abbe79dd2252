"""The page's charts, by file name."""

from __future__ import annotations

from collections.abc import Iterator

from results.remake.lookups import BOTS, printed, variant
from results.remake.playing import PLAYERS, play

from spiaggia.measure.estimates import Estimate
from spiaggia.measure.units import Unit
from spiaggia.present.charts.kinds import Chart, HeatMap, win_shares


def _by_players(title: str, name: str) -> Chart:
    cells = {
        (row, column): printed(players, bot)["metrics"][name]["value"]
        for row, bot in enumerate(BOTS)
        for column, players in enumerate(PLAYERS)
    }
    columns = list(map(str, PLAYERS))
    return HeatMap(title=title, rows=BOTS, columns=columns, cells=cells, unit=Unit.SHARE, column_title="Players")


def _of_report(study: str, title: str) -> Chart:
    return next(chart for chart in play(study)._opened.summary().result.charts() if chart.title == title)


def page_charts() -> Iterator[tuple[str, Chart]]:
    tables = {"As printed": printed(4), "House rules": variant("house", rules="house", players=4, bots="careful")}
    seats = [
        (f"{name}: seat {seat}", Estimate(**entry["metrics"][f"win_share_{seat}"]))
        for name, entry in tables.items()
        for seat in range(1, 5)
    ]
    yield "seats", win_shares("Who wins, with four careful bots", seats, 1 / 4)
    yield "spread", _by_players("Best seat's win share less the worst's (pp)", "seat_spread")
    yield "stalemates", _by_players("Rounds that lock up as printed (%)", "stalemate_rate")
    yield "open-points-seat-spread", _of_report("open-points", "Seat spread: change from the baseline")
    yield "open-points-stalemate-rate", _of_report("open-points", "Stalemates: change from the baseline")
    yield "ladder", _of_report("skill", "The skill ladder")
