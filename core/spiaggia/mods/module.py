"""Running a mod's source, and checking what it defines. Nothing is compiled here."""

from __future__ import annotations

import ast
import enum
import hashlib
import inspect
import traceback
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from spiaggia.errors import InputError, did_you_mean
from spiaggia.game.settings import key_form, quoted, whole_number
from spiaggia.mods import loops
from spiaggia.mods.hooks import HOOKS
from spiaggia.mods.mod import MAX_PARAMETER, MAX_PARAMETERS

_LIBRARIES = ("builtins", "math", "numpy", "numba", "operator")  # whose functions a hook may call


def refusal(file: str, line: int | None, problem: str) -> InputError:
    return InputError(f"{file}, line {line}: {problem}" if line else f"{file}: {problem}")


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _home(value: object) -> str:
    """The module that a function, or a module, is of."""
    if isinstance(value, ModuleType):
        return value.__name__
    return getattr(value, "__module__", None) or type(getattr(value, "__self__", value)).__module__


def _plain(value: Any) -> object:
    """A constant in a form that is the same in every process. None for what compiled code cannot read."""
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, enum.EnumType):
        return {name: _plain(member.value) for name, member in value.__members__.items()}  # type: ignore[var-annotated]
    if hasattr(value, "dtype") and not isinstance(value, type):
        return value.tolist()
    return value if isinstance(value, int | float | str | bytes) else None


