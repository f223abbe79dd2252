"""The rules sheet, and writing any page that is to be printed."""

from __future__ import annotations

from pathlib import Path

from spiaggia.game.deck import default_deck
from spiaggia.present.destination import whole_file
from spiaggia.present.symbols import symbols
from spiaggia.present.templating import check_html_name, templates
from spiaggia.story.rules_text import Language, rules_text
from spiaggia.variants.variant import Variant

_PAGE_LETTERS = 2150  # that fit on a page at the full font size, beside the picture
_CAPTIONS = {
    Language.ENGLISH: ("A move: the centre matches a corner.", "A capture: the last corner is covered.", "Your pile"),
    Language.ITALIAN: (
        "Una mossa: il centro è uguale a un angolo.",
        "Una cattura: si copre l'ultimo angolo.",
        "Il tuo mazzetto",
    ),
}


def rules_html(variant: Variant, language: Language, title: str | None) -> str:
    sections = rules_text(variant, language)
    letters = sum(len(paragraph) + 60 for section in sections for paragraph in section.paragraphs)
    points = round(12 * min(1, _PAGE_LETTERS / letters) ** 0.5, 1)
    deck = default_deck()
    figures = [symbol for figure, symbol in symbols(deck).items() if figure not in deck.jokers]
    return (
        templates()
        .get_template("rules.html")
        .render(
            sections=sections,
            language=language,
            title=title,
            points=points,
            figures=figures,
            captions=_CAPTIONS[language],
        )
    )


def write_page(html: str, to: Path, overwrite: bool) -> str:
    """Write the page, and return what to tell the user."""
    check_html_name(to, "This", "A browser prints it, or saves it as PDF.")
    with whole_file(None, to, overwrite) as file:
        file.write(html.encode(errors="replace"))
    return f"Wrote {to}. Open it in a browser to print it, or to save it as PDF."
