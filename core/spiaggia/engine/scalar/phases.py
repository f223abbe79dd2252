"""The rules of a round, a phase to a function. `lanes/phases.py` has the same phases under the same names.

`lay` says whether the wave is over. If it is, and after `deal`, `settle` carries out the draws, passes and rescues
that follow from the rules, until a player has a legal move or the round is over. Each phase reports what it does
to `log`, unless that is None.
"""

from numba import int64

from spiaggia.engine.card_sets import NO_CARDS, each_card, just, just_if
from spiaggia.engine.jit.bits import bit, count, has, lowest, safe_shift, without_byte, without_lowest
from spiaggia.engine.jit.compiling import Record, hot_routine, phase, routine
from spiaggia.engine.jit.simd.loops import rarely, upto
from spiaggia.engine.output.round_arrays import BY_MOD, DECK_OUT, STALEMATE, turn_counts
from spiaggia.engine.scalar.deck import check_deck, copy_under, put_under, ring_place, take, top_eight
from spiaggia.engine.scalar.events import Kind, Log, tell, tell_at, tell_transfer
from spiaggia.engine.scalar.fits import find_legal, find_matches, usual_fits
from spiaggia.engine.scalar.hooks import AFTER_CAPTURE, AFTER_DEAL, AFTER_MOVE, AFTER_TURN, BEFORE_TURN, let_mods_act
from spiaggia.engine.scalar.knowledge import forget_lacks, note_face_down, note_face_up, note_stuck
from spiaggia.engine.scalar.position import (
    EVERY_SLOT,
    STOP,
    add_to_hand,
    can_move,
    corner_of,
    free_corners,
    hand_card,
    hand_set,
    includes,
    noticed,
    place_of,
)
from spiaggia.engine.setup import (
    AFTER_CARD,
    EMPTY,
    END_ROUND,
    EQUAL_TURNS,
    OUT_AT_ONCE,
    PAIRS,
    PLACES,
    REDEAL_TABLE,
    REPLACE_AT_END,
    REPLACE_AT_ONCE,
    SWAP_HAND,
    TO_PILE,
    pairs_in,
)


@phase
def deal(setup: Record, at: Record, starter: int) -> None:
    """Start a round from the shuffled cards in `at.deck`. `settle` comes next."""
    clear_turn(at)
    at.over = at.end = at.ran_out = at.closing = 0
    at.passes = at.rescues = at.skips = at.turns_left = 0
    at.earned = at.spent = at.longest_turn = 0
    at.prized = at.shown = at.discards = NO_CARDS
    at.free = at.waved = at.top = 0
    at.bottom = at.recycled = at.settled = setup.cards
    at.seat = at.starter = starter
    at.due = AFTER_DEAL
    for _ in range(setup.players):
        seat = at.seat
        at.hands[seat] = at.sizes[seat] = at.counts[seat] = 0
        at.piles[seat] = at.known[seat] = NO_CARDS
        if setup.deducing:
            forget_lacks(at, seat)
        draw_what_there_is(setup, at, None)
        next_seat(setup, at)
    refill(setup, at, None)


@phase
def clear_turn(at: Record) -> None:
    at.laid = at.power = 0
    at.waves = at.captures = at.halted = 0


@phase
def next_seat(setup: Record, at: Record) -> None:
    at.seat = at.seat + 1 if at.seat + 1 < setup.players else 0


@phase
def attach(setup: Record, at: Record, log: Log, move: int) -> None:
    place, corner, seat = place_of(move), corner_of(move), at.seat
    card, pair = hand_card(at, seat, place), corner >> 3
    fits = includes(at.fits[pair], move)
    earned, spent = setup.joker_power & fits & includes(at.jokers & at.matches[pair], move), 1 - fits
    if log is not None:
        tell_at(log, Kind.MOVE, seat, fits & ~includes(usual_fits(at, pair), move), earned - spent)
        tell_transfer(log, Kind.TO_CORNER, seat, card, corner)
    at.power += earned - spent
    at.earned += earned
    at.spent += spent
    at.attached[corner] = card
    note_face_up(setup, at, card)
    at.free &= ~bit(corner)
    at.hands[seat] = without_byte(at.hands[seat], place)
    at.sizes[seat] -= 1
    at.jokers = without_byte(at.jokers, place)
    for pair in upto(pairs_in(setup), PAIRS):
        at.matches[pair] = without_byte(at.matches[pair], place)
    at.laid += 1
    at.waved = 1
    at.halted = at.laid == setup.turn_limit


