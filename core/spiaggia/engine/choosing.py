"""Which engine plays a variant. The rows are the same either way."""

from __future__ import annotations

import functools
import time

from spiaggia.bots import make_bot
from spiaggia.engine.compiling import FEATURES
from spiaggia.engine.games import Dealer
from spiaggia.engine.variant import Variant
from spiaggia.game.deck import default_deck
from spiaggia.game.rules import Rules

_FEWEST_FOR_LANES = 8  # with fewer simulations a decision, most lanes would stand empty


@functools.cache
def _race(bot: str) -> str:
    """Time both engines on a CPU where the winner is not known beforehand."""
    variant = Variant("race", Rules(), default_deck(), (make_bot(bot),) * Rules().players)

    def seconds(engine: str) -> float:
        dealer, times = Dealer(variant, 1, engine), []
        for _ in range(4):
            start = time.perf_counter()
            dealer.play(0, 256)
            times.append(time.perf_counter() - start)
        return min(times)

    return min(("lanes", "scalar"), key=seconds)


def choose_engine(variant: Variant, wanted: str) -> str:
    """With search bots, `lanes` means that their rollouts run on it."""
    if wanted != "auto":
        return wanted
    if not variant.fast and max(bot.simulations for bot in variant.bots) < _FEWEST_FOR_LANES:
        return "scalar"
    if "avx2" in FEATURES:
        return "lanes"
    return _race("random" if all(bot.method == "random" for bot in variant.bots) else "greedy")
