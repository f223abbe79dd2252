"""The state of WIDTH rounds. Nearly every field is rows of one byte per lane.

Each lane plays one game's round, and takes the next game when that ends. `hands[0]` is the mover's hand, and the
others follow in turn order. Hands and table slots hold card numbers, plus JOKER for a special, or EMPTY.
A deck is a queue that moves at its own pace, so each lane's lies in a strip of `decks`, from `top` to `bottom`.
"""

from __future__ import annotations

import numpy as np

from spiaggia.bots.ranking import FORESIGHT, KINDS
from spiaggia.engine.compiling import Array, Record, phase
from spiaggia.engine.setup import CARDS, PAIRS, PLACES, SEATS, SLOTS
from spiaggia.engine.simd.vectors import WIDTH, Lanes, Mask, load, store, where

NO_FIGURE = 0x7F  # in `centres`, for no card
STRIP = 320  # 256 cards, and a cache line more, so that the strips spread over the whole cache
CROWDED = 192  # a step adds at most 32 cards, so a deck that reaches this far moves back to its strip's start


def _rows(name: str, *shape: int, kind: type = np.uint8) -> tuple[str, type, tuple[int, ...]]:
    return name, kind, (*shape, WIDTH)


STATE = np.dtype(
    [
        *map(_rows, ("live", "seat", "power", "laid", "waved", "passes", "rescues", "ran_out", "turns_left")),
        *map(_rows, ("waves", "starter")),
        _rows("top"),
        _rows("bottom"),
        _rows("recycled"),  # from here down, everyone saw the cards go under the deck
        _rows("settled"),  # the bottom when this wave began
        _rows("hands", SEATS, PLACES),
        _rows("table", SLOTS),
        _rows("attached", 4 * SLOTS),
        _rows("free", PAIRS),
        _rows("piles", SEATS, kind=np.int64),  # by seat, unlike the hands
        _rows("counts", SEATS, kind=np.int64),
        _rows("stream", 4, kind=np.uint16),
        _rows("column", kind=np.uint32),  # the lane's game in the outcome
        # Each field from here on is written by the one phase that its comment names.
        _rows("centres", PLACES),  # find_centres: those of the mover's cards
        _rows("wild", PAIRS),  # find_fits: the corners that show a joker
        _rows("matches", PAIRS, PLACES),  # find_fits: the corners that show the centre of each of the mover's cards
        _rows("foreseen", 1, 8),  # find_coming: the cards on top of the deck
        _rows("foreseen_centres", FORESIGHT),  # find_coming: their centres, as far as all have seen them
        _rows("coming", PAIRS),  # find_coming: the corners that they will match
        _rows("seen", PAIRS),  # look_at_moves: the corners that the mover has not overlooked
        _rows("slipping"),  # look_at_moves: whether the mover chooses at random
        _rows("legal", PAIRS, PLACES),  # count_moves: the corners that each card may go on
        _rows("earlier", PAIRS, PLACES),  # count_moves: the number of moves before those
        _rows("shown", PAIRS),  # choose_best: the corners that show the centre of any of the mover's cards
        _rows("open_to", PAIRS, KINDS),  # choose_best: the corners, free or not, that each kind of move could take
        _rows("worth", SLOTS),  # weigh_piles: what each table card would do for the mover's pile
        _rows("sought", PAIRS),  # choose_card: the corners that the card should match, or avoid
        *map(_rows, ("card", "earned", "spent")),  # attach: the move, for the details
        *map(_rows, ("choices", "corner")),  # play_wave and note_moves: likewise
        _rows("captured", PLACES),  # capture: the card, by move of the wave
        _rows("freed", PLACES, 2, kind=np.uint16),  # capture: the cards that were attached to it
        _rows("offset"),  # peek: where to read each deck
        _rows("words", kind=np.int64),  # peek: what it read
        _rows("window", 2, 8),  # draw: the cards around the top of each deck
        _rows("prize"),  # take_prize: the card, or EMPTY
        _rows("end"),  # finish_round: why
        _rows("pile_bytes", 8),  # score_piles: the piles' masks
        # shuffle: the next WIDTH shuffles, as rows, and as words of eight cards.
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
