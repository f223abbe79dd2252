"""`spiaggia deck`: draw a deck, describe one, check one for slips, and print one."""

from pathlib import Path
from typing import Annotated

import typer

import spiaggia
from spiaggia.commands import FAMILIES
from spiaggia_cli import terminal
from spiaggia_cli.flags import Json, Overwrite

app = typer.Typer(help="Draw, describe, check and print decks.", no_args_is_help=True, rich_markup_mode=None)

_File = Annotated[
    Path | None, typer.Argument(metavar="FILE", help="A CSV, TSV, xlsx or ods deck. Without one, the built-in deck.")
]


@app.command()
def new(
    family: Annotated[
        str, typer.Option(metavar="NAME", help=f"How to spread corners: {', '.join(FAMILIES)}.")
    ] = "even",
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed draws the same deck.")] = 1,
    specials: Annotated[int, typer.Option(metavar="N", help="Special cards, shared among the four jokers.")] = 8,
    tipi: Annotated[int, typer.Option(metavar="N", help="Tipi; each has one card in each series.")] = 12,
    series: Annotated[int, typer.Option(metavar="N", help="Series of tipi.")] = 4,
    beaches: Annotated[
        int | None, typer.Option(metavar="N", help="Repeat N beaches on the backs, in place of unique pairs.")
    ] = None,
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new .csv, .tsv or .xlsx file. Without it, print CSV.")
    ] = None,
    template: Annotated[bool, typer.Option("--template", help="Leave the corners and photos to fill in.")] = False,
    as_json: Json = False,
) -> None:
    """Draw a seeded deck, or write a template for the real cards."""
    from spiaggia.commands import decks

    deck = spiaggia.draw_deck(family, seed, specials=specials, tipi=tipi, series=series, beaches=beaches)
    terminal.show(decks.new(deck, to, template=template), as_json)


@app.command()
def show(
    file: _File = None,
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the cards as a new .csv, .tsv or .xlsx file, to edit.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List a deck's cards and where each figure appears, or save them to edit."""
    from spiaggia.commands import decks

    terminal.show(decks.show(file, to), as_json)


@app.command()
def check(file: _File = None, as_json: Json = False) -> None:
    """Look for typing slips, unmatched figures, and whatever in the file is not played."""
    from spiaggia.commands import decks

    terminal.show(decks.check(file), as_json)


@app.command("print")
def print_and_play(
    file: _File = None,
    to: Annotated[Path, typer.Option(metavar="FILE.html", help="The page to write.")] = Path("cards.html"),
    paper: Annotated[str, typer.Option(metavar="a4|letter", help="The cards are 63 by 88 mm on either.")] = "a4",
    overwrite: Overwrite = False,
) -> None:
    """Write the cards as print-and-play pages, fronts and backs.

    A deck's points, tags, text and image columns are printed too.
    """
    from spiaggia.commands import decks

    terminal.show(decks.print_and_play(file, to, paper, overwrite))
