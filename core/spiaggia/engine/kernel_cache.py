"""Compiled kernels on disk, keyed by all that went into them.

Numba watches only a function's own file, yet it freezes every global that the function and its callees read. So the
key here also has the engine's sources, and the values of those globals, whichever module they come from.
"""

from __future__ import annotations

import contextlib
import enum
import functools
import hashlib
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core import caching, config
from numba.core.dispatcher import Dispatcher


@functools.cache
def _sources() -> bytes:
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.digest()


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _frozen_values(function: FunctionType, seen: set[FunctionType]) -> Iterator[object]:
    """The bytecode of a kernel and of all that it calls, and the constants that they read."""
    if function in seen:
        return
    seen.add(function)
    yield function.__code__.co_code
    names = sorted(set(_names_in(function.__code__)))
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    modules = [value for value in values if isinstance(value, ModuleType) and value is not np]
    for value in (*values, *(vars(module)[name] for module in modules for name in names if name in vars(module))):
        if isinstance(value, Dispatcher):
            yield from _frozen_values(value.py_func, seen)
        elif isinstance(value, np.ndarray):
            yield value.tolist()
        elif isinstance(value, enum.EnumType):
            yield dict(value.__members__)
        elif isinstance(value, int | float | str | tuple | np.generic):
            yield value


class KernelCache(caching.FunctionCache):
    @functools.cached_property
    def _ingredients(self) -> str:
        frozen = [config.BOUNDSCHECK, *_frozen_values(self._py_func, set())]
        return hashlib.sha256(_sources() + repr(frozen).encode()).hexdigest()

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(signature, codegen), self._ingredients

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk costs the cache, not the run
            super().save_overload(signature, compiled)
