"""The longer actions of mods. They are compiled once and cached, like the engine. Seats count from 0."""

from spiaggia.engine.card_sets import NO_CARDS, count_cards, first_card, just
from spiaggia.engine.jit.bits import each_member, without_byte
from spiaggia.engine.jit.compiling import Record, entry, phase
from spiaggia.engine.jit.wide import from_halves
from spiaggia.engine.scalar.deck import check_deck, put_under, take
from spiaggia.engine.scalar.events import Kind, tell_at, tell_transfer
from spiaggia.engine.scalar.fits import find_matches
from spiaggia.engine.scalar.knowledge import forget_lacks, known_to, note_card_leaving, note_face_up
from spiaggia.engine.scalar.phases import clear_slot, fill_slot
from spiaggia.engine.scalar.position import add_to_hand, free_corners, hand_card, hand_set
from spiaggia.engine.scalar.scoring import pile_points
from spiaggia.engine.setup import EMPTY


@entry
def report(log: Record, kind: Kind, seat: int, mod: int, amount: int) -> None:
    tell_at(log, kind, seat, mod, amount)


@phase
def _put_in_hand(at: Record, log: Record, seat: int, card: int) -> None:
    tell_transfer(log, Kind.TO_HAND, seat, card, 0)
    add_to_hand(at, seat, card)
    at.lacks[seat, at.sizes[seat] - 1] = NO_CARDS


@entry
def draw(setup: Record, at: Record, log: Record, mod: int, seat: int) -> None:
    tell_at(log, Kind.MOD_DRAW, seat, mod, 0)
    _put_in_hand(at, log, seat, take(at))
    check_deck(at, log)
    find_matches(setup, at)


@entry
def place_in_hand(at: Record, seat: int, card: int) -> int:
    """-1 if the seat does not hold the card."""
    for place in range(at.sizes[seat]):
        if hand_card(at, seat, place) == card:
            return place
    return -1


@phase
def _take_from_hand(at: Record, seat: int, place: int) -> int:
    card = hand_card(at, seat, place)
    at.hands[seat] = without_byte(at.hands[seat], place)
    at.sizes[seat] -= 1
    return card


@entry
def bury(setup: Record, at: Record, log: Record, mod: int, seat: int, place: int) -> None:
    note_card_leaving(setup, at, seat, hand_card(at, seat, place), seat)
    tell_at(log, Kind.MOD_BURIES, seat, mod, 0)
    put_under(at, log, _take_from_hand(at, seat, place))
    at.recycled = at.bottom
    find_matches(setup, at)


@entry
def give(setup: Record, at: Record, log: Record, mod: int, giver: int, taker: int, place: int) -> None:
    note_card_leaving(setup, at, giver, hand_card(at, giver, place), taker)
    tell_at(log, Kind.MOD_GIVES, taker, mod, giver)
    _put_in_hand(at, log, taker, _take_from_hand(at, giver, place))
    find_matches(setup, at)


@entry
def bank(setup: Record, at: Record, log: Record, mod: int, seat: int, place: int) -> None:
    card = _take_from_hand(at, seat, place)
    tell_at(log, Kind.MOD_BANKS, seat, mod, 0)
    tell_transfer(log, Kind.TO_PILE, seat, card, 0)
    at.piles[seat] |= just(card)
    at.banked |= just(card)
    at.stolen[seat] += 1
    note_face_up(setup, at, card)
    forget_lacks(at, seat)
    find_matches(setup, at)


@entry
def wash(setup: Record, at: Record, log: Record, mod: int, slot: int) -> None:
    """A card with no free corner is about to be captured, and stays."""
    if at.washes < setup.most_washes and free_corners(at, slot):
        at.washes += 1
        tell_at(log, Kind.MOD_WASHES, at.seat, mod, slot)
        clear_slot(setup, at, log, slot)
        fill_slot(setup, at, log, slot)
        find_matches(setup, at)


@entry
def steal(at: Record, log: Record, mod: int, giver: int, taker: int, card: int) -> None:
    tell_at(log, Kind.MOD_STEALS, taker, mod, giver)
    tell_transfer(log, Kind.TO_PILE, taker, card, 0)
    at.piles[giver] &= ~just(card)
    at.piles[taker] |= just(card)
    at.stolen[giver] -= 1
    at.stolen[taker] += 1


@entry
def points_so_far(setup: Record, at: Record, seat: int) -> int:
    return pile_points(setup, at.piles[seat]) + at.mod_points[seat]


@entry
def filled_slots(setup: Record, at: Record) -> int:
    """A set of slots that count from 1, as a mod's do."""
    slots = 0
    for slot in range(setup.table_size):
        slots |= (not at.table[slot] & EMPTY) << slot + 1
    return slots


@entry
def show(setup: Record, at: Record, log: Record, mod: int, seat: int, low: int, high: int) -> None:
    """Show a seat the cards that it is offered, given as a set's halves.

    Those that it cannot yet place must all be in hands that the hook has read. If not, the list only names cards.
    """
    if not setup.watching or not at.looked_at:
        return
    cards, in_reach = from_halves(low, high), NO_CARDS
    for other in each_member(at.looked_at):
        in_reach |= hand_set(at, other)
    if not cards & ~(in_reach | known_to(at, seat)):
        if count_cards(cards) == 1 and cards & ~known_to(at, seat):  # no question will name it
            tell_at(log, Kind.MOD_SHOWS, seat, mod, first_card(cards))
        at.known[seat] |= cards
        at.offered[seat] |= cards
