"""One step of every lane: a wave of moves, the draw, and the end of the turn if no move is left.

Its twins are `lay` and `resolve` in `scalar/phases.py`. A mask stands where those have an `if`.
"""

from spiaggia.engine.jit.compiling import Record, phase
from spiaggia.engine.jit.simd.cpu import WIDTH
from spiaggia.engine.jit.simd.loops import any_lane, count_lanes, each_of, lanes_in, rarely, upto
from spiaggia.engine.jit.simd.rows import Rows
from spiaggia.engine.jit.simd.vectors import Mask, splat, where
from spiaggia.engine.lanes.bots import choose_move
from spiaggia.engine.lanes.cards import NO_CARDS
from spiaggia.engine.lanes.decks import make_room, rescue, swap_hand
from spiaggia.engine.lanes.details import count_choices, note_move, note_round_end
from spiaggia.engine.lanes.fits import find_fits, find_shown, has_move, is_stuck, read_table
from spiaggia.engine.lanes.phases import (
    attach,
    collect,
    count_turn,
    draw,
    next_seat,
    pass_turn_on,
    refill,
    take_from_hand,
    take_prize,
)
from spiaggia.engine.lanes.ranking import find_coming
from spiaggia.engine.output.round_arrays import DECK_OUT, STALEMATE, RoundArrays, wants_details
from spiaggia.engine.setup import (
    AFTER_CARD,
    END_ROUND,
    EQUAL_TURNS,
    OUT_AT_ONCE,
    REPLACE_AT_END,
    REPLACE_AT_ONCE,
    SEATS,
    SWAP_HAND,
)

# Once so few lanes are moving, it is cheaper to go on in the next step than to play another move in every lane. That
# does not hold while most lanes are idle, as in a small search, where only the slowest lane counts.
_FEW = WIDTH // 4


@phase
def step(setup: Record, s: Rows, out: RoundArrays) -> None:
    """A lane whose round ends is written to `out`, and is no longer `live`."""
    look_at_table(setup, s)
    wave_over = s.live & ~play_wave(setup, s, out)
    turn_over = end_wave(setup, s, wave_over)
    deck_out = end_turn(setup, s, out, turn_over)
    locked = rescue_tables(setup, s, turn_over & ~deck_out)
    s.settled = where(wave_over, s.bottom, s.settled)
    make_room(s)
    finish_round(setup, s, out, deck_out, locked)


@phase
def look_at_table(setup: Record, s: Rows) -> None:
    find_fits(setup, s)
    if setup.any_foresight:
        find_coming(setup, s)


@phase
def play_wave(setup: Record, s: Rows, out: RoundArrays) -> Mask:
    """Returns the lanes whose wave goes on in the next step."""
    choosing, paused = s.live, splat(False)
    s.weighed = False
    moves, few = 0, _FEW if count_lanes(choosing) > WIDTH // 2 else 0
    for number in each_of(1 if setup.draw == AFTER_CARD else setup.hand_size):
        choosing, moves = play_move(setup, s, out, choosing, number), number + 1
        if setup.any_ranking:  # such a bot looks at its pile
            collect(setup, s, out, number)
            s.weighed &= ~s.captures[number]
        if setup.replace == REPLACE_AT_ONCE:
            paused, choosing = paused | s.captures[number], choosing & ~s.captures[number]
        if setup.turn_limit:
            choosing &= s.laid < setup.turn_limit
        if count_lanes(choosing) <= few:
            break
    if any_lane(choosing):
        choosing &= has_another_move(setup, s, moves)
    if not setup.any_ranking:  # loops over lanes stall the vector work, so they come after it if they can
        for number in each_of(moves):
            collect(setup, s, out, number)
    if setup.replace == REPLACE_AT_ONCE:
        draw(setup, s, splat(False))
        refill(setup, s, paused)
        if setup.turn_limit:
            paused &= s.laid < setup.turn_limit
    return (choosing | paused) & (s.held > 0) & (setup.draw != AFTER_CARD)


