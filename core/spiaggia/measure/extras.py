"""Counters that only some studies ask for."""

from collections.abc import Iterable
from enum import StrEnum

import numpy as np

from spiaggia.engine.card_sets import HALF, count_among
from spiaggia.engine.output.game_arrays import Source
from spiaggia.engine.output.round_arrays import BLOCKING_CARDS, BLOCKING_FIGURES, PRIZED, SPENT, TURNS
from spiaggia.measure.batch import Batch, Values, over_rounds
from spiaggia.measure.formulas import Counter


def _members(masks: Values, size: int) -> Values:
    """Masks as booleans, with a new axis of members before the games."""
    bits = np.unpackbits(masks[..., None].view(np.uint8), axis=-1, count=size, bitorder="little")
    return np.ascontiguousarray(np.moveaxis(bits, -1, -2)).view(bool)


def _cards_in(batch: Batch, halves: Iterable[Values]) -> Values:
    cards = len(batch.variant.deck.cards)
    parts = [_members(half, min(cards - HALF * number, HALF)) for number, half in enumerate(halves)]
    return np.concatenate(parts, axis=-2) if len(parts) > 1 else parts[0]


def _captured(batch: Batch) -> Values:
    halves = zip(batch.rounds.halves("piles"), batch.rounds.halves("details"), strict=True)
    captured = (np.bitwise_or.reduce(piles, axis=1) & ~details[:, PRIZED] for piles, details in halves)
    return over_rounds(_cards_in(batch, captured))


def _blocking_cards(batch: Batch) -> Values:
    return over_rounds(_cards_in(batch, (details[:, BLOCKING_CARDS] for details in batch.rounds.halves("details"))))


def _blocking_figures(batch: Batch) -> Values:
    return over_rounds(_members(batch.rounds.details[:, BLOCKING_FIGURES], len(batch.variant.deck.figures)))


def _cards_dealt(batch: Batch) -> Values:
    """[round, seat, card, game]"""
    return _cards_in(batch, batch.rounds.halves("opening"))


def _figures_dealt(batch: Batch) -> Values:
    """[round, seat, figure, game]"""
    deck, hands = batch.variant.deck, batch.rounds.halves("opening")
    held = [count_among(hands, [card.centre == figure for card in deck.cards]) for figure in deck.figures]
    return np.stack(held, axis=2) != 0


def _times(dealt: Values) -> Values:
    return dealt.sum(axis=(0, 1), dtype=np.uint8)


def _scored(batch: Batch, dealt: Values) -> Values:
    return np.einsum("rscg,rsg->cg", dealt, batch.scores, dtype=np.int32)


CARD_CAPTURED = Counter("card_captured", _captured)
CARD_BLOCKS = Counter("card_blocks", _blocking_cards)
FIGURE_BLOCKS = Counter("figure_blocks", _blocking_figures)
CARD_HELD = Counter("card_held", lambda batch: _times(_cards_dealt(batch)))
CARD_HELD_SCORE = Counter("card_held_score", lambda batch: _scored(batch, _cards_dealt(batch)))
FIGURE_HELD = Counter("figure_held", lambda batch: _times(_figures_dealt(batch)))
FIGURE_HELD_SCORE = Counter("figure_held_score", lambda batch: _scored(batch, _figures_dealt(batch)))
# [seat, rival]: 2 for outscoring the rival, 1 for a tie.
DUELS = Counter("duels", lambda batch: np.sign(batch.totals[:, None] - batch.totals[None, :]) + 1)


def _points_moved(batch: Batch) -> Values:
    """[source, game]: the points that each seat gained or lost in each round, whatever their sign."""
    return np.array([np.abs(batch.points(source)).sum(axis=(0, 1), dtype=np.int64) for source in Source])


POINTS_MOVED = Counter("points_moved", _points_moved)
FULL_TURNS = Counter("full_turns", lambda batch: batch.course.full_turns, sampled=True)
TURNS_SEEN = Counter("turns_seen", lambda batch: over_rounds(batch.by_round(TURNS)), sampled=True)
ROUNDS_SEEN = Counter("rounds_seen", lambda batch: over_rounds(batch.played), sampled=True)
ROUNDS_WITH_POWER = Counter(
    "rounds_with_power", lambda batch: over_rounds(batch.rounds.details[:, SPENT] != 0), sampled=True
)


class Extras(StrEnum):
    CARDS = "cards"  # needs the details of every game
    DUELS = "duels"
    RULES = "rules"  # how much each rule is in use

    @property
    def counters(self) -> tuple[Counter, ...]:
        if self is Extras.DUELS:
            return (DUELS,)
        if self is Extras.RULES:
            return POINTS_MOVED, FULL_TURNS, TURNS_SEEN, ROUNDS_SEEN, ROUNDS_WITH_POWER
        return CARD_CAPTURED, CARD_BLOCKS, FIGURE_BLOCKS, CARD_HELD, CARD_HELD_SCORE, FIGURE_HELD, FIGURE_HELD_SCORE
