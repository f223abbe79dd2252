"""The state of WIDTH rounds. Nearly every field is rows of one byte per lane.

Each lane plays one game's round, and takes the next game when that ends. `hands[0]` is the mover's hand, and the
others follow in turn order. Hands and table slots hold card numbers, plus JOKER for a special, or EMPTY.
A deck is a queue that moves at its own pace, so each lane's lies in a strip of `decks`, from `top` to `bottom`.
"""

from __future__ import annotations

import numpy as np

from spiaggia.engine.compiling import Array, Record, phase
from spiaggia.engine.lanes.vectors import WIDTH, Lanes, Mask, load, store, where
from spiaggia.engine.setup import CARDS, PAIRS, PLACES, SEATS, SLOTS

NO_FIGURE = 0x7F  # in `centres`, for no card
STRIP = 320  # 256 cards, and a cache line more, so that the strips spread over the whole cache
CROWDED = 192  # a step adds at most 32 cards, so a deck that reaches this far moves back to its strip's start


def _rows(name: str, *shape: int, kind: type = np.uint8) -> tuple[str, type, tuple[int, ...]]:
    return name, kind, (*shape, WIDTH)


STATE = np.dtype(
    [
        *map(_rows, ("live", "seat", "power", "laid", "waved", "passes", "rescues", "ran_out", "turns_left")),
        _rows("top"),
        _rows("bottom"),
        _rows("recycled"),  # where the cards that were put under the deck begin
        _rows("settled"),  # the bottom when this wave began
        _rows("hands", SEATS, PLACES),
        _rows("table", SLOTS),
        _rows("attached", 4 * SLOTS),
        _rows("free", PAIRS),
        _rows("piles", SEATS, kind=np.int64),  # by seat, unlike the hands
        _rows("counts", SEATS, kind=np.int64),
        _rows("stream", 4, kind=np.uint16),
        _rows("column", kind=np.uint32),  # the lane's game in the outcome
        # Worked out at the start of each step.
        _rows("wild", PAIRS),  # the corners that show a joker
        _rows("matches", PAIRS, PLACES),  # the corners that show the centre of each of the mover's cards
        _rows("coming", PAIRS),  # the corners that the next few cards will match, as far as all have seen them
        # Room to work in, and to pass values from vector code to a loop over lanes.
        _rows("centres", PLACES),
        _rows("legal", PAIRS, PLACES),
        _rows("earlier", PAIRS, PLACES),
        _rows("shown", PAIRS),  # the corners that show the centre of any of the mover's cards
        _rows("worth", SLOTS),
        _rows("captured", PLACES),  # by move of the wave, until `collect`
        _rows("freed", PLACES, 2, kind=np.uint16),
        _rows("window", 2, 8),
        _rows("words", kind=np.int64),
        *map(_rows, ("offset", "prize", "choices", "card", "corner", "earned", "spent", "end")),
        # The next WIDTH shuffles, as rows, and as words of eight cards.
        _rows("orders", CARDS // 8, 8),
        _rows("order_words", CARDS // 8, kind=np.int64),
        _rows("deal_stream", 4, kind=np.uint16),
        ("decks", np.uint8, (STRIP * WIDTH,)),
    ]
)


def new_state() -> Array:
    """An array of one STATE record, with its rows on cache lines."""
    raw = np.zeros(STATE.itemsize + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + STATE.itemsize].view(STATE)


@phase
def put(mask: Mask, row: Array, value: Lanes) -> None:
    """Store `value` in the lanes of `mask`."""
    store(row, where(mask, value, load(row)))


@phase
def bump(mask: Mask, row: Array) -> None:
    store(row, load(row) + where(mask, 1, 0))


@phase
def flag(row: Array) -> Mask:
    return load(row) != 0


@phase
def pairs_in(setup: Record) -> int:
    return setup.table_size + 1 >> 1


@phase
def slots_in(setup: Record, pair: int) -> int:
    return min(setup.table_size - 2 * pair, 2)


@phase
def corners_of(slot: int) -> int:
    """A slot's bits in its pair's byte."""
    return 15 << 4 * (slot & 1)