@phase
def tell_capture(setup: Record, at: Record, log: Log, slot: int) -> None:
    if log is not None and not free_corners(at, slot):
        fate = Kind.OUT_OF_PLAY if not setup.recycle else Kind.TO_DISCARDS if setup.reshuffle else Kind.TO_DECK
        tell_transfer(log, Kind.TO_PILE, at.seat, at.table[slot], 0)
        for corner in range(4):
            if has(setup.open_corners[at.table[slot]], corner):
                tell_transfer(log, fate, at.seat, at.attached[4 * slot + corner], 0)


@phase
def capture(at: Record, slot: int) -> int:
    """Take the card in `slot` if its corners are full. Returns 1 if so, else 0. A branch would be mispredicted."""
    full = int64(free_corners(at, slot) == 0)
    at.piles[at.seat] |= just_if(full, at.table[slot])
    at.table[slot] |= full * EMPTY
    at.captures += full
    return full


@phase
def finish_move(setup: Record, at: Record, slot: int) -> None:
    """Capture, and recycle. The four attached cards are always copied, but count only if `bottom` moves past them."""
    full = capture(at, slot)
    copy_under(at, slot)
    at.bottom += 4 * full * setup.recycle


@routine
def finish_unusual_move(setup: Record, at: Record, log: Log, corner: int) -> None:
    """The slower form of `finish_move`, for variants with mods, reshuffles or lacking corners."""
    if has(setup.hooks, AFTER_MOVE):
        let_mods_act(setup, at, log, AFTER_MOVE, int64(at.attached[corner]), (corner >> 2) + 1, (corner & 3) + 1, 0)
    capture_unusually(setup, at, log, corner >> 2)


@phase
def recycle_attached(setup: Record, at: Record, slot: int, corners: int) -> None:
    for covered in range(4):
        if setup.recycle and has(corners, covered):
            if setup.reshuffle:
                at.discards |= just(at.attached[4 * slot + covered])
            else:
                put_under(at, None, at.attached[4 * slot + covered])


@phase
def capture_unusually(setup: Record, at: Record, log: Log, slot: int) -> None:
    card = int64(at.table[slot])
    if not capture(at, slot):
        return
    recycle_attached(setup, at, slot, setup.open_corners[card])
    check_deck(at, log)
    if has(setup.hooks, AFTER_CAPTURE):
        let_mods_act(setup, at, log, AFTER_CAPTURE, card, slot + 1, 0, 0)


@phase
def draw_what_there_is(setup: Record, at: Record, log: Log) -> None:
    seat = at.seat
    drawn = max(0, min(setup.hand_size - at.sizes[seat], at.bottom - at.top))
    if log is not None and drawn:
        tell(log, Kind.DRAW, seat, 0)
        for index in range(at.top, at.top + drawn):
            tell_transfer(log, Kind.TO_HAND, seat, at.deck[ring_place(index)], 0)
    at.hands[seat] |= (top_eight(at) & (1 << 8 * drawn) - 1) << safe_shift(8 * at.sizes[seat])
    at.sizes[seat] += drawn
    at.top += drawn


@phase
def draw(setup: Record, at: Record, log: Log) -> None:
    """Draw up to the hand size, or what there is."""
    draw_what_there_is(setup, at, log)
    if at.top == at.bottom:
        check_deck(at, log)
        draw_what_there_is(setup, at, log)  # from the reshuffled deck, if there is one
        check_deck(at, log)


@phase
def fill_slot(setup: Record, at: Record, log: Log, slot: int) -> None:
    card = take(at)
    tell_transfer(log, Kind.TO_SLOT, at.seat, card, slot)
    at.table[slot] = card
    note_face_up(setup, at, card)
    at.free |= int64(setup.open_corners[card]) << 4 * slot
    check_deck(at, log)


@phase
def refill(setup: Record, at: Record, log: Log) -> None:
    """Fill the empty slots, lowest first. Only an empty slot has no free corner."""
    halves = at.free | at.free >> 2  # two folds OR each slot's four bits into its lowest
    empty = ~(halves | halves >> 1) & EVERY_SLOT & (1 << 4 * setup.table_size) - 1
    while empty and at.top < at.bottom:
        tell(log, Kind.REFILL, at.seat, 0)
        fill_slot(setup, at, log, lowest(empty) >> 2)
        empty = without_lowest(empty)


