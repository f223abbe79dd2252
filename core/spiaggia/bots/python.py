"""A user's own bot: a function of an observation and the legal moves."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from spiaggia.bots.bot import Bot
from spiaggia.bots.user_code import code_hash, load_function
from spiaggia.json_types import Json


def _name_of(function: Callable[..., Any]) -> str:
    """A partial is named with its plain arguments, as in `mine:pick(depth=2)`."""
    if not isinstance(function, functools.partial):
        return f"{function.__module__}:{getattr(function, '__name__', type(function).__name__)}"
    given = [
        *(("", value) for value in function.args),
        *((f"{key}=", value) for key, value in function.keywords.items()),
    ]
    shown = (
        f"{key}{value!r:.30}" if isinstance(value, int | float | str | None) else f"{key}…" for key, value in given
    )
    return f"{_name_of(function.func)}({' '.join(shown)})"


def _takes_questions(function: Callable[..., Any]) -> bool:
    try:
        return "question" in inspect.signature(function).parameters
    except (TypeError, ValueError):  # it is not written in Python
        return False


@dataclass(frozen=True)
class PythonBot(Bot):
    code: str  # a hash of its source
    function: Callable[..., Any] | None = field(default=None, compare=False, repr=False)
    answers: bool = False  # whether it takes mods' questions

    usage = "FILE.py:FUNCTION or MODULE:FUNCTION"
    method = "python"

    @classmethod
    def from_function(cls, function: Callable[..., Any]) -> Self:
        return cls(_name_of(function), code_hash(function), function, _takes_questions(function))

    @classmethod
    def from_text(cls, detail: str | None, directory: Path) -> Self | None:
        """This kind has no keyword, so `detail` is the whole reference."""
        if detail is None or not re.fullmatch(r".+:[^\W\d]\w*", detail):
            return None
        function, code = load_function(detail, directory)
        return cls(detail, code, function, _takes_questions(function))

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        """Loads no code: the bot comes back without its function."""
        return cls(stored["name"], stored["code"], answers=bool(stored.get("answers")))

    def to_json(self) -> Json:
        return super().to_json() | {"code": self.code} | ({"answers": True} if self.answers else {})
