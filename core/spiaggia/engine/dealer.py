"""Whole games on either engine. Each engine is imported only when it is used."""

import functools
from collections.abc import Callable

import numpy as np

from spiaggia.engine.encoding import encode
from spiaggia.engine.mods.faults import faults_explained
from spiaggia.engine.output.game_arrays import GameArrays
from spiaggia.engine.scalar.position import POSITION
from spiaggia.engine.support import Engine
from spiaggia.mods.loops import CHECK, holding
from spiaggia.variants.variant import Variant


class Dealer:
    """Plays batches of one variant's games. It owns its working memory, so each thread needs its own."""

    def __init__(self, variant: Variant, seed: int, engine: Engine) -> None:
        self.variant, self.seed, self.engine = variant, seed, engine
        self.setups = encode(variant)
        self._all_setups, self._positions = [self.setups], np.zeros(1, POSITION)

    @functools.cached_property
    def _play_rounds(self) -> Callable[..., None]:
        if self.variant.searchers:
            from spiaggia.engine import search

            self.workspace = search.new_workspace(self.variant, self.variant.searchers[0], self.engine)
            self._all_setups.append(self.workspace.rollout)
            return functools.partial(search.play_rounds, self.setups, self._positions, self.workspace)
        if self.engine is Engine.LANES:
            from spiaggia.engine.lanes.rounds import play_rounds as on_lanes
            from spiaggia.engine.lanes.state import new_state

            return functools.partial(on_lanes, self.setups, new_state())
        from spiaggia.engine.scalar.rounds import play_rounds

        return functools.partial(play_rounds, self.setups, self._positions)

    def play(
        self, first: int, games: int, detailed: bool = False, check: Callable[[], None] = lambda: None
    ) -> GameArrays:
        """Games count from 0. `check` is called often, and may raise to stop early."""
        arrays = GameArrays(self.variant, first, games, detailed, self.setups)
        with holding(CHECK, check):
            if self.variant.uses_python or (self.variant.asks and self.variant.searchers):
                from spiaggia.engine.live.live_game import LiveGame
                from spiaggia.engine.live.python_bots import play_games

                play_games(live := LiveGame(self.variant, self.seed, self.engine), arrays, check)
                for count in ("hook_calls", "hook_effects"):
                    self.setups[count] += live.setups[count]
                return arrays
            for round_, columns, out in arrays.each_round():
                check()
                with faults_explained(self.variant, self.seed, self._all_setups, self._positions):
                    self._play_rounds(self.seed, first, columns, round_, out)
        return arrays
