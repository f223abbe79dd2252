"""The commands that store nothing: rules, play and bench."""

from pathlib import Path
from typing import Annotated

import typer

from spiaggia import InputError
from spiaggia.commands import typed_settings
from spiaggia_cli.flags import GAME, Json, Options, Rivals, with_flags
from spiaggia_cli.terminal import say, show


def rules(
    source: Annotated[
        str | None, typer.Option("--rules", metavar="FILE|PRESET", help="Start from a rules file or a preset.")
    ] = None,
    changes: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting. May be repeated.")
    ] = None,
    as_toml: Annotated[bool, typer.Option("--toml", help="Print a rules file to start from.")] = False,
    as_json: Json = False,
) -> None:
    """List the settings, with defaults, ranges and meanings."""
    from spiaggia.commands.rules import describe

    if as_toml and as_json:
        raise InputError("--toml and --json are two formats. Choose one.")
    show(describe(source, typed_settings(changes or []), as_toml=as_toml), as_json)


@with_flags(*GAME)
def play(
    options: Options,
    seat: Annotated[
        list[str] | None,
        typer.Option(
            metavar="N[,N...]", help="Your seat; several, or all, for several people. Default 1, which starts."
        ),
    ] = None,
    bots: Annotated[
        str,
        typer.Option(metavar="BOT[,BOT...]", help="The opponents: one for all, one per other seat, or one per seat."),
    ] = "careful",
    seed: Annotated[int | None, typer.Option(metavar="N", help="Decides the deals. Random if not given.")] = None,
    game: Annotated[int, typer.Option(metavar="K", help="Which of the seed's games to deal.")] = 1,
    auto: Annotated[bool, typer.Option("--auto", help="Make forced moves without asking.")] = False,
    save: Annotated[Path | None, typer.Option(metavar="SHEET", help="Add the game to this score sheet.")] = None,
) -> None:
    """Play a game yourself, against bots or other people."""
    from spiaggia.commands.play import play

    play({**options, "bots": bots, "seed": seed, "game": game}, seat or [], say, save, auto=auto)


@with_flags(*GAME)
def bench(
    options: Options,
    vs: Rivals = None,
    engine: Annotated[
        str, typer.Option(metavar="NAME[,NAME]", help="auto, lanes, scalar, or several side by side.")
    ] = "auto",
    threads: Annotated[str, typer.Option(metavar="N", help="Threads playing at once.")] = "1",
    seconds: Annotated[str, typer.Option(metavar="S", help="How long to time each variant.")] = "1",
    as_json: Json = False,
) -> None:
    """Time the engine on your settings and bots. Stores nothing.

    Example: spiaggia bench --vs bots=careful --vs players=6 --engine lanes,scalar
    """
    from spiaggia.commands.bench import bench

    show(bench({**options, "vs": vs, "engine": engine, "threads": threads, "seconds": seconds}), as_json)


COMMANDS = (rules, play, bench)
