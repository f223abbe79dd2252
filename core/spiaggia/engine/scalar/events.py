"""What the scalar engine reports, when it is given a log. Replays and `play` read this, and not the rules.

An *act* says what happens, and the *transfers* that follow it say where each of its cards goes. A card comes from
wherever it last went, or else from the deck.

    MOVE  TO_CORNER                                    a card is laid
    MOVE  TO_CORNER  TO_PILE  TO_DECK × 4              and captures
    DRAW  TO_HAND  TO_HAND
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from spiaggia.engine.compiling import Record, phase


class Kind(IntEnum):
    TURN = 0  # begins
    MOVE = 1  # `amount` is the change in powers
    STOP = 2
    DRAW = 3
    REFILL = 4
    TURN_OVER = 5  # no more moves; a refill, and a prize or a pass, may follow
    PRIZE = 6  # `amount` is the cards laid in the turn
    PASS = 7
    REDEAL_TABLE = 8
    SWAP_HANDS = 9
    END = 10  # `amount` is the `End`
    # Transfers.
    TO_HAND = 64
    TO_PILE = 65
    TO_SLOT = 66  # `spot` is the slot
    TO_CORNER = 67  # `spot` is the table's corner
    TO_DECK = 68
    OUT_OF_PLAY = 69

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


_MOST_EVENTS = 1024  # in one step; the largest rescue has 129
_EVENT = np.dtype([("kind", "u1"), ("seat", "u1"), ("card", "u1"), ("spot", "u1"), ("amount", "i4")], align=True)
LOG = np.dtype([("count", np.int64), ("events", _EVENT, (_MOST_EVENTS,))], align=True)


@phase
def _append(log: Record, kind: Kind, seat: int, card: int, spot: int, amount: int) -> None:
    event = log.events[log.count]
    event.kind, event.seat, event.card, event.spot, event.amount = kind.value, seat, card, spot, amount
    log.count += 1


@phase
def tell(log: Record | None, kind: Kind, seat: int, amount: int) -> None:
    """Report an act. Without a log, this compiles to nothing."""
    if log is not None:
        _append(log, kind, seat, 0, 0, amount)


@phase
def tell_transfer(log: Record | None, kind: Kind, seat: int, card: int, spot: int) -> None:
    if log is not None:
        _append(log, kind, seat, card, spot, 0)


def take_events(log: Record) -> list[Event]:
    """Empty a log."""
    rows, log["count"] = log["events"][: log["count"]].tolist(), 0
    return [Event(Kind(kind), *rest) for kind, *rest in rows]
