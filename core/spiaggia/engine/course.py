"""The course of detailed games, from their trails: how long turns and waits are, and when the winner leads.

During a round, a seat's points are those of its captures and prizes. Bonuses and mods count from the round's end.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spiaggia.bots.random import RandomBot
from spiaggia.engine.bits import bit
from spiaggia.engine.compiling import Array, Record, entry, phase
from spiaggia.engine.outcome import MOVES, OPENS_TURN, TRAIL_LENGTH
from spiaggia.engine.results import Results, standings
from spiaggia.engine.scalar.scoring import points_gained
from spiaggia.engine.setup import EMPTY, SEATS, encode
from spiaggia.engine.simd.loops import upto

STAGES = 20  # into which a game's moves are cut, for the chart of the lead
# The rows of the working memory: by seat, by side, and then lists. The changes are the moves at which the winner takes
# the lead alone and loses it, in turn.
_SIDE, _PILE, _LAST_MOVE, _LONGEST, _POINTS, _BEFORE, _OPENINGS, _GAINS, _CHANGES = range(9)


class Course(NamedTuple):
    waits: Array  # [game]: the longest wait in moves, summed over seats and rounds
    decided: Array  # [game]: the moves gone when the winner took the lead for good; all, with joint winners
    turn_lengths: Array  # turns by the cards laid in them, from 1
    wait_lengths: Array  # seats' rounds by their longest wait
    ahead: Array  # [stage]: the games in which the winner leads alone at its end


@phase
def _note_turns(trail: Array, entries: int, moves: int, players: int, work: Array, found: Course) -> int:
    """Count one round's turns and waits. Returns the sum of each seat's longest wait."""
    for seat in range(players):
        work[_LAST_MOVE, seat] = work[_LONGEST, seat] = 0
    turns = 0
    for index in range(entries):  # with no branch, since the CPU could not foresee it
        work[_OPENINGS, turns] = trail[index]
        turns += trail[index] >> 8 & OPENS_TURN != 0
    work[_OPENINGS, turns] = moves + 1 << 16
    for turn in range(turns):
        seat, before, after = (
            work[_OPENINGS, turn] >> 8 & 7,
            (work[_OPENINGS, turn] >> 16) - 1,
            (work[_OPENINGS, turn + 1] >> 16) - 1,
        )
        found.turn_lengths[after - before] += 1
        work[_LONGEST, seat] = max(work[_LONGEST, seat], before - work[_LAST_MOVE, seat])
        work[_LAST_MOVE, seat] = after
    waits = 0
    for seat in range(players):
        longest = max(work[_LONGEST, seat], moves - work[_LAST_MOVE, seat])
        found.wait_lengths[longest] += 1
        waits += longest
    return waits


@phase
def _note_lead(work: Array, sides: int, winner: int, gone: int, changes: int) -> int:
    """Returns the number of changes so far. It is odd while the winner leads alone."""
    rivals = 0
    for side in upto(sides, SEATS):
        rivals += work[_POINTS, side] >= work[_POINTS, winner]
    work[_CHANGES, changes] = gone
    return changes + ((rivals == 1) ^ changes & 1)


@phase
def _follow_gains(
    setup: Record, trail: Array, entries: int, work: Array, sides: int, winner: int, gone: int, changes: int
) -> int:
    """Add up one round's points as they come, after `gone` moves. Returns the number of changes of the lead."""
    for seat in range(setup.players):
        work[_PILE, seat] = 0
    gains = 0
    for index in range(entries):
        work[_GAINS, gains] = trail[index]
        gains += trail[index] & EMPTY == 0
    for gain in work[_GAINS, :gains]:
        seat, card = gain >> 8 & 7, gain & 63
        work[_POINTS, work[_SIDE, seat]] += points_gained(setup, work[_PILE, seat], card)
        work[_PILE, seat] |= bit(card)
        changes = _note_lead(work, sides, winner, gone + (gain >> 16), changes)
    return changes


@phase
def _note_stages(work: Array, changes: int, all_moves: int, ahead: Array) -> None:
    """Each change of the lead counts from the first stage that ends with its move, or later."""
    for change in range(changes):
        stage = max(work[_CHANGES, change] - 1, 0) * STAGES // max(all_moves, 1)
        ahead[stage] += -1 if change & 1 else 1


@entry
def _follow(
    setups: Array,
    trails: Array,
    details: Array,
    played: Array,
    scores: Array,
    winners: Array,
    work: Array,
    found: Course,
) -> None:
    """`winners` has each game's winning side. This leaves in `found.ahead` each stage's gain on the one before."""
    setup = setups[0]
    players, sides = setup.players, setup.teams if setup.teams else setup.players
    for seat in range(players):
        work[_SIDE, seat] = seat % sides
    for game in range(len(found.waits)):
        gone = changes = 0
        for side in range(sides):
            work[_BEFORE, side] = work[_POINTS, side] = 0
        for round_ in range(len(played)):
            if not played[round_, game]:
                break
            trail, entries = trails[round_, :, game], details[round_, TRAIL_LENGTH, game]
            found.waits[game] += _note_turns(trail, entries, details[round_, MOVES, game], players, work, found)
            changes = _follow_gains(setup, trail, entries, work, sides, winners[game], gone, changes)
            gone += details[round_, MOVES, game]
            for seat in range(players):
                work[_BEFORE, work[_SIDE, seat]] += scores[round_, seat, game]
            for side in range(sides):
                work[_POINTS, side] = work[_BEFORE, side]
            changes = _note_lead(work, sides, winners[game], gone, changes)
        found.decided[game] = work[_CHANGES, changes - 1] if changes & 1 else gone
        _note_stages(work, changes, gone, found.ahead)


def follow_course(results: Results) -> Course:
    games, longest, rounds = results.games, results.variant.most_moves + 1, results.rounds
    found = Course(*(np.zeros(size, np.int64) for size in (games, games, longest, longest, STAGES)))
    winners = standings(results.rules, results.totals)[:, :games].argmax(axis=0)
    work = np.zeros((_CHANGES + 1, results.rules.rounds * (rounds.trail.shape[1] + 2)), np.int64)
    setups = encode(replace(results.variant, mods=(), bots=(RandomBot(""),) * results.rules.players))  # for the points
    _follow(setups, rounds.trail, rounds.details, results.played, results.scores, winners, work, found)
    return found._replace(ahead=found.ahead.cumsum())
