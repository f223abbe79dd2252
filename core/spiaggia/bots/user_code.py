"""Loading a user's own bot: `path/to/bot.py:name` or `package.module:name`."""

from __future__ import annotations

import ast
import contextlib
import hashlib
import importlib
import importlib.machinery
import secrets
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from spiaggia.errors import InputError, did_you_mean

_IMPORTING = threading.RLock()  # sys.path and sys.modules belong to every thread


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    with _IMPORTING:
        sys.path.append(str(folder))
        try:
            yield
        finally:
            sys.path.remove(str(folder))


def _lies_in(folder: Path, name: str) -> bool:
    """Whether a loaded module was found in this folder."""
    module, top = sys.modules[name], folder / name.partition(".")[0]
    place = Path(getattr(module, "__file__", None) or next(iter(vars(module).get("__path__", ())), ""))
    return place == top.with_suffix(".py") or place.is_relative_to(top)


@contextlib.contextmanager
def _with_helpers(folder: Path, helpers: dict[str, ModuleType]) -> Iterator[None]:
    """Let a bot import from its folder, and collect what it finds there in `helpers`.

    They are then removed from `sys.modules`, because another bot may have helpers of the same names. That also makes
    Dask send their code, and not just names that its workers cannot import.
    """
    with _importing_from(folder):
        lent = {name: module for name, module in helpers.items() if name not in sys.modules}
        sys.modules.update(lent)
        loaded = len(sys.modules)
        try:
            yield
        finally:
            new = list(sys.modules)[loaded:] if len(sys.modules) > loaded else []
            for name in [*lent, *(name for name in new if _lies_in(folder, name))]:
                helpers[name] = sys.modules.pop(name)


@dataclass(frozen=True)
class _ImportingBot:
    """A bot that imports from its file's folder while it plays."""

    function: Callable[..., Any]
    folder: Path
    helpers: dict[str, ModuleType]

    @property
    def __wrapped__(self) -> Callable[..., Any]:
        """For `inspect.signature`."""
        return self.function

    def __call__(self, *arguments: object, **named: object) -> object:
        with _with_helpers(self.folder, self.helpers):
            return self.function(*arguments, **named)


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def _source(module: ModuleType | None) -> bytes:
    try:
        return Path(getattr(module, "__file__", None) or "").read_bytes()
    except OSError:
        return b""


def _late_imports(module: ModuleType, folder: Path) -> Iterator[str]:
    """The modules of the folder that a module's functions import, by a statement or a call."""
    is_python = str(getattr(module, "__file__", "")).endswith(".py")
    nodes = ast.walk(ast.parse(_source(module) if is_python else ""))
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda))
    for node in (node for function in functions for node in ast.walk(function)):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [(module.__package__ if node.level else node.module) or ""]
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            names = [str(first.value) for first in node.args[:1] if isinstance(first, ast.Constant)]
        for name in filter(None, names):
            if importlib.machinery.PathFinder.find_spec(name.partition(".")[0], [str(folder)]):
                yield name


def _import_early(module: ModuleType, folder: Path) -> bool:
    """Import now what the module and its helpers would import later. Return whether there was any."""
    unread, read, found = [module], set(), False
    while unread:
        before = set(sys.modules)
        read.add(current := unread.pop())
        for name in _late_imports(current, folder):
            found = True
            with contextlib.suppress(Exception):  # the error comes again in play, if the import is reached
                importlib.import_module(name)
        candidates = set(sys.modules) if current is module else set(sys.modules) - before
        unread += {sys.modules[name] for name in candidates if _lies_in(folder, name)} - read - set(unread)
    return found


def _load_file(path: Path) -> tuple[ModuleType, dict[str, ModuleType], bool]:
    """The file's module, those that it imports from beside it, and whether it imports any as it plays."""
    module, helpers = ModuleType(f"spiaggia_bot_{_digest(bytes(path))}"), dict[str, ModuleType]()
    module.__file__ = str(path)
    with _IMPORTING:
        sys.modules[module.__name__] = module  # dataclasses look their module up while it loads
        try:
            with _with_helpers(path.parent, helpers):
                exec(compile(path.read_bytes(), module.__file__, "exec"), module.__dict__)
                imports_late = _import_early(module, path.parent)
        finally:
            del sys.modules[module.__name__]
    return module, helpers, imports_late


def _file_of(source: str, directory: Path) -> Path | None:
    """The file to run, if `source` is a path, or a module in `directory` whose name another module has taken."""
    if source.lower().endswith(".py"):
        if not (directory / source).is_file():
            raise InputError(f"There is no bot file '{source}'. Check the path.")
        return (directory / source).resolve()
    beside = directory.resolve() / f"{source}.py"
    return beside if source in sys.modules and beside.is_file() and not _lies_in(beside.parent, source) else None


def load_function(reference: str, directory: Path) -> tuple[Callable[..., Any], str]:
    """The function, and a hash of its source that tells a changed bot from the one that began a run."""
    source, _, name = reference.rpartition(":")
    helpers: dict[str, ModuleType] = {}
    with _IMPORTING:
        file, imports_late = _file_of(source, directory), False
        importlib.invalidate_caches()
        try:
            if file:
                module, helpers, imports_late = _load_file(file)
            else:
                with _importing_from(directory.resolve()):
                    module = importlib.import_module(source)
                    _import_early(module, directory.resolve())
        except (Exception, SystemExit) as error:
            raise InputError(f"The bot '{reference}' does not load: {type(error).__name__}: {error}") from error
    function = getattr(module, name, None)
    if not callable(function):
        known = [key for key, value in vars(module).items() if callable(value)]
        raise InputError(f"'{source}' has no function '{name}'.{did_you_mean(name, known)}")
    code = _digest(_source(module), *(_source(helpers[name]) for name in sorted(helpers)))
    return _ImportingBot(function, file.parent, helpers) if file and imports_late else function, code


def code_hash(function: Callable[..., Any]) -> str:
    """Hash a bot given as an object. For a closure, a partial or a notebook's function, that covers its values."""
    import cloudpickle

    module = sys.modules.get(function.__module__) if function.__module__ != "__main__" else None
    if getattr(module, getattr(function, "__name__", ""), None) is function:
        return _digest(_source(module))
    try:
        return _digest(_source(module), cloudpickle.dumps(function))
    except Exception:  # pickling can fail in any way; the bot then matches no other
        return secrets.token_hex(8)