@phase
def play_move(setup: Record, s: Rows, out: RoundArrays, choosing: Mask, number: int) -> Mask:
    """`number` counts the step's moves. Returns the lanes that laid a card."""
    places = setup.hand_size + 1 - number  # the prize may have made a hand one card larger
    choices = count_choices(setup, s, choosing, places) if rarely(wants_details(out)) else splat(0)
    choose_move(setup, s, choosing, places)
    attach(setup, s, take_from_hand(setup, s, places), number)
    if rarely(wants_details(out)):
        note_move(setup, s, choices, number)
    return s.moving


@phase
def has_another_move(setup: Record, s: Rows, moves: int) -> Mask:
    """*Look ahead*: a lane with no move left draws in this step, and does not spend the next one finding that out."""
    find_shown(setup, s, setup.hand_size + 1 - moves)
    return has_move(setup, s, s.jokers > 0)


@phase
def end_wave(setup: Record, s: Rows, wave_over: Mask) -> Mask:
    """Returns the lanes whose turn is over."""
    drawing, idle = wave_over & s.waved, wave_over & ~s.waved
    s.waved &= ~drawing
    draw(setup, s, drawing)
    if setup.replace != REPLACE_AT_END:
        refill(setup, s, wave_over)
        read_table(setup, s)
    cut_short = (s.top == s.bottom) & (setup.deck_out == OUT_AT_ONCE)
    if setup.wave_limit == 1:
        return idle | drawing & ~cut_short
    return idle | drawing & ~cut_short & (is_halted(setup, s, drawing) | is_stuck(setup, s))


@phase
def is_halted(setup: Record, s: Rows, drawing: Mask) -> Mask:
    """Count the wave, and say where a limit ends the turn."""
    halted = splat(False)
    if setup.wave_limit:
        s.waves += drawing
        halted = s.waves >= setup.wave_limit
    if setup.turn_limit:
        halted |= s.laid >= setup.turn_limit
    return halted


@phase
def end_turn(setup: Record, s: Rows, out: RoundArrays, ending: Mask) -> Mask:
    """Returns the lanes whose deck is out, or whose rollout is over."""
    if setup.replace == REPLACE_AT_END:
        refill(setup, s, ending)
        read_table(setup, s)
    take_prize(setup, s, ending)
    s.ran_out |= s.top == s.bottom
    deck_out = s.ran_out & (s.live if setup.deck_out == OUT_AT_ONCE else ending)
    if setup.deck_out == EQUAL_TURNS:
        deck_out &= next_seat(setup, s) == s.starter
    if setup.stuck == SWAP_HAND:
        for lane in lanes_in(ending & (s.laid == 0)):
            swap_hand(setup, s[lane], 0)
    count_turn(setup, s, out, ending | deck_out)
    return deck_out | pass_turn_on(setup, s, ending)


@phase
def rescue_tables(setup: Record, s: Rows, turn_over: Mask) -> Mask:
    """Where everyone has passed, apply the rescue. Returns the lanes that stay locked."""
    locked = turn_over & (s.passes == setup.players * setup.patience)
    if setup.stalemate == END_ROUND:
        return locked
    rescued = locked & (s.rescues < setup.max_rescues)
    for lane in lanes_in(rescued):
        rescue(setup, s[lane])
    return locked & ~rescued


@phase
def finish_round(setup: Record, s: Rows, out: RoundArrays, deck_out: Mask, locked: Mask) -> None:
    s.locked = locked
    s.live &= ~(deck_out | locked)
    for lane in lanes_in(deck_out | locked):
        one = s[lane]
        column = one.column
        out.end[column], out.rescues[column] = STALEMATE if one.locked else DECK_OUT, one.rescues
        for seat in upto(setup.players, SEATS):
            out.piles[seat, column], out.counts[seat, column] = one.piles[seat], one.counts[seat]
            one.piles[seat], one.counts[seat] = NO_CARDS, 0
        if rarely(wants_details(out)):
            note_round_end(setup, one, out)
