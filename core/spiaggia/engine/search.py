"""`search:N`: information-set Monte Carlo, with N simulations a decision.

A simulation deals the hidden cards again, which gives a *world*, makes a candidate move, and lets `careful` play
every seat until just past the mover's next turn. Its value is the mover's points, or its team's, less the others'
average. All candidates meet the same worlds, and after each *stage* the worse half of them drop out.
"""

from typing import NamedTuple

import numpy as np

from spiaggia.bots.search import SearchBot
from spiaggia.engine.card_sets import set_at
from spiaggia.engine.encoding import encode_all_as
from spiaggia.engine.jit.bits import each_member, has
from spiaggia.engine.jit.compiling import Array, Record, entry, phase, routine
from spiaggia.engine.jit.simd.cpu import WIDTH
from spiaggia.engine.lanes.rounds import roll_out
from spiaggia.engine.lanes.state import new_state
from spiaggia.engine.output.round_arrays import (
    BEACHES,
    FULL_SERIES,
    MOD_POINTS,
    SPECIALS,
    TIPI,
    RoundArrays,
    blank_round_arrays,
)
from spiaggia.engine.scalar.bots import choose_move, choose_random, choose_ranked, look_at_moves
from spiaggia.engine.scalar.fits import usual_fits
from spiaggia.engine.scalar.knowledge import sample_world
from spiaggia.engine.scalar.phases import lay, settle
from spiaggia.engine.scalar.position import (
    MOST_MOVES,
    POSITION,
    STOP,
    copy_position,
    corner_of,
    hand_card,
    includes,
    move_on,
    noticed,
    place_of,
)
from spiaggia.engine.scalar.rounds import finish_round, note_move, play_out, shuffle_deck, start_round
from spiaggia.engine.scalar.scoring import points
from spiaggia.engine.setup import OPTIONAL, PAIRS, SEARCHING, sides_in
from spiaggia.engine.streams import SEARCH, exactly_below, mix, start_stream, stream_key
from spiaggia.engine.support import Engine
from spiaggia.variants.variant import Variant

_BATCH = 512  # rollouts under way at once
_FEWEST_EACH = 4  # a small budget goes to fewer candidates
# Careful's own move starts ahead by this many points × √worlds, so that noise alone seldom displaces it.
_HEAD_START = 0.75


class Workspace(NamedTuple):
    rollout: Array  # the setup with `careful` in every seat
    lanes: Array | None  # None to roll out on the scalar engine
    worlds: Array
    out: RoundArrays
    moves: Array
    values: Array
    columns: Array  # each candidate's place among a world's columns of `out`
    stream: Array
    simulations: Array  # a running count


def new_workspace(variant: Variant, bot: SearchBot, engine: Engine) -> Workspace:
    return Workspace(
        encode_all_as(variant, bot.imagined),
        new_state() if engine is Engine.LANES else None,
        np.zeros(_BATCH, POSITION),
        blank_round_arrays(variant, _BATCH),
        np.zeros(MOST_MOVES, np.int64),
        np.zeros(MOST_MOVES, np.int64),
        np.zeros(MOST_MOVES, np.int64),
        np.zeros(4, np.uint16),
        np.zeros(1, np.int64),
    )


@phase
def _likeness(setup: Record, at: Record, move: int) -> int:
    """A key that is equal for moves that put the same figure on like corners of the same card."""
    card, corner = hand_card(at, at.seat, place_of(move)), corner_of(move)
    target = at.table[corner >> 2]
    any_joker = has(setup.joker_corners[target], corner & 3) and not has(setup.matches[target, card], corner & 3)
    changed_by_mod = includes(at.fits[corner >> 3] ^ usual_fits(at, corner >> 3), move)
    covered = 255 if any_joker else setup.corners[corner & 3, target]
    return changed_by_mod << 24 | setup.centres[card] << 16 | (corner >> 2) << 8 | covered


@phase
def _list_candidates(setup: Record, at: Record, work: Workspace, budget: int) -> int:
    """List one move of each likeness, with careful's choice first. Returns their number."""
    moves, likenesses = work.moves, work.values
    moves[0] = choose_ranked(work.rollout[0], at, 0)
    likenesses[0] = -1 if moves[0] == STOP else _likeness(setup, at, moves[0])
    listed = 1
    if setup.play == OPTIONAL and moves[0] != STOP:
        moves[1], likenesses[1], listed = STOP, -1, 2
    for pair in range(PAIRS):
        for index in each_member(noticed(at, pair)):
            move = move_on(pair, index)
            likeness, new = _likeness(setup, at, move), True
            for other in range(listed):
                new &= likenesses[other] != likeness
            if new:
                moves[listed], likenesses[listed] = move, likeness
                listed += 1
    return thin_out(work, listed, budget)


