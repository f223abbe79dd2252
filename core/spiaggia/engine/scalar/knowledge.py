"""What each seat can know, with a perfect memory, and worlds that agree with it.

A card that has been face up (`shown`) stays traceable: everyone sees where it goes under the deck and who draws
it. Seats come to know different things (`known`) when cards move face down, or a mod offers them. A player who must
move, but stops, holds no card that it could have laid. So `lacks` holds, for each place in a hand, the cards that
cannot be there.
"""

from numba import int64

from spiaggia.bots.flaws import ALL
from spiaggia.engine.card_sets import (
    CARDS,
    NO_CARDS,
    CardSet,
    each_card,
    first_card,
    holds,
    just,
    random_card,
    whole_deck,
    without_first_card,
)
from spiaggia.engine.jit.bits import bit, each_member, has
from spiaggia.engine.jit.compiling import Array, Record, hot_routine, large_routine, phase
from spiaggia.engine.jit.simd.loops import rarely
from spiaggia.engine.scalar.deck import ring_place
from spiaggia.engine.scalar.fits import allowed_by_mods
from spiaggia.engine.scalar.hooks import ALLOWS, FITS
from spiaggia.engine.scalar.position import add_to_hand, hand_card, hand_set, start_rules_streams
from spiaggia.engine.setup import OPTIONAL, PLACES, SLOTS
from spiaggia.engine.streams import exactly_below, start_stream

_ATTEMPTS = 50


@phase
def known_to(at: Record, seat: int) -> CardSet:
    """The cards whose place `seat` knows."""
    return at.shown | at.known[seat] | hand_set(at, seat)


@phase
def note_face_up(setup: Record, at: Record, card: int) -> None:
    if rarely(setup.watching != 0):
        at.shown |= just(card)


@phase
def _any_secret(setup: Record, at: Record) -> bool:
    bounds = 0
    for mod in range(setup.mod_count):
        for seat in range(setup.players):
            bounds |= at.secret_bounds[mod, seat]
    return bounds != 0


@hot_routine
def note_stuck(setup: Record, at: Record) -> None:
    """Update the mover's `lacks` at the end of its turn, before any refill or prize."""
    fitting = NO_CARDS
    had_to_move = setup.play != OPTIONAL and not at.halted and not setup.miss[setup.seat_bot[at.seat]]
    for corner in each_member(at.free if had_to_move else 0):
        fitting |= setup.takers[at.table[corner >> 2], corner & 3]
    if setup.hooks & (1 << FITS | 1 << ALLOWS):  # what these hooks allow may depend on a secret
        fitting = NO_CARDS if _any_secret(setup, at) else allowed_by_mods(setup, at, fitting)
    for place in range(PLACES):
        earlier = NO_CARDS if at.laid else at.lacks[at.seat, place]
        at.lacks[at.seat, place] = earlier | fitting if place < at.sizes[at.seat] else NO_CARDS


@phase
def forget_lacks(at: Record, seat: int) -> None:
    for place in range(PLACES):
        at.lacks[seat, place] = NO_CARDS


@phase
def note_face_down(setup: Record, at: Record, seat: int) -> None:
    """`seat` is about to put its hand under the deck. The others lose track of that hand.

    It goes under in card order, so a seat that knew all of it still does.
    """
    hand = hand_set(at, seat)
    for viewer in range(setup.players):
        known = at.known[viewer] | at.shown
        at.known[viewer] = known | hand if viewer == seat or not hand & ~known else known & ~hand
    at.shown = NO_CARDS
    forget_lacks(at, seat)


@phase
def note_card_leaving(setup: Record, at: Record, seat: int, card: int, taker: int) -> None:
    """A card is about to leave a hand face down, for the hand of `taker`, or under the deck if that is `seat`.

    The taker sees which card it is, and so does a seat that has just chosen it. The others lose track of each card
    that it may be: the whole hand, or those that it was chosen from.
    """
    doubtful, witnesses = hand_set(at, seat), bit(seat) | bit(taker)
    for picker in range(setup.players if setup.desk else 0):
        # If the holder chose this card, a seat that named it too was only guessing.
        is_chooser = picker == seat or at.picks[seat] != card + 1
        if is_chooser and at.picks[picker] == card + 1 and holds(at.offered[picker], card):
            doubtful, witnesses = doubtful & at.offered[picker], witnesses | bit(picker)
    is_evident = doubtful == just(card) and witnesses != bit(seat)
    at.known[seat] |= hand_set(at, seat)
    for viewer in range(setup.players):
        known = at.known[viewer] | at.shown
        at.known[viewer] = known | just(card) if has(witnesses, viewer) else known if is_evident else known & ~doubtful
    at.shown = NO_CARDS
    forget_lacks(at, seat)


@phase
def forgotten_by(setup: Record, at: Record, viewer: int) -> CardSet:
    """The cards out of the seat's sight, but for the last few to go under the deck."""
    memory, cards = setup.seat_memory[viewer], NO_CARDS
    if memory == ALL:
        return NO_CARDS
    for seat in range(setup.players):
        cards |= NO_CARDS if seat == viewer else hand_set(at, seat)
    for index in range(at.top, at.bottom):
        cards |= just(at.deck[ring_place(index)])
    for index in range(max(at.bottom - memory, setup.cards), at.bottom):
        cards &= ~just(at.deck[ring_place(index)])
    return cards


