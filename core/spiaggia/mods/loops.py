"""The limit on looping. Compiled code is deaf to Ctrl-C, so a mod's long loops call `pause` now and then."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar

LOOP_SECONDS = 30  # how long one call of a hook may go on looping


class EndlessLoop(Exception):
    pass


class HookClock:
    """Times the running call of a hook, from its first pause. `calls_made` changes whenever a call ends."""

    def __init__(self, calls_made: Callable[[], int]) -> None:
        self._calls_made = calls_made
        self._call, self._began = -1, 0.0

    def seconds(self) -> float:
        if (call := self._calls_made()) != self._call:
            self._call, self._began = call, time.monotonic()
        return time.monotonic() - self._began


_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)
_clock: ContextVar[HookClock] = ContextVar("clock")


@contextlib.contextmanager
def checking(check: Callable[[], None]) -> Iterator[None]:
    """Long loops on this thread call `check`, which may raise to stop them."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


@contextlib.contextmanager
def timed_by(clock: HookClock) -> Iterator[None]:
    token = _clock.set(clock)
    try:
        yield
    finally:
        _clock.reset(token)


def pause(line: int) -> None:
    _check.get()()
    if _clock.get().seconds() > LOOP_SECONDS:
        raise EndlessLoop(
            f"the loop in line {line} has run for {LOOP_SECONDS} seconds, which is the limit. Make it end sooner"
        )
