"""The flags that several commands share, declared once."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import typer

from spiaggia.commands import typed_settings


def _flag(name: str, metavar: str, help: str, kind: Any = str) -> Any:
    return Annotated[kind | None, typer.Option(name, metavar=metavar, help=help)]


GivenOptions = Mapping[str, object]  # the shared flags that were given
_VS = (
    "KEY=VALUE[,KEY=VALUE] (bots=, deck=, rules= and mod= too), a rules file, a preset, a deck file or a mod. "
    "'NAME: VARIANT' gives it a name. May be repeated."
)
Rivals = Annotated[list[str] | None, typer.Option("--vs", metavar="VARIANT", help=_VS)]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")]
LoadMods = Annotated[bool, typer.Option("--load-mods", help="Allow the code of the folder's own mods to run.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
InFull = Annotated[bool, typer.Option("--all", help="Print every metric and finding, the bots' flags and the engine.")]
FLAGS = {
    "games": _flag("--games", "N", "Games for each variant: 5000, 1e6 or 1M."),
    "seed": _flag("--seed", "N", "Decides every deal. Default 1."),
    "players": _flag("--players", "N", "Short for --set players=N."),
    "rounds": _flag("--rounds", "N", "Short for --set rounds=N."),
    "bots": _flag(
        "--bots",
        "A[,B...]",
        "One for all seats, or one per seat: random, greedy (the default), careful, search:N, "
        "FILE.py:FUNCTION, or the assumed players child, casual and sharp. "
        "Add +miss=0.2, +slip=0.1 or +memory=8 for a fallible one, and +aware for one that plays for the real points.",
    ),
    "rules": _flag("--rules", "FILE|PRESET", "A TOML rules file, or a preset: house, second-edition or family."),
    "settings": _flag(
        "--set", "KEY=VALUE", "Change a setting (see `spiaggia rules`) or a MOD.PARAMETER. May be repeated.", list[str]
    ),
    "deck": _flag("--deck", "FILE", "A deck as CSV, TSV, xlsx or ods, in place of the reconstructed one."),
    "mods": _flag("--mod", "FILE.py|NAME", "A rule of your own, or a shipped one. May be repeated.", list[str]),
    "precision": _flag(
        "--precision", "PP", "Play until win shares are known to this many percentage points. --games is the cap."
    ),
    "decks": _flag("--decks", "N", "Repeat over N decks with redrawn corners; of a partly known deck, only its ?s."),
    "tables": Annotated[
        bool | None, typer.Option("--tables", help="Repeat over line-ups of players, from children to card counters.")
    ],
    "adapt": Annotated[
        bool | None, typer.Option("--adapt", help="Train each variant's bots under its rules, and then measure them.")
    ],
    "race": Annotated[
        bool | None, typer.Option("--race", help="Stop playing the variants that are surely not among the best.")
    ],
    "metrics": _flag(
        "--metric",
        "NAME=SQL",
        "Your own metric: a query or .sql file that gives game and value. May be repeated.",
        list[str],
    ),
    "tolerance": _flag(
        "--tolerance", "PP", "How far from its fair share a seat may be, in percentage points. Default 1."
    ),
    "seconds_per_move": _flag("--seconds-per-move", "S", "The pace of play, for waits and lengths. Default 5."),
    "rank": _flag(
        "--rank", "METRIC", "Rank a sweep by this, lowest first; --rank=-METRIC for highest. Default seat_spread."
    ),
    "keep": _flag(
        "--keep", "rounds|games|none", "The finest table to store. Default: rounds for run, games for a study."
    ),
    "out": _flag("--out", "DIR", "Where to store the results. Default: a folder under results/runs."),
    "threads": _flag("--threads", "N", "Default: one per core."),
    "engine": _flag(
        "--engine", "auto|lanes|scalar", "The results are the same. Default auto: the faster one for these games."
    ),
    "scheduler": _flag("--scheduler", "ADDRESS", "Play on the Dask cluster with this scheduler."),
}
GAME = ("players", "rounds", "bots", "rules", "settings", "deck", "mods")
_LAST = ("in_full", "as_json")  # in the help
MACHINE = ("out", "threads", "engine", "scheduler")


def with_flags(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add shared flags to a command. Those that are given reach it as its first argument, a dict of options."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own = list(inspect.signature(command).parameters.values())[1:]
        wanted = [name for name in FLAGS if name in names and name not in {parameter.name for parameter in own}]

        @functools.wraps(command)
        def with_options(**given: Any) -> None:
            options = {name: value for name in wanted if (value := given.pop(name)) not in (None, [], False)}
            if "settings" in options:
                options["settings"] = typed_settings(options["settings"])
            command(options, **given)

        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=FLAGS[name])
            for name in wanted
        ]
        last = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in own if parameter.name in _LAST]
        parameters = [*(parameter for parameter in own if parameter.name not in _LAST), *shared, *last]
        with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_options

    return decorate
