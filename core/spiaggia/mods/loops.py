"""Loops in a mod. Compiled code is deaf to Ctrl-C, so each loop is made to call Python now and then."""

from __future__ import annotations

import ast
import contextlib
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar

LOOP_SECONDS = 30  # how long one call of a mod's function may go on looping
_EVERY = 1 << 16  # turns of a loop
_COUNTER, PAUSE = "_spiaggia_turns", "_spiaggia_pause"

_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)
_began: ContextVar[dict[int, float]] = ContextVar("began")  # by function, when it first paused


class EndlessLoop(Exception):
    pass


@contextlib.contextmanager
def checking(check: Callable[[], None]) -> Iterator[None]:
    """Long loops on this thread call `check`, which may raise to stop them."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def pause(turns: int, function: int, line: int) -> None:
    _check.get()()
    if turns == _EVERY:
        _began.set({**_began.get({}), function: time.monotonic()})
    if time.monotonic() - _began.get()[function] > LOOP_SECONDS:
        raise EndlessLoop(f"the loop in line {line} has run for {LOOP_SECONDS} seconds, which is the limit")


def _statements(code: str, beside: ast.stmt) -> list[ast.stmt]:
    statements = ast.parse(code).body
    for node in (node for statement in statements for node in ast.walk(statement)):
        ast.copy_location(node, beside)
    return statements


def _own_loops(node: ast.AST) -> Iterator[ast.For | ast.While]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.For | ast.While):
            yield child
        if not isinstance(child, ast.FunctionDef):
            yield from _own_loops(child)


def add_pauses(tree: ast.Module) -> None:
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        loops = list(_own_loops(function))
        for loop in loops:
            call = f"{PAUSE}({_COUNTER}, {function.lineno}, {loop.lineno})"
            loop.body[:0] = _statements(f"{_COUNTER} += 1\nif {_COUNTER} & {_EVERY - 1} == 0: {call}", loop)
            if isinstance(loop, ast.While) and isinstance(loop.test, ast.Constant) and loop.test.value:
                # Numba cannot always compile a loop that has no way out.
                (with_exit,) = _statements(f"while {_COUNTER} >= 0: pass\nelse: raise OverflowError", loop)
                assert isinstance(with_exit, ast.While)
                loop.test, loop.orelse = with_exit.test, with_exit.orelse
        if loops:
            function.body[:0] = _statements(f"{_COUNTER} = 0", function.body[0])
