"""The course of detailed games, from their trails: how long turns and waits are, and when the winner leads.

During a round, a seat's points are those of its captures and prizes. Bonuses and mods count from the round's end.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint32, uint64

from spiaggia.engine.card_sets import CARD_SET, CARDS, NO_CARDS, card_number, just
from spiaggia.engine.jit.bits import all_below, each_member, either
from spiaggia.engine.jit.compiling import Array, Record, entry, hot_routine, phase
from spiaggia.engine.jit.simd.loops import each_of, upto
from spiaggia.engine.output.game_arrays import GameArrays, standings
from spiaggia.engine.output.round_arrays import GAINS_NOTED, MOVES, TURNS_NOTED, RoundArrays, bonus_progress
from spiaggia.engine.scalar.scoring import points
from spiaggia.engine.setup import SEATS, is_special, sides_in
from spiaggia.game.rules import SETTINGS

STAGES = 20  # into which a game's moves are cut, for the chart of the lead
_WORK = np.dtype(
    [
        *((name, np.int64, SEATS) for name in ("side", "last_move", "longest_wait")),  # by seat
        ("pile", CARD_SET, SEATS),
        *((name, np.int64, SEATS) for name in ("points", "banked")),  # by side: now, and before this round
        ("card_points", np.int64, CARDS),
        ("bonus_points", np.int64, (CARDS + 1, 2)),  # by `bonus_progress`
        # The moves at which the winner alternately takes the lead alone and loses it.
        ("changes", np.int64, SETTINGS["rounds"].high * (CARDS + 1) + 1),
    ]
)


class Course(NamedTuple):
    waits: Array  # [game]: the longest wait in moves, summed over seats and rounds
    decided: Array  # [game]: the moves gone when the winner took the lead for good; all, with joint winners
    full_turns: Array  # [game]: the turns that laid as many cards as turn_limit allows
    turn_lengths: Array  # turns by the cards laid in them, from 1
    wait_lengths: Array  # seats' rounds by their longest wait
    ahead: Array  # [stage]: the games in which the winner leads alone at its end


@phase
def _follow_turns(setup: Record, work: Record, trail: Array, turns: int, moves: int, game: int, found: Course) -> int:
    """Count one round's turns and waits. Returns the sum of each seat's longest wait."""
    for seat in range(SEATS):
        work.last_move[seat] = work.longest_wait[seat] = 0
    for turn in range(turns):
        seat, before = int64(trail[turn]) & 7, int64(trail[turn]) >> 3
        after = int64(trail[turn + 1]) >> 3 if turn + 1 < turns else moves
        found.turn_lengths[uint64(after - before)] += 1
        found.full_turns[game] += after - before == setup.turn_limit
        work.longest_wait[seat] = max(work.longest_wait[seat], before - work.last_move[seat])
        work.last_move[seat] = after
    waits = 0
    for seat in upto(setup.players, SEATS):
        longest = max(work.longest_wait[seat], moves - work.last_move[seat])
        found.wait_lengths[uint64(longest)] += 1
        waits += longest
    return waits


@phase
def _note_lead(work: Record, leads: bool, gone: int, changes: int) -> int:
    """Note a change of the lead, if any. Returns the number of changes, which is odd while the winner leads alone."""
    work.changes[uint64(changes)] = gone  # with no branch, which the CPU would mispredict
    return changes + (leads ^ changes & 1)


@phase
def _best_rival(work: Record, sides: int, winner: int) -> int:
    best = work.points[int64(winner == 0)]
    for side in upto(sides, SEATS):
        best = max(best, either(side == winner, best, work.points[side]))
    return best


@phase
def _gain(setup: Record, work: Record, seat: int, card: int) -> int:
    """Add a card to a seat's pile. Returns the points that it brings."""
    beach, series = bonus_progress(setup, work.pile[seat], card)
    work.pile[seat] |= just(card)
    return work.card_points[card] + work.bonus_points[series, beach]


