"""Small tools for building and reading syntax trees."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

PREFIX = "_spiaggia_"  # begins every name that the rewriting adds
# The rewritten code calls these, and `engine/mods/` provides them.
PAUSE, REQUIRE_VALUE, PASS_ON_FAULT = f"{PREFIX}pause", f"{PREFIX}require_value", f"{PREFIX}pass_on_fault"
EACH, SIZE, WITH_MEMBER, NO_MEMBERS = (f"{PREFIX}{name}" for name in ("each", "size", "with_member", "no_members"))
SET_OF = f"{PREFIX}set_of"  # `game_calls.py` writes this, and `comprehensions.py` spells it out
BUILT_INS = {f"{PREFIX}{function.__name__}": function for function in (len, list, range, set)}  # a mod may reuse a name


def statements(code: str, beside: ast.stmt | ast.expr, **parts: Any) -> list[ast.stmt]:
    """Parse code, with the line of `beside`. Each name in `parts` is replaced by its expression or statements."""

    class Filler(ast.NodeTransformer):
        def visit_Expr(self, node: ast.Expr) -> Any:
            filled = self.visit(node.value)
            return filled if isinstance(filled, list) else ast.copy_location(ast.Expr(filled), node)

        def visit_Name(self, node: ast.Name) -> Any:
            return parts.get(node.id, node)

    tree = ast.parse(code)
    for node in ast.walk(tree):
        ast.copy_location(node, beside)
    return Filler().visit(tree).body


def expression(code: str, beside: ast.stmt | ast.expr, **parts: Any) -> ast.expr:
    (statement,) = statements(code, beside, **parts)
    assert isinstance(statement, ast.Expr)
    return statement.value


def as_def(node: ast.FunctionDef | ast.Lambda, name: str) -> ast.FunctionDef:
    if isinstance(node, ast.FunctionDef):
        return node
    (function,) = statements("def function(): return RESULT", node, RESULT=node.body)
    assert isinstance(function, ast.FunctionDef)
    function.name, function.args = name, node.args
    return function


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes inside a node, without entering the functions that it defines."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.FunctionDef):
            yield from own_nodes(child)


def name_bound_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.arg):
        return node.arg
    return node.name if isinstance(node, ast.FunctionDef | ast.MatchAs | ast.MatchStar | ast.ExceptHandler) else None


def names_bound_in(node: ast.AST) -> set[str]:
    """The names bound anywhere inside a node, in any scope."""
    return {name for child in ast.iter_child_nodes(node) for one in ast.walk(child) if (name := name_bound_by(one))}
