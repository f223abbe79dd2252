"""A check for what the guards miss: each hook is called twice from one position, compiled and as plain Python."""

from __future__ import annotations

import contextlib
import ctypes
import io
import time
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from spiaggia.bots.random import RandomBot
from spiaggia.engine.dealer import Dealer
from spiaggia.engine.jit.addresses import address_of
from spiaggia.engine.jit.compiling import Record, routine
from spiaggia.engine.jit.python_calls import compiled_caller
from spiaggia.engine.mods.functions import compiled_function
from spiaggia.engine.mods.linking import compile_driver, game_type
from spiaggia.engine.mods.python_game import PythonGame, callable_from_python
from spiaggia.engine.scalar.position import POSITION
from spiaggia.engine.support import Engine
from spiaggia.mods.hooks import Hook
from spiaggia.mods.loading import module_of
from spiaggia.mods.refusals import LineFault
from spiaggia.variants.variant import Variant

_ENOUGH_CALLS = 30_000  # no game is begun after this many
_MOST_SECONDS = 20  # in Python; only a mod with long loops needs as many
_ADVICE = "Write that part more simply, until this check passes"


class Sample(NamedTuple):
    games: int
    calls: int


def _difference(python: Record, compiled: Record) -> str:
    """Describe how the positions differ after the two calls."""
    for seat, (ours, theirs) in enumerate(zip(python["mod_points"], compiled["mod_points"], strict=True), 1):
        if ours != theirs:
            return f"leaves seat {seat} with {ours} points from the mod, but compiled it leaves {theirs}"
    for index, (ours, theirs) in enumerate(zip(python["memos"][0], compiled["memos"][0], strict=True)):
        if ours != theirs:
            return f"leaves game.memo[{index}] at {ours}, but compiled it leaves {theirs}"
    return "takes other actions, or draws other random numbers, than it does compiled"


class _Comparer:
    """Plays games in which each of the mod's hooks is replaced by a comparison."""

    def __init__(self, variant: Variant, seed: int) -> None:
        (mod,) = variant.mods
        if variant.asks:  # other bots would run the hook again, to try their answers, while it is being compared
            variant = replace(variant, bots=(RandomBot("random"),) * variant.rules.players)
        self.dealer, self.calls, self.seconds = Dealer(variant, seed, Engine.SCALAR), 0, 0.0
        self._module = module = module_of(mod)
        self._for_python, self._for_compiled = np.zeros(1, POSITION), np.zeros(1, POSITION)
        self._addresses = self.dealer.setups.ctypes.data, self._for_compiled.ctypes.data
        self._games, self._compiled = {}, {}
        for hook, function in module.hooks.items():
            kind = game_type(module, hook)
            self._games[hook] = PythonGame(kind, self.dealer.setups, self._for_python, dict(mod.parameters))
            call = "hook(game, *given) is None" if hook.acts else "hook(game, *given)"
            self._compiled[hook] = callable_from_python(kind, call, compiled_function(function))
            self.dealer.setups["hook_code"][0, 0, hook] = compile_driver(hook, self._stand_in(hook.value), kind)

    def _stand_in(self, hook: int) -> Any:
        compare = compiled_caller(self._compare)
        return routine(lambda game, *given: compare(hook, address_of(game._at), *given))

    def _compare(self, number: int, position: int, *numbers: int) -> int:
        hook = Hook(number)
        given = (*numbers[:3], bool(numbers[3])) if hook is Hook.FITS else numbers
        for copy in (self._for_python, self._for_compiled):
            ctypes.memmove(copy.ctypes.data, position, POSITION.itemsize)
        answer = self._compiled[hook](*self._addresses, *given)
        if self.seconds < _MOST_SECONDS:
            self._require_same(hook, given, answer)
        ctypes.memmove(position, self._addresses[1], POSITION.itemsize)
        return int(answer)

    def _require_same(self, hook: Hook, given: tuple[int, ...], compiled: Any) -> None:
        function, began = self._module.hooks[hook], time.perf_counter()

        def fault(difference: str, line: int | None = None) -> LineFault:
            call = f"{hook.word}({', '.join(map(str, ('game', *given)))})"
            return LineFault(f"line {line or function.node.lineno}: as plain Python, {call} {difference}. {_ADVICE}")

        try:
            python = function.python(self._games[hook], *given)
        except Exception as error:
            raised = f"raises {type(error).__name__} ({str(error)[:200]}), but compiled it does not"
            raise fault(raised, self._module.line_that_raised(error)) from None
        self.calls, self.seconds = self.calls + 1, self.seconds + time.perf_counter() - began
        if not hook.acts and (python != compiled if hook is Hook.SCORE else bool(python) != bool(compiled)):
            raise fault(f"gives {python}, but compiled it gives {compiled}")
        if self._for_python.tobytes() != self._for_compiled.tobytes():
            raise fault(_difference(self._for_python[0], self._for_compiled[0]))


def compare_with_python(variant: Variant, seed: int, games: int) -> Sample:
    """Play up to this many games, and raise ModError at the first difference. The variant must have one mod."""
    comparer, played = _Comparer(variant, seed), 0
    with contextlib.redirect_stdout(io.StringIO()):  # what the mod prints has been seen once already
        while played < games and comparer.calls < _ENOUGH_CALLS and comparer.seconds < _MOST_SECONDS:
            comparer.dealer.play(played, 1)
            played += 1
    return Sample(played, comparer.calls)
