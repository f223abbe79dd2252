"""Compiling mods, once in each process, and putting their addresses in a setup."""

from __future__ import annotations

import threading
import warnings
from typing import Any

import numba
from numba import types

from spiaggia.engine.card_sets import card_sets
from spiaggia.engine.jit.addresses import compile_to_address, entry_address
from spiaggia.engine.jit.compiling import Record, check_compiler, return_type
from spiaggia.engine.jit.structs import struct_maker
from spiaggia.engine.mods.answers import ANSWER_SIGNATURE, answer
from spiaggia.engine.mods.asking import Asking
from spiaggia.engine.mods.compile_errors import check_names, compile_failure
from spiaggia.engine.mods.drivers import driver_for
from spiaggia.engine.mods.functions import compiled_function
from spiaggia.engine.mods.game import Facts, Luck
from spiaggia.engine.mods.game_type import GameType
from spiaggia.engine.scalar.hooks import HOOK_SIGNATURE
from spiaggia.mods.calls import SCORING_CALLS
from spiaggia.mods.hooks import Hook
from spiaggia.mods.loading import check_allowed, module_of
from spiaggia.mods.mod import Code, Mod
from spiaggia.mods.module import ModModule
from spiaggia.mods.refusals import Refusal, refusals_in
from spiaggia.variants.variant import Variant

_compiling = threading.Lock()
_compiled: dict[Code, dict[Hook, int]] = {}  # the addresses of each mod's hooks


def _check_answer(hook: Hook, returned: Any, line: int) -> None:
    if not hook.acts and not isinstance(returned, types.Integer | types.Boolean):
        wanted = "a whole number" if hook is Hook.SCORE else "True or False"
        advice = (
            "Divide with //, or use int()." if isinstance(returned, types.Float) else "End every path with a return."
        )
        raise Refusal(line, f"{hook.word} must always return {wanted}. {advice}")


def game_type(module: ModModule, hook: Hook) -> GameType:
    interface = Asking if hook.acts else Luck if hook is Hook.SCORE else Facts
    return GameType(interface, tuple(name for name, _ in module.parameters), module.tags)


def compile_driver(hook: Hook, function: Any, game: GameType) -> int:
    """Compile the function through which the engine calls a hook, and return its address."""
    return compile_to_address(driver_for(hook, function, struct_maker(game)), HOOK_SIGNATURE)


def _compile_hook(module: ModModule, hook: Hook) -> int:
    game, line = game_type(module, hook), module.hooks[hook].node.lineno
    taken = (game, *(types.boolean if name == "usual" else types.int64 for name in hook.arguments[1:]))
    function = compiled_function(module.hooks[hook])
    try:
        function.compile(taken)
    except Exception as error:  # Numba's errors have no common class
        raise compile_failure(module, error, line) from None
    _check_answer(hook, return_type(function, taken), line)
    return compile_driver(hook, function, game)


def compiled_hooks(mod: Mod) -> dict[Hook, int]:
    check_allowed([mod])
    with _compiling, warnings.catch_warnings(action="ignore", category=numba.NumbaWarning):
        if mod.code not in _compiled:
            check_compiler()
            module = module_of(mod)
            with refusals_in(module.file):
                check_names(module)
                _compiled[mod.code] = {hook: _compile_hook(module, hook) for hook in module.hooks}
        return _compiled[mod.code]


def link(setup: Record, variant: Variant) -> None:
    setup["mod_count"] = len(variant.mods)
    for number, mod in enumerate(variant.mods):
        setup["parameters"][number, : len(mod.parameters)] = [value for _, value in mod.parameters]
        for hook, address in compiled_hooks(mod).items():
            setup["hook_code"][number, hook] = address
            setup["hooks"] |= 1 << hook
        for index, tag in enumerate(mod.calls.tags):
            setup["tagged"][number, index] = card_sets([tag in card.tags for card in variant.deck.cards])
    seats, sides = range(variant.rules.players), variant.rules.sides
    setup["rivals"][: len(seats)] = [sum(2 << other for other in seats if (other - seat) % sides) for seat in seats]
    setup["mods_score"] = variant.mods_call(*SCORING_CALLS) or setup["hooks"] >> Hook.SCORE & 1
    if variant.asks:
        setup["answer_code"] = entry_address(answer, ANSWER_SIGNATURE)
