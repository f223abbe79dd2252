"""One step of every lane: a wave of moves, the draw, and the end of the turn if no move is left.

Its twin is `resolve` in `scalar/phases.py`. A mask stands where that has an `if`.
"""

from __future__ import annotations

from spiaggia.engine.compiling import Record, hot_routine, phase
from spiaggia.engine.lanes.bots import find_coming
from spiaggia.engine.lanes.decks import make_room, rescue, swap_hand
from spiaggia.engine.lanes.phases import (
    count_turn,
    draw,
    find_fits,
    is_stuck,
    next_seat,
    pass_turn_on,
    refill,
    take_prize,
)
from spiaggia.engine.lanes.state import bump, flag, put
from spiaggia.engine.lanes.wave import play_wave
from spiaggia.engine.outcome import (
    DECK_OUT,
    STALEMATE,
    Outcome,
    note_blocker,
    wants_details,
)
from spiaggia.engine.setup import (
    END_ROUND,
    EQUAL_TURNS,
    OUT_AT_ONCE,
    REPLACE_AT_END,
    SEATS,
    SLOTS,
    SWAP_HAND,
)
from spiaggia.engine.simd.loops import upto
from spiaggia.engine.simd.vectors import Lanes, Mask, lanes_in, load, splat, store, where


@hot_routine
def step(setup: Record, s: Record, out: Outcome) -> None:
    """A lane whose round ends has its outcome written, and is no longer `live`."""
    look_at_table(setup, s)
    wave_over = flag(s.live) & ~play_wave(setup, s, out, flag(s.live))
    turn_over, taken = end_wave(setup, s, wave_over)
    deck_out = end_turn(setup, s, out, turn_over, taken)
    locked = rescue_tables(setup, s, turn_over & ~deck_out)
    settle_decks(s, wave_over)
    finish_round(setup, s, out, deck_out, locked)


@phase
def look_at_table(setup: Record, s: Record) -> None:
    find_fits(setup, s)
    if setup.any_foresight:
        find_coming(setup, s)


@phase
def end_wave(setup: Record, s: Record, wave_over: Mask) -> tuple[Mask, Lanes]:
    """Draw and refill. Returns the lanes whose turn is over, and the number of cards that refilled slots."""
    drawing, idle = wave_over & flag(s.waved), wave_over & ~flag(s.waved)
    put(drawing, s.waved, 0)
    draw(setup, s, drawing)
    taken = splat(0) if setup.replace == REPLACE_AT_END else refill(setup, s, wave_over)
    cut_short = (load(s.top) == load(s.bottom)) & (setup.deck_out == OUT_AT_ONCE)
    if setup.wave_limit == 1:
        return idle | drawing & ~cut_short, taken
    return idle | drawing & ~cut_short & (is_halted(setup, s, drawing) | is_stuck(setup, s)), taken


@phase
def is_halted(setup: Record, s: Record, drawing: Mask) -> Mask:
    """Count the wave, and say where a limit ends the turn."""
    halted = splat(False)
    if setup.wave_limit:
        bump(drawing, s.waves)
        halted = load(s.waves) >= setup.wave_limit
    if setup.turn_limit:
        halted |= load(s.laid) >= setup.turn_limit
    return halted


@phase
def end_turn(setup: Record, s: Record, out: Outcome, ending: Mask, taken: Lanes) -> Mask:
    """Returns the lanes whose deck is out, or that have reached a rollout's horizon."""
    if setup.replace == REPLACE_AT_END:
        taken = refill(setup, s, ending)
    take_prize(setup, s, ending, taken)
    put(load(s.top) == load(s.bottom), s.ran_out, 1)
    deck_out = flag(s.ran_out) & (flag(s.live) if setup.deck_out == OUT_AT_ONCE else ending)
    if setup.deck_out == EQUAL_TURNS:
        deck_out &= next_seat(setup, s) == load(s.starter)
    if setup.stuck == SWAP_HAND:
        for lane in lanes_in(ending & ~flag(s.laid)):
            swap_hand(setup, s, lane, 0)
    count_turn(setup, s, out, ending | deck_out)
    return deck_out | pass_turn_on(setup, s, ending)


@phase
def rescue_tables(setup: Record, s: Record, turn_over: Mask) -> Mask:
    """Where everyone has passed, apply the rescue. Returns the lanes that stay locked."""
    locked = turn_over & (load(s.passes) == setup.players * setup.patience)
    rescued = locked & (load(s.rescues) < setup.max_rescues) & (setup.stalemate != END_ROUND)
    for lane in lanes_in(rescued):
        rescue(setup, s, lane)
    return locked & ~rescued


@phase
def settle_decks(s: Record, wave_over: Mask) -> None:
    put(wave_over, s.settled, load(s.bottom))
    make_room(s)


@phase
def finish_round(setup: Record, s: Record, out: Outcome, deck_out: Mask, locked: Mask) -> None:
    store(s.end, where(locked, STALEMATE, DECK_OUT))
    for lane in lanes_in(deck_out | locked):
        column = s.column[lane]
        out.end[column], out.rescues[column] = s.end[lane], s.rescues[lane]
        for seat in upto(setup.players, SEATS):
            out.piles[seat, column], out.counts[seat, column] = s.piles[seat, lane], s.counts[seat, lane]
            s.piles[seat, lane] = s.counts[seat, lane] = 0
        if wants_details(out) and s.end[lane] == STALEMATE:
            for slot in upto(setup.table_size, SLOTS):
                free = s.free[slot >> 1, lane] >> 4 * (slot & 1)
                note_blocker(setup, out.details, column, s.table[slot, lane] & 63, free)
    put(deck_out | locked, s.live, 0)
