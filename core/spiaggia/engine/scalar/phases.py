"""The rules of a round, a phase to a function. `lanes/phases.py` has the same phases under the same names.

`deal` and `lay` say whether the wave is over. If it is, `settle` carries out the draws, passes and rescues that
follow from the rules, until a player has a legal move or the round is over. Each phase reports what it does to
`log`, unless that is None.
"""

from __future__ import annotations

from typing import TypeAlias

from numba import int64

from spiaggia.engine.bits import bit, count, has, lowest, shift_down, without_byte
from spiaggia.engine.compiling import Record, phase, routine
from spiaggia.engine.outcome import DECK_OUT, STALEMATE, turn_counts
from spiaggia.engine.scalar.events import Kind, tell, tell_transfer
from spiaggia.engine.scalar.knowledge import note_stuck, note_swap
from spiaggia.engine.scalar.position import (
    STOP,
    add_to_hand,
    can_move,
    corner_of,
    free_corners,
    hand_card,
    hand_mask,
    place_of,
)
from spiaggia.engine.setup import (
    AFTER_CARD,
    EMPTY,
    END_ROUND,
    FINISH_TURN,
    PAIRS,
    PLACES,
    REDEAL_TABLE,
    REPLACE_AT_END,
    REPLACE_AT_ONCE,
    TO_PILE,
)

Log: TypeAlias = Record | None


@phase
def take(at: Record) -> int:
    card = int64(at.deck[at.top & 63])
    at.top += 1
    at.ran_out |= at.top == at.bottom
    return card


@phase
def put_under(at: Record, log: Log, card: int) -> None:
    tell_transfer(log, Kind.TO_DECK, at.seat, card, 0)
    at.deck[at.bottom & 63] = card
    at.bottom += 1


@phase
def deal(setup: Record, at: Record, starter: int) -> bool:
    """Start a round from the shuffled cards in `at.deck`. Returns whether the starter is stuck."""
    at.over = at.end = at.free = at.power = at.laid = at.waved = at.passes = at.rescues = at.ran_out = 0
    at.turns_left = at.top = at.earned = at.spent = at.prized = at.longest_turn = at.shown = 0
    at.bottom = at.settled = setup.cards
    at.seat = starter
    for _ in range(setup.players):
        seat = at.seat
        at.hands[seat] = at.sizes[seat] = at.piles[seat] = at.counts[seat] = at.known[seat] = 0
        if setup.watching:
            for place in range(PLACES):
                at.lacks[seat, place] = 0
        draw(setup, at, None)
        next_seat(setup, at)
    refill(setup, at, None)
    find_fits(setup, at)
    return not can_move(at)


@phase
def next_seat(setup: Record, at: Record) -> None:
    at.seat = at.seat + 1 if at.seat + 1 < setup.players else 0


@phase
def find_fits(setup: Record, at: Record) -> None:
    hand, size = at.hands[at.seat], at.sizes[at.seat]
    held = shift_down(-1, 64 - 8 * size & 63) * (size > 0)
    for pair in range(PAIRS):
        fits = 0
        if 2 * pair < setup.table_size:
            low, high = setup.fits[at.table[2 * pair] & 63], setup.fits[at.table[2 * pair + 1] & 63]
            for place in range(PLACES):
                if place <= setup.hand_size:
                    card = hand >> 8 * place & 63
                    fits |= (int64(low[card]) | int64(high[card]) << 4) << 8 * place
        at.fits[pair] = fits & held


@phase
def attach(setup: Record, at: Record, log: Log, move: int) -> None:
    place, corner, seat = place_of(move), corner_of(move), at.seat
    card, target = hand_card(at, seat, place), at.table[corner >> 2]
    earned = setup.joker_power & setup.specials >> card & setup.matches[target, card] >> (corner & 3)
    spent = ~setup.fits[target, card] >> (corner & 3) & 1
    tell(log, Kind.MOVE, seat, earned - spent)
    tell_transfer(log, Kind.TO_CORNER, seat, card, corner)
    at.power += earned - spent
    at.earned += earned
    at.spent += spent
    at.attached[corner] = card
    at.shown |= bit(card)
    at.free &= ~bit(corner)
    at.hands[seat] = without_byte(at.hands[seat], place)
    at.sizes[seat] -= 1
    for pair in range(PAIRS):
        at.fits[pair] = without_byte(at.fits[pair], place)
    at.laid += 1
    at.waved = 1


