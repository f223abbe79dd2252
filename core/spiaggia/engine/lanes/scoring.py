"""Counting the cards and bonuses in WIDTH piles at a time."""

from spiaggia.engine.card_sets import CardSet
from spiaggia.engine.jit.compiling import Record, phase, routine
from spiaggia.engine.jit.simd.cpu import WIDTH
from spiaggia.engine.jit.simd.rows import Rows
from spiaggia.engine.jit.simd.vectors import Lanes, count_bits, least, lookup, splat, store
from spiaggia.engine.jit.simd.words import words_to_rows
from spiaggia.engine.jit.wide import low_half
from spiaggia.engine.lanes.cards import split_byte
from spiaggia.engine.output.round_arrays import BEACHES, FULL_SERIES, SPECIALS, TIPI, RoundArrays


@phase
def count_among(piles: Rows, wanted_cards: CardSet) -> Lanes:
    """How many of these cards each pile holds. Row i of `piles` has byte i of each pile."""
    total, cards = splat(0), low_half(wanted_cards)
    while cards:
        row, wanted, cards = split_byte(cards)
        total += count_bits(piles[row] & wanted)
    return total


@routine
def score_piles(setup: Record, s: Rows, out: RoundArrays, games: int) -> None:
    piles = s.pile_bytes
    for seat in range(setup.players):
        for start in range(0, games, WIDTH):
            words_to_rows(out.piles[seat], start, piles)
            tipi, full_series, beaches = splat(0), splat(0), splat(0)
            for series in range(setup.series_count):
                held = count_among(piles, setup.series[series])
                tipi += held
                full_series += lookup(setup.full_series, held)
            for beach in range(setup.beach_count):
                halves = setup.beaches[beach]
                beaches += least(count_among(piles, halves[0]), count_among(piles, halves[1]))
            store(out.parts[TIPI, seat], start, tipi)
            store(out.parts[SPECIALS, seat], start, count_among(piles, setup.specials))
            store(out.parts[FULL_SERIES, seat], start, full_series)
            store(out.parts[BEACHES, seat], start, beaches)
