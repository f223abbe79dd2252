"""How kernels are compiled and cached, and what the CPU that they are compiled for can do."""

from __future__ import annotations

import contextlib
import hashlib
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
from numba.core import codegen, config, event

Record: TypeAlias = Any  # a NumPy structured record, whose fields compiled code reads as attributes
Array: TypeAlias = Any
F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they go without Numba's reference counting.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}


def _target_features() -> frozenset[str]:
    """What Numba will compile for: the host, unless NUMBA_CPU_NAME or NUMBA_CPU_FEATURES say otherwise."""
    listed = codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
    return frozenset(name[1:] for name in listed.split(",") if name.startswith("+"))


def _sources_hash() -> str:
    digest = hashlib.sha256(repr(config.BOUNDSCHECK).encode())
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


FEATURES = _target_features()
CHECKED = bool(config.BOUNDSCHECK)
_SOURCES = _sources_hash()


def phase(function: F) -> F:
    """Compile a piece of a kernel, to be inlined into its callers. Python cannot call it."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def routine(function: F) -> F:
    """Like `phase`, for a piece that is too large or too rare to copy into its callers."""
    return cast(F, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def entry(function: F) -> F:
    """Compile a function that Python calls, and keep it on disk if any cache folder is writable.

    Numba only watches the function's own file, so the name of the cache carries a hash of all the kernels.
    """
    function.__qualname__ += f"_{_SOURCES}"
    compiled = numba.njit(**_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):
        compiled.enable_caching()
        save = compiled._cache.save_overload

        def save_if_possible(signature: Any, result: Any) -> None:
            with contextlib.suppress(OSError):  # a full disk costs the cache, not the run
                save(signature, result)

        compiled._cache.save_overload = save_if_possible
    return cast(F, compiled)


class _Announcer(event.Listener):
    """Logs once that the wait is a compile, and not a hang."""

    announced = False

    def on_start(self, started: Any) -> None:
        if not self.announced and started.data["dispatcher"].py_func.__qualname__.endswith(_SOURCES):
            self.announced = True
            logging.getLogger("spiaggia").info("Compiling the engine for this CPU (once; about half a minute at most).")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
