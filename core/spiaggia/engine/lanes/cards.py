"""Cards as the lanes hold them: a byte with the card's number and two flags. So a deck has at most 64 cards here.

A set of them is an int64, the low half of a `CardSet`.
"""

from typing import TypeAlias

from spiaggia.engine.jit import bits
from spiaggia.engine.jit.compiling import phase
from spiaggia.limits import CARDS_IN_A_WORD

SmallSet: TypeAlias = int
CARDS, SET_BYTES = CARDS_IN_A_WORD, 8
NO_CARDS, ALL_CARDS = 0, -1
EMPTY = 0x40  # there is no card; the other flag is JOKER

first_card, without_first_card = bits.lowest, bits.without_lowest


@phase
def card_number(code: int) -> int:
    """Drop the flags. The result is always a safe index."""
    return code & CARDS - 1


@phase
def just(card: int) -> SmallSet:
    """The set of one card, whose flags are ignored."""
    return 1 << card_number(card)


@phase
def cards_if(wanted: int, cards: SmallSet) -> SmallSet:
    """`cards` if `wanted` is 1, and none if it is 0. This needs no branch, since -1 has every bit set."""
    return cards & -wanted


@phase
def split_byte(cards: SmallSet) -> tuple[int, int, SmallSet]:
    """The index and the value of a set's first byte that is not 0, and the rest of the set."""
    index = first_card(cards) >> 3
    return index, bits.byte_at(cards, index), cards & ~(255 << 8 * index)
