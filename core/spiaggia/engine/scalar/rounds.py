"""Whole rounds on the scalar engine."""

from numba import int64

from spiaggia.engine.card_sets import NO_CARDS, first_card, just, set_at, store_set
from spiaggia.engine.jit.bits import count
from spiaggia.engine.jit.compiling import Array, Record, entry, hot_routine, phase, routine
from spiaggia.engine.output.round_arrays import (
    BLIND,
    BLOCKING_CARDS,
    CHOICES,
    DECISIONS,
    EARNED,
    FORCED,
    GAINS_NOTED,
    LONGEST_TURN,
    MOD_POINTS,
    MOVES,
    PRIZED,
    SPENT,
    STALEMATE,
    STOLEN,
    TOTAL_BEFORE,
    TURNS_NOTED,
    RoundArrays,
    note_blocking_figures,
    note_gain,
    note_turn,
    wants_details,
)
from spiaggia.engine.scalar.bots import choose_move
from spiaggia.engine.scalar.hooks import let_mods_score
from spiaggia.engine.scalar.phases import deal, lay, settle
from spiaggia.engine.scalar.position import (
    MEMO,
    STOP,
    corner_of,
    count_choices,
    free_corners,
    hand_set,
    start_rules_streams,
)
from spiaggia.engine.scalar.questions import desk_of
from spiaggia.engine.scalar.scoring import pile_parts
from spiaggia.engine.setup import SEATS
from spiaggia.engine.streams import BOTS, DEAL, RULES, shuffle, start_stream, stream_key


@phase
def shuffle_deck(setup: Record, at: Record, seed: int, game: int, round_: int) -> None:
    start_stream(at.stream, stream_key(seed, game, round_, DEAL))
    shuffle(at.stream, at.deck, at.spare, setup.cards)
    start_stream(at.stream, stream_key(seed, game, round_, BOTS))
    at.game, at.round = game, round_
    if setup.unusual:
        start_rules_streams(setup, at, stream_key(seed, game, round_, RULES))


@routine
def start_round(setup: Record, at: Record, out: RoundArrays, column: int) -> None:
    deal(setup, at, out.starter[column] & 7)
    for seat in range(setup.players if setup.mod_count else 0):
        at.totals[seat], at.mod_points[seat], at.stolen[seat] = out.modded[TOTAL_BEFORE, seat, column], 0, 0
    at.washes, at.banked, at.appraised_at = 0, NO_CARDS, 0
    for mod in range(setup.mod_count):
        for index in range(MEMO):
            at.memos[mod, index] = 0
        for seat in range(SEATS):
            at.secrets[mod, seat], at.secret_bounds[mod, seat] = -1, 0
    if wants_details(out):
        for seat in range(setup.players):
            store_set(out.opening, out.high_opening, seat, column, hand_set(at, seat))


@phase
def _note_gain(out: RoundArrays, column: int, seat: int, card: int) -> None:
    note_gain(out, column, out.details[GAINS_NOTED, column], out.details[MOVES, column], seat, card)
    out.details[GAINS_NOTED, column] += 1


@routine
def _note_prize(at: Record, out: RoundArrays, column: int) -> None:
    """Note any prize that went to a pile since the last decision. It counts for the last mover, even if stolen."""
    prize = at.prized & ~set_at(out.details, out.high_details, PRIZED, column)
    if prize:
        last_turn = int64(out.turn_trail[out.details[TURNS_NOTED, column] - 1, column])
        _note_gain(out, column, last_turn & 7, first_card(prize))
    store_set(out.details, out.high_details, PRIZED, column, at.prized)


@routine
def _note_move(setup: Record, at: Record, move: int, out: RoundArrays, column: int) -> None:
    _note_prize(at, out, column)
    choices, slot = count_choices(setup, at), corner_of(move) >> 2
    out.details[DECISIONS, column] += 1
    out.details[CHOICES, column] += choices
    out.details[FORCED, column] += choices == 1
    if move == STOP:
        return
    if at.laid == 0:
        note_turn(out, column, out.details[TURNS_NOTED, column], out.details[MOVES, column], at.seat)
        out.details[TURNS_NOTED, column] += 1
    out.details[MOVES, column] += 1
    if count(free_corners(at, slot)) == 1:
        _note_gain(out, column, at.seat, at.table[slot])


@phase
def note_move(setup: Record, at: Record, move: int, out: RoundArrays, column: int) -> None:
    if wants_details(out):
        _note_move(setup, at, move, out, column)


@routine
def finish_round(setup: Record, at: Record, out: RoundArrays, column: int) -> None:
    if setup.mod_count:
        let_mods_score(setup, at)
        for seat in range(setup.players):
            out.modded[MOD_POINTS, seat, column] = at.mod_points[seat]
            out.modded[STOLEN, seat, column] = at.stolen[seat]
    if setup.desk:
        out.modded[BLIND, 0, column], desk_of(setup).blind = desk_of(setup).blind, 0
    out.end[column], out.rescues[column] = at.end, at.rescues
    for seat in range(setup.players):
        store_set(out.piles, out.high_piles, seat, column, at.piles[seat])
        out.counts[seat, column] = at.counts[seat]
        for part, amount in enumerate(pile_parts(setup, at.piles[seat])):
            out.parts[part, seat, column] = amount
    if wants_details(out):
        out.details[EARNED, column], out.details[SPENT, column] = at.earned, at.spent
        out.details[LONGEST_TURN, column] = at.longest_turn
        _note_prize(at, out, column)
        store_set(out.details, out.high_details, PRIZED, column, at.prized | at.banked)
        if at.end == STALEMATE:
            blocking = NO_CARDS
            for slot in range(setup.table_size):
                blocking |= just(at.table[slot])
                note_blocking_figures(setup, out.details, column, at.table[slot], free_corners(at, slot))
            store_set(out.details, out.high_details, BLOCKING_CARDS, column, blocking)


@hot_routine
def play_out(setup: Record, at: Record, out: RoundArrays, column: int) -> None:
    """Let the fast bots play until the round is over, or the rollout stops."""
    while not at.over:
        move = choose_move(setup, at)
        note_move(setup, at, move, out, column)
        if lay(setup, at, None, move):
            settle(setup, at, None, True)
    finish_round(setup, at, out, column)


@entry
def play_rounds(
    setups: Array, positions: Array, seed: int, first: int, columns: Array, round_: int, out: RoundArrays
) -> None:
    """Play one round of some games. Column 0 of `out` is game number `first`."""
    setup, at = setups[0], positions[0]
    for column in columns:
        shuffle_deck(setup, at, seed, first + column, round_)
        start_round(setup, at, out, column)
        settle(setup, at, None, True)
        play_out(setup, at, out, column)
