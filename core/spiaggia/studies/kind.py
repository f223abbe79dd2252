"""What each kind of study provides."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from spiaggia.errors import InputError
from spiaggia.game.limits import MAX_VARIANTS
from spiaggia.runs.arm import Arm
from spiaggia.runs.lab import Lab
from spiaggia.runs.stored import Stored

Summary = dict[str, Any]


@dataclass
class Plan:
    """The arms to begin with. `design` is stored, and a folder resumes only under the same design."""

    arms: list[Arm]
    design: dict[str, Any] = field(default_factory=dict)
    view: dict[str, Any] = field(default_factory=dict)


def play_all(lab: Lab, games: int) -> None:
    lab.extend(games)
    lab.play()


@dataclass(frozen=True)
class Kind:
    """`conduct` must depend on nothing but the manifest and the tallies: a resumed study runs it again."""

    name: str
    options: tuple[str, ...]  # beyond those of every study
    plan: Callable[[Mapping[str, Any], int], Plan]  # options, seed
    summarise: Callable[[Stored], Summary]
    conduct: Callable[[Lab, int], None] = play_all  # lab, games
    games: int = 100_000  # by default, for fast bots
    slow_games: int = 200
    keep: str = "games"
    extends: bool = True  # whether more games can be added to a stored study


def check_size(arms: int, cure: str) -> None:
    if arms > MAX_VARIANTS:
        raise InputError(f"That makes {arms:,} variants to play, and the limit is {MAX_VARIANTS:,}. {cure}")
