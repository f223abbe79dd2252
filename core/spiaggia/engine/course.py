"""The course of detailed games, from their trails: how long turns and waits are, and when the winner leads.

During a round, a seat's points are those of its captures and prizes. Bonuses and mods count from the round's end.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numba import int64

from spiaggia.bots.random import RandomBot
from spiaggia.engine.bits import bit
from spiaggia.engine.compiling import Array, entry
from spiaggia.engine.outcome import IS_PRIZE, OPENS_TURN, TRAIL_LENGTH
from spiaggia.engine.results import Results, standings
from spiaggia.engine.scalar.scoring import points_gained
from spiaggia.engine.setup import EMPTY, SEATS, encode

STAGES = 20  # into which a game's moves are cut, for the chart of the lead
_PILE, _LAST_MOVE, _LONGEST, _POINTS, _BEFORE = range(5)  # the rows of the working memory


class Course(NamedTuple):
    waits: Array  # [game]: the longest wait in moves, summed over seats and rounds
    decided: Array  # [game]: the moves gone when the winner took the lead for good; all, with joint winners
    turn_lengths: Array  # turns by the cards laid in them, from 1
    wait_lengths: Array  # seats' rounds by their longest wait
    ahead: Array  # [stage]: the games in which the winner leads alone at its end


@entry
def _follow(
    setups: Array,
    trails: Array,
    lengths: Array,
    played: Array,
    scores: Array,
    finals: Array,
    work: Array,
    found: Course,
) -> None:
    """`finals` has each game's winning side, and its number of moves."""
    setup = setups[0]
    players, sides = setup.players, setup.teams if setup.teams else setup.players
    for game in range(len(found.waits)):
        winner, all_moves = finals[0, game], finals[1, game]
        gone = stage = 0
        leads = False
        for side in range(sides):
            work[_BEFORE, side] = work[_POINTS, side] = 0
        for round_ in range(len(played)):
            if not played[round_, game]:
                break
            laid = 0
            for seat in range(players):
                work[_PILE, seat] = work[_LONGEST, seat] = 0
                work[_LAST_MOVE, seat] = gone
            for index in range(lengths[round_, game] + 1):
                if index < lengths[round_, game]:
                    step = int64(trails[round_, index, game])
                    seat, card = step >> 8 & 7, step & 127
                    if not step & IS_PRIZE:
                        while stage < STAGES and gone * STAGES >= (stage + 1) * all_moves:
                            found.ahead[stage] += leads
                            stage += 1
                        if step & OPENS_TURN:
                            found.turn_lengths[laid] += 1
                            work[_LONGEST, seat] = max(work[_LONGEST, seat], gone - work[_LAST_MOVE, seat])
                            laid = 0
                        laid, gone = laid + 1, gone + 1
                        work[_LAST_MOVE, seat] = gone
                    if card == EMPTY:
                        continue
                    work[_POINTS, seat if seat < sides else seat % sides] += points_gained(
                        setup, work[_PILE, seat], card
                    )
                    work[_PILE, seat] |= bit(card)
                else:
                    for seat in range(players):
                        work[_BEFORE, seat % sides] += scores[round_, seat, game]
                    for side in range(sides):
                        work[_POINTS, side] = work[_BEFORE, side]
                led, rivals = leads, 0
                for side in range(sides):
                    rivals += work[_POINTS, side] >= work[_POINTS, winner]
                leads = rivals == 1
                found.decided[game] = found.decided[game] if led else gone
            found.turn_lengths[laid] += 1
            for seat in range(players):
                longest = max(work[_LONGEST, seat], gone - work[_LAST_MOVE, seat])
                found.waits[game] += longest
                found.wait_lengths[longest] += 1
        if not leads:
            found.decided[game] = gone
        for later in range(stage, STAGES):
            found.ahead[later] += leads


def follow_course(results: Results, moves: Array) -> Course:
    """`moves` has each game's number of them."""
    games, longest = results.games, results.variant.most_moves + 1
    found = Course(*(np.zeros(size, np.int64) for size in (games, games, longest, longest, STAGES)))
    winners = standings(results.rules, results.totals)[:, :games].argmax(axis=0)
    lengths, work = results.rounds.details[:, TRAIL_LENGTH].copy(), np.zeros((_BEFORE + 1, SEATS), np.int64)
    finals = np.array([winners, moves], np.int64)
    setups = encode(replace(results.variant, mods=(), bots=(RandomBot(""),) * results.rules.players))  # for the points
    _follow(setups, results.rounds.trail, lengths, results.played, results.scores, finals, work, found)
    found.turn_lengths[0] = 0
    return found
