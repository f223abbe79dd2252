"""The `game` that a mod's hooks are given. `game_type.py` turns these classes into compiled code.

Seats, slots, corners and places count from 1 here.
"""

from numba import int64
from numba.extending import register_jitable

from spiaggia.engine.card_sets import (
    CardSet,
    card_number,
    count_cards,
    each_card,
    holds,
    nth_card,
)
from spiaggia.engine.jit.bits import has
from spiaggia.engine.jit.compiling import INLINED, Array, Record, phase
from spiaggia.engine.jit.lists import blank_list
from spiaggia.engine.mods import actions
from spiaggia.engine.mods.checks import checked_card, checked_corner, checked_seat, checked_slot, outside
from spiaggia.engine.mods.faults import Impossible
from spiaggia.engine.scalar.events import Kind
from spiaggia.engine.scalar.position import RIGGED, hand_card, hand_set
from spiaggia.engine.setup import EMPTY, LACKING, PLACES, is_special, sides_in
from spiaggia.engine.streams import exactly_below
from spiaggia.limits import MAX_FIGURES
from spiaggia.mods.mod import MAX_ACTIONS, MAX_MOD_POINTS, MAX_POWER, MAX_RANDOM


@phase
def _index_of(code: int, names: Array) -> int:
    for index in range(len(names)):
        if names[index] == code:
            return index
    return -1


@register_jitable(**INLINED)
def _listed(members: CardSet) -> list[int]:
    items, index = blank_list(count_cards(members)), 0
    for member in each_card(members):
        items[index], index = member, index + 1
    return items


@phase
def _look_at(setup: Record, at: Record, seat: int) -> int:
    """Check a seat, and note that the hook has read its hand or its secret."""
    index = checked_seat(setup, seat)
    at.looked_at |= 1 << index
    return index


@phase
def _place_in_hand(setup: Record, at: Record, seat: int, card: int) -> int:
    place = actions.place_in_hand(at, _look_at(setup, at, seat), checked_card(setup, card))
    if place < 0:
        setup.culprit = card
        raise Impossible("card {} is not in that seat's hand; choose one from game.hand(seat)")
    return place


@phase
def _roll(at: Record, mod: int, bound: int) -> int:
    at.rolls += 1
    if at.is_rigged and at.rolls <= RIGGED:
        return int64(at.rigged[at.rolls - 1]) * int64(bound) >> 16
    return exactly_below(at.mod_streams[mod], bound)


@phase
def _count_action(setup: Record, at: Record) -> None:
    at.actions += 1
    if outside(setup, at.actions - 1, 0, MAX_ACTIONS - 1):
        raise Impossible("one call has taken {} actions, which is the limit; make its loop end sooner")


@phase
def add_mod_points(setup: Record, at: Record, seat: int, points: int) -> None:
    total = at.mod_points[seat] + max(-(1 << 62), min(points, 1 << 62))
    if outside(setup, total, -MAX_MOD_POINTS, MAX_MOD_POINTS):
        raise Impossible("a seat's points from mods come to {} in this round, and the limit is 10,000 either way")
    at.mod_points[seat] = total


