"""How kernels are compiled, and what the CPU that they are compiled for can do."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import llvmlite.binding
import numba
from numba.core import codegen, config, event

from spiaggia.engine.jit.kernel_cache import KernelCache
from spiaggia.engine.jit.pieces import ApartPipeline, HotPipeline, PiecePipeline
from spiaggia.errors import InputError

Record: TypeAlias = Any  # a NumPy structured record, whose fields compiled code reads as attributes
Array: TypeAlias = Any
F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they go without Numba's reference counting.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}
_PIECE = {**_OPTIONS, "no_cpython_wrapper": True, "pipeline_class": PiecePipeline}
# Like `phase`, for Numba's `overload`, in code that may make lists.
INLINED = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "pipeline_class": PiecePipeline}


def _target_features() -> frozenset[str]:
    """The features of the host CPU, unless NUMBA_CPU_NAME or NUMBA_CPU_FEATURES say otherwise."""
    listed = codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
    on_arm = llvmlite.binding.get_process_triple().startswith(("aarch64", "arm64"))  # which may list no features
    features = frozenset(name[1:] for name in listed.split(",") if name.startswith("+"))
    return features | {"neon"} if on_arm else features


FEATURES = _target_features()
CHECKED = bool(config.BOUNDSCHECK)
_entries: list[Any] = []


def _piece(function: F, **options: Any) -> F:
    """Compile a function once for all integers, not again for each constant argument. LLVM folds those in anyway."""
    compiled = numba.njit(**_PIECE | options)(function)
    if not config.DISABLE_JIT:
        by_types = compiled.get_call_template
        compiled.get_call_template = lambda kinds, named: by_types(tuple(map(_any_number, kinds)), named)
    return cast(F, compiled)


def _any_number(kind: Any) -> Any:
    return kind.literal_type if isinstance(kind, numba.types.IntegerLiteral) else kind


def phase(function: F) -> F:
    """Compile a piece of a kernel, to be inlined into its callers. Python cannot call it."""
    return _piece(function, forceinline=True)


def routine(function: F) -> F:
    """Like `phase`, for a piece that is too large or too rare to copy into its callers."""
    return _piece(function)


def large_routine(function: F) -> F:
    """Like `routine`, but never inlined. LLVM would take long over each copy."""
    return _piece(function, forceinline=False, pipeline_class=ApartPipeline)


def hot_routine(function: F) -> F:
    """Like `large_routine`, for code that should have the registers to itself.

    Its arguments must not overlap in memory. LLVM then need not read the setup again after every store.
    """
    return _piece(function, forceinline=False, pipeline_class=HotPipeline)


def return_type(function: Any, arguments: tuple[Any, ...]) -> Any:
    """What a function returns, once it has been compiled for arguments of these types."""
    return function.overloads[arguments].signature.return_type


def check_compiler() -> None:
    if config.DISABLE_JIT:
        raise InputError("NUMBA_DISABLE_JIT is set, but the engine runs only as compiled code. Unset it.")


def entry(function: F) -> F:
    """Compile a function that Python calls, and keep it on disk if any cache folder is writable."""
    if config.DISABLE_JIT:  # stored results still open
        return cast(F, lambda *arguments: check_compiler())
    compiled = numba.njit(**_OPTIONS)(function)
    _entries.append(compiled)
    with contextlib.suppress(RuntimeError):
        compiled._cache = KernelCache(function)
    return cast(F, compiled)


class _Announcer(event.Listener):
    """Logs once that the wait is a compile, and not a hang."""

    announced = False

    def on_start(self, started: Any) -> None:
        function = started.data["dispatcher"]
        if function in _entries and not self.announced and ".mods.actions" not in str(function.py_func.__module__):
            self.announced = True
            logging.getLogger("spiaggia").info("Compiling the engine for this CPU (once; about half a minute at most).")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