@phase
def capture(setup: Record, at: Record, log: Log, slot: int) -> None:
    """Take the card in `slot` if its corners are full. Written without a branch, which a CPU would often mispredict."""
    full = int64(free_corners(at, slot) == 0)
    if log is not None and full:
        tell_transfer(log, Kind.TO_PILE, at.seat, at.table[slot], 0)
        for corner in range(4 * slot, 4 * slot + 4):
            tell_transfer(log, Kind.TO_DECK if setup.recycle else Kind.OUT_OF_PLAY, at.seat, at.attached[corner], 0)
    at.piles[at.seat] |= full << (at.table[slot] & 63)
    at.table[slot] |= full * EMPTY
    for corner in range(4):  # the ring always has room for four more
        at.deck[at.bottom + corner & 63] = at.attached[4 * slot + corner]
    at.bottom += 4 * full * setup.recycle
    if setup.replace == REPLACE_AT_ONCE and full:
        refill(setup, at, log)
        find_fits(setup, at)


@phase
def draw(setup: Record, at: Record, log: Log) -> None:
    """Draw up to the hand size, or what there is."""
    seat = at.seat
    drawn = max(0, min(setup.hand_size - at.sizes[seat], at.bottom - at.top))
    if log is not None and drawn:
        tell(log, Kind.DRAW, seat, 0)
        for index in range(at.top, at.top + drawn):
            tell_transfer(log, Kind.TO_HAND, seat, at.deck[index & 63], 0)
    cards = 0
    for place in range(PLACES - 1):
        cards |= int64(at.deck[at.top + place & 63]) << 8 * place
    at.hands[seat] |= (cards & (1 << 8 * drawn) - 1) << (8 * at.sizes[seat] & 63)
    at.sizes[seat] += drawn
    at.top += drawn
    at.ran_out |= at.top == at.bottom


@phase
def fill_slot(at: Record, log: Log, slot: int) -> None:
    card = take(at)
    tell_transfer(log, Kind.TO_SLOT, at.seat, card, slot)
    at.table[slot] = card
    at.shown |= bit(card)
    at.free |= 15 << 4 * slot


@phase
def refill(setup: Record, at: Record, log: Log) -> None:
    """Fill the empty slots, lowest first. Only an empty slot has no free corner."""
    halves = at.free | at.free >> 2
    empty = ~(halves | halves >> 1) & 0x111111 & (1 << 4 * setup.table_size) - 1
    while empty and at.top < at.bottom:
        tell(log, Kind.REFILL, at.seat, 0)
        fill_slot(at, log, lowest(empty) >> 2)
        empty &= empty - 1


@phase
def take_prize(setup: Record, at: Record, log: Log) -> bool:
    if not (0 < setup.prize_at <= at.laid and at.top < at.bottom):
        return False
    card = take(at)
    tell(log, Kind.PRIZE, at.seat, at.laid)
    if setup.prize_to == TO_PILE:
        tell_transfer(log, Kind.TO_PILE, at.seat, card, 0)
        at.piles[at.seat] |= bit(card)
        at.prized |= bit(card)
        at.shown |= bit(card)
    else:
        tell_transfer(log, Kind.TO_HAND, at.seat, card, 0)
        add_to_hand(at, at.seat, card)
    return True


@phase
def count_turn(at: Record, prize: bool) -> None:
    at.counts[at.seat] += turn_counts(at.laid, prize)
    at.longest_turn = max(at.longest_turn, at.laid)


