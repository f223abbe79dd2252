"""For each hook, the function that the engine calls. A mod's own function is compiled into it.

`fits` and `allows` are asked about many moves in one call, so that a short one costs a few instructions a move.
`hand` lists the cards to ask about.
"""

from collections.abc import Callable
from typing import Any

from numba import int64

from spiaggia.engine.jit.bits import EVERY_BYTE, each_member
from spiaggia.engine.jit.compiling import Record
from spiaggia.engine.mods.game import add_mod_points
from spiaggia.engine.scalar.position import card_at
from spiaggia.engine.setup import PAIRS
from spiaggia.mods.hooks import Hook

Driver = Callable[[Record, Record, Record, int, int, int, int], int]


def driver_for(hook: Hook, function: Any, make_game: Any) -> Driver:
    def fits(setup: Record, at: Record, log: Record, mod: int, hand: int, size: int, _: int) -> int:
        game = make_game(setup, at, log, mod)
        for slot in range(setup.table_size):
            if at.free >> 4 * slot & 15:
                usual, answers = at.fits[slot >> 1] >> 4 * (slot & 1), 0
                for place in range(size):
                    card = card_at(hand, place)
                    for corner in range(4):  # covered ones too, which costs less than asking which are free
                        move = 8 * place + corner
                        answer = function(game, card, slot + 1, corner + 1, usual >> move & 1 != 0)
                        answers |= int64(bool(answer)) << move
                # XOR with the differences replaces only this slot's half of each byte.
                at.fits[slot >> 1] ^= ((usual ^ answers) & 15 * EVERY_BYTE) << 4 * (slot & 1)
        return 0

    def allows(setup: Record, at: Record, log: Record, mod: int, hand: int, _: int, __: int) -> int:
        game = make_game(setup, at, log, mod)
        for pair in range(PAIRS):
            allowed = 0
            for move in each_member(at.legal[pair]):
                card, slot = card_at(hand, move >> 3), 2 * pair + (move >> 2 & 1)
                allowed |= int64(bool(function(game, card, slot + 1, (move & 3) + 1))) << move
            at.legal[pair] = allowed
        return 0

    def with_game_alone(setup: Record, at: Record, log: Record, mod: int, _: int, __: int, ___: int) -> int:
        function(make_game(setup, at, log, mod))
        return 0

    def after_move(setup: Record, at: Record, log: Record, mod: int, card: int, slot: int, corner: int) -> int:
        function(make_game(setup, at, log, mod), card, slot, corner)
        return 0

    def after_capture(setup: Record, at: Record, log: Record, mod: int, card: int, _: int, __: int) -> int:
        function(make_game(setup, at, log, mod), card)
        return 0

    def score(setup: Record, at: Record, log: Record, mod: int, seat: int, _: int, __: int) -> int:
        points = int64(function(make_game(setup, at, log, mod), seat))
        add_mod_points(setup, at, seat - 1, points)
        return points

    return {
        Hook.FITS: fits,
        Hook.ALLOWS: allows,
        Hook.AFTER_DEAL: with_game_alone,
        Hook.AFTER_MOVE: after_move,
        Hook.AFTER_CAPTURE: after_capture,
        Hook.AFTER_TURN: with_game_alone,
        Hook.SCORE: score,
        Hook.BEFORE_TURN: with_game_alone,
    }[hook]
