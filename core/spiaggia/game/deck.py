"""Cards and decks. A card's number is its place in the deck, from 0."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import files
from typing import NamedTuple

from spiaggia.errors import InputError, quoted
from spiaggia.game.arguments import path_argument, typed_argument, whole_argument
from spiaggia.json_types import Json
from spiaggia.limits import CARDS_IN_A_WORD, MAX_CARDS, MAX_FIGURES
from spiaggia.sheets.cells import words_in

RULEBOOK_JOKERS = ("spiaggia", "camping", "lido", "alloggio")
COLUMNS = ("series", "centre", "corner1", "corner2", "corner3", "corner4", "photo")
NO_CORNER = ""  # in place of a figure, for a corner that the card lacks
UNKNOWN = "?"  # in place of a figure or a photo, until `fill_unknown` draws one
PHOTO = 4  # the cell of a card that comes after its four corners
MAX_CARD_POINTS = 20  # either way
POINTS_RANGE = f"-{MAX_CARD_POINTS} to {MAX_CARD_POINTS}"


@dataclass(frozen=True)
class Card:
    """`series` is empty for a special, and so is a corner that the card lacks.

    `photo` is a beach's name and its half, `a` or `b`, or empty. `points` takes the place of the usual value.
    `tags` are words for mods to ask about. They are kept in lower case, and in order.
    `text` and `image`, a file's path, are only printed. They change no game, so they are neither compared nor stored.
    """

    series: str
    centre: str
    corners: tuple[str, str, str, str]
    photo: str = ""
    points: int | None = None
    tags: tuple[str, ...] = ()
    text: str = field(default="", compare=False, repr=False)
    image: str = field(default="", compare=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.corners, tuple | list) or len(self.corners) != 4:
            raise InputError(f"A card needs four corners, not {quoted(self.corners)}.")
        object.__setattr__(self, "corners", tuple(self.corners))
        if not all(isinstance(name, str) for name in self.row) or not (self.centre and any(self.corners)):
            raise InputError(f"A card needs a name for its centre and for at least one corner, not {quoted(self.row)}.")
        if self.points is not None:
            object.__setattr__(self, "points", whole_argument(self.points, "A card's points"))
            if abs(self.points) > MAX_CARD_POINTS:
                raise InputError(f"A card's points must be from {POINTS_RANGE}, not {quoted(self.points)}.")
        if self.tags != ():
            texts = [self.tags] if isinstance(self.tags, str) else self.tags
            if not isinstance(texts, Collection) or not all(isinstance(text, str) for text in texts):
                raise InputError(f"A card's tags must be words, not {quoted(self.tags)}.")
            object.__setattr__(self, "tags", tuple(sorted({word for text in texts for word in words_in(text)})))
        typed_argument(self.text, "A card's text", str)
        if self.image != "":
            object.__setattr__(self, "image", str(path_argument(self.image, "A card's image")))
        if self.photo not in ("", UNKNOWN) and (not self.beach or self.half not in ("a", "b")):
            raise InputError(f"The photo {quoted(self.photo)} must be a beach's name and then a or b, as in beach01a.")

    @property
    def special(self) -> bool:
        return not self.series

    @property
    def corner_figures(self) -> tuple[str, ...]:
        return tuple(figure for figure in self.corners if figure != NO_CORNER)

    @property
    def beach(self) -> str:
        return self.photo[:-1]

    @property
    def half(self) -> str:
        return self.photo[-1:]

    @property
    def row(self) -> tuple[str, ...]:
        """The card's cells in a deck file, in the order of `COLUMNS`."""
        return (self.series, self.centre, *self.corners, self.photo)

    @classmethod
    def from_row(cls, row: Sequence[str], points: int | None = None) -> Card:
        series, centre, first, second, third, fourth, photo = row
        return cls(series, centre, (first, second, third, fourth), photo, points)


class Stock(NamedTuple):
    """Counts of a deck's contents, which bound the points and moves of a round."""

    tipi: Counter[int | None]  # cards for each value of `Card.points`
    specials: Counter[int | None]
    series_lengths: tuple[int, ...]
    whole_photos: int
    fewest_corners: int  # on a card
    jokers_meet: bool  # whether some special's figure is on a corner too

    @classmethod
    def of(cls, cards: Sequence[Card]) -> Stock:
        halves, jokers = Counter(card.photo for card in cards), {card.centre for card in cards if card.special}
        beaches = {card.beach for card in cards if card.beach}
        return cls(
            tipi=Counter(card.points for card in cards if not card.special),
            specials=Counter(card.points for card in cards if card.special),
            series_lengths=tuple(Counter(card.series for card in cards if card.series).values()),
            whole_photos=sum(min(halves[f"{beach}a"], halves[f"{beach}b"]) for beach in beaches),
            fewest_corners=min(len(card.corner_figures) for card in cards),
            jokers_meet=any(jokers.intersection(card.corners) for card in cards),
        )


