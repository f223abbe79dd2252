"""The commands that read a stored run or study."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from spiaggia_cli.flags import GivenOptions, InFull, Json, LoadMods, Overwrite, with_flags
from spiaggia_cli.progress import progress_shown
from spiaggia_cli.terminal import has_unicode, show

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a run or a study.")]
Italian = Annotated[bool, typer.Option("--italian", help="CSV for an Italian Excel: semicolons and decimal commas.")]
Games = Annotated[str | None, typer.Option("--games", metavar="A..B|N", help="Only these games, or the first N.")]
Variant = Annotated[str | None, typer.Option("--variant", metavar="NAME", help="Only this variant, by name or number.")]


def runs(
    places: Annotated[
        list[Path] | None,
        typer.Argument(metavar="DIR", help="Folders to search. Default: results/runs, and the folders right here."),
    ] = None,
    as_json: Json = False,
) -> None:
    """List earlier results: what each is, its date, games and size, and if it finished."""
    from spiaggia.commands.runs import runs

    show(runs(places or []), as_json)


@with_flags("tolerance", "seconds_per_move", "rank")
def summary(options: GivenOptions, folder: Folder, in_full: InFull = False, as_json: Json = False) -> None:
    """Print a stored run's or study's summary again."""
    from spiaggia.commands.folders import open_folder, summary

    show(summary(open_folder(folder, load_mods=False), options, unicode=has_unicode(), in_full=in_full), as_json)


def replay(
    folder: Folder,
    game: Annotated[int, typer.Option("--game", metavar="K", help="The game's number, from 1.")] = 1,
    variant: Annotated[str | None, typer.Option(metavar="NAME", help="Of a study; by default the first.")] = None,
    only: Annotated[int | None, typer.Option("--round", metavar="R", help="Tell just this round.")] = None,
    load_mods: LoadMods = False,
    as_json: Json = False,
) -> None:
    """Tell a stored game move by move."""
    from spiaggia.commands.folders import open_folder, replay

    with redirect_stdout(sys.stderr):  # a mod may print
        told = replay(open_folder(folder, load_mods), game, variant, only)
    show(told, as_json)


def report(
    folder: Annotated[list[str], typer.Argument(metavar="DIR...", help='Folders, each as DIR or as "NAME: DIR".')],
    to: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Default: report.html in the first folder.")
    ] = None,
    title: Annotated[str | None, typer.Option("--title", metavar="TEXT", help="The page's title.")] = None,
    notes: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own words, as plain text.")] = None,
    images: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write each chart into this folder, as SVG and PNG.")
    ] = None,
    overwrite: Overwrite = False,
    load_mods: LoadMods = False,
) -> None:
    """Write a scorecard, findings and charts as one offline HTML page.

    Example: spiaggia report "As printed: run-1" "Second edition: run-2" --title "Two editions" --notes notes.txt
    """
    from spiaggia.commands.report import report

    show(report(folder, to, title=title, notes=notes, images=images, overwrite=overwrite, load_mods=load_mods))


@with_flags("threads")
def export(
    options: GivenOptions,
    folder: Folder,
    to: Annotated[
        Path, typer.Option(metavar="FILE", help="Ending in .csv, .jsonl, .parquet, .xlsx, or .md for the summary.")
    ],
    table: Annotated[
        str,
        typer.Option(metavar="NAME", help="games, rounds, turns, moves, choices, summary, or one of the study's own."),
    ] = "summary",
    games: Games = None,
    variant: Variant = None,
    italian: Italian = False,
    overwrite: Overwrite = False,
    load_mods: LoadMods = False,
) -> None:
    """Write a table as CSV, JSON Lines, Parquet, xlsx or Markdown."""
    from spiaggia.commands.folders import export, open_folder

    study = open_folder(folder, load_mods)
    with progress_shown() as progress:
        machine = {**options, "progress": progress}
        written = export(study, table, to, games, variant, machine, italian=italian, overwrite=overwrite)
    show(written)


@with_flags("threads")
def query(
    options: GivenOptions,
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Folders of runs or studies.")],
    sql: Annotated[str, typer.Option("--sql", metavar="SELECT|FILE.sql", help="DuckDB's SQL.")],
    games: Games = None,
    variant: Variant = None,
    to: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the answer in any format of export.")] = None,
    italian: Italian = False,
    overwrite: Overwrite = False,
    load_mods: LoadMods = False,
    as_json: Json = False,
) -> None:
    """Ask stored games a question in SQL.

    Example: spiaggia query my-run --sql "SELECT seat, avg(plays) FROM turns GROUP BY seat"

    The tables are games, rounds, cards and variants; and turns, moves and choices, which are played again, for
    each variant's first 20,000 games unless --games says otherwise.
    """
    from spiaggia.commands.folders import open_folder
    from spiaggia.commands.query import query

    studies = [open_folder(folder, load_mods) for folder in folders]
    with progress_shown() as progress, redirect_stdout(sys.stderr):
        machine = {**options, "progress": progress}
        answer = query(studies, sql, games, variant, machine, to, italian=italian, overwrite=overwrite, as_json=as_json)
    show(answer, as_json)


@with_flags("threads")
def verify(
    options: GivenOptions,
    folder: Folder,
    repair: Annotated[bool, typer.Option("--repair", help="Play damaged shards again from their seeds.")] = False,
    load_bots: Annotated[
        bool, typer.Option("--load-bots", help="Let --repair run the Python bots that the run names.")
    ] = False,
    load_mods: LoadMods = False,
    as_json: Json = False,
) -> None:
    """Find missing, truncated and altered files. Exits with 1 if any remain."""
    from spiaggia.commands.folders import open_folder, verify

    with redirect_stdout(sys.stderr):  # a Python bot may print
        found = verify(open_folder(folder, load_mods), options, repair=repair, load_bots=load_bots)
    show(found, as_json)


COMMANDS = (runs, summary, replay, report, export, query, verify)
