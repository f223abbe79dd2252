"""Moving eight bytes at a time: between rows and each lane's own word, and in and out of the decks."""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from spiaggia.engine.simd.vectors import WIDTH, address, rearrange

_ROW, _WORD = ir.VectorType(ir.IntType(8), WIDTH), ir.IntType(64)


def _unzip(builder: Any, rows: list[Any]) -> list[Any]:
    halves = [list(range(side, 2 * WIDTH, 2)) for side in (0, 1)]
    return [rearrange(builder, rows[i], rows[i + 1], half) for half in halves for i in (0, 2, 4, 6)]


def _zip(builder: Any, rows: list[Any]) -> list[Any]:
    order = [lane + WIDTH * side for lane in range(WIDTH) for side in (0, 1)]
    return [rearrange(builder, rows[i], rows[i + 4], half) for i in range(4) for half in (order[:WIDTH], order[WIDTH:])]


def _transposer(mix: Any) -> Any:
    """Three rounds of two-vector shuffles turn eight bytes per lane into eight rows, or back."""

    def typer(_: Any, source: Any, target: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
            def rows_of(kind: Any, array: Any) -> list[Any]:
                start = address(context, builder, kind, array, ir.VectorType(ir.IntType(8), 8 * WIDTH))
                return [builder.gep(builder.bitcast(start, _ROW.as_pointer()), [_WORD(row)]) for row in range(8)]

            rows = [builder.load(row, align=1) for row in rows_of(source, args[0])]
            mixed = mix(builder, mix(builder, mix(builder, rows)))
            for value, row in zip(mixed, rows_of(target, args[1]), strict=True):
                builder.store(value, row, align=1)

        return types.void(source, target), emit

    return intrinsic(typer)


words_to_rows = _transposer(_unzip)  # (words, rows): byte i of each lane's int64 goes to row i
rows_to_words = _transposer(_zip)  # (rows, words)


@intrinsic
def read_word(_: Any, array: Any, start: Any) -> Any:
    """Eight bytes from anywhere in a flat array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(address(context, builder, array, args[0], _WORD, args[1]), align=1)

    return types.int64(array, types.intp), emit


@intrinsic
def write_word(_: Any, array: Any, start: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], address(context, builder, array, args[0], _WORD, args[1]), align=1)

    return types.void(array, types.intp, types.int64), emit
