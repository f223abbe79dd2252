"""The page's charts, by file name."""

from __future__ import annotations

from collections.abc import Iterator

from results.remake.lookups import EDITIONS, MEMORIES, Summary, edition, variant
from results.remake.playing import PLAYERS

from spiaggia.present.charts.kinds import Chart, HeatMap, win_shares
from spiaggia.stats.estimates import Estimate
from spiaggia.stats.units import Unit


def _share(entry: Summary, seat: int) -> Estimate:
    return Estimate(**entry["metrics"][f"win_share_{seat}"])


def page_charts() -> Iterator[tuple[str, Chart]]:
    tables = {"As printed": edition("printed", 4), "Family edition": edition("family", 4)}
    seats = [(f"{name}: seat {seat}", _share(entry, seat)) for name, entry in tables.items() for seat in range(1, 5)]
    yield "seats", win_shares("Who wins, of four casual players", seats, 1 / 4)
    waits = {
        (row, column): edition(rules, players)["metrics"]["longest_wait"]["value"]
        for row, rules in enumerate(EDITIONS)
        for column, players in enumerate(PLAYERS)
    }
    title, columns = "A player's longest wait (minutes)", list(map(str, PLAYERS))
    yield (
        "waits",
        HeatMap(title=title, rows=EDITIONS, columns=columns, cells=waits, unit=Unit.PLAIN, column_title="Players"),
    )
    firsts = [(f"{cards} cards", _share(variant("memory", memory=cards), 1)) for cards in MEMORIES]
    yield "memory", win_shares("Seat 1's wins, by what all remember", firsts, 1 / 4)
