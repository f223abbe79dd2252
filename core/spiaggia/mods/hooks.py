"""The functions that a mod may define."""

from __future__ import annotations

from enum import IntEnum


class Hook(IntEnum):
    FITS = 0
    ALLOWS = 1
    AFTER_DEAL = 2
    AFTER_MOVE = 3
    AFTER_CAPTURE = 4
    AFTER_TURN = 5
    SCORE = 6
    BEFORE_TURN = 7

    @property
    def word(self) -> str:
        return self.name.lower()

    @property
    def arguments(self) -> tuple[str, ...]:
        move = ("card", "slot", "corner")
        own = {
            Hook.FITS: (*move, "usual"),
            Hook.ALLOWS: move,
            Hook.AFTER_MOVE: move,
            Hook.AFTER_CAPTURE: ("card",),
            Hook.SCORE: ("seat",),
        }
        return ("game", *own.get(self, ()))

    @property
    def signature(self) -> str:
        return f"{self.word}({', '.join(self.arguments)})"

    @property
    def acts(self) -> bool:
        """Whether the hook may take actions and ask questions. The others only answer."""
        return self.name.startswith(("AFTER_", "BEFORE_"))


HOOKS = {hook.word: hook for hook in Hook}
