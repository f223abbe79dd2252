"""A scalar position as Python sees it. Seats, slots and corners count from 1."""

from typing import Any

import numpy as np

from spiaggia.bots.observation import STOP, Move, Observation, Slot, slot_of
from spiaggia.engine.card_sets import cards_in
from spiaggia.engine.jit.compiling import Array, Record
from spiaggia.engine.scalar import position, stepping
from spiaggia.engine.setup import EMPTY
from spiaggia.variants.variant import Variant


class PositionView:
    """Reads the first of `positions`."""

    variant: Variant
    positions: Array

    @property
    def at(self) -> Record:
        return self.positions[0]

    @property
    def round_over(self) -> bool:
        return bool(self.at["over"])

    @property
    def mover(self) -> int:
        return int(self.at["seat"]) + 1

    def hand(self, seat: int) -> tuple[int, ...]:
        return position.listed_hand(self.at, seat - 1)

    def slots(self) -> tuple[Slot, ...]:
        free, attached = int(self.at["free"]), self.at["attached"].tolist()
        covers = [None if free >> corner & 1 else card for corner, card in enumerate(attached)]
        return tuple(
            Slot(None, (None,) * 4)
            if card & EMPTY
            else slot_of(self.variant.deck, card, covers[4 * slot : 4 * slot + 4])
            for slot, card in enumerate(self.at["table"][: self.variant.rules.table_size].tolist())
        )

    def piles(self) -> tuple[tuple[int, ...], ...]:
        return tuple(map(cards_in, self.at["piles"][: self.variant.rules.players].tolist()))

    def secrets(self, seat: int) -> dict[str, int]:
        dealt = zip(self.variant.mods, self.at["secrets"][:, seat - 1].tolist(), strict=False)
        return {mod.name: secret for mod, secret in dealt if secret >= 0}

    def draw_pile(self) -> list[int]:
        return self.at["deck"].take(np.arange(self.at["top"], self.at["bottom"]), mode="wrap").tolist()

    def move_codes(self) -> dict[Move, int]:
        """The legal moves, with the engine's number for each."""
        if self.round_over:
            return {}
        listed = np.empty((position.MOST_MOVES, 4), np.int64)
        codes = {Move(*row[1:]): row[0] for row in listed[: stepping.list_moves(self.positions, listed)].tolist()}
        return codes | {STOP: position.STOP} if self.variant.rules.play == "optional" else codes

    def observation(self, seat: int, **rest: Any) -> Observation:
        """`rest` has the fields that depend on what the seat knows, or that the position lacks."""
        rest |= {name: int(self.at[name]) + 1 for name in ("game", "round", "starter")}
        rest |= {name: int(self.at[name]) for name in ("power", "laid", "passes", "rescues")}
        return Observation(
            rules=self.variant.rules,
            deck=self.variant.deck,
            seat=seat,
            mover=self.mover,
            hand=self.hand(seat),
            table=self.slots(),
            piles=self.piles(),
            secrets=self.secrets(seat),
            **rest,
        )


def move_coded(code: int, codes: dict[Move, int]) -> Move:
    return next((move for move, its_code in codes.items() if its_code == code), STOP)
