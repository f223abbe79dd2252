"""Calls of `game` that get a second form. A bot runs a hook once for each answer, so lists there must be cheap."""

from __future__ import annotations

import ast

from spiaggia.mods.calls import ASKING
from spiaggia.mods.rewriting.syntax import EACH, expression

AS_SET = "_{}_as_set"  # the function of `game` that gives a list's items as a set
_IN_ORDER = ("pile", "slots", "rivals")  # lists whose order is that of a set


def _without_list(node: ast.expr, names: tuple[str, ...]) -> ast.expr:
    match node:
        case ast.Call(func=ast.Attribute(attr=name) as method) if name in names:
            method.attr = AS_SET.format(name)
            return expression(f"{EACH}(SET)", node, SET=node)
    return node


def rewrite_game_calls(function: ast.FunctionDef) -> None:
    """Give each question its line, and make no list that is only looped over or chosen from."""
    for node in ast.walk(function):
        match node:
            case ast.Call(func=ast.Attribute(attr=name)) if name in ASKING:
                node.args[1:] = [_without_list(given, (*_IN_ORDER, "hand")) for given in node.args[1:]]
                node.keywords.append(ast.keyword("_line", expression(str(node.lineno), node)))
            case ast.For() | ast.comprehension():
                node.iter = _without_list(node.iter, _IN_ORDER)
