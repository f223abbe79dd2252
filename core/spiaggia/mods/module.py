"""Running a mod's source as plain Python, and checking what it defines. Nothing is compiled here."""

from __future__ import annotations

import ast
import inspect
import traceback
from types import FunctionType
from typing import Any

from spiaggia.errors import did_you_mean, quoted
from spiaggia.mods.calls import calls_in, names_read
from spiaggia.mods.functions import FunctionFinder, ModFunction, unwrapped
from spiaggia.mods.hooks import HOOKS, Hook
from spiaggia.mods.mod import MAX_PARAMETER, MAX_PARAMETERS
from spiaggia.mods.refusals import Refusal, refusals_in
from spiaggia.mods.source_checks import check_function
from spiaggia.typed_text import key_form, whole_number


class ModModule:
    """Creating a ModModule runs the mod's top level."""

    def __init__(self, source: str, file: str) -> None:
        self.file, self.tags = file, calls_in(source).tags
        self.namespace: dict[str, Any] = {"__name__": "spiaggia_mod", "__file__": file}
        with refusals_in(file):
            self.tree = self._run(source)
            self.functions: dict[str, FunctionType] = {
                name: function
                for name, value in self.namespace.items()
                if isinstance(function := unwrapped(value), FunctionType) and function.__globals__ is self.namespace
            }
            self.namespace |= self.functions
            self.parameters = self._read_parameters()
            words = self._hook_words()
            self._check_hooks(words)
            finder = FunctionFinder(self.tree, file, self.namespace)
            self.hooks: dict[Hook, ModFunction] = {
                hook: finder.follow(self.functions[word]) for word, hook in words.items() if word in self.functions
            }
            for reached in finder.found.values():
                check_function(reached)

    def _run(self, source: str) -> ast.Module:
        try:
            tree = ast.parse(source, self.file)
            code = compile(tree, self.file, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError) as error:
            problem = f"this is not valid Python ({getattr(error, 'msg', error)}). Correct it."
            raise Refusal(getattr(error, "lineno", None), problem) from None
        try:
            exec(code, self.namespace)
        except (Exception, SystemExit) as error:
            advice = "A mod is one file: copy in what it needs." if isinstance(error, ImportError) else "Correct it."
            raise Refusal(self.line_that_raised(error), f"{type(error).__name__}: {error}. {advice}") from error
        return tree

    def line_that_raised(self, error: BaseException) -> int | None:
        frames = reversed(traceback.extract_tb(error.__traceback__))
        return next((frame.lineno for frame in frames if frame.filename == self.file), None)

    def line_of(self, name: str) -> int | None:
        return next(
            (node.lineno for node in ast.walk(self.tree) if isinstance(node, ast.Name) and node.id == name), None
        )

    def _read_parameters(self) -> tuple[tuple[str, int], ...]:
        given, line = self.namespace.get("PARAMETERS", {}), self.line_of("PARAMETERS")
        if not isinstance(given, dict) or not all(isinstance(name, str) and name.isidentifier() for name in given):
            raise Refusal(line, 'PARAMETERS must map names to whole numbers, as in {"most": 2}.')
        if len(given) > MAX_PARAMETERS or len(set(map(key_form, given))) < len(given):
            raise Refusal(line, f"keep to {MAX_PARAMETERS} parameters, whose names differ by more than case.")
        values = []
        for name, raw in given.items():
            value = whole_number(int(raw) if isinstance(raw, bool) else raw)
            if value is None or abs(value) > MAX_PARAMETER:
                problem = f"the parameter {name} must be a whole number within ±{MAX_PARAMETER:,}, not {quoted(raw)}."
                raise Refusal(line, problem)
            values.append((name, value))
        return tuple(values)

    def _hook_words(self) -> dict[str, Hook]:
        """Older mods may have a helper named `before_turn`, so that is no hook if the mod itself uses the name."""
        word = Hook.BEFORE_TURN.word
        is_hook = word in self.functions and word not in names_read(self.tree)
        return {name: hook for name, hook in HOOKS.items() if is_hook or name != word}

    def _check_hooks(self, words: dict[str, Hook]) -> None:
        used = names_read(self.tree)
        for word, hook in words.items():
            if word in self.namespace and word not in self.functions:
                raise Refusal(self.line_of(word), f"{word} is a hook. Define it here as {hook.signature}.")
        for name, function in self.functions.items():
            line, taken = function.__code__.co_firstlineno, inspect.signature(function).parameters.values()
            if name in words:
                plain = all(one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD) for one in taken)
                if not plain or len(taken) != len(HOOKS[name].arguments) or inspect.isgeneratorfunction(function):
                    raise Refusal(line, f"{name} has the wrong form. Write: def {HOOKS[name].signature}:")
            elif name not in used and not name.startswith("_"):
                hint = did_you_mean(name, HOOKS) or f" The hooks are: {', '.join(HOOKS)}."
                raise Refusal(line, f"'{name}' is not a hook, and nothing calls it.{hint}")
        defined = [node for node in self.tree.body if isinstance(node, ast.FunctionDef)]
        for number, node in enumerate(defined):
            if any(node.name == earlier.name for earlier in defined[:number]):
                raise Refusal(node.lineno, f"{node.name} is defined twice. Join the two.")
