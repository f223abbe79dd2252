"""Comprehensions and generator expressions, spelt out as loops.

Numba cannot compile `sum(... for ...)`, and a comprehension cannot hold a call of `pause`. So each becomes a
function, defined just before its statement:

    return any(game.is_special(card) for card in cards)       def loop(source):
                                                                  for card in source:
                                                                      item = game.is_special(card)
                                                                      if item: return True
                                                                  return False
                                                              return loop(cards)
"""

from __future__ import annotations

import ast
import itertools
from collections.abc import Collection
from typing import Any, NamedTuple

from spiaggia.mods.refusals import Refusal
from spiaggia.mods.rewriting.syntax import (
    NO_MEMBERS,
    PREFIX,
    SET_OF,
    WITH_MEMBER,
    as_def,
    expression,
    names_bound_in,
    statements,
)

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class _Use(NamedTuple):
    """What is done with the items, as code. `$` stands for PREFIX, and `$given` is a start or a default."""

    before: str
    each: str
    after: str


_LIST = _Use("$items = []", "$items.append($item)", "return $items")
_DICT = _Use("$items = {}", "$items[$item[0]] = $item[1]", "return $items")
_SUM = _Use("$total = $given", "$total = $total + $item", "return $total")
_SET = _Use(f"$items = {NO_MEMBERS}", f"$items = {WITH_MEMBER}($items, $item)", "return $items")
_ANY = _Use("pass", "if $item: return True", "return False")
_ALL = _Use("pass", "if not $item: return False", "return True")
# An insertion sort, which keeps equal keys in their order as Python does. `$given` is `reverse`.
_SORT = _Use(
    "$items = []; $keys = []",
    """
$items.append($item); $keys.append(KEY)
$at = $len($keys) - 1
while $at and ($keys[$at - 1] < $keys[$at] if $given else $keys[$at] < $keys[$at - 1]):
    $keys[$at - 1], $keys[$at] = $keys[$at], $keys[$at - 1]
    $items[$at - 1], $items[$at] = $items[$at], $items[$at - 1]
    $at -= 1
""",
    "return $items",
)
_TAKE_LISTS = ("list", "sorted", "set")
_NO_ITEMS = "raise ValueError('{}() in line {} had nothing to choose from. Give it a default')"


def _extreme(sign: str, otherwise: str) -> _Use:
    """The first item with the lowest or the highest key."""
    after = f"""
if not $items:
    {otherwise}
$best = 0
for $place in $range($len($keys)):
    if $keys[$place] {sign} $keys[$best]:
        $best = $place
return $items[$best]
"""
    return _Use("$items = []; $keys = []", "$items.append($item); $keys.append(KEY)", after)


def _code(code: str, beside: ast.expr, **parts: Any) -> list[ast.stmt]:
    return statements(code.replace("$", PREFIX), beside, **parts)


def _each_of(items: ast.expr) -> Comprehension:
    """Any iterable, as a generator expression."""
    if isinstance(items, ast.GeneratorExp):
        return items
    each = expression(f"({PREFIX}one for {PREFIX}one in ITEMS)", items, ITEMS=items)
    assert isinstance(each, ast.GeneratorExp)
    return each


def _key(named: dict[str | None, ast.expr], beside: ast.expr) -> ast.expr:
    """What an item is compared by."""
    return expression(f"KEY({PREFIX}item)" if "key" in named else f"{PREFIX}item", beside, KEY=named.get("key"))


def _as_list(items: ast.SetComp | ast.GeneratorExp) -> ast.ListComp:
    return ast.copy_location(ast.ListComp(items.elt, items.generators), items)


