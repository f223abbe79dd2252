"""What an engine writes about one round of each game in a batch."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from spiaggia.engine.card_sets import CardSet, count_cards, just
from spiaggia.engine.jit.compiling import Array, Record, phase
from spiaggia.variants.variant import Variant

PLAYS, PASSES, PRIZES, TURNS = range(4)  # the 16-bit fields of `counts`; no round comes near 65,536 turns
TIPI, SPECIALS, FULL_SERIES, BEACHES = range(4)  # the rows of `parts`
# The rows of `details`. PRIZED is the set of the cards that went to piles as prizes, or from a hand. The BLOCKING sets
# hold the table's cards, and the figures on their free corners, when a round ends in a stalemate.
DECISIONS, CHOICES, FORCED, EARNED, SPENT, LONGEST_TURN, PRIZED, BLOCKING_CARDS, BLOCKING_FIGURES = range(9)
MOVES, TURNS_NOTED, GAINS_NOTED = range(9, 12)  # the last two are the lengths of the trails
SUMS = SPENT + 1  # the rows up to here are sums over the decisions
# The rows of `modded`: each seat's total before the round, its points from mods, and the cards that it stole or
# banked, less those that it lost. In seat 0, BLIND counts the random answers of bots that found no world.
TOTAL_BEFORE, MOD_POINTS, STOLEN, BLIND = range(4)
_PADDING = 128  # the last axis is whole vectors
_SKEW = 32  # more padding for the details, whose rows would otherwise compete for the same cache lines


class End(IntEnum):
    """Why a round ended."""

    DECK_OUT = 0
    STALEMATE = 1
    MOD = 2

    @property
    def word(self) -> str:
        return self.name.lower()


DECK_OUT, STALEMATE, BY_MOD = (end.value for end in End)  # as kernels store them


class RoundArrays(NamedTuple):
    """The last axis is the game. From `details` on they cost time, and have no games unless they are wanted."""

    starter: Array  # [game], an input like TOTAL_BEFORE
    end: Array
    rescues: Array
    piles: Array  # [seat, game]; like each set of cards here, only its low half
    counts: Array
    parts: Array  # [part, seat, game]
    details: Array  # [detail, game]
    opening: Array  # [seat, game]: the hand as dealt
    # The trails. In an entry, bits 0–2 are the seat, 3–15 the round's moves so far, and those above a gain's card.
    turn_trail: Array  # [entry, game]: for each turn with a move, before that move
    gain_trail: Array  # [entry, game]: for each capture, and each prize that goes to a pile
    modded: Array  # [row, seat, game]
    # The high halves of the sets, for a large deck.
    high_piles: Array
    high_details: Array
    high_opening: Array

    def halves(self, name: str) -> tuple[Array, ...]:
        """`piles`, `details` or `opening`, and its high half if it has one."""
        low, high = getattr(self, name), getattr(self, f"high_{name}")
        return (low, high) if high.shape[-1] else (low,)


def blank_round_arrays(
    variant: Variant, games: int, *, detailed: bool = False, rounds: tuple[int, ...] = ()
) -> RoundArrays:
    """Zeroed arrays. `rounds=(n,)` gives each a first axis of rounds."""
    players, is_large, padded = variant.rules.players, variant.deck.is_large, -(-games // _PADDING) * _PADDING
    traced = padded + _SKEW if detailed else 0

    def zeros(kind: type, *shape: int) -> Array:
        return np.zeros((*rounds, *shape), kind)

    return RoundArrays(
        starter=zeros(np.uint8, padded),
        end=zeros(np.uint8, padded),
        rescues=zeros(np.uint8, padded),
        piles=zeros(np.int64, players, padded),
        counts=zeros(np.int64, players, padded),
        parts=zeros(np.uint8, 4, players, padded),
        details=zeros(np.int64, GAINS_NOTED + 1, traced),
        opening=zeros(np.int64, players, traced),
        turn_trail=np.empty((*rounds, (variant.most_moves + 1) * detailed, traced), np.uint16),
        gain_trail=np.empty((*rounds, variant.most_gains * detailed, traced), np.uint32),
        modded=zeros(np.int32, BLIND + 1, players, padded * bool(variant.mods)),
        high_piles=zeros(np.int64, players, padded * is_large),
        high_details=zeros(np.int64, BLOCKING_CARDS + 1, traced * is_large),
        high_opening=zeros(np.int64, players, traced * is_large),
    )


@phase
def wants_details(out: RoundArrays) -> bool:
    return out.details.shape[1] > 0


@phase
def turn_counts(laid: int, prize: bool) -> int:
    """What one turn adds to its seat's `counts`."""
    return laid << 16 * PLAYS | (laid == 0) << 16 * PASSES | prize << 16 * PRIZES | 1 << 16 * TURNS


@phase
def note_turn(out: RoundArrays, game: int, index: int, moves: int, seat: int) -> None:
    out.turn_trail[uint64(index), uint64(game)] = seat | moves << 3


@phase
def note_gain(out: RoundArrays, game: int, index: int, moves: int, seat: int, card: int) -> None:
    out.gain_trail[uint64(index), uint64(game)] = seat | moves << 3 | card << 16


@phase
def note_blocking_figures(setup: Record, details: Array, game: int, card: int, free: int) -> None:
    for corner in range(4):
        details[BLOCKING_FIGURES, game] |= (free >> corner & 1) << (setup.corners[corner, card] & 31)


@phase
def bonus_progress(setup: Record, pile: CardSet, card: int) -> tuple[int, int]:
    """Whether `card` would complete a beach, and how many of its series the pile would hold (0 for a special)."""
    makes_beach = count_cards(pile & setup.other_half[card]) > count_cards(pile & setup.same_half[card])
    return int64(makes_beach), count_cards((pile | just(card)) & setup.same_series[card])


@phase
def pile_worth(setup: Record, bot: int, pile: CardSet, card: int) -> int:
    """How much a ranking bot values `card` for the series and the beach that it would help, and if aware for itself."""
    beach, series = bonus_progress(setup, pile, card)
    return int64(setup.pile_worths[bot, beach, series]) + setup.card_worths[bot, card]
