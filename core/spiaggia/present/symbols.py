"""The symbols on printed cards: one for each figure, and one for each series. Each is drawn in a square of 20."""

from __future__ import annotations

import itertools
import re
from typing import NamedTuple

from spiaggia.game.deck import RULEBOOK_JOKERS, UNKNOWN, Deck

# No figure has the shape or the colour of one of the rulebook's series.
# Each shape is drawn solid and hollow, which makes one for each of MAX_FIGURES.
_SHAPES = (
    "M10 1l2.4 6.4H19l-5.2 4.2 2 7L10 14.4 4.2 18.6l2-7L1 7.4h6.6z", "M3 3h14v14H3z", "M10 2l9 16H1z",
    "M10 1l6 9-6 9-6-9z", "M7 2h6v5h5v6h-5v5H7v-5H2V7h5z", "M10 18C-4 9 4-2 10 6 16-2 24 9 10 18z",
    "M13 1L3 12h6l-2 7L17 8h-6z", "M3 2h14l-5 8 5 8H3l5-8z", "M10 1l8 9h-5v9H7v-9H2z",
    "M2 17V4l4 6 4-7 4 7 4-6v13z", "M10 1C12 6 16 9 16 13a6 6 0 0 1-12 0C4 9 8 6 10 1z", "M2 2h5v10h6V2h5v16H2z",
    "M1 10a9 8.5 0 0 1 18 0h-8v9H9v-9z", "M10 2l9.5 16H13l-3-7-3 7H.5z", "M3 1h2v1h13l-4 5 4 5H5v7H3z",
    "M10 1l9 8h-2v10h-5v-6H8v6H3V9H1z",
)  # fmt: skip
_JOKERS_SHAPES = dict(zip(RULEBOOK_JOKERS, range(12, 16), strict=True))  # a parasol, a tent, a flag and a house
_FIGURES_INKS = ("#b36b00", "#7b3fa0", "#00807f", "#b0357f", "#6b4a2b")


class Symbol(NamedTuple):
    """A figure's symbol. No two share both shape and fill, so a page may be printed in grey."""

    path: str
    is_solid: bool
    ink: str


class Emblem(NamedTuple):
    """A series' mark: the rulebook's picture, or else a number."""

    ink: str
    path: str = ""
    number: int = 0


_MOON = Emblem("#111111", "M15.5 1.5A9 9 0 1 0 15.5 18.5 9.6 9.6 0 0 1 15.5 1.5z")
_FISH = Emblem("#13862f", "M.5 5.5L5.5 9C9 2.5 16 4 19.5 10 16 16 9 17.5 5.5 11L.5 14.5zM15 8a1 1 0 1 0 .01 0z")
_SUN = Emblem(
    "#d7191c",
    "M10 5a5 5 0 1 0 .01 0zM10 0l1.5 4h-3zM10 20l1.5-4h-3zM0 10l4 1.5v-3zM20 10l-4 1.5v-3zM2.9 2.9l3.9 1.8-2.1 2.1z"
    "M17.1 2.9l-3.9 1.8 2.1 2.1zM2.9 17.1l3.9-1.8-2.1-2.1zM17.1 17.1l-3.9-1.8 2.1-2.1z",
)
_GULL = Emblem("#1560c8", "M0 9C3 3.5 8 4 10 9.5 12 4 17 3.5 20 9 16 7 12.5 9.5 10 15.5 7.5 9.5 4 7 0 9z")
_RULEBOOK_SERIES = {
    _MOON: {"luna", "lune", "moon", "moons"},
    _FISH: {"pesce", "pesci", "pesciolino", "fish"},
    _SUN: {"sole", "soli", "sun", "suns"},
    _GULL: {"gabbiano", "gabbiani", "gull", "gulls", "seagull", "seagulls"},
}
_OTHER_INKS = ("#e07b00", "#8e44c9", "#d6409f", "#009aa6", "#7a5230", "#7d8a00")
_SPECIAL = Emblem("#8a8f94")


def symbols(deck: Deck) -> dict[str, Symbol]:
    figures = [figure for figure in deck.figures if figure != UNKNOWN]
    numbers = {figure: _JOKERS_SHAPES[figure] for figure in figures if figure in _JOKERS_SHAPES}
    free = (number for number in itertools.count() if number not in numbers.values())
    numbers |= {figure: next(free) for figure in figures if figure not in numbers}
    return {
        figure: Symbol(
            _SHAPES[number % len(_SHAPES)], number < len(_SHAPES), _FIGURES_INKS[number % len(_FIGURES_INKS)]
        )
        for figure, number in numbers.items()
    }


def emblems(deck: Deck) -> dict[str, Emblem]:
    """By series; the specials' is under the empty name. A name such as `luna nera` gets the rulebook's picture."""
    found = {"": _SPECIAL}
    for emblem, names in _RULEBOOK_SERIES.items():
        if named := [series for series in deck.series if names.intersection(re.findall("[a-z]+", series.lower()))]:
            found[min(named, key=len)] = emblem
    others = [series for series in deck.series if series not in found]
    return found | {
        series: Emblem(ink, number=deck.series.index(series) + 1)
        for series, ink in zip(others, itertools.cycle(_OTHER_INKS), strict=False)
    }
