"""Running a hook again in a world that the asked seat cannot tell from the real game.

The hook's own variables may hold hidden cards or luck, so a world is dealt from the position before the hook. The
hook then runs there. The world is kept only if that leads to the same question, with the same things in sight.
"""

from numba import int64

from spiaggia.engine.card_sets import CardSet, count_cards, first_card, holds, nth_card, random_card
from spiaggia.engine.jit.compiling import Record, large_routine, phase
from spiaggia.engine.scalar.hooks import run_hook
from spiaggia.engine.scalar.position import RIGGED, copy_position, hand_set
from spiaggia.engine.scalar.questions import write_question

_QUESTION = 64  # in `closeness`, getting one question further outweighs all that is in sight


@phase
def _differences(setup: Record, one: Record, other: Record, viewer: int) -> int:
    """How many of the things that the viewer sees differ."""
    found = (hand_set(one, viewer) != hand_set(other, viewer)) + (one.free != other.free) + (one.top != other.top)
    found += (one.bottom != other.bottom) + (one.power != other.power) + (one.halted != other.halted)
    found += (one.skips != other.skips) + (one.closing != other.closing)
    found += setup.peeks != 0 and one.offered[viewer] != other.offered[viewer]
    for seat in range(setup.players):
        found += (one.piles[seat] != other.piles[seat]) + (one.sizes[seat] != other.sizes[seat])
        found += one.mod_points[seat] != other.mod_points[seat]
    for slot in range(setup.table_size):
        found += one.table[slot] != other.table[slot]
    for mod in range(setup.mod_count):
        found += one.secrets[mod, viewer] != other.secrets[mod, viewer]
    return found


@phase
def drew_luck(before: Record, after: Record) -> bool:
    """Whether a hook drew a card or a number."""
    return after.top != before.top or after.rolls != 0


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
def _guess(at: Record, number: int, options: CardSet) -> int:
    if at.is_rigged and number < RIGGED:
        return nth_card(options, at.rigged[RIGGED + number] * count_cards(options) >> 16)
    return random_card(at.stream, options)


@phase
def retraced_answer(
    setup: Record, desk: Record, at: Record, number: int, seat: int, topic: int, line: int, options: CardSet
) -> int:
    """Answer a question in a world. An earlier one gets its real answer, if the asked seat heard that."""
    if desk.astray or number > desk.number:
        return _later_answer(desk, at, number, seat, options)
    real, viewer = desk.script[number], desk.script[desk.number].seat
    is_heard, answer = real.is_aloud or real.seat == viewer, real.answer
    differences = int64((seat, topic, line) != (real.seat, real.topic, real.line))
    differences += options != real.options if real.seat == viewer else is_heard and not holds(options, answer)
    if number == desk.number:
        differences += 0 if desk.reached else _differences(setup, at, desk.paused, viewer)
        desk.reached, answer = differences == 0, desk.first
    desk.astray, desk.closeness = differences > 0, _QUESTION * (number + 1) - differences
    if desk.astray or not is_heard:
        answer = _guess(at, number, options)
    retraced = desk.retraced[number]
    write_question(retraced, seat, desk.mod, topic, line, real.wording, options)
    retraced.is_aloud, retraced.answer = real.is_aloud, answer
    return answer


@large_routine
def retrace(setup: Record, desk: Record, world: Record, first: int, second: int) -> Record:
    """Run the hook on a copy of the world, with `first` as the answer. Returns the copy."""
    at = desk.retrace
    copy_position(setup, at, world)
    desk.first, desk.second = first, second
    desk.astray = desk.sequels = desk.is_last = desk.closeness = 0
    desk.retracing = 1
    run_hook(setup, at, desk.mod, desk.hook, None, desk.card, desk.slot, desk.corner)
    desk.retracing = at.is_rigged = 0
    return at


@phase
def leads_to_question(setup: Record, desk: Record, world: Record) -> bool:
    """If it does not, `desk.closeness` says how near it came."""
    desk.reached = desk.is_certain
    if not desk.reached:
        retrace(setup, desk, world, first_card(desk.script[desk.number].options), 0)
    return desk.reached != 0
