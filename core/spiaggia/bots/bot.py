"""What every kind of bot provides."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Self

from spiaggia.bots.flaws import ADAPTED, AWARE, Flaws
from spiaggia.json_types import Json

BOT_KINDS: list[type[Bot]] = []  # every subclass, as it is defined


@dataclass(frozen=True)
class Bot:
    name: str
    flaws: Flaws = field(default=Flaws(), kw_only=True)
    aware: bool = field(default=False, kw_only=True)  # whether it values a capture by what it would really score

    keyword: ClassVar[str] = ""  # what users type for it, before any colon
    usage: ClassVar[str] = ""  # its forms, for messages
    method: ClassVar[str]  # how it chooses; kinds that share a compiled chooser share this
    stored_as: ClassVar[str] = ""  # the method in stored folders, if that differs
    fast: ClassVar[bool] = False  # whether it chooses at once, in compiled code
    remembers: ClassVar[bool] = True  # whether the `memory` flaw can change its play
    learns: ClassVar[bool] = False  # whether it can be made aware, and adapted

    def __init_subclass__(cls) -> None:
        BOT_KINDS.append(cls)

    @property
    def is_adapted(self) -> bool:
        return self.aware and self.name.endswith(ADAPTED)

    @classmethod
    def from_text(cls, detail: str | None, directory: Path) -> Self | None:
        """The bot for `keyword` or `keyword:detail`, or None for a wrong form. Paths are relative to `directory`."""
        return cls(cls.keyword) if detail is None else None

    @classmethod
    def from_json(cls, stored: Json) -> Self | None:
        """Return None if the stored bot is of another kind with the same method."""
        return cls(stored["name"])

    def to_json(self) -> Json:
        """Shards are fingerprinted by this, so leave a new key out wherever it has its default."""
        method = (self.stored_as or self.method) + AWARE * self.aware  # so that an earlier release refuses it
        return {"name": self.name, "method": method, "simulations": 0, "code": ""} | self.flaws.to_json()
