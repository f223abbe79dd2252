"""A wave of moves in every lane: what `lay` does once in the scalar engine."""

from __future__ import annotations

from numba import int64

from spiaggia.engine.compiling import Record, phase
from spiaggia.engine.lanes.bots import choose_move, count_moves
from spiaggia.engine.lanes.phases import (
    NO_SLOT,
    attach,
    capture,
    collect,
    draw,
    refill,
)
from spiaggia.engine.lanes.state import flag
from spiaggia.engine.outcome import (
    EARNED,
    MOVES,
    SPENT,
    Outcome,
    note_decision,
    note_gain,
    wants_details,
)
from spiaggia.engine.setup import (
    AFTER_CARD,
    EMPTY,
    OPTIONAL,
    REPLACE_AT_ONCE,
)
from spiaggia.engine.simd.vectors import Lanes, Mask, count_bits, count_lanes, lanes_in, load, splat, store, where

_FEW = 4  # once only one lane in this many is moving, another step for each costs less than another move for all


@phase
def play_wave(setup: Record, s: Record, out: Outcome, choosing: Mask) -> Mask:
    """Returns the lanes whose wave goes on in the next step."""
    paused, moves, few = splat(False), 0, count_lanes(choosing) // _FEW
    for laid in range(1 if setup.draw == AFTER_CARD else setup.hand_size):
        places = setup.hand_size + 1 - laid
        if wants_details(out):
            store(s.choices, where(choosing, count_moves(setup, s, places, False), 0))
        choosing, place, pair, corner = choose_move(setup, s, choosing, places)
        full = attach(setup, s, choosing, place, pair, corner, places)
        capture(setup, s, full, laid)
        if wants_details(out):
            note_moves(setup, s, out, pair, corner, laid)
        moves = laid + 1
        if setup.any_plans:
            collect(setup, s, laid)
        if setup.replace == REPLACE_AT_ONCE:
            paused |= full != NO_SLOT
            choosing &= full == NO_SLOT
        if setup.turn_limit:
            choosing &= load(s.laid) < setup.turn_limit
        if count_lanes(choosing) <= few:
            break
    if not setup.any_plans:  # loops over lanes stall the vector work, so they come after it if they can
        for laid in range(moves):
            collect(setup, s, laid)
    if setup.replace == REPLACE_AT_ONCE:
        draw(setup, s, splat(False))
        refill(setup, s, paused)
        if setup.turn_limit:
            paused &= load(s.laid) < setup.turn_limit
    return (choosing | paused) & (load(s.hands[0, 0]) != EMPTY) & (setup.draw != AFTER_CARD)


@phase
def note_moves(setup: Record, s: Record, out: Outcome, pair: Lanes, corner: Lanes, move: int) -> None:
    store(s.corner, where(corner == 0, 0, (pair << 3) + count_bits(corner - 1)))
    for lane in lanes_in(flag(s.choices)):
        column, choices = s.column[lane], s.choices[lane] + (setup.play == OPTIONAL)
        note_decision(out.details, column, choices, int64(s.seat[lane]), s.card[lane] & 127, int64(s.corner[lane]))
        out.details[EARNED, column] += s.earned[lane]
        out.details[SPENT, column] += s.spent[lane]
        if s.card[lane] != EMPTY:
            out.details[MOVES, column] += 1
            if s.captured[move, lane] != EMPTY or s.laid[lane] == 1:
                note_gain(out, column, int64(s.seat[lane]), s.captured[move, lane] & 127, s.laid[lane] == 1)
