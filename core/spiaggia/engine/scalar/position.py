"""The state of one round, and simple ways to read it.

A hand is a list in the order drawn, packed a card to a byte. The legal moves of a pair of slots are one word,
with a byte for each place in the hand and a bit for each corner. A move is its bit's index over the three words:

    move = 64 × pair + 8 × place + corner within the pair
"""

import numpy as np

from spiaggia.engine.card_sets import CARD_SET, CARDS, NO_CARDS, CardSet, card_number, just
from spiaggia.engine.jit.addresses import copy_bytes
from spiaggia.engine.jit.bits import all_below, byte_at, count, in_every_byte
from spiaggia.engine.jit.compiling import Record, phase
from spiaggia.engine.setup import OPTIONAL, PAIRS, PLACES, SEATS, SLOTS
from spiaggia.engine.streams import mix, start_stream
from spiaggia.mods.mod import MAX_MODS

STOP = -1  # the move that ends a wave
EVERY_SLOT = 0x111111  # the first corner of each slot
MOST_MOVES = PAIRS * PLACES * 8 + 1  # with STOP
RIGGED = 32  # how many of a hook's rolls, and of its unheard answers, mods/worlds.py can fix in advance
MEMO = 16  # integers for each mod

POSITION = np.dtype(
    [
        ("seat", np.int64),
        ("over", np.int64),
        ("end", np.int64),
        ("free", np.int64),  # the table's free corners
        ("power", np.int64),
        ("laid", np.int64),  # this turn
        ("waved", np.int64),  # whether this wave has had a move
        ("waves", np.int64),  # finished in this turn, with a move in each
        ("captures", np.int64),  # this turn
        ("halted", np.int64),  # whether a limit or a mod allows no further move in this turn
        ("due", np.int64),  # AFTER_DEAL or BEFORE_TURN, if that is the next step, or else 0
        ("starter", np.int64),
        ("game", np.int64),
        ("round", np.int64),
        ("passes", np.int64),  # in a row
        ("rescues", np.int64),
        ("ran_out", np.int64),  # whether a draw has taken the deck's last card
        ("turns_left", np.int64),  # until a rollout stops, or 0
        ("top", np.int64),  # the deck is a ring, from `top` up to `bottom`
        ("bottom", np.int64),
        ("recycled", np.int64),  # from here down, everyone saw the cards go under the deck
        ("settled", np.int64),  # the bottom when this wave began
        ("earned", np.int64),
        ("spent", np.int64),
        ("prized", CARD_SET),
        ("longest_turn", np.int64),
        ("discards", CARD_SET),
        # The mover's moves, which fits.py keeps up to date.
        ("jokers", np.int64),  # a full byte for each special in the hand
        ("wild", np.int64),  # the table's corners that show a joker
        ("matches", np.int64, PAIRS),  # the moves that put a figure on itself, free corner or not
        ("fits", np.int64, PAIRS),  # the moves that fit, likewise
        ("legal", np.int64, PAIRS),
        ("seen", np.int64),  # the corners that the mover has not overlooked in this decision
        ("slipped", np.int64),  # whether the mover is choosing at random in it
        ("hands", np.int64, SEATS),
        ("sizes", np.int64, SEATS),
        ("piles", CARD_SET, SEATS),
        ("counts", np.int64, SEATS),
        ("stream", np.uint16, 4),
        ("table", np.uint8, SLOTS + 2),
        ("attached", np.uint8, 4 * SLOTS),
        ("deck", np.uint8, CARDS),
        ("reshuffle_stream", np.uint16, 4),
        # What mods have asked for.
        ("closing", np.int64),  # whether the round is to end
        ("skips", np.int64),
        ("washes", np.int64),
        ("actions", np.int64),  # by the hook that is running
        ("questions", np.int64),  # likewise
        ("rolls", np.int64),  # the random numbers that it has drawn
        ("looked_at", np.int64),  # the seats whose hands or secrets it has read
        ("is_rigged", np.int64),  # whether its luck is to come from `rigged`
        ("banked", CARD_SET),
        ("totals", np.int32, SEATS),  # before this round
        ("mod_points", np.int32, SEATS),
        ("stolen", np.int32, SEATS),  # the cards that mods put in a pile, less those that they took from it
        # What an aware mover has worked out. See aware/appraising.py.
        ("appraised_at", np.int64),  # the turn and its captures when it did so, or 0
        ("appraised", np.uint8, SLOTS + 2),  # the card that was in each slot
        ("gains", np.int32, SLOTS),
        ("worths", np.int32, SLOTS),
        # Each mod's own state.
        ("mod_streams", np.uint16, (MAX_MODS, 4)),
        ("memos", np.int64, (MAX_MODS, MEMO)),
        ("secrets", np.int32, (MAX_MODS, SEATS)),  # -1 until dealt
        ("secret_bounds", np.int32, (MAX_MODS, SEATS)),  # the `n` that each was dealt with, or 0
        # See knowledge.py.
        ("shown", CARD_SET),
        ("known", CARD_SET, SEATS),
        ("offered", CARD_SET, SEATS),  # the cards that the running hook has shown to each seat
        ("picks", np.uint8, SEATS),  # 1 more than the last card that it had each choose, or 0
        ("lacks", CARD_SET, (SEATS, PLACES)),
        ("rigged", np.uint16, 2 * RIGGED),  # words for a hook's first rolls, and then for its first unheard answers
        ("spare", np.uint8, CARDS),  # room to shuffle in
    ],
    align=True,
)
_MEMOS, _SECRETS, _BOUNDS, _SHOWN, _LACKS, _RIGGED = (
    POSITION.fields[name][1]  # type: ignore[index]
    for name in ("memos", "secrets", "secret_bounds", "shown", "lacks", "rigged")
)


