"""Sets of cards. A set has 128 bits, with bit n for card n: {1, 2, 5} is 0b100110.

Compiled code may combine sets with `|`, `&` and `~`, compare them, and test one with `if`. All else goes through here.
The arrays of results keep a set as two *halves* of 64 bits, since a deck of up to 64 cards needs only the low one.
"""

from typing import Any, TypeAlias

import numpy as np

from spiaggia.engine.jit import bits, wide
from spiaggia.engine.jit.compiling import Array, phase
from spiaggia.engine.jit.wide import from_halves, high_half, low_half
from spiaggia.engine.streams import exactly_below
from spiaggia.limits import CARDS_IN_A_WORD, MAX_CARDS

CardSet: TypeAlias = int
CARD_SET = wide.WIDE  # a set in a record or an array
CARDS, HALF = MAX_CARDS, CARDS_IN_A_WORD
NO_CARDS: Any = np.zeros(1, CARD_SET)[0]

each_card, first_card, without_first_card = wide.each_member, wide.lowest, wide.without_lowest


@phase
def card_number(code: int) -> int:
    """Drop the EMPTY flag that a card's byte may carry. The result is always a safe index."""
    return code & CARDS - 1


@phase
def just_if(wanted: int, card: int) -> CardSet:
    """The set of one card, whose flag is ignored, if `wanted` is 1; and no cards if it is 0."""
    member = wanted << bits.safe_shift(card)
    high = bits.either(card & HALF != 0, member, 0)
    return from_halves(member ^ high, high)


@phase
def just(card: int) -> CardSet:
    return just_if(1, card)


@phase
def with_card(cards: CardSet, card: int) -> CardSet:
    return cards | just(card)


@phase
def holds(cards: CardSet, card: int) -> bool:
    return bits.has(bits.either(card & HALF != 0, high_half(cards), low_half(cards)), card)


@phase
def count_cards(cards: CardSet) -> int:
    return bits.count(low_half(cards)) + bits.count(high_half(cards))


@phase
def nth_card(cards: CardSet, n: int) -> int:
    """The card that has `n` others below it."""
    in_low = bits.count(low_half(cards))
    is_high = n >= in_low
    return HALF * is_high + bits.nth(bits.either(is_high, high_half(cards), low_half(cards)), n - in_low * is_high)


@phase
def random_card(stream: Array, cards: CardSet) -> int:
    return nth_card(cards, exactly_below(stream, count_cards(cards)))


@phase
def whole_deck(size: int) -> CardSet:
    return from_halves(bits.all_below(min(size, HALF)), bits.all_below(max(size - HALF, 0)))


@phase
def set_at(low: Array, high: Array, row: int, game: int) -> CardSet:
    """Read a set from the arrays of its halves. `high` has no games unless the deck needs it."""
    return from_halves(low[row, game], high[row, game] if high.shape[1] else 0)


@phase
def store_set(low: Array, high: Array, row: int, game: int, cards: CardSet) -> None:
    low[row, game] = low_half(cards)
    if high.shape[1]:
        high[row, game] = high_half(cards)


def card_sets(chosen: Any) -> Array:
    """Make a set from each row of booleans, which has one for each card of a deck."""
    packed = np.packbits(np.asarray(chosen, bool), axis=-1, bitorder="little")
    padded = np.zeros((*packed.shape[:-1], CARD_SET.itemsize), np.uint8)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(CARD_SET)[..., 0]


def cards_in(cards: Any) -> tuple[int, ...]:
    """The cards of a set that was read from a record."""
    members = int.from_bytes(bytes(cards), "little")
    return tuple(card for card in range(members.bit_length()) if members >> card & 1)


def count_among(halves: tuple[Array, ...], chosen: Any = (True,) * CARDS) -> Array:
    """For sets given as one or two arrays of halves: how many of the `chosen` cards each holds."""
    masks = np.frombuffer(card_sets(chosen).tobytes(), np.uint64)
    return sum(np.bitwise_count(half.view(np.uint64) & mask) for half, mask in zip(halves, masks, strict=False))
