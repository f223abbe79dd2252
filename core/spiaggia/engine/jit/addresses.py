"""Records and functions by their addresses. Compiled code passes a record as a pointer, which may be null."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_kept: list[Any] = []  # an address is valid only as long as its function exists


@intrinsic
def is_null(_: Any, record: Any) -> Any:
    return types.boolean(record), lambda context, builder, signature, args: cgutils.is_null(builder, args[0])


@intrinsic
def address_of(_: Any, record: Any) -> Any:
    return types.int64(record), lambda context, builder, signature, args: builder.ptrtoint(args[0], cgutils.intp_t)


def converted(context: Any, builder: Any, values: Any, kinds: Any, wanted: Iterable[Any]) -> list[Any]:
    """Convert a tuple's items to the wanted types. A record may be given as its address, or as None for null."""

    def convert(value: Any, kind: Any, target: Any) -> Any:
        if kind == types.none:
            return context.get_constant_null(target)
        if isinstance(kind, types.Integer) and isinstance(target, types.Record):
            return builder.inttoptr(value, context.get_value_type(target))
        return context.cast(builder, value, kind, target)

    return list(map(convert, cgutils.unpack_tuple(builder, values), kinds, wanted))


def compile_to_address(function: Callable[..., Any], signature: Any) -> int:
    """Compile a function for `address_caller` to call, and return the address of its machine code."""
    _kept.append(numba.njit(signature, no_cpython_wrapper=True, no_cfunc_wrapper=True)(function))
    return entry_address(_kept[-1], signature)


def entry_address(function: Any, signature: Any) -> int:
    """The address of a compiled function's machine code, for `address_caller` to call."""
    if signature.args not in function.overloads:
        function.compile(signature.args)
    compiled = function.overloads[signature.args]
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


def address_caller(signature: Any) -> Any:
    """Make `call(address, arguments)`. It uses Numba's calling convention, so exceptions pass through to Python."""
    returned, taken = signature.return_type, signature.args

    @intrinsic
    def call(_: Any, address: Any, arguments: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
            function = builder.inttoptr(args[0], context.call_conv.get_function_type(returned, taken).as_pointer())
            function.args = function.type.pointee.args
            values = converted(context, builder, args[1], arguments, taken)
            status, result = context.call_conv.call_function(builder, function, returned, taken, values)
            with builder.if_then(status.is_error, likely=False):
                context.call_conv.return_status_propagate(builder, status)
            return result

        return returned(types.int64, arguments), emit

    return call


def record_reader(kind: Any) -> Any:
    """Make `read(address)`, which gives the record of this type that lies there."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(kind))

    return intrinsic(lambda _, address: (kind(types.int64), emit))


@intrinsic
def copy_bytes(_: Any, to: Any, source: Any, start: Any, length: Any) -> Any:
    """Copy a stretch of one record to the same place in another."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        ends = (builder.gep(builder.bitcast(one, cgutils.voidptr_t), [args[2]]) for one in args[:2])
        cgutils.raw_memcpy(builder, *ends, args[3], 1)

    return types.void(to, source, types.int64, types.int64), emit
