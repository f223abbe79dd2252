"""Loading a user's own bot: `path/to/bot.py:name` or `package.module:name`."""

from __future__ import annotations

import contextlib
import hashlib
import importlib
import secrets
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from spiaggia.errors import InputError, did_you_mean

_LOADING = threading.RLock()  # sys.path and sys.modules belong to every thread


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def _source(module: ModuleType | None) -> bytes:
    try:
        return Path(getattr(module, "__file__", None) or "").read_bytes()
    except OSError:
        return b""


def _lies_in(folder: Path, name: str) -> bool:
    """Whether a loaded module was found in this folder."""
    file, top = Path(getattr(sys.modules[name], "__file__", None) or ""), folder / name.partition(".")[0]
    return file == top.with_suffix(".py") or file.is_relative_to(top)


def _run_file(path: Path) -> list[ModuleType]:
    """The file's module, then those that it imports from beside it.

    None stays in `sys.modules`: another bot may have helpers of the same names, and Dask then sends the code itself,
    not a name that workers lack.
    """
    module, before = ModuleType(f"spiaggia_bot_{_digest(bytes(path))}"), set(sys.modules)
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up while it loads
    try:
        with _importing_from(path.parent):
            exec(compile(path.read_bytes(), module.__file__, "exec"), module.__dict__)
    finally:
        del sys.modules[module.__name__]
        helpers = [sys.modules.pop(name) for name in sorted(set(sys.modules) - before) if _lies_in(path.parent, name)]
    return [module, *helpers]


def load_function(reference: str, directory: Path) -> tuple[Callable[..., Any], str]:
    """The function, and a hash of its source that tells a changed bot from the one that began a run."""
    source, _, name = reference.rpartition(":")
    is_file = source.lower().endswith(".py")
    if is_file and not (directory / source).is_file():
        raise InputError(f"There is no bot file '{source}'. Check the path.")
    try:
        with _LOADING:
            if is_file:
                modules = _run_file((directory / source).resolve())
            else:
                with _importing_from(directory.resolve()):
                    modules = [importlib.import_module(source)]
    except (Exception, SystemExit) as error:
        raise InputError(f"The bot '{reference}' does not load: {type(error).__name__}: {error}") from error
    function = getattr(modules[0], name, None)
    if not callable(function):
        known = [key for key, value in vars(modules[0]).items() if callable(value)]
        raise InputError(f"'{source}' has no function '{name}'.{did_you_mean(name, known)}")
    return function, _digest(*map(_source, modules))


def code_hash(function: Callable[..., Any]) -> str:
    """For a bot given as an object. A closure, a partial or a notebook's function is known by all that it holds."""
    import cloudpickle

    module = sys.modules.get(function.__module__) if function.__module__ != "__main__" else None
    if getattr(module, getattr(function, "__name__", ""), None) is function:
        return _digest(_source(module))
    try:
        return _digest(_source(module), cloudpickle.dumps(function))
    except Exception:  # whatever it holds may refuse in its own way; then it matches no other bot
        return secrets.token_hex(8)
