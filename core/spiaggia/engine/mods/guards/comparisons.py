"""Comparisons that can never be true, and so are surely not what was meant."""

from __future__ import annotations

import operator
from typing import Any

from numba import types

from spiaggia.engine.mods.operation import Operation

_NUMBER = types.Number | types.Boolean


def _refuse_mismatch(operation: Operation, left: Any, right: Any) -> None:
    for one, other in ((left, right), (right, left)):
        if isinstance(one, types.UnicodeType) and isinstance(other, _NUMBER | types.Array):
            operation.refuse(
                "this compares a number with text, and they are never equal. Series and figures are numbers: "
                'use game.series_named("luna") or game.figure_named("lido").'
            )
        if isinstance(one, types.Callable) and isinstance(other, _NUMBER):
            operation.refuse("this compares a function with a number. To call it, add brackets and its arguments.")
        if isinstance(one, types.List | types.BaseTuple) and isinstance(other, _NUMBER):
            operation.refuse("this compares a number with a list, and they are never equal. Use `in`, or len().")
        if isinstance(one, types.List) and isinstance(other, types.BaseTuple):
            operation.refuse("this compares a list with a tuple, or with one from the top of the file. Use list().")


def _equality(operation: Operation) -> None:
    _refuse_mismatch(operation, *operation.kinds)


def _search(operation: Operation) -> None:
    container, *sought = operation.kinds
    items = container.types if isinstance(container, types.BaseTuple) else [getattr(container, "dtype", container)]
    for item in items:
        _refuse_mismatch(operation, types.unliteral(item), sought[0])


GUARDS = (((operator.eq, operator.ne), _equality), ((operator.contains, "index", "count", "remove"), _search))