class Facts:
    """What every hook may read."""

    _setup: Record
    _at: Record
    _log: Record
    _mod: int

    @property
    def seat(self) -> int:
        return self._at.seat + 1

    @property
    def round(self) -> int:
        return self._at.round + 1

    @property
    def players(self) -> int:
        return self._setup.players

    @property
    def starter(self) -> int:
        return self._at.starter + 1

    @property
    def table_size(self) -> int:
        return self._setup.table_size

    @property
    def cards(self) -> int:
        return self._setup.cards

    @property
    def deck_size(self) -> int:
        return self._at.bottom - self._at.top

    @property
    def laid(self) -> int:
        return self._at.laid

    @property
    def waves(self) -> int:
        return self._at.waves

    @property
    def captures(self) -> int:
        return self._at.captures

    @property
    def power(self) -> int:
        return self._at.power

    def hand_size(self, seat: int) -> int:
        return self._at.sizes[checked_seat(self._setup, seat)]

    def hand_card(self, seat: int, n: int) -> int:
        index = _look_at(self._setup, self._at, seat)
        if outside(self._setup, n, 1, self._at.sizes[index]):
            raise Impossible("the hand has no place {}; places run from 1 to game.hand_size(seat)")
        return hand_card(self._at, index, n - 1)

    def pile_size(self, seat: int) -> int:
        return count_cards(self._at.piles[checked_seat(self._setup, seat)])

    def pile_card(self, seat: int, n: int) -> int:
        pile = self._at.piles[checked_seat(self._setup, seat)]
        if outside(self._setup, n, 1, count_cards(pile)):
            raise Impossible("the pile has no place {}; places run from 1 to game.pile_size(seat)")
        return nth_card(pile, n - 1)

    def hand(self, seat: int) -> list[int]:
        index = _look_at(self._setup, self._at, seat)
        cards = blank_list(self._at.sizes[index])
        for place in range(len(cards)):
            cards[place] = hand_card(self._at, index, place)
        return cards

    def pile(self, seat: int) -> list[int]:
        return _listed(self._pile_as_set(seat))

    def slots(self) -> list[int]:
        return _listed(self._slots_as_set())

    def rivals(self, seat: int) -> list[int]:
        return _listed(self._rivals_as_set(seat))

    def _hand_as_set(self, seat: int) -> CardSet:
        return hand_set(self._at, _look_at(self._setup, self._at, seat))

    def _pile_as_set(self, seat: int) -> CardSet:
        return self._at.piles[checked_seat(self._setup, seat)]

    def _slots_as_set(self) -> int:
        return actions.filled_slots(self._setup, self._at)

    def _rivals_as_set(self, seat: int) -> int:
        return int64(self._setup.rivals[checked_seat(self._setup, seat)])

    def team(self, seat: int) -> int:
        return checked_seat(self._setup, seat) % sides_in(self._setup) + 1

    def secret(self, seat: int) -> int:
        return int64(self._at.secrets[self._mod, _look_at(self._setup, self._at, seat)])

    def in_pile(self, seat: int, card: int) -> bool:
        return holds(self._at.piles[checked_seat(self._setup, seat)], checked_card(self._setup, card))

    def table_card(self, slot: int) -> int:
        card = int64(self._at.table[checked_slot(self._setup, slot)])
        return -1 if card & EMPTY else card

    def is_free(self, slot: int, corner: int) -> bool:
        return has(self._at.free, 4 * checked_slot(self._setup, slot) + checked_corner(self._setup, corner))

    def points(self, seat: int) -> int:
        return actions.points_so_far(self._setup, self._at, checked_seat(self._setup, seat))

    def total(self, seat: int) -> int:
        return int64(self._at.totals[checked_seat(self._setup, seat)])

    def series(self, card: int) -> int:
        return int64(self._setup.series_of[checked_card(self._setup, card)])

    def centre(self, card: int) -> int:
        return int64(self._setup.centres[checked_card(self._setup, card)]) & 31

    def corner(self, card: int, n: int) -> int:
        figure = int64(self._setup.corners[checked_corner(self._setup, n), checked_card(self._setup, card)])
        return -1 if figure == LACKING else figure & 31

    def is_special(self, card: int) -> bool:
        return is_special(self._setup, checked_card(self._setup, card)) != 0

    def is_joker(self, figure: int) -> bool:
        return 0 <= figure < MAX_FIGURES and has(self._setup.joker_figures, figure)

    def _has_tag_numbered(self, card: int, tag: int) -> bool:
        return holds(self._setup.tagged[self._mod, tag], checked_card(self._setup, card))

    def _series_coded(self, code: int) -> int:
        return _index_of(code, self._setup.series_names)

    def _figure_coded(self, code: int) -> int:
        return _index_of(code, self._setup.figure_names)


class Luck(Facts):
    """What `score` may use too. `fits` and `allows` may not, since how often they are called must not matter."""

    def random(self, n: int) -> int:
        if outside(self._setup, n, 1, MAX_RANDOM):
            raise Impossible("game.random takes a number from 1 to 65,536, not {}")
        return _roll(self._at, self._mod, n)