@phase
def hide_from_mover(setup: Record, at: Record, hidden: Record) -> None:
    """`hidden` is a copy of `at`. Erase from it all that the mover does not know."""
    known = known_to(at, at.seat)
    unseen = ~known & whole_deck(setup.cards)
    for seat in range(setup.players):
        hidden.hands[seat], hidden.sizes[seat], hidden.known[seat] = 0, 0, known if seat == at.seat else NO_CARDS
        for place in range(at.sizes[seat]):
            card = hand_card(at, seat, place)
            if not holds(known, card):
                card, unseen = first_card(unseen), without_first_card(unseen)
            add_to_hand(hidden, seat, card)
    for index in range(at.top, at.top + CARDS):
        place = ring_place(index)
        hidden.spare[place] = 0
        if index >= at.bottom:
            hidden.deck[place] = 0
        elif not holds(known, at.deck[place]):
            hidden.deck[place], unseen = first_card(unseen), without_first_card(unseen)
    for mod in range(setup.mod_count):
        for seat in range(setup.players):
            hidden.secrets[mod, seat] = at.secrets[mod, seat] if seat == at.seat else min(at.secrets[mod, seat], 0)
    for seat in range(setup.players):
        hidden.offered[seat], hidden.picks[seat] = NO_CARDS, 0
    hidden.actions = hidden.questions = hidden.rolls = hidden.looked_at = hidden.appraised_at = 0
    for slot in range(SLOTS):
        hidden.appraised[slot] = hidden.gains[slot] = hidden.worths[slot] = 0
    start_stream(hidden.stream, 0)
    start_rules_streams(setup, hidden, 0)


@phase
def _deal_hidden_hands(
    setup: Record, at: Record, world: Record, stream: Array, viewer: int, known: CardSet, deduces: bool
) -> tuple[CardSet, bool]:
    """Returns the hidden cards left over, and whether every hand agrees with `lacks`."""
    hidden, agrees = ~known & whole_deck(setup.cards), True
    for seat in range(setup.players):
        if seat == viewer:
            continue
        uses_lacks = deduces and not (seat == at.seat and at.laid)  # they are out of date until the turn ends
        world.hands[seat] = world.sizes[seat] = 0
        for card in each_card(hand_set(at, seat) & known):  # in card order, since the order within a hand is private
            add_to_hand(world, seat, card)
        for place in range(at.sizes[seat]):
            if not holds(known, hand_card(at, seat, place)):
                possible = hidden & ~at.lacks[seat, place] if uses_lacks else hidden
                agrees &= possible != NO_CARDS
                card = random_card(stream, possible if possible else hidden)
                hidden &= ~just(card)
                add_to_hand(world, seat, card)
    return hidden, agrees


@phase
def start_knowledge(setup: Record, world: Record, viewer: int, known: CardSet) -> None:
    """Bots will answer questions in this world, and what the other seats really know would give the real one away."""
    unseen = NO_CARDS
    for index in range(world.top, world.bottom):
        unseen |= just(world.deck[ring_place(index)])
    for seat in range(setup.players):
        unseen |= hand_set(world, seat)
        world.known[seat] = known if seat == viewer else NO_CARDS
    world.shown |= ~unseen & whole_deck(setup.cards)


@large_routine
def deal_unknown(
    setup: Record, at: Record, world: Record, stream: Array, viewer: int, known: CardSet, deduces: bool
) -> None:
    """`world` is a copy of `at`. Deal again the cards that are not `known`, and the secrets of all but the viewer."""
    rest = NO_CARDS
    for _ in range(_ATTEMPTS):
        rest, agrees = _deal_hidden_hands(setup, at, world, stream, viewer, known, deduces)
        if agrees:
            break
    for index in range(at.top, at.bottom):
        if not holds(known, at.deck[ring_place(index)]):
            card = random_card(stream, rest)
            rest &= ~just(card)
            world.deck[ring_place(index)] = card
    deal_secrets(setup, at, world, stream, viewer)


@phase
def deal_secrets(setup: Record, at: Record, world: Record, stream: Array, viewer: int) -> None:
    for mod in range(setup.mod_count):
        for seat in range(setup.players):
            if seat != viewer and at.secret_bounds[mod, seat]:
                world.secrets[mod, seat] = exactly_below(stream, at.secret_bounds[mod, seat])


@phase
def sample_world(setup: Record, at: Record, world: Record, stream: Array) -> None:
    """`world` is a copy of `at`. Make it one that the mover cannot tell from it."""
    known = known_to(at, at.seat) & ~forgotten_by(setup, at, at.seat)
    deal_unknown(setup, at, world, stream, at.seat, known, True)
    if setup.peeks:
        start_knowledge(setup, world, at.seat, known)
    if setup.unusual:  # luck that is still to come is as hidden as the cards
        start_rules_streams(setup, world, int64(stream[0]) << 32 | int64(stream[1]) << 16 | int64(stream[2]))
