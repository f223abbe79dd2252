"""In Python `2 ** -1` is 0.5. Compiled, a power of whole numbers is whole, so the base is made a fraction."""

from __future__ import annotations

import ast

from spiaggia.mods.rewriting.syntax import expression


def give_powers_fractions(function: ast.FunctionDef) -> None:
    """Where the exponent is written with a minus. Any other that turns out negative is a fault in play."""
    for node in ast.walk(function):
        match node:
            case ast.BinOp(op=ast.Pow(), right=ast.UnaryOp(op=ast.USub())):
                node.left = expression("BASE * 1.0", node, BASE=node.left)