class Actions(Luck):
    """What `before_turn` and the `after_` hooks may do too."""

    def end_turn(self) -> None:
        _count_action(self._setup, self._at)
        actions.report(self._log, Kind.MOD_ENDS_TURN, self._at.seat, self._mod, 0)
        self._at.halted = 1

    def end_round(self) -> None:
        _count_action(self._setup, self._at)
        actions.report(self._log, Kind.MOD_ENDS_ROUND, self._at.seat, self._mod, 0)
        self._at.closing = 1

    def skip_next(self) -> None:
        _count_action(self._setup, self._at)
        actions.report(self._log, Kind.MOD_SKIPS, self._at.seat, self._mod, 0)
        self._at.skips = min(self._at.skips + 1, self._setup.players - 1)

    def add_points(self, seat: int, n: int) -> None:
        _count_action(self._setup, self._at)
        add_mod_points(self._setup, self._at, checked_seat(self._setup, seat), n)
        actions.report(self._log, Kind.MOD_POINTS, seat - 1, self._mod, int64(n))

    def add_power(self, n: int) -> None:
        _count_action(self._setup, self._at)
        if outside(self._setup, n, -self._at.power, MAX_POWER - self._at.power):
            raise Impossible("adding {} powers would leave fewer than none, or more than 1,000; check game.power")
        actions.report(self._log, Kind.MOD_POWER, self._at.seat, self._mod, int64(n))
        self._at.power += n

    def draw(self, seat: int) -> None:
        _count_action(self._setup, self._at)
        if self._at.sizes[checked_seat(self._setup, seat)] == PLACES:
            self._setup.culprit = seat
            raise Impossible("seat {} cannot draw, since a hand holds eight cards at most; check game.hand_size(seat)")
        if self._at.top < self._at.bottom:
            actions.draw(self._setup, self._at, self._log, self._mod, seat - 1)

    def bury(self, seat: int, card: int) -> None:
        _count_action(self._setup, self._at)
        place = _place_in_hand(self._setup, self._at, seat, card)
        actions.bury(self._setup, self._at, self._log, self._mod, int64(seat - 1), place)

    def bank(self, seat: int, card: int) -> None:
        _count_action(self._setup, self._at)
        place = _place_in_hand(self._setup, self._at, seat, card)
        actions.bank(self._setup, self._at, self._log, self._mod, int64(seat - 1), place)

    def give(self, giver: int, taker: int, card: int) -> None:
        _count_action(self._setup, self._at)
        place = _place_in_hand(self._setup, self._at, giver, card)
        if taker == giver:
            return
        if self._at.sizes[checked_seat(self._setup, taker)] == PLACES:
            self._setup.culprit = taker
            raise Impossible("seat {} cannot take a card, since a hand holds eight at most; check game.hand_size(seat)")
        actions.give(self._setup, self._at, self._log, self._mod, int64(giver - 1), int64(taker - 1), place)

    def wash(self, slot: int) -> None:
        _count_action(self._setup, self._at)
        if self._at.table[checked_slot(self._setup, slot)] & EMPTY:
            self._setup.culprit = slot
            raise Impossible("slot {} is empty, so there is no card to wash away; choose one of game.slots()")
        actions.wash(self._setup, self._at, self._log, self._mod, int64(slot - 1))

    def deal_secret(self, seat: int, n: int) -> int:
        _count_action(self._setup, self._at)
        index = checked_seat(self._setup, seat)
        if outside(self._setup, n, 1, MAX_RANDOM):
            raise Impossible("game.deal_secret takes a number from 1 to 65,536, not {}")
        secret = _roll(self._at, self._mod, n)
        self._at.secrets[self._mod, index], self._at.secret_bounds[self._mod, index] = secret, n
        actions.report(self._log, Kind.MOD_SECRET, index, self._mod, secret)
        return secret

    def steal(self, giver: int, taker: int, card: int) -> None:
        _count_action(self._setup, self._at)
        setup = self._setup
        if not holds(self._at.piles[checked_seat(setup, giver)], checked_card(setup, card)):
            setup.culprit = card
            raise Impossible("card {} is not in the giver's pile, so it cannot be stolen; choose from game.pile(giver)")
        actions.steal(self._at, self._log, self._mod, giver - 1, checked_seat(setup, taker), card_number(card))
