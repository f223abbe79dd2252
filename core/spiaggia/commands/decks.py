"""`deck new`, `deck show`, `deck check` and `deck print`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from spiaggia.commands import Printout
from spiaggia.game.deck import PHOTO, UNKNOWN, Card, Deck, default_deck
from spiaggia.game.deck_checks import deck_warnings
from spiaggia.game.files.decks import DeckReading, deck_csv, read_deck, save_deck
from spiaggia.json_types import Json
from spiaggia.present.text import columns


def new(deck: Deck, to: Path | None, *, template: bool) -> Printout:
    if to is None:
        lines = deck_csv(deck, template=template).splitlines()
    elif template:
        lines = [
            f"Wrote a template of {len(deck.cards)} cards to {to}.",
            "Rename the tipi, fill in the corners and photos (? for any that you lack), then run `spiaggia "
            "deck check` on it.",
        ]
    else:
        lines = [f"Wrote the deck {deck.name}, {len(deck.cards)} cards, to {to}. Play it with --deck."]
    if to is not None:
        save_deck(deck, to, template=template)

    def document() -> Json:
        cards = [{**card, "corners": [""] * 4, "photo": ""} if template else card for card in deck.to_dict()["cards"]]
        return {**deck.to_dict(), "cards": cards, "file": to and str(to)}

    return Printout(lambda: lines, document)


def _outline(deck: Deck) -> Iterator[str]:
    specials = sum(card.special for card in deck.cards)
    yield (
        f"Deck {deck.name}: {len(deck.cards)} cards ({specials} special), {len(deck.series)} series, "
        f"{len(set(deck.figures) - {UNKNOWN})} figures ({len(deck.jokers)} jokers), {len(deck.beaches)} beaches."
    )
    if deck.tags:
        tagged = (f"{tag} ({sum(tag in card.tags for card in deck.cards)})" for tag in deck.tags)
        yield f"Tags, with their numbers of cards: {', '.join(tagged)}."
    if deck.unknown:
        yield f"It is partly known: {deck.known_words()}. A run draws the rest from its seed."
    if deck.reconstructed:
        yield "This deck is reconstructed: the rulebook lists neither the corners nor the photos."


def _read(file: Path | None) -> DeckReading:
    return read_deck(file) if file else DeckReading(default_deck(), tuple(deck_warnings(default_deck())))


def _extras(deck: Deck, card: Card) -> dict[str, str]:
    """A card's cells in the columns that only some decks have."""
    points = {"Points": "" if card.points is None else str(card.points)} if deck.has_own_points else {}
    return points | ({"Tags": " ".join(card.tags)} if deck.tags else {})


def show(file: Path | None, to: Path | None) -> Printout:
    reading = _read(file)
    deck, warnings = reading.deck, list(reading.warnings)
    figures = [(name, name in deck.jokers, *deck.uses(name)) for name in deck.figures if name != UNKNOWN]
    if to is not None:
        save_deck(deck, to)

    def lines() -> Iterator[str]:
        yield from _outline(deck)
        if to is not None:
            yield f"Wrote its cards to {to}. Edit them, and play the file with --deck."
            return
        yield ""
        header = ("Card", "Series", "Centre", "Corner 1", "Corner 2", "Corner 3", "Corner 4", "Photo")
        cards = [
            (
                str(number),
                *card.row[:2],
                *(figure or "-" for figure in card.corners),
                card.photo,
                *_extras(deck, card).values(),
            )
            for number, card in enumerate(deck.cards)
        ]
        yield from columns((*header, *_extras(deck, deck.cards[0])), cards, "r")
        yield ""
        rows = [(name, "joker" if joker else "tipo", *map(str, uses)) for name, joker, *uses in figures]
        yield from columns(("Figure", "Kind", "Centres", "Corners"), rows, "llrr")

    def document() -> Json:
        listed = [dict(zip(("name", "joker", "centres", "corners"), figure, strict=True)) for figure in figures]
        return {
            **deck.to_dict(),
            "figures": listed,
            "series": deck.series,
            "warnings": warnings,
            "file": to and str(to),
        }

    return Printout(lines, document, [f"Warning: {warning}" for warning in warnings])


def check(file: Path | None) -> Printout:
    reading = _read(file)
    deck, warnings = reading.deck, list(reading.warnings)
    verdict = f"The deck can be played. Warnings: {len(warnings)}." if warnings else "No problems found."
    document = {"name": deck.name, "reconstructed": deck.reconstructed, "cards": len(deck.cards), "warnings": warnings}
    photos = sum(cell == PHOTO for _, cell in deck.unknown)
    document |= {"unknown_corners": len(deck.unknown) - photos, "unknown_photos": photos}
    return Printout(lambda: [*_outline(deck), verdict], lambda: document, [f"Warning: {one}" for one in warnings])


def print_and_play(file: Path | None, to: Path, paper: str, overwrite: bool) -> Printout:
    from spiaggia.options.given import Given
    from spiaggia.present.card_pages import Paper, pages_html
    from spiaggia.present.printing import write_page

    size, reading = Given("paper", paper).choice(Paper), _read(file)
    told = write_page(pages_html(reading.deck, size), to, overwrite)
    warnings = [f"Warning: {one}" for one in reading.warnings]
    if any(one.startswith("Ignored column") for one in reading.warnings):
        warnings.append("To print a column's words on the cards, head it 'text'; for pictures' files, 'image'.")
    return Printout(lambda: [*_outline(reading.deck), told], warnings=warnings)
