"""Integers of 128 bits, as sets. In NumPy, one is a field or an item of the type `WIDE`: 16 bytes, lowest first.

They have `|`, `&`, `~`, `==`, `!=` and a truth value, and no arithmetic. An int64 is converted to one's low half.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.core.typeconv import Conversion
from numba.extending import intrinsic, lower_builtin, lower_cast, models, register_model, type_callable
from numba.np import numpy_support

from spiaggia.engine.jit.bits import Members

WIDE = np.dtype("V16")
_I64, _I128 = ir.IntType(64), ir.IntType(128)


class _Wide(types.Integer):
    def can_convert_from(self, _: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Integer) else None


wide = _Wide("V16", bitwidth=128, signed=False)  # Numba finds an integer's NumPy type by its name
numpy_support.FROM_DTYPE[WIDE] = wide  # type: ignore[index]


def _half(builder: Any, value: Any, half: int) -> Any:
    return builder.trunc(builder.lshr(value, _I128(64 * half)), _I64)


def _joined(builder: Any, low: Any, high: Any) -> Any:
    return builder.or_(builder.zext(low, _I128), builder.shl(builder.zext(high, _I128), _I128(64)))


@register_model(_Wide)
class _WideModel(models.PrimitiveModel):
    """In memory it is two words, since LLVM would assume that an i128 lies at a multiple of 16 bytes."""

    def __init__(self, manager: Any, kind: _Wide) -> None:
        super().__init__(manager, kind, _I128)

    def get_data_type(self) -> Any:
        return ir.ArrayType(_I64, 2)

    def as_data(self, builder: Any, value: Any) -> Any:
        return cgutils.pack_array(builder, [_half(builder, value, half) for half in (0, 1)])

    def from_data(self, builder: Any, value: Any) -> Any:
        return _joined(builder, *cgutils.unpack_tuple(builder, value, 2))


@lower_constant(_Wide)
def _constant(context: Any, builder: Any, kind: Any, value: np.void) -> Any:
    return _I128(int.from_bytes(value.tobytes(), "little"))


@lower_cast(types.Integer, _Wide)
@lower_cast(types.IntegerLiteral, _Wide)
def _widen(context: Any, builder: Any, kind: Any, _: Any, value: Any) -> Any:
    return builder.zext(context.cast(builder, value, kind, types.int64), _I128)


def _define(function: Any, operands: int, result: Any, emit: Callable[..., Any]) -> None:
    def typed(*kinds: Any) -> Any:
        is_ours = wide in kinds and all(isinstance(kind, types.Integer) for kind in kinds)
        return result(*[wide] * operands) if is_ours else None

    typer = (lambda x: typed(x)) if operands == 1 else (lambda x, y: typed(x, y))  # Numba reads its signature
    type_callable(function)(lambda _: typer)
    lower_builtin(function, *[_Wide] * operands)(lambda context, builder, signature, args: emit(builder, *args))


for _function in (operator.or_, operator.ior):
    _define(_function, 2, wide, ir.IRBuilder.or_)
for _function in (operator.and_, operator.iand):
    _define(_function, 2, wide, ir.IRBuilder.and_)
_define(operator.invert, 1, wide, ir.IRBuilder.not_)
_define(operator.eq, 2, types.boolean, lambda builder, x, y: builder.icmp_unsigned("==", x, y))
_define(operator.ne, 2, types.boolean, lambda builder, x, y: builder.icmp_unsigned("!=", x, y))
_define(operator.not_, 1, types.boolean, cgutils.is_null)
_define(bool, 1, types.boolean, cgutils.is_not_null)


def _operation(signature: Any, emit: Callable[..., Any]) -> tuple[Any, Any]:
    return signature, lambda context, builder, _, args: emit(builder, *args)


@intrinsic
def low_half(_: Any, members: Any) -> Any:
    return _operation(types.int64(wide), lambda builder, value: _half(builder, value, 0))


@intrinsic
def high_half(_: Any, members: Any) -> Any:
    return _operation(types.int64(wide), lambda builder, value: _half(builder, value, 1))


@intrinsic
def from_halves(_: Any, low: Any, high: Any) -> Any:
    return _operation(wide(types.int64, types.int64), _joined)


@intrinsic
def each_member(_: Any, members: Any) -> Any:
    return _operation(Members(128)(wide), cgutils.alloca_once_value)


@intrinsic
def lowest(_: Any, members: Any) -> Any:
    """The lowest member of a set that is not empty."""
    return _operation(
        types.int64(wide), lambda builder, value: builder.trunc(builder.cttz(value, cgutils.true_bit), _I64)
    )


@intrinsic
def without_lowest(_: Any, members: Any) -> Any:
    return _operation(wide(wide), lambda builder, value: builder.and_(value, builder.sub(value, _I128(1))))
