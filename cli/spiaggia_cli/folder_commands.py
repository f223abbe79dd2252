"""The commands that read a stored run or study."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

import spiaggia
from spiaggia_cli.flags import Json, with_flags
from spiaggia_cli.showing import show
from spiaggia_cli.terminal import say, say_json, warn

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a run or a study.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")]


@with_flags("tolerance", "seconds_per_move", "rank")
def summary(options: dict[str, Any], folder: Folder, as_json: Json = False) -> None:
    """Print a stored run's or study's summary again."""
    show(spiaggia.open_study(folder).summary(**options), as_json)


def replay(
    folder: Folder,
    game: Annotated[int, typer.Option("--game", metavar="K", help="The game's number, from 1.")] = 1,
    variant: Annotated[str | None, typer.Option(metavar="NAME", help="Of a study; by default the first.")] = None,
    as_json: Json = False,
) -> None:
    """Tell a stored game move by move."""
    from spiaggia.story.words import story_lines

    story = spiaggia.open_study(folder).replay(game, variant)
    if story["damage"]:
        warn(f"Warning: the folder is damaged ({story['damage'][0]}). This game is played again from its seed.")
    if as_json:
        say_json(story)
        return
    for line in story_lines(story, spiaggia.Deck.from_dict(story["deck"])):
        say(line)


def _written(study: "spiaggia.Study", path: Path) -> None:
    for warning in study.summary()["warnings"]:
        warn(warning)
    say(f"Wrote {path}")


def report(
    folder: Folder,
    to: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Default: report.html in the folder.")] = None,
    images: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write each chart into this folder, as SVG and PNG.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Write findings and charts as one offline HTML page."""
    study = spiaggia.open_study(folder)
    _written(study, study.report(to, overwrite=overwrite))
    if images:
        say(f"Wrote {len(study.images(images, overwrite=overwrite))} images to {images}")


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
    study = spiaggia.open_study(folder)
    _written(study, study.export(table, to, italian=italian, overwrite=overwrite))


@with_flags("threads")
def verify(
    options: dict[str, Any],
    folder: Folder,
    repair: Annotated[bool, typer.Option("--repair", help="Play damaged shards again from their seeds.")] = False,
    load_bots: Annotated[
        bool, typer.Option("--load-bots", help="Let --repair run the Python bots that the run names.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Find missing, truncated and altered files. Exits with 1 if any remain."""
    study = spiaggia.open_study(folder)
    found = study.summary()["damage"]
    with redirect_stdout(sys.stderr):  # a Python bot may print
        left = study.verify(repair=True, load_bots=load_bots, **options) if repair and found else found
    state = {key: study.summary()[key] for key in ("finished", "games_stored", "games_wanted")}
    mended = [fault for fault in found if fault not in left]
    if as_json:
        say_json({"ok": not left, "damage": left, "repaired": mended, **state})
    else:
        for line in (*(f"Repaired: {fault}" for fault in mended), *(f"Damaged: {fault}" for fault in left)):
            say(line)
        if not left:
            say(f"Every file is sound: {state['games_stored']:,} of {state['games_wanted']:,} games are stored.")
        elif not repair:
            say("--repair plays damaged shards again. It leaves other files alone.")
        if not state["finished"]:
            say("The study is unfinished. Run its command again to carry on.")
    sys.exit(1 if left else 0)


COMMANDS = (summary, replay, report, export, verify)
