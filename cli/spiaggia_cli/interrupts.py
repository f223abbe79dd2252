"""Ctrl-C and SIGTERM. Every file is written whole or not at all, so the process can leave at once, even in the
middle of a compile or of a slow bot's move."""

import contextlib
import os
import signal
from pathlib import Path
from typing import Any

from spiaggia.commands import plain

_SHOW_CURSOR = "\x1b[?25h"
_advice = [""]


def working_in(folder: Path) -> None:
    _advice[0] = f" The finished games are kept in '{folder}'. Run the same command to carry on."


def _leave(number: int, frame: Any) -> None:
    with contextlib.suppress(OSError):
        text = _SHOW_CURSOR * os.isatty(2) + plain(f"\nInterrupted.{_advice[0]}\n")
        os.write(2, text.encode(errors="replace"))
    os._exit(130)


def answer_interrupts() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _leave)
