"""Loading a user's own bot: `path/to/bot.py:name` or `package.module:name`."""

from __future__ import annotations

import contextlib
import hashlib
import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from spiaggia.errors import InputError, did_you_mean


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))


def _run_file(path: Path) -> ModuleType:
    module = ModuleType(f"spiaggia_bot_{hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]}")
    module.__file__ = str(path.resolve())
    sys.modules[module.__name__] = module  # dataclasses look their module up while it loads
    try:
        with _importing_from(path.resolve().parent):
            exec(compile(path.read_bytes(), module.__file__, "exec"), module.__dict__)
    finally:
        del sys.modules[module.__name__]  # so that Dask sends the function itself, not a name that workers lack
    return module


def load_function(reference: str) -> Callable[..., Any]:
    source, _, name = reference.rpartition(":")
    is_file = source.lower().endswith(".py")
    if is_file and not Path(source).is_file():
        raise InputError(f"There is no bot file '{source}'. Check the path.")
    try:
        with _importing_from(Path.cwd()):
            module = _run_file(Path(source)) if is_file else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        raise InputError(f"The bot '{reference}' does not load: {type(error).__name__}: {error}") from error
    function = getattr(module, name, None)
    if not callable(function):
        known = [key for key, value in vars(module).items() if callable(value)]
        raise InputError(f"'{source}' has no function '{name}'.{did_you_mean(name, known)}")
    return function


def code_hash(function: Callable[..., Any]) -> str:
    """Tells a changed bot from the one that began a run: a hash of its file, or else of its own code."""
    code = getattr(inspect.unwrap(function), "__code__", None) or getattr(type(function).__call__, "__code__", None)
    if code is None:
        return ""
    try:
        source = Path(code.co_filename).read_bytes()
    except OSError:
        source = code.co_code
    return hashlib.sha256(source).hexdigest()[:16]
