"""`spiaggia deck`: draw a deck, describe one, and check one for slips."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from spiaggia.game.deck import Deck, default_deck
from spiaggia.game.deck_checks import deck_warnings
from spiaggia.game.deck_files import deck_csv, load_deck, save_deck
from spiaggia.game.families import FAMILIES, draw_deck
from spiaggia_cli.flags import Json
from spiaggia_cli.terminal import say, say_json, say_table, warn

app = typer.Typer(help="Draw, describe and check decks.", no_args_is_help=True, rich_markup_mode=None)

_File = Annotated[
    Path | None, typer.Argument(metavar="FILE", help="A CSV, TSV or xlsx deck. Without one, the built-in deck.")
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
    deck = draw_deck(family, seed, specials=specials, tipi=tipi, series=series, beaches=beaches)
    if to is not None:
        save_deck(deck, to, template=template)
    if as_json:
        cards = [{**card, "corners": [""] * 4, "photo": ""} if template else card for card in deck.to_dict()["cards"]]
        say_json({**deck.to_dict(), "cards": cards, "file": to and str(to)})
    elif to is None:
        say(deck_csv(deck, template=template).rstrip("\n"))
    elif template:
        say(f"Wrote a template of {len(deck.cards)} cards to {to}.")
        say("Rename the tipi, fill in the corners and photos, then run `spiaggia deck check` on it.")
    else:
        say(f"Wrote the deck {deck.name}, {len(deck.cards)} cards, to {to}. Play it with --deck.")


@app.command()
def show(file: _File = None, as_json: Json = False) -> None:
    """List a deck's cards, and where each figure appears."""
    deck = load_deck(file) if file else default_deck()
    warnings = deck_warnings(deck)
    if as_json:
        say_json({**deck.to_dict(), "figures": _figures(deck), "series": deck.series, "warnings": warnings})
        return
    _say_outline(deck)
    say()
    header = ("Card", "Series", "Centre", "Corner 1", "Corner 2", "Corner 3", "Corner 4", "Photo")
    say_table(header, [(str(number), *card.row) for number, card in enumerate(deck.cards)], "r")
    say()
    figures = [
        (figure["name"], "joker" if figure["joker"] else "tipo", str(figure["centres"]), str(figure["corners"]))
        for figure in _figures(deck)
    ]
    say_table(("Figure", "Kind", "Centres", "Corners"), figures, "llrr")
    for warning in warnings:
        warn(f"Warning: {warning}")


@app.command()
def check(file: _File = None, as_json: Json = False) -> None:
    """Look for typing slips, and for figures that can never be matched."""
    deck = load_deck(file) if file else default_deck()
    warnings = deck_warnings(deck)
    if as_json:
        outline = {"name": deck.name, "reconstructed": deck.reconstructed, "cards": len(deck.cards)}
        say_json({**outline, "warnings": warnings})
        return
    _say_outline(deck)
    for warning in warnings:
        warn(f"Warning: {warning}")
    say(f"The deck can be played. Warnings: {len(warnings)}." if warnings else "No problems found.")


def _figures(deck: Deck) -> list[dict[str, Any]]:
    centres = Counter(card.centre for card in deck.cards)
    corners = Counter(figure for card in deck.cards for figure in card.corners)
    return [
        {"name": figure, "joker": figure in deck.jokers, "centres": centres[figure], "corners": corners[figure]}
        for figure in deck.figures
    ]


def _say_outline(deck: Deck) -> None:
    specials = sum(card.special for card in deck.cards)
    say(
        f"Deck {deck.name}: {len(deck.cards)} cards ({specials} special), {len(deck.series)} series, "
        f"{len(deck.figures)} figures ({len(deck.jokers)} jokers), {len(deck.beaches)} beaches."
    )
    if deck.reconstructed:
        say("This deck is reconstructed: the rulebook lists neither the corners nor the photos.")