def _sort_as_assignment(node: ast.stmt) -> ast.stmt:
    """`items.sort(key=...)` as `items[:] = sorted(items, key=...)`."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), "sort"), [], named)) if "key" in (k.arg for k in named):
            call = ast.copy_location(ast.Call(expression("sorted", node), [expression(owner, node)], named), node)
            return statements(f"{owner}[:] = SORTED", node, SORTED=call)[0]
    return node


class _Speller(ast.NodeTransformer):
    def __init__(self, function: ast.FunctionDef, outside: Collection[str]) -> None:
        self._redefined = {*outside, *names_bound_in(function)}
        self._numbers = itertools.count()
        self._waiting: list[ast.stmt] = []  # to be defined before the statement that is being rewritten

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, ast.stmt):
            return super().visit(node)
        if "sorted" not in self._redefined:
            node = _sort_as_assignment(node)
        outer, self._waiting = self._waiting, []
        self.generic_visit(node)
        rewritten, self._waiting = [*self._waiting, node], outer
        return rewritten

    def _define(self, function: ast.FunctionDef, beside: ast.expr) -> ast.expr:
        """Define a function before the present statement, and return its name."""
        function.name = f"{PREFIX}function_{next(self._numbers)}"
        self._waiting += self.visit(function)
        return expression(function.name, beside)

    def _loop(self, items: Comprehension, use: _Use, given: ast.expr | None = None, **parts: ast.expr) -> ast.expr:
        if any(isinstance(node, ast.NamedExpr) for node in ast.walk(items)):
            raise Refusal(items.lineno, "compiled code cannot use := inside a comprehension. Use a for loop.")
        if isinstance(items, ast.DictComp):
            body = _code("$item = KEY, VALUE", items, KEY=items.key, VALUE=items.value)
        else:
            body = _code("$item = ITEM", items, ITEM=items.elt)
        body += _code(use.each, items, **parts)
        for clause in reversed(items.generators):
            for condition in reversed(clause.ifs):
                body = _code("if CONDITION: BODY", condition, CONDITION=condition, BODY=body)
            source = expression(f"{PREFIX}source", items) if clause is items.generators[0] else clause.iter
            body = _code("for TARGET in SOURCE: BODY", items, TARGET=clause.target, SOURCE=source, BODY=body)
        body = [*_code(use.before, items), *body, *_code(use.after, items)]
        (function,) = _code("def loop($source, $given): BODY", items, BODY=body)
        assert isinstance(function, ast.FunctionDef)
        first, second = self.visit(items.generators[0].iter), self.visit(given or expression("0", items))
        return expression("LOOP(FIRST, SECOND)", items, LOOP=self._define(function, items), FIRST=first, SECOND=second)

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        return self._define(as_def(node, ""), node)

    def visit_ListComp(self, node: ast.ListComp) -> ast.expr:
        return self._loop(node, _LIST)

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        return expression(f"{PREFIX}set(ITEMS)", node, ITEMS=self.visit(_as_list(node)))

    def visit_DictComp(self, node: ast.DictComp) -> ast.expr:
        return self._loop(node, _DICT)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.expr:
        raise Refusal(
            node.lineno,
            "compiled code takes (... for ...) only inside sum, any, all, min, max, next, sorted, list or set. "
            "Put it in square brackets.",
        )

    def visit_Call(self, node: ast.Call) -> Any:
        named = {keyword.arg: keyword.value for keyword in node.keywords}
        name = node.func.id if isinstance(node.func, ast.Name) and node.func.id not in self._redefined else ""
        if not node.args or any(isinstance(argument, ast.Starred) for argument in node.args):
            return self.generic_visit(node)
        items, *others = node.args
        is_lazy = isinstance(items, ast.GeneratorExp)
        if name == "sum" and isinstance(items, ast.GeneratorExp | ast.ListComp) and len(others) + len(named) <= 1:
            return self._loop(items, _SUM, others[0] if others else named.get("start"))
        if name == SET_OF:
            return self._loop(_each_of(items), _SET)
        if name in ("any", "all") and not others and not named:
            return self._loop(_each_of(items), _ANY if name == "any" else _ALL)
        if name == "next" and is_lazy and len(others) <= 1 and not named:
            after = "return $given" if others else _NO_ITEMS.format(name, node.lineno)
            return self._loop(_each_of(items), _Use("pass", "return $item", after), *others)
        if name == "sorted" and "key" in named and not others:
            return self._loop(_each_of(items), _SORT, named.get("reverse"), KEY=_key(named, node))
        if name in ("min", "max") and "key" in named and others:
            items, others = ast.copy_location(ast.List(node.args, ast.Load()), node), []
        if name in ("min", "max") and (is_lazy or named) and not others and named.keys() <= {"key", "default"}:
            after = "return $given" if "default" in named else _NO_ITEMS.format(name, node.lineno)
            use = _extreme("<" if name == "min" else ">", after)
            return self._loop(_each_of(items), use, named.get("default"), KEY=_key(named, node))
        if name in _TAKE_LISTS and isinstance(items, ast.GeneratorExp):
            node.args[0] = _as_list(items)
        return self.generic_visit(node)


def spell_out_comprehensions(function: ast.FunctionDef, outside: Collection[str]) -> None:
    """`outside` has the global names that the function reads. Lambdas are spelt out too, as they may hold loops."""
    _Speller(function, outside).generic_visit(function)
