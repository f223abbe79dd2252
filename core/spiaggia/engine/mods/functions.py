"""Compiling a mod's functions. Each is rewritten first, and the outside values that it reads become constants."""

from __future__ import annotations

import ast
import functools
from typing import Any

import numpy as np

from spiaggia.engine.card_sets import NO_CARDS, count_cards, each_card, with_card
from spiaggia.engine.jit.guards.pipeline import with_guards
from spiaggia.engine.jit.python_calls import compiled_caller, pass_on_fault, require_value
from spiaggia.mods.functions import ModFunction
from spiaggia.mods.loops import pause
from spiaggia.mods.rewriting import rewritten
from spiaggia.mods.rewriting.outside_values import as_constant
from spiaggia.mods.rewriting.syntax import (
    BUILT_INS,
    EACH,
    NO_MEMBERS,
    PASS_ON_FAULT,
    PAUSE,
    REQUIRE_VALUE,
    SIZE,
    WITH_MEMBER,
)

_PROVIDED = {PAUSE: compiled_caller(pause), REQUIRE_VALUE: require_value, PASS_ON_FAULT: pass_on_fault}
_PROVIDED |= {EACH: each_card, SIZE: count_cards, WITH_MEMBER: with_card, NO_MEMBERS: NO_CARDS}


def _constant(value: Any) -> Any:
    if isinstance(value, ModFunction):
        return compiled_function(value)
    if value is np.empty or value is np.empty_like:  # whose leftover contents would make games unrepeatable
        return np.zeros if value is np.empty else np.zeros_like
    return as_constant(value)


@functools.cache
def compiled_function(function: ModFunction) -> Any:
    """Numba compiles the result once the types of its arguments are known."""
    node, defined = rewritten(function)[0], dict[str, Any]()
    constants = {name: _constant(value) for name, value in function.reads.items()}
    code = compile(ast.Module([node], []), function.python.__code__.co_filename, "exec", dont_inherit=True)
    exec(code, {"__name__": "spiaggia_mod", **BUILT_INS, **_PROVIDED, **constants}, defined)
    python = defined[node.name]
    defaults = {name: _constant(value) for name, value in function.defaults.items()}
    python.__kwdefaults__ = {name: defaults.pop(name) for name in function.python.__kwdefaults__ or ()} or None
    python.__defaults__ = tuple(defaults.values()) or None
    return with_guards(python)
