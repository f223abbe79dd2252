"""What the scalar engine reports, when it is given a log. Replays and `play` are told from these events.

An *act* says what happens, and the *transfers* that follow it say where each of its cards goes. A card comes from
wherever it last went, or else from the deck.

    MOVE  TO_CORNER                                    a card is laid
    MOVE  TO_CORNER  TO_PILE  TO_DECK × 4              and captures
    DRAW  TO_HAND  TO_HAND
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple, TypeAlias

import numpy as np

from spiaggia.engine.jit.addresses import is_null
from spiaggia.engine.jit.compiling import Record, phase
from spiaggia.engine.scalar.questions import QUESTION, Asked

Log: TypeAlias = Record | None


class Kind(IntEnum):
    TURN = 0  # a turn begins
    MOVE = 1  # `amount` is the change in powers, and `spot` is 1 if only a mod lets it fit
    STOP = 2
    DRAW = 3
    REFILL = 4
    TURN_OVER = 5  # no more moves; a refill, and a prize or a pass, may follow
    PRIZE = 6  # `amount` is the cards laid in the turn
    PASS = 7
    REDEAL_TABLE = 8
    SWAP_HANDS = 9
    END = 10  # `amount` is the `End`
    SWAP_HAND = 11
    RESHUFFLE = 12
    LIMIT = 13  # `amount` is the limit: on cards, or on waves if `spot` is 1
    SKIPPED = 14
    OVERLOOKED = 15  # `amount` counts the moves; `spot` is 1 if none was seen
    SLIP = 16
    # A mod's acts. `spot` is the mod.
    MOD_FORBIDS = 32  # `amount` counts the moves
    MOD_ENDS_TURN = 33
    MOD_ENDS_ROUND = 34
    MOD_SKIPS = 35
    MOD_POINTS = 36
    MOD_POWER = 37
    MOD_DRAW = 38
    MOD_BURIES = 39
    MOD_STEALS = 40  # `amount` is the seat that loses the card
    MOD_GIVES = 41  # `seat` takes the card, and `amount` is the seat that gives it
    MOD_BANKS = 42
    MOD_WASHES = 43  # `amount` is the slot
    MOD_SECRET = 44  # `amount` is the secret
    MOD_ASKS = 45  # with its answer
    MOD_SHOWS = 46  # `amount` is the card
    # Transfers.
    TO_HAND = 64
    TO_PILE = 65
    TO_SLOT = 66  # `spot` is the slot
    TO_CORNER = 67  # `spot` is the table's corner
    TO_DECK = 68
    OUT_OF_PLAY = 69
    TO_DISCARDS = 70

    @property
    def is_transfer(self) -> bool:
        return self >= Kind.TO_HAND


class Event(NamedTuple):
    """Seats, slots and corners count from 0."""

    kind: Kind
    seat: int
    card: int
    spot: int
    amount: int
    asked: Asked | None = None


_MOST_EVENTS = 8192  # in one step; eight mods may each act and ask 100 times, in two hooks
_EVENT = np.dtype([("kind", "u1"), ("seat", "u1"), ("card", "u1"), ("spot", "u1"), ("amount", "i4")], align=True)
# A MOD_ASKS event has its question at the same index.
LOG = np.dtype(
    [("count", np.int64), ("events", _EVENT, _MOST_EVENTS), ("questions", QUESTION, _MOST_EVENTS)], align=True
)


@phase
def _append(log: Record, kind: Kind, seat: int, card: int, spot: int, amount: int) -> None:
    if is_null(log):  # mods get null for None, so they compile once for both play and replays
        return
    event = log.events[log.count]
    event.kind, event.seat, event.card, event.spot, event.amount = kind.value, seat, card, spot, amount
    log.count += 1


@phase
def tell(log: Log, kind: Kind, seat: int, amount: int) -> None:
    """Report an act. Without a log, this compiles to nothing."""
    if log is not None:
        _append(log, kind, seat, 0, 0, amount)


@phase
def tell_at(log: Log, kind: Kind, seat: int, spot: int, amount: int) -> None:
    if log is not None:
        _append(log, kind, seat, 0, spot, amount)


@phase
def tell_transfer(log: Log, kind: Kind, seat: int, card: int, spot: int) -> None:
    if log is not None:
        _append(log, kind, seat, card, spot, 0)


@phase
def tell_question(log: Record, question: Record) -> None:
    if not is_null(log):
        log.questions[log.count] = question
        _append(log, Kind.MOD_ASKS, question.seat, 0, question.mod, 0)


@phase
def count_events(log: Record) -> int:
    return 0 if is_null(log) else log.count


@phase
def forget_events(log: Record) -> None:
    if not is_null(log):
        log.count = 0


def take_events(log: Record) -> list[Event]:
    """Return a log's events, and empty it."""
    rows, log["count"] = log["events"][: log["count"]].tolist(), 0
    return [
        Event(
            Kind(kind), seat, card, spot, amount, Asked.of(log["questions"][index]) if kind == Kind.MOD_ASKS else None
        )
        for index, (kind, seat, card, spot, amount) in enumerate(rows)
    ]
