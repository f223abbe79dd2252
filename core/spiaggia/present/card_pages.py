"""A deck's cards: as pages to print and cut out, and as one block for a notebook."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from enum import StrEnum
from statistics import fmean

from spiaggia.errors import InputError
from spiaggia.game.deck import Card, Deck
from spiaggia.present.symbols import emblems, symbols
from spiaggia.present.templating import templates
from spiaggia.story.phrases import card_name, some_of

_ACROSS, _DOWN = 3, 3
_CARD = (63, 88)  # mm; card.css has it too
_TEXT_WIDTH, _TEXT_HEIGHT = 50, 25  # mm, for a card's tags and text
_TEXT_SIZES = (9, 8, 7, 6, 5.5)  # pt
_MM_A_POINT, _LEADING = 25.4 / 72, 1.15


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"

    @property
    def label(self) -> str:
        return self.value.capitalize()

    @property
    def size(self) -> tuple[float, float]:
        """In mm."""
        return (210, 297) if self is Paper.A4 else (215.9, 279.4)


def _letter_width(letter: str) -> float:
    """In ems, for a wide font, since the reader's browser chooses it."""
    if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw":
        return 1
    return 0.75 if letter.isupper() else 0.35 if letter in " ijlt.,'" else 0.64


def _fits(paragraphs: Sequence[str], size: float) -> bool:
    em = size * _MM_A_POINT
    lines = sum(len(textwrap.wrap(one, int(_TEXT_WIDTH / em / fmean(map(_letter_width, one))))) for one in paragraphs)
    return lines * em * _LEADING <= _TEXT_HEIGHT


def _text_size(card: Card) -> float | None:
    """The largest at which its tags and text fit, if any."""
    paragraphs = list(filter(None, (" · ".join(card.tags), *card.text.splitlines())))
    return next((size for size in _TEXT_SIZES if _fits(paragraphs, size)), None)


def _leaves(cards: Sequence[Card]) -> Iterator[tuple[list[Card | None], list[Card | None]]]:
    """The fronts and backs on each leaf of paper. The backs' rows are mirrored, for two-sided printing."""
    for start in range(0, len(cards), _ACROSS * _DOWN):
        fronts = [*cards[start:], *[None] * _ACROSS * _DOWN][: _ACROSS * _DOWN]
        yield fronts, [card for row in range(0, len(fronts), _ACROSS) for card in fronts[row : row + _ACROSS][::-1]]


def _render(template: str, deck: Deck, **more: object) -> str:
    look = {
        "symbols": symbols(deck),
        "emblems": emblems(deck),
        "jokers": deck.jokers,
        "text_size": lambda card: _text_size(card) or _TEXT_SIZES[-1],
    }
    return templates().get_template(template).render(deck=deck, look=look, **more)


def pages_html(deck: Deck, paper: Paper) -> str:
    from spiaggia.present.card_images import card_images

    if wordy := [card_name(deck, number) for number, card in enumerate(deck.cards) if _text_size(card) is None]:
        raise InputError(
            f"The text and tags do not fit on {some_of(wordy, 10)}. "
            "Shorten them to about 400 letters, in at most 11 lines."
        )
    return _render(
        "cards.html",
        deck,
        paper=paper,
        leaves=list(_leaves(deck.cards)),
        cuts=([n * _CARD[0] for n in range(_ACROSS + 1)], [n * _CARD[1] for n in range(_DOWN + 1)]),
        hues={beach: round(137.5 * number) % 360 for number, beach in enumerate(deck.beaches)},
        images=card_images(deck),
    )


def deck_block(deck: Deck) -> str:
    """Without the cards' images, which would swell a notebook's file."""
    return _render("notebook_deck.html", deck)
