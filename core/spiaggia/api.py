"""The public API. Importing it loads nothing heavy, so that `--help` never waits for Numba.

Each function that plays games stores its study, or carries it on, and returns it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, Unpack

from spiaggia.bots.observation import STOP, Move, Observation, Question, Worlds
from spiaggia.bots.roster import BotLike, BotsLike
from spiaggia.errors import BotError, DamageError, InputError, ModError, SpiaggiaError
from spiaggia.game.arguments import path_argument
from spiaggia.game.deck import Card, Deck, default_deck
from spiaggia.game.families import draw_deck
from spiaggia.game.files.decks import load_deck, save_deck
from spiaggia.game.rules import Rules
from spiaggia.study import Study

__all__ = [
    "STOP", "BotError", "Card", "DamageError", "Deck", "InputError", "ModError", "Move", "Observation", "Question",
    "Rules", "SpiaggiaError", "Study", "Worlds", "audit", "cards", "compare", "default_deck", "draw_deck", "ladder",
    "load_deck", "open_study", "playtests", "run", "run_study", "save_deck", "sweep", "tournament", "train", "tune",
]  # fmt: skip

# As typed after --vs, a mapping of changes, or the rules, deck or bot to put in the baseline's place.
Rival: TypeAlias = "Path | Mapping[str, object] | Rules | Deck | BotLike"


class Keywords(TypedDict, total=False):
    """The options as Python gives them. docs/python.md describes each."""

    games: int | str | None
    seed: int | None
    players: int | str | Sequence[int] | None
    rounds: int | None
    bots: BotsLike | None
    rules: Rules | str | Path | None
    settings: Mapping[str, object] | None
    deck: Deck | str | Path | None
    mods: str | Path | Sequence[str | Path] | None
    keep: str | None
    precision: float | None
    decks: int | None
    tables: bool | None
    adapt: bool | None
    metrics: str | Sequence[str] | Mapping[str, str | Path | Callable[..., Any]] | None
    tolerance: float | None
    seconds_per_move: float | None
    # These change no result.
    out: str | Path | None
    threads: int | None
    engine: str | None
    scheduler: Any
    shard_games: int | None
    progress: Callable[[int, int], None] | None
    on_open: Callable[[Path], None] | None


def _deck_html(deck: Deck) -> str:
    from spiaggia.present.card_pages import deck_block

    return deck_block(deck)


def _rules_html(rules: Rules) -> str:
    from spiaggia.present.notebook import rules_block

    return rules_block(rules)


# How a notebook shows them. They get it here, because `game` may not import `present`.
Deck._repr_html_ = _deck_html  # type: ignore[attr-defined]
Rules._repr_html_ = _rules_html  # type: ignore[attr-defined]


def _start(kind: str, given: Mapping[str, object]) -> Study:
    from spiaggia.studies.launch.request import Request
    from spiaggia.studies.launch.start import launch

    opened = launch(Request.read(kind, given))
    return Study(opened.path, _opened=opened)


def run(**options: Unpack[Keywords]) -> Study:
    """Play one variant."""
    return _start("run", options)


def compare(vs: Rival | Sequence[Rival], **options: Unpack[Keywords]) -> Study:
    """Play variants against a baseline, on the same deals."""
    return _start("compare", {"vs": vs, **options})


def audit(vs: Rival | Sequence[Rival] | None = None, **options: Unpack[Keywords]) -> Study:
    """Ask a designer's whole list of questions. `players` may be several, as `"2..6"` or `range(2, 7)`."""
    return _start("audit", {"vs": vs, **options})


def sweep(
    grid: str | Sequence[str] | Mapping[str, object],
    *,
    rank: str | None = None,
    race: bool = False,
    **options: Unpack[Keywords],
) -> Study:
    """Play every combination of some values, such as `{"players": range(2, 7)}` or `"players=2..6"`."""
    return _start("sweep", {"grid": grid, "rank": rank, "race": race or None, **options})


def cards(**options: Unpack[Keywords]) -> Study:
    """Measure what each card and figure does."""
    return _start("cards", options)


def tune(
    goal: str | Sequence[str] | None = None,
    allow: str | Sequence[str] | Mapping[str, object] | None = None,
    *,
    trials: int | None = None,
    **options: Unpack[Keywords],
) -> Study:
    """Search for the fewest of the allowed changes that meet the goals."""
    return _start("tune", {"goal": goal, "allow": allow, "trials": trials, **options})


def tournament(**options: Unpack[Keywords]) -> Study:
    """Play every seating of `bots`, on the same deals."""
    return _start("tournament", options)


def ladder(vs: Rival | Sequence[Rival] | None = None, **options: Unpack[Keywords]) -> Study:
    """Play each of `bots` against the one before it."""
    return _start("ladder", {"vs": vs, **options})


def train(*, generations: int | None = None, against: str | None = None, **options: Unpack[Keywords]) -> Study:
    """Train the weights of the careful bot."""
    return _start("train", {"generations": generations, "against": against, **options})


def playtests(sheet: str | Path, vs: Rival | Sequence[Rival] | None = None, **options: Unpack[Keywords]) -> Study:
    """Say whether the scores on a sheet of real games are plausible under the baseline, and under each of `vs`."""
    return _start("playtests", {"sheet": sheet, "vs": vs, **options})


def run_study(file: str | Path, **options: Unpack[Keywords]) -> Study:
    """Run a study file. `options` override the file's."""
    from spiaggia.studies.launch.request import Request
    from spiaggia.studies.launch.start import launch

    opened = launch(Request.from_file(path_argument(file, "file"), options))
    return Study(opened.path, _opened=opened)


def open_study(path: str | Path, *, load_mods: bool = False) -> Study:
    """Open a stored run or study. `load_mods` allows its mods' code to run whenever games are played again."""
    return Study(path, load_mods=load_mods)