@hot_routine
def _follow_gains(setup: Record, work: Record, trail: Array, winner: int) -> int:
    """Add up the points of up to 64 gains. Returns the set of those after which the winner leads alone."""
    ours, theirs, leading = work.points[winner], _best_rival(work, sides_in(setup), winner), 0
    for index in range(len(trail)):
        gain = int64(trail[index])
        side = work.side[gain & 7] & 7
        gained = _gain(setup, work, gain & 7, card_number(gain >> 16))
        work.points[side] = now = work.points[side] + gained
        ours, theirs = either(side == winner, now, ours), max(theirs, either(side == winner, theirs, now))
        if gained < 0:
            theirs = _best_rival(work, sides_in(setup), winner)
        leading |= (ours > theirs) << index
    return leading


@phase
def _note_changes(work: Record, trail: Array, leading: int, gone: int, changes: int) -> int:
    """Note each of these gains at which the lead changes. Returns the number of changes so far.

    `leading` is from `_follow_gains`, and the round starts after `gone` moves. XOR with the set shifted by one
    marks where it changes: 0111000 ^ 1110000 = 1001000.
    """
    turning = all_below(len(trail)) & (leading ^ (leading << 1 | changes & 1))
    for index in each_member(turning):
        work.changes[uint64(changes)] = gone + (int64(trail[index]) >> 3 & 0x1FFF)
        changes += 1
    return changes


@phase
def _note_stages(work: Record, changes: int, all_moves: int, ahead: Array) -> None:
    """Each change of the lead counts from the first stage that ends with its move, or later."""
    for change in range(changes):
        stage = uint32(max(work.changes[change] - 1, 0) * STAGES) // uint32(max(all_moves, 1))
        ahead[stage] += 1 - 2 * (change & 1)


@phase
def _prepare(setup: Record, work: Record, sides: int) -> None:
    for seat in each_of(setup.players):
        work.side[seat] = seat % sides
    for card in each_of(setup.cards):
        special = is_special(setup, card)
        work.card_points[card] = points(setup, just(card), 1 - special, special, 0, 0)
    for held in each_of(setup.cards + 1):
        for_series = setup.series_points if held > 0 and held % setup.series_size == 0 else 0
        work.bonus_points[held, 0], work.bonus_points[held, 1] = for_series, for_series + setup.photo_points


@hot_routine
def _follow_games(
    setup: Record, work: Record, rounds: RoundArrays, played: Array, scores: Array, winners: Array, found: Course
) -> None:
    """`winners` has each game's winning side. `found.ahead` gets each stage's rise from the one before."""
    sides = sides_in(setup)
    _prepare(setup, work, sides)
    for game in range(len(winners)):
        winner, gone, changes = winners[game] & 7, 0, 0
        for side in range(SEATS):
            work.banked[side] = work.points[side] = 0
        for round_ in range(len(scores)):
            details = rounds.details[round_, :, game]
            if not played[round_, game]:
                break
            trail = rounds.turn_trail[round_, :, game]
            found.waits[game] += _follow_turns(setup, work, trail, details[TURNS_NOTED], details[MOVES], game, found)
            for seat in range(SEATS):
                work.pile[seat] = NO_CARDS
            for first in range(0, details[GAINS_NOTED], 64):
                trail = rounds.gain_trail[round_, first : min(first + 64, details[GAINS_NOTED]), game]
                changes = _note_changes(work, trail, _follow_gains(setup, work, trail, winner), gone, changes)
            gone += details[MOVES]
            for seat in upto(setup.players, SEATS):
                work.banked[work.side[seat] & 7] += scores[round_, seat, game]
            for side in upto(sides, SEATS):
                work.points[side] = work.banked[side]
            changes = _note_lead(work, work.points[winner] > _best_rival(work, sides, winner), gone, changes)
        found.decided[game] = work.changes[changes - 1] if changes & 1 else gone
        _note_stages(work, changes, gone, found.ahead)


@entry
def _follow(
    setups: Array, work: Array, rounds: RoundArrays, played: Array, scores: Array, winners: Array, found: Course
) -> None:
    _follow_games(setups[0], work[0], rounds, played, scores, winners, found)


def follow_course(arrays: GameArrays) -> Course:
    games, longest = arrays.games, arrays.variant.most_moves + 1
    found = Course(*(np.zeros(size, np.int64) for size in (games, games, games, longest, longest, STAGES)))
    winners = standings(arrays.rules, arrays.totals)[:, :games].argmax(axis=0)
    _follow(arrays.setups, np.zeros(1, _WORK), arrays.rounds, arrays.played, arrays.scores, winners, found)
    return found._replace(ahead=found.ahead.cumsum())