@dataclass(frozen=True)
class Deck:
    """`reconstructed` marks cards that were drawn at random, not copied from the box.

    If only some were, `drawn` has their cells, as (card, corner from 0, or PHOTO).
    """

    name: str
    cards: tuple[Card, ...]
    reconstructed: bool = False
    drawn: frozenset[tuple[int, int]] = frozenset()

    def __post_init__(self) -> None:
        typed_argument(self.name, "A deck's name", str)
        object.__setattr__(self, "cards", tuple(self.cards) if isinstance(self.cards, Iterable) else (self.cards,))
        if not all(isinstance(card, Card) for card in self.cards):
            raise InputError("A deck is made of Card objects.")
        if not 1 <= len(self.cards) <= MAX_CARDS:
            raise InputError(f"A deck takes 1 to {MAX_CARDS} cards, but this one has {len(self.cards)}.")
        if len(set(self.figures) - {UNKNOWN}) > MAX_FIGURES:
            raise InputError(f"A deck takes up to {MAX_FIGURES} figures, but this one has {len(self.figures)}.")
        for number, problem in joker_problems(self.cards):
            raise InputError(f"Card {number}: {problem}")

    def __hash__(self) -> int:
        return hash(self.rows_json)

    @cached_property
    def rows_json(self) -> str:
        return json.dumps([card.row for card in self.cards])

    @cached_property
    def figures(self) -> tuple[str, ...]:
        """Every figure: the centres in order of first appearance, then those found only on corners."""
        centres = [card.centre for card in self.cards]
        return tuple(dict.fromkeys(centres + [figure for card in self.cards for figure in card.corner_figures]))

    @cached_property
    def jokers(self) -> tuple[str, ...]:
        """The specials' centres, and the rulebook's four jokers even where they sit only on corners."""
        centres = {card.centre for card in self.cards if card.special}
        return tuple(figure for figure in self.figures if figure in centres or figure in RULEBOOK_JOKERS)

    @cached_property
    def series(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(card.series for card in self.cards if card.series))

    @cached_property
    def beaches(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(card.beach for card in self.cards if card.beach))

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(tag for card in self.cards for tag in card.tags))

    @cached_property
    def untagged_cards(self) -> tuple[Card, ...]:
        return tuple(replace(card, tags=()) if card.tags else card for card in self.cards)

    @cached_property
    def stock(self) -> Stock:
        return Stock.of(self.cards)

    @property
    def is_large(self) -> bool:
        """Whether a set of its cards needs more than 64 bits."""
        return len(self.cards) > CARDS_IN_A_WORD

    @cached_property
    def has_own_points(self) -> bool:
        return any(card.points is not None for card in self.cards)

    @cached_property
    def lacks_corners(self) -> bool:
        return any(NO_CORNER in card.corners for card in self.cards)

    @cached_property
    def unknown(self) -> frozenset[tuple[int, int]]:
        """The cells that have a question mark."""
        rows = enumerate((*card.corners, card.photo) for card in self.cards)
        return frozenset((card, cell) for card, row in rows for cell, name in enumerate(row) if name == UNKNOWN)

    def known_words(self) -> str:
        """Say how many corners and photos were typed in, as opposed to unknown or drawn."""
        cells, corners = self.unknown | self.drawn, sum(len(card.corner_figures) for card in self.cards)
        photos = sum(cell == PHOTO for _, cell in cells)
        known, cards = corners - (len(cells) - photos), len(self.cards)
        return (
            f"{known} of its {corners} corners ({known / corners:.0%}) and {cards - photos} of its {cards} "
            "photos are known"
        )

    def uses(self, figure: str) -> tuple[int, int]:
        """Count the centres and the corners that show a figure."""
        return sum(card.centre == figure for card in self.cards), sum(card.corners.count(figure) for card in self.cards)

    def to_dict(self) -> Json:
        cards = [
            {"series": card.series, "centre": card.centre, "corners": list(card.corners), "photo": card.photo}
            | ({} if card.points is None else {"points": card.points})
            | ({"tags": list(card.tags)} if card.tags else {})
            for card in self.cards
        ]
        drawn = {"drawn": sorted(map(list, self.drawn))} if self.drawn else {}
        return {"name": self.name, "reconstructed": self.reconstructed, "cards": cards, **drawn}

    @classmethod
    def from_dict(cls, stored: Json) -> Deck:
        try:
            cards = tuple(Card(**card) for card in stored["cards"])
            drawn = frozenset((card, cell) for card, cell in stored.get("drawn", ()))
            return cls(str(stored["name"]), cards, bool(stored.get("reconstructed", False)), drawn)
        except (LookupError, TypeError) as error:
            raise InputError("A deck needs a name, and cards with a series, centre, corners and photo.") from error


def joker_problems(cards: Sequence[Card]) -> Iterator[tuple[int, str]]:
    """The cards that put a joker in a series, by number. Where cards disagree, the minority is taken to be wrong."""
    for number, card in enumerate(cards):
        specials = sum(other.special for other in cards if other.centre == card.centre)
        in_series = sum(not other.special for other in cards if other.centre == card.centre)
        joker = card.centre in RULEBOOK_JOKERS or specials > in_series
        if joker and not card.special:
            yield number, f"{quoted(card.centre)} is a joker, so its card is a special. Leave the series empty."
        elif card.special and not joker:
            yield number, f"{quoted(card.centre)} is a tipo on other cards, so this one needs a series too."


@cache
def default_deck() -> Deck:
    """The deck that ships with the package. Its corners and photos are a reconstruction."""
    _header, *lines = (files("spiaggia.game") / "reconstructed.csv").read_text(encoding="utf-8").splitlines()
    return Deck("reconstructed", tuple(Card.from_row(line.split(",")) for line in lines), reconstructed=True)
