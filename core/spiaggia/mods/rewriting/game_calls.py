"""Calls of `game` that get a second form. A bot runs a hook once for each answer, and making lists is most of that.

So a list of cards, seats or slots is kept as a set, wherever nothing could tell the difference:

    victims = [seat for seat in game.rivals(1) if ...]        victims = set_of(seat for seat in each(rivals) if ...)
    if len(victims) > 0:                                      if size(victims) > 0:
        game.choose_seat(1, victims)                              game.choose_seat(1, each(victims))
"""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator

from spiaggia.mods.calls import ASKING
from spiaggia.mods.rewriting.syntax import EACH, NO_MEMBERS, SET_OF, SIZE, expression, name_bound_by

_IN_ORDER = ("pile", "slots", "rivals")  # lists whose order is that of a set


def _as_set(node: ast.expr, lists: Collection[str]) -> ast.expr | None:
    """For one of these lists of `game`, or a comprehension that only filters one."""
    match node:
        case ast.List([]) | ast.Tuple([]):  # whose type Numba could not tell
            return expression(NO_MEMBERS, node)
        case ast.Call(ast.Attribute(game, name), given, named) if name in lists:
            return ast.copy_location(ast.Call(ast.Attribute(game, f"_{name}_as_set", ast.Load()), given, named), node)
        case ast.ListComp(ast.Name(item), [ast.comprehension(ast.Name(target), ast.Call() as source)]) if (
            item == target and _as_set(source, lists)
        ):
            items = ast.copy_location(ast.GeneratorExp(node.elt, node.generators), node)
            return expression(f"{SET_OF}(ITEMS)", node, ITEMS=items)
    return None


def _each(members: ast.expr) -> ast.expr:
    return expression(f"{EACH}(SET)", members, SET=members)


def _orderless_uses(function: ast.FunctionDef, name: str, has_len: bool) -> Iterator[ast.Call]:
    """The calls that count a variable's items, or choose among them."""
    for node in ast.walk(function):
        match node:
            case ast.Call(ast.Name("len"), [ast.Name(id=used)], []) if used == name and has_len:
                yield node
            case ast.Call(ast.Attribute(attr=asking), [_, ast.Name(id=used)]) if used == name and asking in ASKING:
                yield node


def _keep_variables_as_sets(function: ast.FunctionDef, outside: Collection[str]) -> None:
    nodes = list(ast.walk(function))
    has_len = "len" not in {*outside, *map(name_bound_by, nodes)}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) if members := _as_set(value, (*_IN_ORDER, "hand")):
                uses = list(_orderless_uses(function, name, has_len))
                mentions = [one for one in nodes if name in (name_bound_by(one), getattr(one, "id", None))]
                if len(mentions) == 1 + len(uses):
                    node.value = members
                    for use in uses:
                        if isinstance(use.func, ast.Name):
                            use.func.id = SIZE
                        else:
                            use.args[1] = _each(use.args[1])


def rewrite_game_calls(function: ast.FunctionDef, outside: Collection[str]) -> None:
    """Keep lists as sets, and give each question its line."""
    _keep_variables_as_sets(function, outside)
    for node in ast.walk(function):
        match node:
            case ast.Call(func=ast.Attribute(attr=name)) if name in ASKING:
                if len(node.args) == 2 and (members := _as_set(node.args[1], (*_IN_ORDER, "hand"))):
                    node.args[1] = _each(members)
                node.keywords.append(ast.keyword("_line", expression(str(node.lineno), node)))
            case ast.For(iter=ast.Call()) | ast.comprehension(iter=ast.Call()):
                if members := _as_set(node.iter, _IN_ORDER):
                    node.iter = _each(members)
