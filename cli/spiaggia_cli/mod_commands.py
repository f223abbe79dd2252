"""`spiaggia mod`: list the shipped mods, start one, and check one."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from spiaggia_cli.flags import GAME, GivenOptions, Json, with_flags
from spiaggia_cli.terminal import show

app = typer.Typer(help="List, start and check mods: your own rules.", no_args_is_help=True, rich_markup_mode=None)


@app.command("list")
def list_shipped(as_json: Json = False) -> None:
    """List the mods that ship with spiaggia."""
    from spiaggia.commands import mods

    show(mods.shipped(), as_json)


@app.command()
def new(
    file: Annotated[Path | None, typer.Argument(metavar="FILE.py", help="A new file. Without it, print.")] = None,
    model: Annotated[str | None, typer.Option("--from", metavar="NAME", help="Copy this shipped mod.")] = None,
) -> None:
    """Write a commented mod to start from."""
    from spiaggia.commands import mods

    show(mods.new(file, model))


@app.command()
@with_flags("games", "seed", *(name for name in GAME if name != "mods"))
def check(
    options: GivenOptions,
    mod: Annotated[str, typer.Argument(metavar="FILE.py|NAME", help="A mod's file, or a shipped mod.")],
    as_json: Json = False,
) -> None:
    """Try a mod out, and compare it with plain Python.

    It compiles the mod, plays 1,000 games by default, and counts its hooks' calls and the players' answers.
    """
    from spiaggia.commands import mods

    with redirect_stdout(sys.stderr):  # a mod may print
        found = mods.check(mod, options)
    show(found, as_json)
