"""One step of every lane: a wave of moves, the draw, and the end of the turn if no move is left."""

from __future__ import annotations

from numba import int64

from spiaggia.engine.compiling import Record, phase, routine
from spiaggia.engine.lanes.choosers import choose_move, count_moves, find_coming
from spiaggia.engine.lanes.decks import make_room, rescue
from spiaggia.engine.lanes.phases import (
    NO_SLOT,
    attach,
    capture,
    collect,
    count_turn,
    draw,
    end_turn,
    find_fits,
    is_stuck,
    refill,
    take_prize,
)
from spiaggia.engine.lanes.state import flag, put
from spiaggia.engine.lanes.vectors import Lanes, Mask, count_bits, count_lanes, lanes_in, load, splat, store, where
from spiaggia.engine.loops import upto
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
from spiaggia.engine.setup import (
    AFTER_CARD,
    EMPTY,
    END_ROUND,
    FINISH_TURN,
    OPTIONAL,
    REPLACE_AT_END,
    REPLACE_AT_ONCE,
    SEATS,
    SLOTS,
)

_FEW = 4  # once only one lane in this many is moving, another step for each costs less than another move for all


@routine
def step(setup: Record, s: Record, out: Outcome) -> None:
    """A lane whose round ends has its outcome written, and is no longer `live`."""
    live = flag(s.live)
    find_fits(setup, s)
    if setup.any_plans:
        find_coming(setup, s)
    going_on, paused = play_wave(setup, s, out, live)
    if setup.replace == REPLACE_AT_ONCE:
        draw(setup, s, splat(False))
        refill(setup, s, paused)
    wave_over = live & ~going_on
    drawing, ending = wave_over & flag(s.waved), wave_over & ~flag(s.waved)
    put(drawing, s.waved, 0)

    draw(setup, s, drawing)
    taken = splat(0) if setup.replace == REPLACE_AT_END else refill(setup, s, wave_over)
    cut_short = (load(s.top) == load(s.bottom)) & (setup.deck_out != FINISH_TURN)
    ending |= drawing & ~cut_short & is_stuck(setup, s)
    if setup.replace == REPLACE_AT_END:
        taken = refill(setup, s, ending)
    take_prize(setup, s, ending, taken)
    put(load(s.top) == load(s.bottom), s.ran_out, 1)
    over = flag(s.ran_out) & (ending if setup.deck_out == FINISH_TURN else live)
    count_turn(setup, s, out, ending | over)
    over |= end_turn(setup, s, ending)

    locked = ending & ~over & (load(s.passes) == setup.players)
    rescued = locked & (load(s.rescues) < setup.max_rescues) & (setup.stalemate != END_ROUND)
    for lane in lanes_in(rescued):
        rescue(setup, s, lane)
    put(wave_over, s.settled, load(s.bottom))
    make_room(s)
    finish_round(setup, s, out, over, locked & ~rescued)


@phase
def play_wave(setup: Record, s: Record, out: Outcome, choosing: Mask) -> tuple[Mask, Mask]:
    """Returns the lanes whose wave goes on in the next step, and those that paused to replace a capture at once."""
    paused, moves, few = splat(False), 0, count_lanes(choosing) // _FEW
    for laid in range(1 if setup.draw == AFTER_CARD else setup.hand_size):
        places = setup.hand_size + 1 - laid
        if wants_details(out):
            store(s.choices, where(choosing, count_moves(setup, s, places), 0))
        choosing, place, pair, corner = choose_move(setup, s, choosing, places)
        full = attach(setup, s, choosing, place, pair, corner, places)
        if wants_details(out):
            note_moves(setup, s, out, pair, corner)
        capture(setup, s, full, laid)
        moves = laid + 1
        if setup.any_plans:
            collect(setup, s, laid)
        if setup.replace == REPLACE_AT_ONCE:
            paused |= full != NO_SLOT
            choosing &= full == NO_SLOT
        if count_lanes(choosing) <= few:
            break
    if not setup.any_plans:  # loops over lanes stall the vector work, so they come after it if they can
        for laid in range(moves):
            collect(setup, s, laid)
    return (choosing | paused) & (load(s.hands[0, 0]) != EMPTY) & (setup.draw != AFTER_CARD), paused


@phase
def note_moves(setup: Record, s: Record, out: Outcome, pair: Lanes, corner: Lanes) -> None:
    store(s.corner, where(corner == 0, 0, (pair << 3) + count_bits(corner - 1)))
    for lane in lanes_in(flag(s.choices)):
        column, choices = s.column[lane], s.choices[lane] + (setup.play == OPTIONAL)
        note_decision(out.details, column, choices, int64(s.seat[lane]), s.card[lane] & 127, int64(s.corner[lane]))
        out.details[EARNED, column] += s.earned[lane]
        out.details[SPENT, column] += s.spent[lane]


@phase
def finish_round(setup: Record, s: Record, out: Outcome, over: Mask, locked: Mask) -> None:
    store(s.end, where(locked, STALEMATE, DECK_OUT))
    for lane in lanes_in(over | locked):
        column = s.column[lane]
        out.end[column], out.rescues[column] = s.end[lane], s.rescues[lane]
        for seat in upto(setup.players, SEATS):
            out.piles[seat, column], out.counts[seat, column] = s.piles[seat, lane], s.counts[seat, lane]
            s.piles[seat, lane] = s.counts[seat, lane] = 0
        if wants_details(out) and s.end[lane] == STALEMATE:
            for slot in upto(setup.table_size, SLOTS):
                free = s.free[slot >> 1, lane] >> 4 * (slot & 1)
                note_blocker(setup, out.details, column, s.table[slot, lane] & 63, free)
    put(over | locked, s.live, 0)