@phase
def take_prize(setup: Record, at: Record, log: Log) -> bool:
    if not (0 < setup.prize_at <= at.laid and at.top < at.bottom):
        return False
    if setup.prize_to != TO_PILE and at.sizes[at.seat] == PLACES:  # which only a mod's draws lead to
        return False
    card = take(at)
    tell(log, Kind.PRIZE, at.seat, at.laid)
    if setup.prize_to == TO_PILE:
        tell_transfer(log, Kind.TO_PILE, at.seat, card, 0)
        at.piles[at.seat] |= just(card)
        at.prized |= just(card)
        note_face_up(setup, at, card)
    else:
        tell_transfer(log, Kind.TO_HAND, at.seat, card, 0)
        add_to_hand(at, at.seat, card)
    check_deck(at, log)
    return True


@phase
def count_turn(at: Record, prize: bool) -> None:
    at.counts[at.seat] += turn_counts(at.laid, prize)
    at.longest_turn = max(at.longest_turn, at.laid)


@phase
def pass_turn_on(setup: Record, at: Record, log: Log) -> bool:
    """Returns whether the turn came back to the starter."""
    at.passes = 0 if at.laid else at.passes + 1
    clear_turn(at)
    at.turns_left -= 1
    next_seat(setup, at)
    came_back = at.seat == at.starter
    while at.skips:
        tell(log, Kind.SKIPPED, at.seat, 0)
        at.skips -= 1
        next_seat(setup, at)
        came_back |= at.seat == at.starter
    return came_back


@phase
def end_round(at: Record, log: Log, end: int) -> None:
    tell(log, Kind.END, at.seat, end)
    at.over, at.end = 1, end


@phase
def clear_slot(setup: Record, at: Record, log: Log, slot: int) -> None:
    """Put the slot's card under the deck, and then those attached to it. `fill_slot` must follow."""
    put_under(at, log, at.table[slot])
    for corner in range(4):
        if has(setup.open_corners[at.table[slot]] & ~free_corners(at, slot), corner):
            put_under(at, log, at.attached[4 * slot + corner])
    at.free &= ~(15 << 4 * slot)


@phase
def redeal_table(setup: Record, at: Record, log: Log) -> None:
    tell(log, Kind.REDEAL_TABLE, at.seat, 0)
    for slot in range(setup.table_size):
        clear_slot(setup, at, log, slot)
    for slot in range(setup.table_size):
        fill_slot(setup, at, log, slot)


@hot_routine
def swap_hand(setup: Record, at: Record, log: Log) -> None:
    """Swap the mover's hand. The deck's size does not change, so it cannot run out."""
    if setup.watching:
        note_face_down(setup, at, at.seat)
    hand = hand_set(at, at.seat)
    at.hands[at.seat] = at.sizes[at.seat] = 0
    for given in each_card(hand):
        put_under(at, log, given)
        card = take(at)
        tell_transfer(log, Kind.TO_HAND, at.seat, card, 0)
        add_to_hand(at, at.seat, card)
    at.recycled = at.bottom


@routine
def rescue(setup: Record, at: Record, log: Log) -> None:
    at.rescues += 1
    at.passes = 0
    if setup.stalemate == REDEAL_TABLE:
        redeal_table(setup, at, log)
        return
    tell(log, Kind.SWAP_HANDS, at.seat, 0)
    for _ in range(setup.players):
        swap_hand(setup, at, log)
        next_seat(setup, at)


@phase
def is_cut_short(setup: Record, at: Record) -> bool:
    return at.ran_out != 0 and setup.deck_out == OUT_AT_ONCE


@phase
def end_wave(setup: Record, at: Record, log: Log) -> None:
    at.waved = 0
    at.waves += 1
    at.halted |= at.waves == setup.wave_limit
    if not at.closing:
        draw(setup, at, log)
        if setup.replace != REPLACE_AT_END:
            refill(setup, at, log)
    if at.closing or is_cut_short(setup, at):
        count_turn(at, False)
        end_round(at, log, BY_MOD if at.closing else DECK_OUT)


@phase
def tell_limit(setup: Record, at: Record, log: Log) -> None:
    if log is not None and at.laid:
        if at.laid == setup.turn_limit:
            tell_at(log, Kind.LIMIT, at.seat, 0, at.laid)
        elif at.waves == setup.wave_limit:
            tell_at(log, Kind.LIMIT, at.seat, 1, at.waves)