@phase
def pass_turn_on(setup: Record, at: Record) -> None:
    at.passes = 0 if at.laid else at.passes + 1
    at.laid = at.power = 0
    at.turns_left -= 1
    next_seat(setup, at)


@phase
def end_round(at: Record, log: Log, end: int) -> None:
    tell(log, Kind.END, at.seat, end)
    at.over, at.end = 1, end


@phase
def redeal_table(setup: Record, at: Record, log: Log) -> None:
    tell(log, Kind.REDEAL_TABLE, at.seat, 0)
    for slot in range(setup.table_size):
        put_under(at, log, at.table[slot])
        for corner in range(4 * slot, 4 * slot + 4):
            if not has(at.free, corner):
                put_under(at, log, at.attached[corner])
    for slot in range(setup.table_size):
        fill_slot(at, log, slot)


@phase
def swap_hands(setup: Record, at: Record, log: Log) -> None:
    tell(log, Kind.SWAP_HANDS, at.seat, 0)
    for _ in range(setup.players):
        if setup.watching:
            note_swap(setup, at, at.seat)
        hand = hand_mask(at, at.seat)
        at.hands[at.seat] = at.sizes[at.seat] = 0
        for _card in range(count(hand)):
            put_under(at, log, lowest(hand))
            hand &= hand - 1
            card = take(at)
            tell_transfer(log, Kind.TO_HAND, at.seat, card, 0)
            add_to_hand(at, at.seat, card)
        next_seat(setup, at)


@routine
def rescue(setup: Record, at: Record, log: Log) -> None:
    at.rescues += 1
    at.passes = 0
    if setup.stalemate == REDEAL_TABLE:
        redeal_table(setup, at, log)
    else:
        swap_hands(setup, at, log)


@phase
def end_wave(setup: Record, at: Record, log: Log) -> None:
    """After a wave that had a move."""
    at.waved = 0
    draw(setup, at, log)
    if setup.replace != REPLACE_AT_END:
        refill(setup, at, log)
    if at.ran_out and setup.deck_out != FINISH_TURN:
        count_turn(at, False)
        end_round(at, log, DECK_OUT)


@phase
def end_turn(setup: Record, at: Record, log: Log) -> None:
    tell(log, Kind.TURN_OVER, at.seat, 0)
    if setup.watching:
        note_stuck(setup, at)
    refill(setup, at, log)
    if not at.laid:
        tell(log, Kind.PASS, at.seat, 0)
    count_turn(at, take_prize(setup, at, log))
    pass_turn_on(setup, at)
    if at.ran_out or at.turns_left == 0:
        end_round(at, log, DECK_OUT)
    elif at.passes == setup.players:
        if setup.stalemate == END_ROUND or at.rescues == setup.max_rescues:
            end_round(at, log, STALEMATE)
        else:
            rescue(setup, at, log)
    if not at.over:
        tell(log, Kind.TURN, at.seat, 0)


@phase
def resolve(setup: Record, at: Record, log: Log) -> bool:
    """A wave is over: draw, or end the turn if it had no move. Returns whether the next wave is over as well."""
    if at.waved:
        end_wave(setup, at, log)
    else:
        end_turn(setup, at, log)
    at.settled = at.bottom
    find_fits(setup, at)
    return not (at.over or can_move(at))


@phase
def lay(setup: Record, at: Record, log: Log, move: int) -> bool:
    """Make a legal move. Returns whether the wave is over."""
    if move == STOP:
        tell(log, Kind.STOP, at.seat, 0)
        return True
    attach(setup, at, log, move)
    capture(setup, at, log, corner_of(move) >> 2)
    cut_short = at.ran_out != 0 and setup.deck_out != FINISH_TURN
    return setup.draw == AFTER_CARD or cut_short or not can_move(at)


@routine
def settle(setup: Record, at: Record, log: Log, wave_over: bool) -> None:
    """Play on until a player has a move to choose, or the round is over."""
    while wave_over:
        wave_over = resolve(setup, at, log)
