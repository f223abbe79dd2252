"""A seat whose moves come from outside: a person at the keyboard, or a learning agent."""

from __future__ import annotations

from dataclasses import dataclass

from spiaggia.bots.bot import Bot


@dataclass(frozen=True)
class Person(Bot):
    method = "person"
