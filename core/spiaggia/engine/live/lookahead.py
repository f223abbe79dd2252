"""Looking ahead, for Python bots. All of it starts from a copy of the position without the hidden cards."""

from __future__ import annotations

import functools
import threading
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from spiaggia.bots.observation import STOP, Move, Observation
from spiaggia.bots.roster import make_bot
from spiaggia.bots.search import SearchBot
from spiaggia.engine.encoding import encode_all_as
from spiaggia.engine.jit.compiling import Array
from spiaggia.engine.live.position_view import PositionView, move_coded
from spiaggia.engine.mods.faults import faults_explained
from spiaggia.engine.output.round_arrays import blank_round_arrays
from spiaggia.engine.scalar import imagining, stepping
from spiaggia.engine.scalar.position import POSITION
from spiaggia.engine.support import Engine
from spiaggia.errors import InputError, quoted
from spiaggia.game.arguments import whole_argument
from spiaggia.variants.variant import Variant

MAX_WORLDS = 100_000


def _setups(variant: Variant, name: str) -> Array:
    return _threads_setups(variant, name, threading.get_ident())


@functools.lru_cache(maxsize=256)
def _threads_setups(variant: Variant, name: str, _thread: int) -> Array:
    """The engine writes to a setup and its desk, so threads do not share one."""
    if not isinstance(name, str) or ".py:" in name or not ((bot := make_bot(name)).fast or isinstance(bot, SearchBot)):
        raise InputError(f"Name a built-in bot, such as 'careful', not {quoted(name)}.")
    return encode_all_as(variant, bot)


@dataclass(frozen=True, eq=False)
class ImaginedWorlds(PositionView):
    """Implements `Worlds`."""

    variant: Variant
    positions: Array
    totals: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, index: int) -> ImaginedWorlds:
        return replace(self, positions=self.positions[[index]])

    def _copies(self) -> Array:
        return self.positions.view(np.uint8).copy().view(POSITION)  # NumPy would copy field by field

    def apply(self, move: Move) -> ImaginedWorlds:
        card, slot, corner = (whole_argument(part, "A move's part") for part in move)
        worlds, setups, illegal = self._copies(), _setups(self.variant, "careful"), 0
        if Move(card, slot, corner) == STOP or (
            card >= 0 and 1 <= slot <= self.variant.rules.table_size and 1 <= corner <= 4
        ):
            with faults_explained(self.variant, None, [setups], self.positions):
                illegal = imagining.apply_move(setups, worlds, card, max(4 * slot + corner - 5, 0))
        if illegal >= 0:
            raise InputError(f"{tuple(move)} is not legal in world {illegal}. Choose among legal_moves().")
        return replace(self, positions=worlds)

    def roll_out(self, bot: str = "careful", turns: int | None = None) -> Array:
        setups, players = _setups(self.variant, bot), self.variant.rules.players
        if setups["simulations"].any():
            raise InputError("search is too slow to roll out with. Name a fast bot, such as 'careful'.")
        if turns is not None and not 1 <= whole_argument(turns, "turns") <= 10**6:
            raise InputError(f"turns must be from 1 up, or None for the whole round, not {quoted(turns)}.")
        out = blank_round_arrays(self.variant, 1)
        points = np.zeros((len(self), players), np.int64)
        with faults_explained(self.variant, None, [setups], self.positions):
            imagining.roll_out(setups, self._copies(), int(turns or 0), out, points)
        return points

    def legal_moves(self) -> list[Move]:
        if len(set(self.positions["seat"].tolist())) > 1:
            return []
        first, *others = (self[index].move_codes() for index in range(len(self)))
        return [move for move in first if all(move in other for other in others)]

    def observe(self) -> Observation:
        hands = tuple(self.hand(seat) for seat in range(1, self.variant.rules.players + 1))
        luck, draw_pile = Random(self.at["stream"].tobytes()), tuple(self.draw_pile())
        return self.observation(self.mover, hands=hands, draw_pile=draw_pile, totals=self.totals, random=luck)


@dataclass(frozen=True, eq=False)
class Looking:
    """Implements `Lookahead`."""

    variant: Variant
    hidden: Array  # the position, after `hide_from_mover`
    totals: tuple[int, ...]

    def sample(self, count: int, key: int) -> ImaginedWorlds:
        if not 1 <= whole_argument(count, "count") <= MAX_WORLDS:
            raise InputError(f"Sample from 1 to {MAX_WORLDS:,} worlds at a time, not {quoted(count)}.")
        worlds = np.zeros(int(count), POSITION)
        imagining.deal_again(_setups(self.variant, "random"), self.hidden, worlds, np.zeros(4, np.uint16), key)
        return ImaginedWorlds(self.variant, worlds, self.totals)

    def ask(self, bot: str, key: int) -> Move:
        setups, view = _setups(self.variant, bot), ImaginedWorlds(self.variant, self.hidden.copy(), self.totals)
        view.at["stream"] = np.array([key], "<i8").view("<u2")
        if isinstance(searcher := make_bot(bot), SearchBot):
            from spiaggia.engine import search

            work = search.new_workspace(self.variant, searcher, Engine.SCALAR)
            with faults_explained(self.variant, None, [work.rollout], self.hidden):
                code = search.search_move(setups, view.positions, work, key, 0, 0, 0)
        else:
            code = stepping.fast_move(setups, view.positions)
        return move_coded(code, view.move_codes())
