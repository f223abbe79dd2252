"""Error messages for a mod that fails in play."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError

from spiaggia.engine.aware.sketch import sketch_beside
from spiaggia.engine.jit.compiling import Array, Record
from spiaggia.engine.scalar.position import listed_hand
from spiaggia.engine.scalar.questions import desk_beside
from spiaggia.engine.setup import EMPTY
from spiaggia.errors import ModError
from spiaggia.mods.hooks import Hook
from spiaggia.mods.loops import CLOCK, EndlessLoop, HookClock, holding
from spiaggia.mods.refusals import LineFault
from spiaggia.variants.variant import Variant


class Impossible(Exception):
    """A mod asked for what cannot be. The braces in its text stand for `setup.culprit`."""


def _position(variant: Variant, seed: int | None, at: Record) -> str:
    seat, of_seed = int(at["seat"]), "" if seed is None else f" (seed {seed})"
    hand = list(listed_hand(at, seat))
    table = ["empty" if card & EMPTY else str(card) for card in at["table"][: variant.rules.table_size].tolist()]
    return (
        f"game {at['game'] + 1}, round {at['round'] + 1}, seat {seat + 1}{of_seed}. Hand: {hand}. "
        f"Table: [{', '.join(table)}]. Laid this turn: {at['laid']}. Deck: {at['bottom'] - at['top']} cards."
    )


def _cause(error: Exception, setup: Record, file: str) -> str:
    if isinstance(error, LineFault):
        return f"{file}, {error}"
    if isinstance(error, Impossible):
        return str(error).format(int(setup["culprit"]))
    return str(error) if isinstance(error, EndlessLoop) else f"{type(error).__name__}: {str(error)[:200]}"


@contextlib.contextmanager
def faults_explained(variant: Variant, seed: int | None, setups: Sequence[Array], positions: Array) -> Iterator[None]:
    """Turn a hook's exception into a ModError. `setups` has the game's, then its simulations'. Worlds have no seed."""
    try:
        with holding(CLOCK, HookClock(lambda: sum(int(one["hook_calls"].sum()) for one in setups))):
            yield
    except CancelledError:
        raise
    except Exception as error:
        for number, (setup,) in enumerate(setups):
            if setup["running"]:
                place, hook = divmod(int(setup["running"]) - 1, 8)
                mod = variant.mods[place]
                setup["running"] = 0
                where = "a simulation from " if number or seed is None else ""
                for sketch in sketch_beside(setups[number]):
                    where = where or ("an aware bot's trial of a move or a capture, in " if sketch["trying"] else "")
                    sketch["trying"] = 0
                for desk in desk_beside(setups[number]):
                    where = where or ("a bot's trial of its answers, in " if desk["retracing"] else "")
                    desk["retracing"] = desk["waiting"] = desk["given"] = 0
                raise ModError(
                    f"The mod '{mod.name}' failed in {Hook(hook).word}: {_cause(error, setup, mod.file)}. "
                    f"It was in {where}{_position(variant, seed, positions[0])}"
                ) from None
        raise
