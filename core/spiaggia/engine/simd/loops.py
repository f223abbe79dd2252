"""Short loops whose length is a setting."""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

_I64 = ir.IntType(64)
_STATE = ir.LiteralStructType([_I64.as_pointer(), _I64, _I64])  # the index, a bit for each turn to take, the most turns


class _ShortLoop(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("ShortLoop", types.int64)


@register_model(_ShortLoop)
class _ShortLoopModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _ShortLoop) -> None:
        super().__init__(manager, kind, _STATE)


@intrinsic
def upto(_: Any, number: Any, most: Any) -> Any:
    """`range(number)`, for a number from 1 to the constant `most`.

    LLVM prepares a plain range for thousands of turns, and that costs more than these loops' few. This one looks
    like `range(most)` with an early exit, so LLVM writes the turns out, each with its own constants.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        turns = builder.sub(builder.shl(_I64(1), args[0]), _I64(1))
        hidden = builder.asm(ir.FunctionType(_I64, [_I64]), "", "=r,0", [turns], side_effect=False)
        index = cgutils.alloca_once_value(builder, _I64(0))
        return cgutils.make_anonymous_struct(builder, [index, builder.or_(hidden, _I64(1)), args[1]])

    return _ShortLoop()(types.int64, types.int64), emit


@lower_builtin("iternext", _ShortLoop)
@iternext_impl(RefType.UNTRACKED)
def _next_turn(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    counter, turns, most = cgutils.unpack_tuple(builder, args[0], 3)
    index = builder.load(counter)
    wanted = builder.trunc(builder.lshr(turns, index), ir.IntType(1))
    result.set_valid(builder.and_(builder.icmp_unsigned("<", index, most), wanted))
    result.yield_(index)
    builder.store(builder.add(index, _I64(1), flags=["nuw", "nsw"]), counter)
