"""Whole games on either engine. Each engine is imported, and so compiled, only when it is used."""

from __future__ import annotations

import functools
from collections.abc import Callable

import numpy as np

from spiaggia.engine.results import Results
from spiaggia.engine.setup import encode, encode_rollouts
from spiaggia.engine.support import Engine
from spiaggia.engine.variant import Variant


class Dealer:
    """Plays batches of one variant's games. It owns its working memory, so each thread needs its own."""

    def __init__(self, variant: Variant, seed: int, engine: Engine) -> None:
        self.variant, self.seed, self.engine = variant, seed, engine
        self.setups = encode(variant.rules, variant.deck, variant.bots)

    @functools.cached_property
    def _play_rounds(self) -> Callable[..., None]:
        from spiaggia.engine.scalar.position import POSITION

        if self.variant.searchers:
            from spiaggia.engine import search

            searcher = self.variant.searchers[0]
            self.workshop = search.new_workshop(encode_rollouts(self.variant.rules, self.variant.deck, searcher))
            memory = (np.zeros(1, POSITION), self.workshop, search.rollout_lanes(self.engine))
            return functools.partial(search.play_rounds, self.setups, *memory)
        if self.engine is Engine.LANES:
            from spiaggia.engine.lanes.rounds import play_rounds as on_lanes
            from spiaggia.engine.lanes.state import new_state

            return functools.partial(on_lanes, self.setups, new_state())
        from spiaggia.engine.scalar.rounds import play_rounds

        return functools.partial(play_rounds, self.setups, np.zeros(1, POSITION))

    def play(self, first: int, games: int, detailed: bool = False, check: Callable[[], None] = lambda: None) -> Results:
        """Games count from 0. `check` is called often, and may raise to stop early."""
        results = Results(self.variant.rules, first, games, detailed)
        if self.variant.uses_python:
            from spiaggia.engine.live_game import LiveGame
            from spiaggia.engine.python_bots import play_games

            play_games(LiveGame(self.variant, self.seed, self.engine), results, check)
            return results
        for round_ in range(self.variant.rules.rounds):
            check()
            self._play_rounds(self.seed, first, games, round_, results.open_round(round_))
            results.close_round(self.setups, round_)
        return results
