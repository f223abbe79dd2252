"""Vectors of unsigned integers for Numba, as wide as the CPU's own.

A vector has one element per lane. Operators work lane by lane, and a plain number stands for itself in every lane.
Comparisons give masks. A *row* is an array with one element per lane: `load` and `store` move whole rows, and
`row[lane]` reaches one lane. Only `lookup` and `scale` name a CPU's instructions; LLVM chooses the rest.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from spiaggia.engine.compiling import CHECKED, FEATURES

_REGISTER = 64 if "avx512bw" in FEATURES else 32 if "avx2" in FEATURES else 16
_X86_FAMILY, _X86_SUFFIX = {64: ("avx512", ".512"), 32: ("avx2", ""), 16: ("", "")}[_REGISTER]
# A move is one long chain of dependent instructions, and two chains overlap. Only AVX-512 has the registers for that.
WIDTH = 128 if _REGISTER == 64 else _REGISTER

Lanes: TypeAlias = Any  # a vector of bytes, or of wider words
Mask: TypeAlias = Any  # a vector of truths


class Vector(types.Type):
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(name=f"Vector{bits}")


def _llvm(bits: int) -> Any:
    return ir.VectorType(ir.IntType(bits), WIDTH)


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, _llvm(kind.bits))


MASK, BYTES, WORDS = Vector(1), Vector(8), Vector(16)
_I8, _I32 = ir.IntType(8), ir.IntType(32)


def _constant(value: int, bits: int = 8) -> Any:
    return ir.Constant(_llvm(bits), [value] * WIDTH)


def rearrange(builder: Any, x: Any, y: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(x, y, ir.Constant(ir.VectorType(_I32, len(order)), order))


def _spread(builder: Any, value: Any, bits: int) -> Any:
    """A vector as it is, or a number in every lane."""
    if isinstance(value.type, ir.VectorType):
        return value
    if value.type.width != bits:
        value = (builder.trunc if value.type.width > bits else builder.zext)(value, ir.IntType(bits))
    one = builder.insert_element(ir.Constant(_llvm(bits), None), value, _I32(0))
    return rearrange(builder, one, one, [0] * WIDTH)


def _common(*kinds: Any) -> Vector:
    return next((kind for kind in kinds if isinstance(kind, Vector)), BYTES)


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def _by_register(builder: Any, emit: Callable[..., Any], *vectors: Any) -> Any:
    """Apply an instruction of the CPU's own to each register's worth of some vectors."""
    size = 8 * _REGISTER // vectors[0].type.element.width
    parts = [
        emit(*(rearrange(builder, vector, vector, list(range(start, start + size))) for vector in vectors))
        for start in range(0, WIDTH, size)
    ]
    while len(parts) > 1:
        parts = [
            rearrange(builder, x, y, list(range(2 * x.type.count)))
            for x, y in zip(parts[::2], parts[1::2], strict=True)
        ]
    return parts[0]


def _define(operation: Any, emit: Callable[..., Any], result: Vector | None = None) -> None:
    @type_callable(operation)
    def typing(_: Any) -> Any:
        return lambda x, y: (result or _common(x, y)) if isinstance(x, Vector) or isinstance(y, Vector) else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *(_spread(builder, arg, _common(*signature.args).bits) for arg in args))

    for other in (Vector, types.Integer, types.Boolean):
        lower_builtin(operation, Vector, other)(lower)
        if other is not Vector:
            lower_builtin(operation, other, Vector)(lower)


_RENAMED = {"and": "and_", "or": "or_", "lshift": "shl", "rshift": "lshr"}
for _name in ("add", "sub", "mul", "and", "or", "xor", "lshift", "rshift"):
    for _prefix in ("", "i"):
        _define(getattr(operator, f"__{_prefix}{_name}__"), getattr(ir.IRBuilder, _RENAMED.get(_name, _name)))
for _name, _sign in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _define(getattr(operator, _name), lambda builder, x, y, sign=_sign: builder.icmp_unsigned(sign, x, y), MASK)


@type_callable(operator.invert)
def _type_invert(_: Any) -> Any:
    return lambda x: x if isinstance(x, Vector) else None


@lower_builtin(operator.invert, Vector)
def _lower_invert(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.xor(args[0], _constant(-1, signature.return_type.bits))


def _emitter(emit: Callable[..., Any]) -> Any:
    return lambda context, builder, signature, args: emit(builder, *args)


def address(context: Any, builder: Any, kind: Any, array: Any, pointee: Any, start: Any = None) -> Any:
    """A pointer to a `pointee` at element `start` of a flat array, checked when Numba checks bounds."""
    struct = context.make_array(kind)(context, builder, array)
    start = context.get_constant(types.intp, 0) if start is None else start
    if CHECKED:
        bits = pointee.count * pointee.element.width if isinstance(pointee, ir.VectorType) else pointee.width
        for index in (start, builder.add(start, start.type(bits // kind.dtype.bitwidth - 1))):
            cgutils.do_boundscheck(context, builder, index, struct.nitems)
    return builder.bitcast(builder.gep(struct.data, [start]), pointee.as_pointer())


@intrinsic
def splat(_: Any, number: Any) -> Any:
    """The number in every lane: a mask for a truth, else bytes."""
    kind = MASK if isinstance(number, types.Boolean) else BYTES
    return kind(number), _emitter(lambda builder, x: _spread(builder, x, kind.bits))


@intrinsic
def load(_: Any, row: Any) -> Any:
    bits = row.dtype.bitwidth

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(address(context, builder, row, args[0], _llvm(bits)), align=1)

    return Vector(bits)(row), emit


@intrinsic
def store(_: Any, row: Any, value: Any) -> Any:
    bits = row.dtype.bitwidth

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(_spread(builder, args[1], bits), address(context, builder, row, args[0], _llvm(bits)), align=1)

    return types.void(row, value), emit


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    kind = _common(chosen, otherwise)
    emit = _emitter(lambda b, m, x, y: b.select(m, _spread(b, x, kind.bits), _spread(b, y, kind.bits)))
    return kind(MASK, chosen, otherwise), emit


_LANE_BITS = ir.IntType(WIDTH)


class _LaneIterator(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("LaneIterator", types.int64)


@register_model(_LaneIterator)
class _LaneIteratorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LaneIterator) -> None:
        super().__init__(manager, kind, _LANE_BITS.as_pointer())


@intrinsic
def lanes_in(_: Any, mask: Any) -> Any:
    """The lanes where the mask is true, to loop over."""
    return _LaneIterator()(MASK), _emitter(lambda b, m: cgutils.alloca_once_value(b, b.bitcast(m, _LANE_BITS)))


@lower_builtin("iternext", _LaneIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_lane(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    left = builder.load(args[0])
    result.set_valid(builder.icmp_unsigned("!=", left, _LANE_BITS(0)))
    lane = builder.trunc(builder.cttz(left, cgutils.true_bit), _I8)
    result.yield_(builder.zext(lane, ir.IntType(64)))
    builder.store(builder.and_(left, builder.sub(left, _LANE_BITS(1))), args[0])


@intrinsic
def any_lane(_: Any, mask: Any) -> Any:
    return types.boolean(MASK), _emitter(lambda b, m: b.icmp_unsigned("!=", b.bitcast(m, _LANE_BITS), _LANE_BITS(0)))


@intrinsic
def count_lanes(_: Any, mask: Any) -> Any:
    def emit(builder: Any, truths: Any) -> Any:
        return builder.zext(builder.trunc(builder.ctpop(builder.bitcast(truths, _LANE_BITS)), _I8), ir.IntType(64))

    return types.int64(MASK), _emitter(emit)


@intrinsic
def count_bits(_: Any, x: Any) -> Any:
    return BYTES(BYTES), _emitter(lambda b, v: _call(b, f"llvm.ctpop.v{WIDTH}i8", v.type, v))


@intrinsic
def least(_: Any, x: Any, y: Any) -> Any:
    return BYTES(BYTES, y), _emitter(lambda b, v, w: _call(b, f"llvm.umin.v{WIDTH}i8", v.type, v, _spread(b, w, 8)))


@intrinsic
def widen(_: Any, x: Any) -> Any:
    return WORDS(BYTES), _emitter(lambda b, v: b.zext(v, _llvm(16)))


@intrinsic
def widen_fully(_: Any, x: Any) -> Any:
    return Vector(64)(BYTES), _emitter(lambda b, v: b.zext(v, _llvm(64)))


@intrinsic
def scale(_: Any, words: Any, bounds: Any) -> Any:
    """`words × bounds / 65536`, as bytes."""

    def emit(builder: Any, x: Any, y: Any) -> Any:
        if "sse2" in FEATURES:  # LLVM would multiply in 32 bits, at twice the cost
            name = f"llvm.x86.{_X86_FAMILY or 'sse2'}.pmulhu.w{_X86_SUFFIX}"
            return builder.trunc(_by_register(builder, lambda v, w: _call(builder, name, v.type, v, w), x, y), _llvm(8))
        product = builder.mul(builder.zext(x, _llvm(32)), builder.zext(y, _llvm(32)))
        return builder.trunc(builder.trunc(builder.lshr(product, _constant(16, 32)), _llvm(16)), _llvm(8))

    return BYTES(WORDS, WORDS), _emitter(emit)


@intrinsic
def lookup(_: Any, table: Any, index: Any) -> Any:
    """`table[index & 63]` in every lane, from an array of 64 bytes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def part(start: int, length: int) -> Any:
            at = context.get_constant(types.intp, start)
            return builder.load(address(context, builder, table, args[0], ir.VectorType(_I8, length), at), align=1)

        def permute(index: Any) -> Any:
            return _call(builder, "llvm.x86.avx512.permvar.qi.512", index.type, part(0, 64), index)

        def shuffle_quarters(index: Any) -> Any:
            """A byte shuffle reads a table of 16, so take the right one of four."""
            name = f"{_X86_FAMILY}.pshuf.b{_X86_SUFFIX}" if _X86_FAMILY else "ssse3.pshuf.b.128"
            found = None
            for start in range(0, 64, 16):
                quarter = rearrange(builder, part(start, 16), part(start, 16), [i % 16 for i in range(_REGISTER)])
                here = _call(builder, f"llvm.x86.{name}", index.type, quarter, index)
                later = builder.icmp_signed(">", index, ir.Constant(index.type, [start - 1] * _REGISTER))
                found = here if found is None else builder.select(later, here, found)
            return found

        if "avx512vbmi" in FEATURES:
            return _by_register(builder, permute, args[1])
        low = builder.and_(args[1], _constant(63))
        if "ssse3" in FEATURES:
            return _by_register(builder, shuffle_quarters, low)
        if "neon" in FEATURES:
            quarters = (part(start, 16) for start in range(0, 64, 16))
            return _call(builder, "llvm.aarch64.neon.tbl4.v16i8", low.type, *quarters, low)
        found = _constant(0)
        for lane in map(_I32, range(WIDTH)):
            at = builder.zext(builder.extract_element(low, lane), ir.IntType(64))
            found = builder.insert_element(
                found, builder.load(address(context, builder, table, args[0], _I8, at)), lane
            )
        return found

    return BYTES(table, BYTES), emit
