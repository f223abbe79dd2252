"""One step of every lane: a wave of moves, and then the draw, or else the end of the turn."""

from __future__ import annotations

from numba import int64

from spiaggia.engine.bits import has, lowest
from spiaggia.engine.compiling import Record, phase, routine
from spiaggia.engine.lanes.choosers import choose_move, count_moves
from spiaggia.engine.lanes.decks import make_room, rescue
from spiaggia.engine.lanes.phases import attach, capture, count_turn, draw, end_turn, find_fits, refill, take_prize
from spiaggia.engine.lanes.state import flag, put
from spiaggia.engine.lanes.vectors import Lanes, Mask, count_bits, lanes_of, load, splat, store, where
from spiaggia.engine.outcome import (
    DECK_OUT,
    EARNED,
    SPENT,
    STALEMATE,
    Outcome,
    note_blocker,
    note_decision,
    wants_details,
)
from spiaggia.engine.setup import AFTER_CARD, EMPTY, END_ROUND, FINISH_TURN, OPTIONAL, REPLACE_AT_END, REPLACE_AT_ONCE


@routine
def step(setup: Record, s: Record, out: Outcome) -> int:
    """Returns the lanes whose rounds ended; their outcomes are written."""
    live = flag(s.live)
    find_fits(setup, s)
    wave_over = live & ~play_wave(setup, s, out, live)
    drawing, ending = wave_over & flag(s.waved), wave_over & ~flag(s.waved)
    put(drawing, s.waved, 0)

    draw(setup, s, drawing)
    taken = refill(setup, s, ending if setup.replace == REPLACE_AT_END else wave_over)
    take_prize(setup, s, ending, taken)
    put(load(s.top) == load(s.bottom), s.ran_out, 1)
    over = flag(s.ran_out) & (ending if setup.deck_out == FINISH_TURN else live)
    count_turn(setup, s, out, ending | over)
    over |= end_turn(setup, s, ending)

    locked = ending & ~over & (load(s.passes) == setup.players)
    rescued = locked & (load(s.rescues) < setup.max_rescues) & (setup.stalemate != END_ROUND)
    lanes = lanes_of(rescued)
    while lanes:
        rescue(setup, s, lowest(lanes))
        lanes &= lanes - 1
    make_room(s)
    return finish_round(setup, s, out, over, locked & ~rescued)


@phase
def play_wave(setup: Record, s: Record, out: Outcome, choosing: Mask) -> Mask:
    """Returns the lanes whose wave goes on in the next step: those with a new card on the table, or a prize to lay."""
    paused = splat(False)
    for laid in range(1 if setup.draw == AFTER_CARD else setup.hand_size):
        places = setup.hand_size + 1 - laid
        if wants_details(out):
            store(s.choices, where(choosing, count_moves(setup, s, places), 0))
        choosing, place, pair, corner = choose_move(setup, s, out, choosing, places)
        capturing = attach(setup, s, choosing, place, pair, corner, places)
        if wants_details(out):
            note_moves(setup, s, out, pair, corner)
        capture(setup, s, out, capturing)
        if setup.replace == REPLACE_AT_ONCE:
            paused |= capturing
            choosing &= ~capturing
        if not lanes_of(choosing):
            break
    return (choosing | paused) & (load(s.hands[0, 0]) != EMPTY) & (setup.draw != AFTER_CARD)


@phase
def note_moves(setup: Record, s: Record, out: Outcome, pair: Lanes, corner: Lanes) -> None:
    store(s.corner, where(corner == 0, 0, (pair << 3) + count_bits(corner - 1)))
    lanes = lanes_of(flag(s.choices))
    while lanes:
        lane = lowest(lanes)
        lanes &= lanes - 1
        column, choices = s.column[lane], s.choices[lane] + (setup.play == OPTIONAL)
        note_decision(out.details, column, choices, int64(s.seat[lane]), s.card[lane] & 127, int64(s.corner[lane]))
        out.details[EARNED, column] += s.earned[lane]
        out.details[SPENT, column] += s.spent[lane]


@phase
def finish_round(setup: Record, s: Record, out: Outcome, over: Mask, locked: Mask) -> int:
    stalemates, finished = lanes_of(locked), lanes_of(over | locked)
    lanes = finished
    while lanes:
        lane = lowest(lanes)
        lanes &= lanes - 1
        column = s.column[lane]
        out.end[column], out.rescues[column] = STALEMATE if has(stalemates, lane) else DECK_OUT, s.rescues[lane]
        if wants_details(out) and has(stalemates, lane):
            for slot in range(setup.table_size):
                free = s.free[slot >> 1, lane] >> 4 * (slot & 1)
                note_blocker(setup, out.details, column, s.table[slot, lane] & 63, free)
    put(over | locked, s.live, 0)
    return finished