@phase
def end_turn(setup: Record, at: Record, log: Log) -> None:
    tell_limit(setup, at, log)
    tell(log, Kind.TURN_OVER, at.seat, 0)
    if setup.deducing:
        note_stuck(setup, at)
    refill(setup, at, log)
    if not at.laid:
        tell(log, Kind.PASS, at.seat, 0)
        if setup.stuck == SWAP_HAND:
            tell(log, Kind.SWAP_HAND, at.seat, 0)
            swap_hand(setup, at, log)
    count_turn(at, take_prize(setup, at, log))
    if has(setup.hooks, AFTER_TURN) and not is_cut_short(setup, at):
        let_mods_act(setup, at, log, AFTER_TURN, 0, 0, 0, 0)
    hand_over(setup, at, log)


@phase
def hand_over(setup: Record, at: Record, log: Log) -> None:
    """Begin the next turn, or end the round."""
    came_back = pass_turn_on(setup, at, log)
    if at.closing:
        end_round(at, log, BY_MOD)
    elif (at.ran_out and (came_back or setup.deck_out != EQUAL_TURNS)) or at.turns_left == 0:
        end_round(at, log, DECK_OUT)
    elif at.passes == setup.players * setup.patience and not at.ran_out:
        if setup.stalemate == END_ROUND or at.rescues == setup.max_rescues:
            end_round(at, log, STALEMATE)
        else:
            rescue(setup, at, log)
    if not at.over:
        tell(log, Kind.TURN, at.seat, 0)
        at.due = BEFORE_TURN * has(setup.hooks, BEFORE_TURN)


@phase
def open_play(setup: Record, at: Record, log: Log) -> None:
    """Call the hook that is due before a turn's first decision."""
    if has(setup.hooks, at.due):
        let_mods_act(setup, at, log, at.due, 0, 0, 0, 0)
    finish_opening(setup, at, log)


@phase
def finish_opening(setup: Record, at: Record, log: Log) -> None:
    at.due = BEFORE_TURN * (at.due == AFTER_DEAL and has(setup.hooks, BEFORE_TURN))
    if at.closing or is_cut_short(setup, at):
        at.due = 0
        end_round(at, log, BY_MOD if at.closing else DECK_OUT)


@phase
def resolve(setup: Record, at: Record, log: Log) -> bool:
    """A wave is over: draw, or end the turn if it had no move. Returns whether the next wave is over as well."""
    if at.waved:
        end_wave(setup, at, log)
    elif at.due:
        open_play(setup, at, log)
    else:
        end_turn(setup, at, log)
    return start_wave(setup, at, log)


@phase
def start_wave(setup: Record, at: Record, log: Log) -> bool:
    """Returns whether the wave is over before it begins."""
    if rarely(at.due != 0):
        return True
    at.settled = at.bottom
    find_matches(setup, at)
    find_legal(setup, at, log)
    return not (at.over or can_move(at))


@phase
def tell_lapses(at: Record, log: Record) -> bool:
    """Returns whether the mover has overlooked every move."""
    missed = seen = 0
    for pair in range(PAIRS):
        missed += count(at.legal[pair] & ~noticed(at, pair))
        seen |= noticed(at, pair)
    if missed:
        tell_at(log, Kind.OVERLOOKED, at.seat, int64(not seen), missed)
    if at.slipped and seen:
        tell(log, Kind.SLIP, at.seat, 0)
    return not seen


@phase
def lay(setup: Record, at: Record, log: Log, move: int) -> bool:
    """Make a legal move. Returns whether the wave is over."""
    if log is not None and tell_lapses(at, log):
        return True
    if move == STOP:
        tell(log, Kind.STOP, at.seat, 0)
        return True
    corner = corner_of(move)
    attach(setup, at, log, move)
    tell_capture(setup, at, log, corner >> 2)
    if setup.unusual:
        finish_unusual_move(setup, at, log, corner)
    else:
        finish_move(setup, at, corner >> 2)
    return continue_wave(setup, at, log, corner >> 2)


@phase
def continue_wave(setup: Record, at: Record, log: Log, slot: int) -> bool:
    """After a move on `slot`. Returns whether the wave is over."""
    if setup.replace == REPLACE_AT_ONCE and at.table[slot] & EMPTY and not at.closing:
        refill(setup, at, log)
        find_matches(setup, at)
    if setup.draw == AFTER_CARD or at.closing or is_cut_short(setup, at):
        return True
    find_legal(setup, at, log)
    return not can_move(at)


@hot_routine
def settle(setup: Record, at: Record, log: Log, wave_over: bool) -> None:
    """Play on until a player has a move to choose, or the round is over."""
    while wave_over:
        wave_over = resolve(setup, at, log)
