"""What a Python bot or a person is shown. Seats, slots and corners count from 1; cards index `deck.cards`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple, Protocol

from spiaggia.errors import InputError
from spiaggia.game.deck import Deck
from spiaggia.game.rules import Rules


class Move(NamedTuple):
    """Attach `card` to a corner of the card in a table slot."""

    card: int
    slot: int
    corner: int

    @property
    def stop(self) -> bool:
        return self.slot == 0


STOP = Move(-1, 0, 0)  # ends the wave, under play=optional


class Question(NamedTuple):
    """A mod's question to a seat. `kind` is `may`, `card`, `seat` or `slot`, and `line` is its line in the mod.

    The `options` are True and False for `may`, and otherwise cards, seats or slots, lowest first.
    """

    seat: int
    kind: str
    options: tuple[int, ...]
    words: str
    mod: str
    line: int


class Slot(NamedTuple):
    """`card` is None while the slot is empty. `attached` has a card or None by corner, or -1 for no corner."""

    card: int | None
    attached: tuple[int | None, ...]

    @property
    def free(self) -> tuple[int, ...]:
        """The corners that can take a card."""
        return () if self.card is None else tuple(c for c, card in enumerate(self.attached, 1) if card is None)


def slot_of(deck: Deck, card: int, covers: Sequence[int | None]) -> Slot:
    return Slot(
        card, tuple(cover if figure else -1 for figure, cover in zip(deck.cards[card].corners, covers, strict=True))
    )


class Worlds(Protocol):
    """Imagined games, with every card face up. No method changes them."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int) -> Worlds:
        """One world alone."""

    def apply(self, move: Move) -> Worlds:
        """The worlds after this move, and what follows from the rules. It must be legal in every world."""

    def roll_out(self, bot: str = "careful", turns: int | None = None) -> Any:
        """A NumPy array [world, seat] of the round's points, once `bot` has played every seat for `turns` turns."""

    def legal_moves(self) -> list[Move]:
        """The moves that are legal in every world; none if the round is over in any, or the movers differ."""

    def observe(self) -> Observation:
        """The first world as its mover sees it, with every card shown."""


class Lookahead(Protocol):
    def sample(self, count: int, key: int) -> Worlds: ...

    def ask(self, bot: str, key: int) -> Move: ...


@dataclass(frozen=True)
class Observation:
    """All that one seat can know. Tuples by seat have seat 1 first, and `table[0]` is slot 1.

    In `hands` and `draw_pile`, None is a card that this seat does not know. `totals` are from earlier rounds.
    `power` and `laid` belong to the turn of `mover`. A bot that uses `random` for chance is reproducible.
    """

    rules: Rules = field(repr=False)
    deck: Deck = field(repr=False)
    round: int
    seat: int
    mover: int
    starter: int
    hand: tuple[int, ...]
    table: tuple[Slot, ...]
    hands: tuple[tuple[int | None, ...], ...]
    piles: tuple[tuple[int, ...], ...]
    draw_pile: tuple[int | None, ...]
    totals: tuple[int, ...]
    power: int
    laid: int
    passes: int
    rescues: int
    random: Random = field(compare=False, repr=False)
    game: int = 1
    new_game: bool = False  # true until this seat has made its first choice of the game
    _lookahead: Lookahead | None = field(default=None, compare=False, repr=False)
    secrets: Mapping[str, int] = field(default_factory=dict, hash=False)  # this seat's own, by the mod that dealt each
    question: Question | None = None  # one that this seat has to answer now

    def sample_worlds(self, count: int = 1) -> Worlds:
        """Deals of the hidden cards that agree with all that this seat knows. They are drawn with `random`."""
        return self._looking_ahead().sample(count, self.random.getrandbits(63))

    def ask(self, bot: str) -> Move:
        """What a built-in bot would do here. One that can miss may give STOP where no stop is legal."""
        return self._looking_ahead().ask(bot, self.random.getrandbits(63))

    def _looking_ahead(self) -> Lookahead:
        if self._lookahead is None:
            raise InputError("Only the seat that is to move can look ahead, and not while a question is open.")
        return self._lookahead

    def captures(self, move: Move) -> bool:
        return not move.stop and len(self.table[move.slot - 1].free) == 1

    def figure(self, move: Move) -> str:
        """The figure on the corner that a move covers; empty for STOP."""
        card = None if move.stop else self.table[move.slot - 1].card
        return "" if card is None else self.deck.cards[card].corners[move.corner - 1]
