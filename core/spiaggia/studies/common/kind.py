"""What a kind of study provides: a spec that says what to play, and a way to read what was played."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from spiaggia.errors import InputError
from spiaggia.execute.runner import Runner
from spiaggia.json_types import Json
from spiaggia.limits import MAX_VARIANTS
from spiaggia.options.options import Options
from spiaggia.store.game_set import GameSet
from spiaggia.store.keep import Keep
from spiaggia.store.manifest import Manifest, View
from spiaggia.store.reader import StudyReader
from spiaggia.studies.common.result import Result
from spiaggia.variants.variant import Variant


@dataclass(frozen=True)
class Plan:
    """The game sets to begin with. `design` is stored, and a folder resumes only under the same design."""

    game_sets: tuple[GameSet, ...]
    design: Json = field(default_factory=dict)
    foreseen: tuple[Variant, ...] = ()  # examples of what a search will add, so that the tables get their columns
    games: int | None = None  # the default --games, if it is not the kind's


class Spec(ABC):
    """A study's own options, parsed and checked. Subclasses are frozen dataclasses."""

    @abstractmethod
    def plan(self, seed: int) -> Plan: ...

    def conduct(self, runner: Runner, games: int) -> Json:
        """Play, and return the outcome to store.

        It must depend on nothing but the spec and the tallies, since a resumed study runs it again.
        """
        runner.play_all(games)
        return {}


class Product(NamedTuple):
    """A file that a study writes for its user."""

    text: str
    # Whether a file with other text still means the same, since another release may word it differently.
    means_the_same: Callable[[Path], bool] = lambda path: False


@dataclass(frozen=True, kw_only=True)
class StudyKind:
    name: str
    title: str  # of its report
    read_spec: Callable[[Options], Spec]
    read_result: Callable[[StudyReader, View], Result]
    # How `spiaggia runs` begins its description, such as "A run of". The study's rules come next.
    purpose: Callable[[Manifest], str] = lambda manifest: "A study of"
    options: tuple[str, ...] = ()  # beyond the `CommonOptions`
    without_flags: tuple[str, ...] = ("tolerance", "seconds_per_move")  # options that only Python and files can give it
    games: int = 100_000  # by default, for fast bots
    slow_games: int = 200  # by default, for search and Python bots
    games_each: str | None = None  # as in "5,000 games a variant"
    keep: Keep = Keep.GAMES
    extends: bool = True  # whether more games can be added to a stored study
    seats_vary: bool = False  # whether it moves the bots from seat to seat
    players_vary: bool = False  # whether --players may be several numbers
    products: Callable[[Manifest], Mapping[str, Product]] = lambda manifest: {}  # a finished study's files, by name
    sample_set: Callable[[Manifest], int] = lambda manifest: 0  # the one to replay, unless asked for another
    named_variants: Callable[[Manifest], list[Variant]] = lambda manifest: []  # those that the user set side by side
    deciding_metrics: Callable[[Manifest], list[str]] = lambda manifest: []  # by which it kept or dropped variants
    is_open_ended: Callable[[Manifest], bool] = lambda manifest: False  # whether it finds out as it goes when to stop
    # What to say when a folder's design differs in a key whose value is too long to show.
    design_words: Mapping[str, str] = field(default_factory=dict)


def check_size(game_sets: int, advice: str) -> None:
    if game_sets > MAX_VARIANTS:
        raise InputError(f"That makes {game_sets:,} variants to play, and the limit is {MAX_VARIANTS:,}. {advice}")