@phase
def thin_out(work: Workspace, listed: int, budget: int) -> int:
    """Drop candidates at random, but never the first, until the budget is enough. Returns how many are left."""
    while listed > max(min(2, budget), budget // _FEWEST_EACH):
        listed -= 1
        work.moves[1 + exactly_below(work.stream, listed)] = work.moves[listed]
    return listed


@routine
def _play_worlds(setup: Record, at: Record, work: Workspace, lanes: Array | None, candidates: int, worlds: int) -> None:
    """Play each candidate in `worlds` new worlds. `work.out` gets a column for each, world by world."""
    rollout, games = work.rollout[0], candidates * worlds
    for first in range(0, games, candidates):
        copy_position(rollout, work.worlds[first], at)
        sample_world(setup, at, work.worlds[first], work.stream)
        work.worlds[first].turns_left = setup.players + 1
        for candidate in range(candidates - 1, -1, -1):
            if candidate:
                copy_position(rollout, work.worlds[first + candidate], work.worlds[first])
            world = work.worlds[first + candidate]
            settle(rollout, world, None, lay(rollout, world, None, work.moves[candidate]))
    for candidate in range(candidates):
        work.columns[candidate] = candidate
    if lanes is None:
        for game in range(games):
            play_out(rollout, work.worlds[game], work.out, game)
    else:
        roll_out(rollout, lanes, work.worlds, games, work.out)


@routine
def add_values(
    setup: Record, chooser: int, work: Workspace, candidates: int, played: int, first: int, end: int
) -> None:
    """Add to each candidate's value its points in the worlds from `first` up to `end`.

    `played` is the number of candidates that `_play_worlds` had. Some may have dropped out since.
    """
    out, sides = work.out, sides_in(setup)
    for seat in range(setup.players):
        weight = sides - 1 if seat % sides == chooser % sides else -1
        for world in range(first, end):
            for candidate in range(candidates):
                column = world * played + work.columns[candidate]
                part, pile = out.parts[:, seat, column], set_at(out.piles, out.high_piles, seat, column)
                scored = points(setup, pile, part[TIPI], part[SPECIALS], part[FULL_SERIES], part[BEACHES])
                if setup.mod_count:
                    scored += out.modded[MOD_POINTS, seat, column]
                work.values[candidate] += weight * scored
    work.simulations[0] += candidates * (end - first)


@phase
def stage_worlds(candidates: int, budget: int) -> int:
    """The number of worlds in the next stage, which shares the budget with the later ones."""
    stages = 1
    while 1 << stages < candidates:
        stages += 1
    return max(1, budget // (stages * candidates))


@phase
def _total_worlds(candidates: int, budget: int) -> int:
    """The number of worlds in all the stages. It must halve as `choose_searched` does."""
    total = 0
    while 1 < candidates <= budget:
        worlds = stage_worlds(candidates, budget)
        total, budget, candidates = total + worlds, budget - worlds * candidates, candidates + 1 >> 1
    return total


@phase
def drop_worse_half(setup: Record, work: Workspace, candidates: int, own_move: int, worlds: int) -> int:
    """Move the better half to the front, and return their number. The earlier wins a tie."""
    kept, head_start = candidates + 1 >> 1, int(_HEAD_START * (sides_in(setup) - 1) * np.sqrt(worlds))
    moves, values, columns = work.moves, work.values, work.columns
    for rank in range(kept):
        best = rank
        for other in range(rank + 1, candidates):
            lead = values[other] - values[best] + head_start * ((moves[other] == own_move) - (moves[best] == own_move))
            if lead > 0:
                best = other
        moves[rank], moves[best] = moves[best], moves[rank]
        values[rank], values[best] = values[best], values[rank]
        columns[rank], columns[best] = columns[best], columns[rank]
    return kept


@routine
def choose_searched(setup: Record, at: Record, work: Workspace, key: int) -> int:
    budget = setup.simulations[setup.seat_bot[at.seat]]
    if not look_at_moves(setup, at, setup.seat_bot[at.seat]):
        return STOP
    if at.slipped:
        return choose_random(setup, at)
    for seat in range(setup.players):
        work.rollout[0].seat_memory[seat] = setup.seat_memory[at.seat]
    start_stream(work.stream, key)
    candidates = _list_candidates(setup, at, work, budget)
    own_move, seen = work.moves[0], 0
    for candidate in range(candidates):
        work.values[candidate] = 0
    # The worlds do not depend on which candidates are left. So if the lanes have room, all the stages play at once.
    listed, all_worlds = candidates, _total_worlds(candidates, budget)
    at_once = work.lanes is not None and 0 < listed * all_worlds <= WIDTH
    if at_once:
        _play_worlds(setup, at, work, work.lanes, listed, all_worlds)
    while 1 < candidates <= budget:
        worlds = stage_worlds(candidates, budget)
        if at_once:
            add_values(setup, at.seat, work, candidates, listed, seen, seen + worlds)
        else:
            for done in range(0, worlds, _BATCH // candidates):
                some = min(worlds - done, _BATCH // candidates)
                _play_worlds(setup, at, work, work.lanes, candidates, some)
                add_values(setup, at.seat, work, candidates, candidates, 0, some)
        budget -= worlds * candidates
        seen += worlds
        candidates = drop_worse_half(setup, work, candidates, own_move, seen)
    return work.moves[0]


@entry
def search_move(
    setups: Array, positions: Array, work: Workspace, seed: int, game: int, round_: int, decision: int
) -> int:
    """`decision` counts the round's decisions so far, by any seat."""
    return choose_searched(setups[0], positions[0], work, mix(stream_key(seed, game, round_, SEARCH), decision))


@entry
def play_rounds(
    setups: Array,
    positions: Array,
    work: Workspace,
    seed: int,
    first: int,
    columns: Array,
    round_: int,
    out: RoundArrays,
) -> None:
    """Like the scalar engine's `play_rounds`, for a line-up with search bots."""
    setup, at = setups[0], positions[0]
    for column in columns:
        shuffle_deck(setup, at, seed, first + column, round_)
        start_round(setup, at, out, column)
        settle(setup, at, None, True)
        decision = 0
        while not at.over:
            if setup.method[setup.seat_bot[at.seat]] == SEARCHING:
                move = search_move(setups, positions, work, seed, first + column, round_, decision)
            else:
                move = choose_move(setup, at)
            note_move(setup, at, move, out, column)
            settle(setup, at, None, lay(setup, at, None, move))
            decision += 1
        finish_round(setup, at, out, column)
