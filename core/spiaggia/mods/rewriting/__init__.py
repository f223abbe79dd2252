"""Rewriting a mod's function, so that it compiles and still means what it does in Python.

Each step makes one change to the syntax tree, and keeps the source's line numbers. `engine/jit/guards/` has
the checks that need to know the types.
"""

from __future__ import annotations

import ast
import copy
import functools

from spiaggia.mods.functions import ModFunction
from spiaggia.mods.rewriting.comprehensions import spell_out_comprehensions
from spiaggia.mods.rewriting.game_calls import rewrite_game_calls
from spiaggia.mods.rewriting.outside_values import name_outside_values
from spiaggia.mods.rewriting.pauses import add_pauses, loop_depth
from spiaggia.mods.rewriting.syntax import as_def, expression
from spiaggia.mods.rewriting.unassigned import check_unassigned


def _give_powers_fractions(function: ast.FunctionDef) -> None:
    """Compiled, `2 ** -n` would be a whole number. A guard stops any negative exponent that has no minus sign."""
    for node in ast.walk(function):
        match node:
            case ast.BinOp(op=ast.Pow(), right=ast.UnaryOp(op=ast.USub())):
                node.left = expression("BASE * 1.0", node, BASE=node.left)


@functools.cache
def rewritten(function: ModFunction) -> tuple[ast.FunctionDef, int]:
    """Return the new function and its `loop_depth`. Decorators, annotations and defaults have already been run."""
    node = as_def(copy.deepcopy(function.node), function.name)
    node.decorator_list, node.returns = [], None
    node.args.defaults, node.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    name_outside_values(node, function.reads)
    _give_powers_fractions(node)
    rewrite_game_calls(node, function.reads)
    spell_out_comprehensions(node, function.reads)
    check_unassigned(node)
    called = max((rewritten(one)[1] for one in function.values.values() if isinstance(one, ModFunction)), default=0)
    depth = loop_depth(node, called)
    add_pauses(node, called)
    return ast.fix_missing_locations(node), depth
