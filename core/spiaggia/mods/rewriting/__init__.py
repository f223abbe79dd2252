"""Rewriting a mod's function, so that it compiles and still means what it does in Python.

Each module here makes one change to the syntax tree, and keeps the lines of the source. `engine/mods/` then adds the
checks that need to know the types.
"""

from __future__ import annotations

import ast
import copy
import functools

from spiaggia.mods.functions import ModFunction
from spiaggia.mods.rewriting.comprehensions import spell_out_comprehensions
from spiaggia.mods.rewriting.outside_values import name_outside_values
from spiaggia.mods.rewriting.pauses import add_pauses, loop_depth
from spiaggia.mods.rewriting.powers import give_powers_fractions
from spiaggia.mods.rewriting.syntax import as_def
from spiaggia.mods.rewriting.unassigned import check_unassigned


def rewritten(function: ModFunction) -> ast.FunctionDef:
    """Without decorators, annotations or defaults, which the top level has already worked out."""
    return _rewritten(function)[0]


@functools.cache
def _rewritten(function: ModFunction) -> tuple[ast.FunctionDef, int]:
    """With the depth of its loops, counting those of the functions that it calls."""
    node = as_def(copy.deepcopy(function.node), function.name)
    node.decorator_list, node.returns = [], None
    node.args.defaults, node.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    name_outside_values(node, function.reads)
    give_powers_fractions(node)
    spell_out_comprehensions(node, function.reads)
    check_unassigned(node)
    called = max((_rewritten(one)[1] for one in function.values.values() if isinstance(one, ModFunction)), default=0)
    depth = loop_depth(node, called)
    add_pauses(node, called)
    return ast.fix_missing_locations(node), depth
