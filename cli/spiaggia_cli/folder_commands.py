"""The commands that read a stored run or study."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

import spiaggia
from spiaggia_cli.flags import Json, LoadMods, Options, with_flags
from spiaggia_cli.terminal import has_unicode, show

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a run or a study.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")]


@with_flags("tolerance", "seconds_per_move", "rank")
def summary(options: Options, folder: Folder, as_json: Json = False) -> None:
    """Print a stored run's or study's summary again."""
    from spiaggia.commands.folders import summary

    show(summary(spiaggia.open_study(folder), options, unicode=has_unicode()), as_json)


def replay(
    folder: Folder,
    game: Annotated[int, typer.Option("--game", metavar="K", help="The game's number, from 1.")] = 1,
    variant: Annotated[str | None, typer.Option(metavar="NAME", help="Of a study; by default the first.")] = None,
    load_mods: LoadMods = False,
    as_json: Json = False,
) -> None:
    """Tell a stored game move by move."""
    from spiaggia.commands.folders import replay

    with redirect_stdout(sys.stderr):  # a mod may print
        told = replay(spiaggia.open_study(folder, load_mods=load_mods), game, variant)
    show(told, as_json)


def report(
    folder: Folder,
    to: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Default: report.html in the folder.")] = None,
    images: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write each chart into this folder, as SVG and PNG.")
    ] = None,
    overwrite: Overwrite = False,
    load_mods: LoadMods = False,
) -> None:
    """Write findings and charts as one offline HTML page."""
    from spiaggia.commands.folders import written

    study = spiaggia.open_study(folder, load_mods=load_mods)
    lines = [f"Wrote {study.report(to, overwrite=overwrite)}"]
    if images:
        lines.append(f"Wrote {len(study.images(images, overwrite=overwrite))} images to {images}")
    show(written(study, *lines))


def export(
    folder: Folder,
    to: Annotated[
        Path, typer.Option(metavar="FILE", help="Ending in .csv, .jsonl, .parquet, .xlsx, or .md for the summary.")
    ],
    table: Annotated[
        str, typer.Option(metavar="NAME", help="games, rounds, summary, or one of the study's own tables.")
    ] = "summary",
    italian: Annotated[
        bool, typer.Option("--italian", help="CSV for an Italian Excel: semicolons and decimal commas.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Write a table as CSV, JSON Lines, Parquet, xlsx or Markdown."""
    from spiaggia.commands.folders import written

    study = spiaggia.open_study(folder)
    show(written(study, f"Wrote {study.export(table, to, italian=italian, overwrite=overwrite)}"))


@with_flags("threads")
def verify(
    options: Options,
    folder: Folder,
    repair: Annotated[bool, typer.Option("--repair", help="Play damaged shards again from their seeds.")] = False,
    load_bots: Annotated[
        bool, typer.Option("--load-bots", help="Let --repair run the Python bots that the run names.")
    ] = False,
    load_mods: LoadMods = False,
    as_json: Json = False,
) -> None:
    """Find missing, truncated and altered files. Exits with 1 if any remain."""
    from spiaggia.commands.folders import verify

    with redirect_stdout(sys.stderr):  # a Python bot may print
        found = verify(spiaggia.open_study(folder, load_mods=load_mods), options, repair=repair, load_bots=load_bots)
    show(found, as_json)


COMMANDS = (summary, replay, report, export, verify)
