"""--tables: the line-ups of players that a study is repeated over."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from spiaggia.bots.bot import Bot
from spiaggia.bots.roster import made_aware, make_bot
from spiaggia.variants.variant import Variant

# The players of a mixed line-up sit in this order, and each takes every seat in turn.
LINE_UPS = {
    "children": "child",
    "a family": "child,casual,sharp",
    "casual players": "casual",
    "friends": "casual,sharp",
    "sharp players": "sharp",
    "card counters": "search:64",
}
LINE_UP_GAMES = 100_000  # by default
# A rotation keeps everyone's neighbours, so a mixed line-up also seats its weakest player alone among its strongest.
MIXED_LINE_UPS = {name: (bots.split(",")[0], bots.split(",")[-1]) for name, bots in LINE_UPS.items() if "," in bots}
FEWEST_NEIGHBOURS = 3  # sides


def one_among(challenger: str, others: str) -> str:
    """A probe's question."""
    return f"one {challenger} among {others}"


def named_player(name: str, variant: Variant) -> Bot:
    """One who takes the place of the variant's own bots is aware if they are."""
    bot = make_bot(name)
    return made_aware(bot) if variant.has_aware_bots and bot.learns else bot


def _rotations(line_up: str, variant: Variant) -> list[tuple[Bot, ...]]:
    """The same players each time, moved on by a seat."""
    kinds, seats = [named_player(name, variant) for name in LINE_UPS[line_up].split(",")], variant.rules.players
    players = tuple(kinds[seat % len(kinds)] for seat in range(seats))
    return list(dict.fromkeys(players[turn:] + players[:turn] for turn in range(seats)))


def seating_count(variants: Iterable[Variant], line_up: str) -> int:
    """The fewest seatings that give each variant, whatever its number of players, whole rotations."""
    return math.lcm(*(len(_rotations(line_up, variant)) for variant in variants))


def seatings(variant: Variant, line_up: str, count: int) -> Iterator[tuple[str, Variant]]:
    rotations = _rotations(line_up, variant)
    for turn in range(count):
        yield f"{line_up} {turn + 1}" if count > 1 else line_up, replace(variant, bots=rotations[turn % len(rotations)])
