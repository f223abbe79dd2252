"""Answering a mod's question. A mod calls `answer` by its address, so none of this is compiled again after an edit."""

from numba import types

from spiaggia.engine.card_sets import NO_CARDS, CardSet, just, random_card
from spiaggia.engine.jit.bits import bit, each_member
from spiaggia.engine.jit.compiling import Array, Record, entry, phase
from spiaggia.engine.jit.wide import from_halves
from spiaggia.engine.mods.retracing import drew_luck, retraced_answer
from spiaggia.engine.mods.trials import best_answer
from spiaggia.engine.scalar.events import Kind, count_events, forget_events, tell, tell_question
from spiaggia.engine.scalar.hooks import HOOK_SIGNATURE
from spiaggia.engine.scalar.position import copy_position, free_corners
from spiaggia.engine.scalar.questions import CARD, desk_of, write_question
from spiaggia.engine.setup import AT_RANDOM, EMPTY, FROM_PYTHON
from spiaggia.engine.streams import next_word

ANSWER_SIGNATURE = types.int64(*HOOK_SIGNATURE.args[:3], *[types.int64] * 6)


@phase
def _slips(setup: Record, seat: int, stream: Array) -> bool:
    chance = setup.slip[setup.seat_bot[seat]]
    return chance > 0 and next_word(stream) >> 8 < chance


@phase
def _face_up(setup: Record, at: Record) -> CardSet:
    cards = NO_CARDS
    for seat in range(setup.players):
        cards |= at.piles[seat]
    for slot in range(setup.table_size):
        if not at.table[slot] & EMPTY:
            cards |= just(at.table[slot])
            for corner in each_member(setup.open_corners[at.table[slot]] & ~free_corners(at, slot)):
                cards |= just(at.attached[4 * slot + corner])
    return cards


@phase
def _new_answer(setup: Record, desk: Record, at: Record, log: Record, seat: int, options: CardSet) -> int:
    if setup.answering[seat] == AT_RANDOM:
        return random_card(at.stream, options)
    if _slips(setup, seat, at.stream):
        tell(log, Kind.SLIP, seat, 0)
        return random_card(at.stream, options)
    if desk.planned == desk.number:
        return desk.plan
    copy_position(setup, desk.paused, at)
    desk.is_certain = not (desk.number or at.looked_at & ~bit(seat) or drew_luck(desk.before, at))
    if setup.answering[seat] == FROM_PYTHON:
        desk.waiting, desk.told = 1, count_events(log)
        return random_card(at.stream, options)
    return best_answer(setup, desk, at.stream)


@entry
def answer(
    setup: Record, at: Record, log: Record, seat: int, topic: int, line: int, wording: int, low: int, high: int
) -> int:
    """`low` and `high` are the halves of the set of options, which has two or more."""
    desk, number, options = desk_of(setup), at.questions, from_halves(low, high)
    at.questions += 1
    if desk.retracing:
        return retraced_answer(setup, desk, at, number, seat, topic, line, options)
    if desk.waiting:
        return random_card(at.stream, options)
    question = desk.script[number]
    if number >= desk.given:
        write_question(question, seat, desk.mod, topic, line, wording, options)
        question.is_aloud = topic != CARD or not options & ~_face_up(setup, at)
        desk.number = number
        question.answer = _new_answer(setup, desk, at, log, seat, options)
    elif number + 1 == desk.given:
        forget_events(log)  # they were told before the question was put to Python
    tell_question(log, question)
    return question.answer
