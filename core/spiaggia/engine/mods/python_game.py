"""The `game` for a hook that runs as plain Python. Each question and action is passed to the compiled one."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping
from types import SimpleNamespace
from typing import Any

import numba
import numpy as np

from spiaggia.engine.jit.compiling import Array
from spiaggia.engine.jit.structs import struct_maker
from spiaggia.engine.mods.game_type import GameType


@functools.cache
def callable_from_python(kind: GameType, code: str, hook: Any = None) -> Any:
    """Compile an expression in `game`, `hook` and `given`, as a function of `(setup's address, position's, *given)`."""
    names = {"make_game": struct_maker(kind), "hook": hook}
    exec(f"def function(setup, at, *given):\n    game = make_game(setup, at, None, 0)\n    return {code}", names)
    return numba.njit(names["function"])


def _whole(number: Any) -> int:
    if number != int(number):
        raise TypeError(f"game takes whole numbers, not {number}")
    return int(number)


class _Memo(np.ndarray[Any, Any]):
    """An array whose items are Python's integers, which do not wrap as NumPy's do."""

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return found.item() if isinstance(found, np.generic) else found

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array.item() if return_scalar else np.asarray(array)


class PythonGame:
    def __init__(self, kind: GameType, setups: Array, positions: Array, parameters: Mapping[str, int]) -> None:
        self._kind, self._addresses = kind, (setups.ctypes.data, positions.ctypes.data)
        self.parameters, self.memo = SimpleNamespace(**parameters), positions["memos"][0, 0].view(_Memo)

    def __getattr__(self, name: str) -> Any:
        if isinstance(getattr(self._kind.interface, name, None), property):
            return callable_from_python(self._kind, f"game.{name}")(*self._addresses)
        return functools.partial(self._call, name)

    def _call(self, method: str, *given: Any, **named: Any) -> Any:
        labels, written, passed = [""] * len(given) + [f"{name}=" for name in named], [], list[Any]()
        for label, value in zip(labels, (*given, *named.values()), strict=True):
            if isinstance(value, str):  # it must be a literal
                written.append(f"{label}{value!r}")
            else:
                written.append(f"{label}given[{len(passed)}]")
                passed.append(
                    np.array(list(map(_whole, value)), np.int64) if isinstance(value, Iterable) else _whole(value)
                )
        return callable_from_python(self._kind, f"game.{method}({', '.join(written)})")(*self._addresses, *passed)
