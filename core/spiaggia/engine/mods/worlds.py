"""Finding a world that leads to a question, from nothing but what the asked seat knows.

Fresh worlds would seldom repeat several things that the seat has just seen, such as everyone's roll of a die. So after
a few, the search *climbs*: it changes the deal, one roll or one unheard answer, and keeps any change that is no worse.
"""

from spiaggia.engine.card_sets import CardSet, holds, just, random_card
from spiaggia.engine.jit.bits import byte_at, nth
from spiaggia.engine.jit.compiling import Array, Record, large_routine, phase
from spiaggia.engine.mods.retracing import leads_to_question
from spiaggia.engine.scalar.deck import ring_place
from spiaggia.engine.scalar.knowledge import deal_unknown, forgotten_by, known_to
from spiaggia.engine.scalar.position import RIGGED, add_to_hand, copy_position, hand_set, start_rules_streams
from spiaggia.engine.streams import exactly_below, mix, next_word, start_stream

_FRESH, _CLIMBS, _STEPS = 16, 4, 500


@phase
def _known_by_then(setup: Record, desk: Record, viewer: int) -> CardSet:
    """All that the seat has learnt by the question, less what its memory has lost."""
    known = known_to(desk.before, viewer) | known_to(desk.paused, viewer)
    known &= ~(forgotten_by(setup, desk.before, viewer) & forgotten_by(setup, desk.paused, viewer))
    return known | desk.paused.offered[viewer]


@phase
def _shuffle_hand(world: Record, seat: int, stream: Array) -> None:
    """`deal_unknown` puts the known cards first, but a hook may take a card by its place."""
    hand, size = world.hands[seat], world.sizes[seat]
    places = (1 << size) - 1
    world.hands[seat] = world.sizes[seat] = 0
    for left in range(size, 0, -1):
        place = nth(places, exactly_below(stream, left))
        places &= ~(1 << place)
        add_to_hand(world, seat, byte_at(hand, place))


@large_routine
def _mix_up(setup: Record, world: Record, cards: CardSet, stream: Array) -> None:
    """Shuffle these cards among their places in the hands and the deck."""
    left = cards
    for seat in range(setup.players):
        hand, size = world.hands[seat], world.sizes[seat]
        world.hands[seat] = world.sizes[seat] = 0
        for place in range(size):
            card = random_card(stream, left) if holds(cards, byte_at(hand, place)) else byte_at(hand, place)
            left &= ~just(card)
            add_to_hand(world, seat, card)
    for index in range(world.top, world.bottom):
        if holds(cards, world.deck[ring_place(index)]):
            world.deck[ring_place(index)] = card = random_card(stream, left)
            left &= ~just(card)


@large_routine
def _imagine(setup: Record, desk: Record, world: Record, key: int, for_search: bool) -> None:
    """Fill `world` from a key. A fast bot deduces nothing from passes, and deals only if a hook can read the cards."""
    viewer, stream = desk.script[desk.number].seat, desk.stream
    copy_position(setup, world, desk.before)
    start_rules_streams(setup, world, key)
    start_stream(world.stream, mix(key, -1))
    if for_search or setup.peeks:
        start_stream(stream, mix(key, -2))
        known = _known_by_then(setup, desk, viewer)
        deal_unknown(setup, desk.before, world, stream, viewer, known, for_search)
        just_shown = desk.paused.offered[viewer] & ~known_to(desk.before, viewer)
        for seat in range(setup.players):
            if seat != viewer and just_shown & hand_set(desk.paused, seat):  # it cannot tell where each came from
                _mix_up(setup, world, just_shown & hand_set(desk.paused, seat), stream)
        for seat in range(setup.players):
            if seat != viewer and (for_search or hand_set(world, seat) & known):
                _shuffle_hand(world, seat, stream)


@phase
def _new_key(stream: Array) -> int:
    return next_word(stream) << 32 | next_word(stream) << 16 | next_word(stream)


@large_routine
def _climb(setup: Record, desk: Record, world: Record, stream: Array, for_search: bool) -> bool:
    words, key, closeness = desk.words, _new_key(stream), -1
    rolls, guesses = 0, min(desk.number, RIGGED)
    for index in range(len(words)):
        words[index] = next_word(stream)
    for _ in range(_STEPS):
        change = exactly_below(stream, rolls + guesses + 1)  # the last stands for the deal
        index = change if change < rolls else RIGGED + min(change - rolls, RIGGED - 1)
        old_key, old_word = key, words[index]
        if change == rolls + guesses:
            key = _new_key(stream)
        else:
            words[index] = next_word(stream)
        _imagine(setup, desk, world, key, for_search)
        world.is_rigged = 1
        for place in range(len(words)):
            world.rigged[place] = words[place]
        if leads_to_question(setup, desk, world):
            return True
        rolls = max(rolls, min(desk.retrace.rolls, RIGGED))
        if desk.closeness >= closeness:
            closeness = desk.closeness
        else:
            key, words[index] = old_key, old_word
    return False


@large_routine
def find_world(setup: Record, desk: Record, world: Record, stream: Array, for_search: bool) -> bool:
    """Fill `world`, and return whether it leads to the question."""
    for _ in range(_FRESH):
        _imagine(setup, desk, world, _new_key(stream), for_search)
        if leads_to_question(setup, desk, world):
            return True
    for _ in range(_CLIMBS):  # noqa: SIM110  # Numba has no `any` of a generator
        if _climb(setup, desk, world, stream, for_search):
            return True
    return False
