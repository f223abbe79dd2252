"""One game played again from its seed, as data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from spiaggia.bots.observation import Move
from spiaggia.engine.table import Table
from spiaggia.engine.variant import Variant
from spiaggia.errors import DamageError, InputError
from spiaggia.story.events import Event, Narrator, round_scores
from spiaggia.story.words import winners_of


def tell_game(variant: Variant, seed: int, game: int, picks: bytes = b"", engine: str = "scalar") -> dict[str, Any]:
    """The whole of a game, ready for JSON. Games count from 1.

    Python bots are never called: `picks` holds their choices in order, as indexes into the legal moves.
    """
    if game < 1:
        raise InputError(f"There is no game {game}. Games count from 1.")
    table, unused = Table(variant, seed, engine), iter(picks)
    table.start_game(game - 1)
    rounds = [_tell_round(table, unused) for _ in range(variant.rules.rounds)]
    if next(unused, None) is not None:
        raise _misfit(table)
    return {
        "game": game,
        "seed": seed,
        "bots": [bot.name for bot in variant.bots],
        "totals": list(table.totals),
        "winners": winners_of(table.totals),
        "rounds": rounds,
    }


def _tell_round(table: Table, picks: Iterator[int]) -> dict[str, Any]:
    table.start_round(settle=False)
    hands = [list(table.hand(seat)) for seat in range(1, table.rules.players + 1)]
    dealt = [slot.card for slot in table.slots()]
    events: list[Event] = []
    moves = []
    Narrator(table, events.append)
    table.settle()
    while not table.round_over:
        move = _next_move(table, picks)
        moves.append({"seat": table.mover, **({"stop": True} if move.stop else move._asdict())})
        table.make(move)
    scores, parts = round_scores(table)
    return {
        "order": table.order,
        "starter": table.starter,
        "end": events[-1]["end"],
        "scores": scores,
        "moves": moves,
        "hands": hands,
        "table": dealt,
        "piles": [list(pile) for pile in table.piles()],
        "parts": parts,
        "rescues": int(table.at["rescues"]),
        "events": events,
    }


def _next_move(table: Table, picks: Iterator[int]) -> Move:
    bot = table.variant.bots[table.mover - 1]
    if bot.method != "python":
        return table.compiled_move(bot)
    moves, pick = table.legal_moves(), next(picks, None)
    if pick is None or pick >= len(moves):
        raise _misfit(table)
    return moves[pick]


def _misfit(table: Table) -> DamageError:
    return DamageError(f"The stored choices of the Python bots do not fit game {table.game + 1}. Play the run again.")
