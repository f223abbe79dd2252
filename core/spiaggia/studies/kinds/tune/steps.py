"""The single changes that `tune` tries when it misses a goal, to say which settings would move it."""

from __future__ import annotations

from collections.abc import Iterator

from spiaggia.game.rules import SETTINGS, Rules, Value

_FIXED = ("players", "teams", "max_rescues")  # the table is a given, and the last is only a safeguard
_WHEN_OFF = {"turn_limit": (4, 8), "wave_limit": (1, 2), "target_score": (30,), "patience": (3,), "prize_at": (1, 4)}


def next_steps(rules: Rules) -> Iterator[tuple[str, Value]]:
    for name, setting in SETTINGS.items():
        now, values = getattr(rules, name), list[Value]()
        if isinstance(now, bool):
            values = [not now]
        elif isinstance(now, str):
            values = list(setting.choices)
        elif isinstance(now, int) and name not in _FIXED:
            near = _WHEN_OFF[name] if name in _WHEN_OFF and now == setting.low else (now - 1, now + 1)
            values = [value for value in near if setting.low <= value <= setting.high]
        yield from ((name, value) for value in values if value != now)
