"""Every number from a mod is checked before it indexes anything. Seats, slots and corners come back counted from 0."""

from spiaggia.engine.card_sets import card_number
from spiaggia.engine.jit.compiling import Record, phase
from spiaggia.engine.mods.faults import Impossible


@phase
def outside(setup: Record, value: int, low: int, high: int) -> bool:
    if low <= value <= high:
        return False
    setup.culprit = value
    return True


@phase
def checked_seat(setup: Record, seat: int) -> int:
    if outside(setup, seat, 1, setup.players):
        raise Impossible("there is no seat {}; seats run from 1 to game.players, and a choice among none gives -1")
    return seat - 1


@phase
def checked_slot(setup: Record, slot: int) -> int:
    if outside(setup, slot, 1, setup.table_size):
        raise Impossible("there is no slot {}; slots run from 1 to game.table_size, and a choice among none gives -1")
    return slot - 1


@phase
def checked_corner(setup: Record, corner: int) -> int:
    if outside(setup, corner, 1, 4):
        raise Impossible("there is no corner {}; corners run from 1 to 4")
    return corner - 1


@phase
def checked_card(setup: Record, card: int) -> int:
    if outside(setup, card, 0, setup.cards - 1):
        raise Impossible(
            "there is no card {}; cards run from 0 to game.cards - 1, and an empty slot or choice gives -1"
        )
    return card_number(card)
