"""Sets as the bits of an int64, and short lists as its bytes."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import int64, types, uint64
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from spiaggia.engine.jit.compiling import FEATURES, Array, phase
from spiaggia.engine.jit.pieces import write_out

_I64 = ir.IntType(64)
EVERY_BYTE = 0x0101010101010101


def packed(chosen: Any) -> Array:
    """Make a set from each row of booleans, in Python."""
    flags = np.asarray(chosen, bool)
    return (flags.astype(np.int64) << np.arange(flags.shape[-1])).sum(axis=-1)


class Members(types.SimpleIteratorType):
    """An iterator over a set of `width` bits, from the lowest member up."""

    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Members{width}", types.int64)


register_model(Members)(lambda manager, kind: models.PrimitiveModel(manager, kind, ir.IntType(kind.width).as_pointer()))


@lower_builtin("iternext", Members)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    left = builder.load(args[0])
    write_out(builder.block, 1)
    is_wanted = builder.icmp_unsigned("!=", left, left.type(0))
    result.set_valid(is_wanted)
    result.yield_(builder.zext(builder.trunc(builder.cttz(left, cgutils.true_bit), ir.IntType(8)), _I64))
    with builder.if_then(is_wanted):
        builder.store(builder.and_(left, builder.sub(left, left.type(1))), args[0])


@intrinsic
def each_member(_: Any, members: Any) -> Any:
    return Members(64)(types.int64), lambda context, builder, signature, args: cgutils.alloca_once_value(builder, *args)


@intrinsic
def count(_: Any, members: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest(_: Any, members: Any) -> Any:
    """The lowest member of a set that is not empty."""
    return types.int64(types.int64), lambda context, builder, signature, args: builder.cttz(args[0], cgutils.true_bit)


@intrinsic
def shift_down(_: Any, word: Any, places: Any) -> Any:
    """`word >> places`, filling with zeros."""
    return types.int64(types.int64, types.int64), lambda context, builder, signature, args: builder.lshr(*args)


@intrinsic
def either(_: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """`chosen if condition else otherwise`, without a branch for the CPU to mispredict."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        selected = builder.select(*args)
        selected.set_metadata("unpredictable", builder.module.add_metadata([]))
        return selected

    return types.int64(types.boolean, types.int64, types.int64), emit


@intrinsic
def _deposit(_: Any, source: Any, members: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_I64, [_I64, _I64])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64"), args)

    return types.int64(types.int64, types.int64), emit


def _pointer(context: Any, builder: Any, kind: Any, array: Any, index: Any, bits: int) -> Any:
    start = builder.gep(context.make_array(kind)(context, builder, array).data, [index])
    return builder.bitcast(start, ir.IntType(bits).as_pointer())


@intrinsic
def eight_bytes(_: Any, array: Any, index: Any) -> Any:
    """Read an array of bytes from `index` on, as a word. It must have that many."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_pointer(context, builder, array, args[0], args[1], 64), align=1)

    return types.int64(array, types.int64), emit


@intrinsic
def copy_four(_: Any, source: Any, start: Any, to: Any, index: Any) -> Any:
    """Copy four bytes from one array to another. Both must have that many."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        four = builder.load(_pointer(context, builder, source, args[0], args[1], 32), align=1)
        builder.store(four, _pointer(context, builder, to, args[2], args[3], 32), align=1)

    return types.void(source, types.int64, to, types.int64), emit


@phase
def without_lowest(members: int) -> int:
    """Taking 1 clears the lowest bit and sets only lower ones: 0110 & 0101 = 0100. Signed, it could overflow."""
    return members & int64(uint64(members) - uint64(1))


if "bmi2" in FEATURES:

    @phase
    def nth(members: int, n: int) -> int:
        """The member that has `n` others below it. `_deposit` moves bit n to that member's place."""
        return lowest(_deposit(1 << n, members))

else:

    @phase
    def nth(members: int, n: int) -> int:
        for _ in range(n):
            members = without_lowest(members)
        return lowest(members)


@phase
def safe_shift(places: int) -> int:
    """A shift's length, modulo 64. LLVM leaves a longer shift undefined, and the CPU wraps it at no cost."""
    return places & 63


@phase
def bit(member: int) -> int:
    return 1 << safe_shift(member)


@phase
def all_below(end: int) -> int:
    """The set of all the members under `end`, which is from 0 to 64."""
    return shift_down(-1, safe_shift(-end)) * (end > 0)


@phase
def has(members: int, member: int) -> bool:
    return members & bit(member) != 0


@phase
def byte_at(word: int, place: int) -> int:
    return (word >> 8 * place) & 255


@phase
def any_byte(word: int) -> int:
    """The union of the sets in a word's eight bytes."""
    word |= word >> 32
    word |= word >> 16
    return (word | word >> 8) & 255


@phase
def in_every_byte(byte: int) -> int:
    """0xAB becomes 0xABAB…AB. It is unsigned, since LLVM assumes that a signed product never overflows."""
    return int64(uint64(byte) * uint64(EVERY_BYTE))


@phase
def filled_bytes(ones: int) -> int:
    """Turn bytes of 1 and 0 into 255 and 0."""
    return int64(uint64(ones) * uint64(255))


@phase
def full_bytes(word: int) -> int:
    """255 in each byte that is not 0. Adding 0x7F to a byte's low seven bits carries into its top bit if any is set."""
    low_bits = 0x7F * EVERY_BYTE
    carried = int64(uint64(word & low_bits) + uint64(low_bits))
    return filled_bytes((carried | word) >> 7 & EVERY_BYTE)


@phase
def without_byte(word: int, place: int) -> int:
    """Take one byte out of a list, and move the later ones down: 0xDDCCBBAA without place 1 is 0xDDCCAA."""
    below = (1 << 8 * place) - 1
    return word & below | shift_down(word, 8) & ~below