@phase
def copy_position(setup: Record, to: Record, source: Record) -> None:
    """Copy the part that this setup uses, which is often under half."""
    copy_bytes(to, source, 0, _MEMOS)
    for mod in range(setup.mod_count):
        copy_bytes(to, source, _MEMOS + 8 * MEMO * mod, 8 * MEMO)
        copy_bytes(to, source, _SECRETS + 4 * SEATS * mod, 4 * SEATS)
        copy_bytes(to, source, _BOUNDS + 4 * SEATS * mod, 4 * SEATS)
    if setup.watching:
        copy_bytes(to, source, _SHOWN, _LACKS - _SHOWN)
    if setup.deducing:
        copy_bytes(to, source, _LACKS, _RIGGED - _LACKS)
    if source.is_rigged:
        copy_bytes(to, source, _RIGGED, 4 * RIGGED)


@phase
def noticed(at: Record, pair: int) -> int:
    """The legal moves on the corners that the mover sees."""
    return at.legal[pair] & in_every_byte(byte_at(at.seen, pair))


@phase
def whole_hand(at: Record) -> int:
    """A full byte for each card in the mover's hand."""
    return all_below(8 * at.sizes[at.seat])


@phase
def can_move(at: Record) -> bool:
    return at.legal[0] | at.legal[1] | at.legal[2] != 0


@phase
def count_choices(setup: Record, at: Record) -> int:
    return count(at.legal[0]) + count(at.legal[1]) + count(at.legal[2]) + (setup.play == OPTIONAL)


@phase
def move_on(pair: int, index: int) -> int:
    """The move that has this bit in a pair's word."""
    return 64 * pair + index


@phase
def includes(moves: int, move: int) -> int:
    """1 if a move is in its pair's word of moves, else 0."""
    return moves >> (move & 63) & 1


@phase
def place_of(move: int) -> int:
    return move >> 3 & 7


@phase
def corner_of(move: int) -> int:
    return 8 * (move >> 6 & 3) + (move & 7)


@phase
def card_at(hand: int, place: int) -> int:
    return card_number(hand >> 8 * place)


@phase
def hand_card(at: Record, seat: int, place: int) -> int:
    return card_at(at.hands[seat], place)


@phase
def hand_set(at: Record, seat: int) -> CardSet:
    cards = NO_CARDS
    for place in range(at.sizes[seat]):
        cards |= just(hand_card(at, seat, place))
    return cards


def listed_hand(at: Record, seat: int) -> tuple[int, ...]:
    """A hand's cards, for Python."""
    return tuple(int(at["hands"][seat]).to_bytes(PLACES, "little")[: at["sizes"][seat]])


@phase
def add_to_hand(at: Record, seat: int, card: int) -> None:
    at.hands[seat] |= card << 8 * at.sizes[seat]
    at.sizes[seat] += 1


@phase
def free_corners(at: Record, slot: int) -> int:
    return at.free >> 4 * slot & 15


@phase
def start_rules_streams(setup: Record, at: Record, key: int) -> None:
    start_stream(at.reshuffle_stream, mix(key, 0))
    for mod in range(setup.mod_count):
        start_stream(at.mod_streams[mod], mix(key, 1 + mod))