class ModModule:
    """Making one runs the mod's top level."""

    def __init__(self, source: str, file: str) -> None:
        self.file = file
        self.namespace: dict[str, Any] = {"__name__": "spiaggia_mod", "__file__": file, loops.PAUSE: loops.pause}
        try:
            self.tree, paused = ast.parse(source, file), ast.parse(source, file)
            loops.add_pauses(paused)
            code = compile(paused, file, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError) as error:
            problem = f"this is not valid Python ({getattr(error, 'msg', error)}). Correct it."
            raise refusal(file, getattr(error, "lineno", None), problem) from None
        self._run(code)
        unwrapped = {name: getattr(value, "py_func", value) for name, value in self.namespace.items()}
        self.functions: dict[str, FunctionType] = {
            name: value
            for name, value in unwrapped.items()
            if isinstance(value, FunctionType) and value.__globals__ is self.namespace
        }
        self.hooks = {hook: self.functions[word] for word, hook in HOOKS.items() if word in self.functions}
        self.parameters = self._read_parameters()
        self._check_hooks()
        self._check_calls()

    def _run(self, code: CodeType) -> None:
        try:
            exec(code, self.namespace)
        except (Exception, SystemExit) as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self.file]
            cure = "A mod is one file: copy in what it needs." if isinstance(error, ImportError) else "Correct it."
            raise refusal(self.file, lines[-1], f"{type(error).__name__}: {error}. {cure}") from error

    def line_of(self, name: str) -> int | None:
        return next(
            (node.lineno for node in ast.walk(self.tree) if isinstance(node, ast.Name) and node.id == name), None
        )

    def _read_parameters(self) -> tuple[tuple[str, int], ...]:
        given, line = self.namespace.get("PARAMETERS", {}), self.line_of("PARAMETERS")
        if not isinstance(given, dict) or not all(isinstance(name, str) and name.isidentifier() for name in given):
            raise refusal(self.file, line, 'PARAMETERS must map names to whole numbers, as in {"most": 2}.')
        if len(given) > MAX_PARAMETERS or len(set(map(key_form, given))) < len(given):
            raise refusal(
                self.file, line, f"keep to {MAX_PARAMETERS} parameters, whose names differ by more than case."
            )
        values = []
        for name, raw in given.items():
            value = whole_number(int(raw) if isinstance(raw, bool) else raw)
            if value is None or abs(value) > MAX_PARAMETER:
                problem = f"the parameter {name} must be a whole number within ±{MAX_PARAMETER:,}, not {quoted(raw)}."
                raise refusal(self.file, line, problem)
            values.append((name, value))
        return tuple(values)

    def _check_hooks(self) -> None:
        used = {
            node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
        }
        for word, hook in HOOKS.items():
            if word in self.namespace and word not in self.functions:
                raise refusal(self.file, self.line_of(word), f"{word} is a hook. Define it here as {hook.signature}.")
        for name, function in self.functions.items():
            line, taken = function.__code__.co_firstlineno, inspect.signature(function).parameters.values()
            if name in HOOKS:
                plain = all(one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD) for one in taken)
                if not plain or len(taken) != len(HOOKS[name].arguments) or inspect.isgeneratorfunction(function):
                    raise refusal(self.file, line, f"{name} has the wrong form. Write: def {HOOKS[name].signature}:")
            elif name not in used and not name.startswith("_"):
                hint = did_you_mean(name, HOOKS) or f" The hooks are: {', '.join(HOOKS)}."
                raise refusal(self.file, line, f"'{name}' is not a hook, and nothing calls it.{hint}")
        defined = [node for node in self.tree.body if isinstance(node, ast.FunctionDef)]
        for number, node in enumerate(defined):
            if any(node.name == earlier.name for earlier in defined[:number]):
                raise refusal(self.file, node.lineno, f"{node.name} is defined twice. Join the two.")

    def _calls(self, name: str) -> set[str]:
        """The mod's functions that one names, other than as attributes."""
        line = self.functions[name].__code__.co_firstlineno
        own = (node for node in ast.walk(self.tree) if isinstance(node, ast.FunctionDef | ast.Lambda))
        bodies = (node for node in own if min(n.lineno for n in (node, *getattr(node, "decorator_list", ()))) == line)
        named = {node.id for body in bodies for node in ast.walk(body) if isinstance(node, ast.Name)}
        return named & self.functions.keys() & set(_names_in(self.functions[name].__code__))

    def _reached_from(self, names: set[str]) -> set[str]:
        further = names.union(*map(self._calls, names))
        return names if further == names else self._reached_from(further)

    def _read_by_hooks(self) -> Iterator[tuple[FunctionType, str, object]]:
        """The values from outside themselves that the hooks, and the functions that they call, read."""
        for function in map(self.functions.__getitem__, sorted(self._reached_from({hook.word for hook in self.hooks}))):
            names = sorted(set(_names_in(function.__code__)) - self.functions.keys() - {loops.PAUSE})
            found = {name: self.namespace[name] for name in names if name in self.namespace}
            for _ in range(3):  # as in `package.module.NAME`
                modules = [(outer, value) for outer, value in found.items() if isinstance(value, ModuleType)]
                dotted = (f"{outer}.{name}" for outer, _ in modules for name in names)
                for path in sorted(set(dotted) & self._paths):
                    outer, _, name = path.rpartition(".")
                    found[path] = getattr(found[outer], name, None)
            cells = [cell.cell_contents for cell in function.__closure__ or ()]
            found |= {"defaults": function.__defaults__, "closure": cells}
            yield from ((function, name, value) for name, value in found.items())

    @property
    def _paths(self) -> set[str]:
        return {ast.unparse(node) for node in ast.walk(self.tree) if isinstance(node, ast.Attribute)}

    def _check_calls(self) -> None:
        for name in self._reached_from({hook.word for hook in self.hooks}):
            if name in self._reached_from(self._calls(name)):
                line = self.functions[name].__code__.co_firstlineno
                raise refusal(
                    self.file, line, f"{name} calls itself, which compiled code cannot do safely. Use a loop."
                )
        for function, name, value in self._read_by_hooks():
            line, home = function.__code__.co_firstlineno, _home(value).split(".")
            if (callable(value) or isinstance(value, ModuleType)) and {"random", "_random"} & set(home):
                problem = f"{function.__name__} uses {name}, so its games could not be replayed. Use game.random(n)."
                raise refusal(self.file, line, problem)
            if callable(value) and not isinstance(value, type) and home[0].lstrip("_") not in _LIBRARIES:
                problem = f"{function.__name__} calls {name}, from another file. A mod is one file: define it here."
                raise refusal(self.file, line, problem)

    @property
    def constants(self) -> str:
        """A hash of the values that compiling would freeze."""
        values = [(name, _plain(value)) for _, name, value in self._read_by_hooks()]
        return hashlib.sha256(repr(values).encode()).hexdigest()[:16]
