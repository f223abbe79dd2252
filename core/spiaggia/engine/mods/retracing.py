"""Running a hook again in a world that the asked seat cannot tell from the real game.

The hook's own variables may hold hidden cards or luck, so a world is dealt from the position before the hook. The
hook then runs there. The world is kept only if that leads to the same question, with the same things in sight.
"""

from spiaggia.engine.card_sets import NO_CARDS, CardSet, count_cards, first_card, holds, nth_card, random_card
from spiaggia.engine.jit.bits import byte_at
from spiaggia.engine.jit.compiling import Array, Record, phase, routine
from spiaggia.engine.scalar.hooks import run_hook
from spiaggia.engine.scalar.knowledge import deal_unknown, forgotten_by, known_to
from spiaggia.engine.scalar.position import add_to_hand, copy_position, hand_set, start_rules_streams
from spiaggia.engine.scalar.questions import CARD, write_question
from spiaggia.engine.streams import exactly_below, mix, next_word, start_stream

_ATTEMPTS = 500  # to find a world


@phase
def _looks_alike(setup: Record, one: Record, other: Record, viewer: int) -> bool:
    alike = hand_set(one, viewer) == hand_set(other, viewer) and one.free == other.free
    alike &= one.top == other.top and one.bottom == other.bottom and one.power == other.power
    alike &= one.halted == other.halted and one.skips == other.skips and one.closing == other.closing
    for seat in range(setup.players):
        alike &= one.piles[seat] == other.piles[seat] and one.sizes[seat] == other.sizes[seat]
        alike &= one.mod_points[seat] == other.mod_points[seat]
    for slot in range(setup.table_size):
        alike &= one.table[slot] == other.table[slot]
    for mod in range(setup.mod_count):
        alike &= one.secrets[mod, viewer] == other.secrets[mod, viewer]
    return alike


@phase
def drew_luck(setup: Record, before: Record, after: Record) -> bool:
    """Whether a hook drew a card or a number. A stream's word 3 counts what it has given."""
    drew = after.top != before.top
    for mod in range(setup.mod_count):
        drew |= after.mod_streams[mod, 3] != before.mod_streams[mod, 3]
    return drew


@phase
def _later_answer(desk: Record, at: Record, number: int, seat: int, options: CardSet) -> int:
    """The asked seat's next question is the *sequel*, and gets its option number `second`. The rest get any."""
    if seat == desk.script[desk.number].seat:
        desk.is_last = not desk.sequels and number == desk.number + 1
        if not desk.sequels:
            desk.sequels = count_cards(options)
            desk.sequel = nth_card(options, min(desk.second, desk.sequels - 1))
            return desk.sequel
    return random_card(at.stream, options)


@phase
def retraced_answer(
    setup: Record, desk: Record, at: Record, number: int, seat: int, topic: int, line: int, options: CardSet
) -> int:
    """Answer a question in a world. An earlier one gets its real answer, if the asked seat heard that."""
    if desk.astray or number > desk.number:
        return _later_answer(desk, at, number, seat, options)
    real, viewer = desk.script[number], desk.script[desk.number].seat
    is_heard = real.is_aloud or real.seat == viewer
    desk.astray = (seat, topic, line) != (real.seat, real.topic, real.line)
    if number == desk.number:
        desk.astray |= options != real.options or not (desk.reached or _looks_alike(setup, at, desk.paused, viewer))
        desk.reached, answer = not desk.astray, desk.first
    elif is_heard:
        desk.astray |= options != real.options if seat == viewer else not holds(options, real.answer)
        answer = real.answer
    if desk.astray or not is_heard:
        answer = random_card(at.stream, options)
    retraced = desk.retraced[number]
    write_question(retraced, seat, desk.mod, topic, line, real.wording, options)
    retraced.is_aloud, retraced.answer = real.is_aloud, answer
    return answer


@routine
def retrace(setup: Record, desk: Record, world: Record, first: int, second: int) -> Record:
    """Run the hook on a copy of the world, with `first` as the answer. Returns the copy."""
    at = desk.retrace
    copy_position(setup, at, world)
    desk.first, desk.second = first, second
    desk.astray = desk.sequels = desk.is_last = 0
    desk.retracing = 1
    run_hook(setup, at, desk.mod, desk.hook, None, desk.card, desk.slot, desk.corner)
    desk.retracing = 0
    return at


@phase
def _known_by_then(setup: Record, desk: Record, viewer: int) -> CardSet:
    """All that the seat has learnt by the question, less what its memory has lost."""
    known = known_to(desk.before, viewer) | known_to(desk.paused, viewer)
    known &= ~(forgotten_by(setup, desk.before, viewer) & forgotten_by(setup, desk.paused, viewer))
    for number in range(desk.number + 1):
        if desk.script[number].seat == viewer and desk.script[number].topic == CARD:
            known |= desk.script[number].options
    return known


@phase
def _shuffle_hand(world: Record, seat: int, stream: Array) -> None:
    """`deal_unknown` puts the known cards first, but a hook may take a card by its place."""
    hand, size = world.hands[seat], world.sizes[seat]
    places = (1 << size) - 1
    world.hands[seat] = world.sizes[seat] = 0
    for left in range(size, 0, -1):
        place = nth_card(places, exactly_below(stream, left))
        places &= ~(1 << place)
        add_to_hand(world, seat, byte_at(hand, place))


@routine
def find_world(setup: Record, desk: Record, world: Record, stream: Array, for_search: bool) -> bool:
    """Fill `world`, and return whether it leads to the question.

    A fast bot deduces nothing from passes, and leaves the cards as they are if no hook can read them.
    """
    question, deals = desk.script[desk.number], for_search or setup.peeks != 0
    known = _known_by_then(setup, desk, question.seat) if deals else NO_CARDS
    for _ in range(_ATTEMPTS):
        copy_position(setup, world, desk.before)
        if deals:
            deal_unknown(setup, desk.before, world, stream, question.seat, known, for_search)
            for seat in range(setup.players):
                if seat != question.seat and (for_search or hand_set(world, seat) & known):
                    _shuffle_hand(world, seat, stream)
        key = next_word(stream) << 32 | next_word(stream) << 16 | next_word(stream)
        start_rules_streams(setup, world, key)
        start_stream(world.stream, mix(key, -1))
        desk.reached = desk.is_certain
        if not desk.reached:
            retrace(setup, desk, world, first_card(question.options), 0)
        if desk.reached:
            return True
    return False
