"""--tables: the range of players that a study is repeated over."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from spiaggia.bots.roster import make_bots
from spiaggia.engine.variant import Variant

# The players of a mixed table follow each other round it, and each takes every seat in turn.
TABLES = {
    "children": "child",
    "a family": "child,casual,sharp",
    "casual players": "casual",
    "friends": "casual,sharp",
    "sharp players": "sharp",
    "card counters": "search:64",
}
TABLE_GAMES = 100_000  # by default


def seatings(variant: Variant, table: str) -> Iterator[tuple[str, Variant]]:
    players = make_bots(TABLES[table])
    for turn in range(len(players)):
        bots = tuple(players[(seat + turn) % len(players)] for seat in range(variant.rules.players))
        yield f"{table} {turn + 1}" if len(players) > 1 else table, replace(variant, bots=bots)
